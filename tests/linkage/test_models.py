"""Channels, link models and the choice of links, against definitions and theory."""

import itertools

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from pathloom.core.parallel import Workers
from pathloom.linkage import links, standard, validation
from pathloom.linkage.channels import NO_LINK, NOT_MEASURED, Attributes, Pairs, Profiles
from pathloom.linkage.models import fit_links
from pathloom.linkage.settings import MODELS
from pathloom.linkage.standard import Examples


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_not_measured_differs_from_no_link():
    pairs = Pairs.of("x", "x", np.array([0, 2, 1]), np.array([1, 3, 0]), np.array([1.0, 5, 2]), 5)
    row = pairs.bins(np.arange(5))
    assert (row[0, 2], row[0, 4]) == (NO_LINK, NOT_MEASURED)
    assert row[3, 2] == row[2, 3] > row[0, 1] > NO_LINK
    shared = Attributes.of("x", "x", np.array([0, 1, 2, 3, 0, 1, 4]), np.array([0, 0, 0, 0, 1, 1, 2]), 6).bins(
        np.arange(6)
    )
    assert shared[0, 1] > shared[0, 2] > shared[0, 4] == NO_LINK > shared[0, 5]


def test_profile_bins_follow_the_correlation(random):
    logs = random.standard_normal((200, 12))
    logs[7, 3:] = np.nan
    channel = Profiles.of("x", "x", np.arange(200), logs, 201)
    expected, bins = np.corrcoef(logs - np.nanmedian(logs, axis=0)), channel.bins(np.arange(201))
    ends, seen = np.r_[-1, channel.cuts, 1], ~np.isnan(expected)
    level = bins[:200, :200][seen].astype(int)
    assert (ends[level - 1] - 0.005 <= expected[seen]).all() and (expected[seen] <= ends[level] + 0.005).all()
    assert not bins[[7, 200]].any() and not bins[:, [7, 200]].any()


def made_up(random, copies):
    """Two independent findings of known worth; the first is reported by `copies` sources."""
    related = random.random(200_000) < 0.05
    first, second = (random.random(len(related)) < np.where(related, *rates) for rates in ((0.4, 0.02), (0.3, 0.1)))
    bins = (np.array([first] * copies + [second]) + NO_LINK).astype(np.uint8)
    channels = [Pairs(str(n), "physical" if n < copies else "other", None, np.zeros(0)) for n in range(len(bins))]
    return Examples(*np.zeros((2, len(related)), int), bins, related, np.ones(len(related), np.float32)), channels


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gives_bayes_rule(random, model):
    fitted = fit_links(*made_up(random, 1), model)
    for first, second in itertools.product((0, 1), repeat=2):
        odds = logit(0.05) + np.log([0.6 / 0.98, 0.4 / 0.02][first] * [0.7 / 0.9, 0.3 / 0.1][second])
        assert fitted.probability(fitted.evidence(np.array([[first], [second]]) + NO_LINK))[0] == pytest.approx(
            expit(odds), abs=0.03
        )


@pytest.mark.parametrize(("model", "times"), [("logistic", 1), ("hidden", 1), ("naive-bayes", 3)])
def test_only_naive_bayes_counts_a_repeated_source_again(random, model, times):
    fitted = fit_links(*made_up(random, 3), model)
    without, found = fitted.evidence(np.array([[1, 2]] * 3 + [[1, 1]]))
    assert found - without == pytest.approx(times * np.log(0.4 / 0.02 / (0.6 / 0.98)), rel=0.06)


def test_source_weights_are_scikit_learns(random):
    examples, channels = made_up(random, 1)
    naive, fitted = (fit_links(examples, channels, model).tables for model in ("naive-bayes", "logistic"))
    peer = LogisticRegression(tol=1e-8).fit(
        np.take_along_axis(naive, examples.bins.astype(int), 1).T.astype(float), examples.related
    )
    assert fitted[:, 2] / naive[:, 2] == pytest.approx(peer.coef_[0], abs=0.01)


def test_sampled_examples_stand_for_all_pairs(organism, monkeypatch):
    linkage = organism.linkage.map
    monkeypatch.setattr(standard, "MOST_UNRELATED", 20_000)
    sampled = standard.draw_examples(linkage.channels, linkage.standard, 0, Workers())
    genes, related = linkage.standard.sizes.sum(), (linkage.standard.sizes * (linkage.standard.sizes - 1) // 2).sum()
    assert len(sampled.weights) < genes**2 / 4
    assert sampled.weights.sum() == pytest.approx(genes * (genes - 1) / 2, rel=0.03)
    assert organism.linkage.base_rate == pytest.approx(related / (genes * (genes - 1) / 2))


def test_the_map_holds_each_genes_best_links(organism):
    linkage = organism.linkage.map
    evidence = linkage.model.evidence(np.array([channel.bins(np.arange(900)) for channel in linkage.channels]))
    np.fill_diagonal(evidence, -np.inf)
    weights = linkage.graph.weights.toarray()
    bar = np.maximum(np.sort(evidence, axis=1)[:, -links.NEIGHBOURS, None], 0)
    assert (weights[evidence > bar + 1e-5] > 0).all()
    np.testing.assert_allclose(weights[weights > 0], linkage.model.probability(evidence[weights > 0]), rtol=1e-4)
    np.testing.assert_array_equal(weights, weights.T)


def test_average_precision_is_scikit_learns(random):
    scores, related, weights = random.integers(20, size=500).astype(float), random.random(500) < 0.2, random.random(500)
    assert validation.average_precision(scores, related, weights) == pytest.approx(
        average_precision_score(related, scores, sample_weight=weights)
    )
