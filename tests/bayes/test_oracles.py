"""Agreement with pcalg and bnlearn. Their quirks are undone here, not in the product."""

import math

import numpy as np
import pandas as pd
import pytest
from support import kernels, scores
from support.data import ORACLES, TEXTBOOK, oracle
from support.graphs import adjacencies, extension, marked

import pathloom
from pathloom.bayes import models
from pathloom.bayes.compare import equivalence_class_of
from pathloom.formats.edges import read_network

GAUSSIAN, ALL = ["gauss13", "gauss69"], ["gauss13", "gauss69", "sachs11"]
THREE = np.full(11, 3)


def load(folder):
    table = oracle(folder, "data")
    return table.to_numpy().T.copy(), {name: index for index, name in enumerate(table)}


def network(folder, name):
    return read_network(ORACLES / folder / f"{name}.tsv")


def queries(folder, name, index):
    for row in oracle(folder, name).itertuples():
        yield row, index[row.x], index[row.y], [index[given] for given in row.S.split(",") if given]


def families(folder, index):
    arcs = network(folder, "true_dag").edges
    for row in oracle(folder, "bnlearn_scores").query("node != 'TOTAL'").itertuples():
        yield (
            row,
            index[row.node],
            [] if row.dag == "empty" else [index[name] for name in arcs.source[arcs.target == row.node]],
        )


def turns_at(p_value, make_test, x, y, given):
    """Whether the test rejects just above this level, and not just below."""
    above, below = (kernels.gains(make_test(p_value * factor), x, given, [y])[y] for factor in (1 + 1e-6, 1 - 1e-6))
    return above > 0 > below


@pytest.mark.parametrize("folder", GAUSSIAN)
def test_fisher_z_has_pcalgs_p_values(folder):
    values, index = load(folder)
    matrix = models.correlations(values)
    for row, x, y, given in queries(folder, "pcalg_citests", index):
        assert turns_at(row.p, lambda alpha: models.fisher_z(matrix, 94, 8, alpha), x, y, given)


def test_g_squared_has_bnlearns_statistics_and_p_values():
    codes, index = load("sachs11")
    likelihood, tested = models.discrete_bic(codes, THREE, 2000, 8, 0), 0
    for row, x, y, given in queries("sachs11", "bnlearn_citests", index):
        assert 2 * kernels.gains(likelihood, x, given, [y])[y] == pytest.approx(row.g2, abs=1e-7)
        if 1e-200 < row.p_mi < 0.999 and row.df <= 2000 / models.ROWS_PER_FREEDOM:
            assert turns_at(row.p_mi, lambda alpha: models.g_squared(codes, THREE, 2000, 8, alpha), x, y, given)
            tested += 1
    assert tested > 50


@pytest.mark.parametrize("folder", GAUSSIAN)
def test_gaussian_scores_are_bnlearns(folder):
    values, index = load(folder)
    bic, bge = (
        models.gaussian_bic(models.correlations(values), 94, 12, 1),
        models.gaussian_bge(models.correlations(values), 94, 12),
    )
    for row, child, parents in families(folder, index):
        size = len(parents)
        # bnlearn divides the residual sum by n - k - 1, and counts the intercept and the variance.
        log_variance = -2 / 94 * (kernels.family(bic, child, parents)[0] + size * math.log(94) / 2) + math.log(
            values[child].var()
        )
        loglik = -47 * (math.log(2 * math.pi * 94 / (93 - size)) + log_variance) - (93 - size) / 2
        assert loglik - (size + 2) * math.log(94) / 2 == pytest.approx(row.bic_g, abs=1e-8)
        # The stored data are standardised only to the digits that were written.
        assert kernels.family(bge, child, parents)[0] == pytest.approx(row.bge_default, abs=2e-3)


def test_discrete_scores_are_bnlearns():
    codes, index = load("sachs11")
    by_column = {
        "bde_iss1": models.discrete_bdeu(codes, THREE, 2000, 8, 1.0),
        "bde_iss10": models.discrete_bdeu(codes, THREE, 2000, 8, 10.0),
        "bic": models.discrete_bic(codes, THREE, 2000, 8, 1),
        "loglik": models.discrete_bic(codes, THREE, 2000, 8, 0),
    }
    for row, child, parents in families("sachs11", index):
        for column, model in by_column.items():
            assert kernels.family(model, child, parents)[0] == pytest.approx(getattr(row, column), abs=1e-7)


@pytest.mark.parametrize("alpha", [0.01, 0.05])
@pytest.mark.parametrize("folder", ALL)
def test_pc_is_pcalgs(folder, alpha):
    found = pathloom.learn(ORACLES / folder / "data.tsv", method="pc", alpha=alpha, resamples=0, transform="none")
    expected, sepsets = (
        adjacencies(network(folder, f"pcalg_skeleton_a{alpha}").edges),
        oracle(folder, f"pcalg_sepsets_a{alpha}"),
    )
    # With four three-level variables given, pcalg's G² reports independence without testing.
    untested = {
        frozenset((row.x, row.y)) for row in sepsets.itertuples() if folder == "sachs11" and row.S.count(",") >= 3
    }
    assert expected <= adjacencies(found.edges) <= expected | untested
    if folder in GAUSSIAN:  # for sachs11, pcalg counts the tests that it could not make as separating sets
        assert marked(found.edges) == marked(network(folder, f"pcalg_pc_majrule_solveconfl_a{alpha}").edges)


@pytest.mark.parametrize("folder", ALL)
def test_equivalence_class_is_pcalgs(folder):
    assert marked(equivalence_class_of(network(folder, "true_dag")).edges) == marked(
        network(folder, "true_cpdag").edges
    )


@pytest.mark.parametrize("folder", ALL)
def test_distances_and_rates_are_pcalgs(folder):
    nodes, truth = pd.DataFrame({"name": oracle(folder, "data").columns}), ORACLES / folder / "true_dag.tsv"
    for row in oracle(folder, "pcalg_metrics").itertuples(index=False):
        found = network(folder, f"pcalg_{row.graph}_a{row.alpha}")
        found.nodes = nodes
        measures = pathloom.compare(found, truth).measures
        assert [
            measures[name] for name in ("shd", "true_positive_rate", "false_positive_rate", "precision")
        ] == pytest.approx([row.shd_vs_true_dag, row.tpr, row.fpr, row.tdr])
        assert pathloom.compare(found, truth, equivalence=True).measures["shd"] == row.shd_vs_true_cpdag


@pytest.mark.parametrize("method", ["order", "hill-climb"])
@pytest.mark.parametrize("folder", ALL)
def test_search_scores_as_high_as_bnlearns_hill_climbing(folder, method):
    values, index = load(folder)
    found = pathloom.learn(ORACLES / folder / "data.tsv", method=method, restarts=20, **TEXTBOOK)

    def total(arcs):
        family = (
            (lambda *f: scores.gaussian_bic(values, *f))
            if folder in GAUSSIAN
            else (lambda *f: scores.bdeu(values, THREE, *f))
        )
        return scores.network_score(family, len(index), [(index[a], index[b]) for a, b in arcs])

    assert total(extension(found.edges)) >= total(extension(network(folder, "bnlearn_hc_dag").edges)) - 1e-6
