"""The learners against exhaustive search and theory."""

import itertools
from functools import cache, partial

import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import scores
from support.data import METHODS, TEXTBOOK, linear
from support.graphs import adjacencies, all_dags, arrows, equivalent_dags, extension, marked

import pathloom
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import ARROW, dag_of, equivalence_class
from pathloom.bayes.search import Problem

DAGS = list(all_dags(range(4)))


def numbered(table, **options):
    """Learn, and return a DAG of the result by column number."""
    found = pathloom.learn(table, **TEXTBOOK | options)
    return {(table.columns.get_loc(a), table.columns.get_loc(b)) for a, b in extension(found.edges)}


@pytest.mark.parametrize("method", ["order", "hill-climb", "sparse-candidate"])
@pytest.mark.parametrize("seed", range(5))
def test_restarts_reach_the_best_of_all_networks(method, seed):
    table = pathloom.simulate(variables=4, samples=80, edges=4, kind="gaussian", seed=seed).data
    score = partial(scores.network_score, lambda child, parents: cached(child, tuple(parents)), 4)
    cached = cache(partial(scores.gaussian_bic, table.to_numpy().T))
    assert score(numbered(table, method=method, restarts=30)) == pytest.approx(max(map(score, DAGS)))


def test_tabu_moves_escape_local_optima():
    gains = [tabu_gain(seed) for seed in range(8)]
    assert min(gains) > -1e-6
    assert max(gains) > 1


def tabu_gain(seed):
    table = pathloom.simulate(variables=9, samples=200, kind="gaussian", seed=seed).data
    cached = cache(partial(scores.gaussian_bic, table.to_numpy().T))
    score = partial(scores.network_score, lambda child, parents: cached(child, tuple(parents)), 9)
    return score(numbered(table, method="hill-climb")) - score(numbered(table, method="hill-climb", tabu=0))


def test_greedy_climbing_takes_the_same_steps_as_a_slow_twin():
    """With tiers there are no ties between equivalent networks, so the whole path must agree."""
    table = pathloom.simulate(variables=10, samples=50, kind="gaussian", seed=3).data
    family, arcs = partial(scores.gaussian_bic, table.to_numpy().T), set()
    while True:
        best = max(
            (arcs ^ {pair} for pair in itertools.combinations(range(10), 2)),
            key=partial(scores.network_score, family, 10),
        )
        if scores.network_score(family, 10, best) <= scores.network_score(family, 10, arcs):
            break
        arcs = best
    tiers = pd.DataFrame({"variable": table.columns, "tier": range(10)})
    assert numbered(table, method="hill-climb", tabu=0, tiers=tiers) == arcs


@pytest.mark.parametrize("method", ["order", "hill-climb"])
def test_a_cache_too_small_to_hold_anything_changes_nothing(method, monkeypatch):
    table = pathloom.simulate(variables=30, samples=80).data
    expected, roomy = pathloom.learn(table, method=method, resamples=0).edges, Problem.cache

    def cramped(*arguments, **keywords):
        made = roomy(*arguments, **keywords)
        return made._replace(keys=made.keys[:4], variables=made.variables[:256], gains=made.gains[:256])

    monkeypatch.setattr(Problem, "cache", cramped)
    pd.testing.assert_frame_equal(pathloom.learn(table, method=method, resamples=0).edges, expected)


@given(st.integers(0, 10**6), st.integers(0, 3))
def test_an_arrow_is_drawn_exactly_when_all_equivalent_lawful_dags_agree(seed, known):
    random = np.random.default_rng(seed)
    arcs = np.array(
        [pair for pair in itertools.combinations(random.permutation(6), 2) if random.random() < 0.6] or [(0, 1)]
    )
    required = arcs[random.permutation(len(arcs))[:known]]
    constraints = Constraints(**vars(Constraints.none(6)) | {"required": required})
    source, target, heads = equivalence_class(dag_of(6, *arcs.T), constraints)
    listed = set(map(tuple, arcs.tolist()))
    lawful = [
        dag for dag in equivalent_dags(listed, set(map(frozenset, listed))) if dag >= set(map(tuple, required.tolist()))
    ]
    assert set(
        zip(source[heads == ARROW].tolist(), target[heads == ARROW].tolist(), strict=True)
    ) == frozenset.intersection(*lawful)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("discrete", [False, True])
def test_every_learner_finds_a_collider_and_what_follows(method, discrete):
    table = linear("AC BC CD", 1500)
    if discrete:
        random = np.random.default_rng(0)
        table = pd.DataFrame({"A": random.integers(2, size=1500), "B": random.integers(3, size=1500)})
        table["C"] = (table.A + table.B + (random.random(1500) < 0.2)).clip(0, 3)
        table["D"] = np.where(random.random(1500) < 0.2, random.integers(2, size=1500), table.C > 1)
    found = pathloom.learn(
        table, method=method, resamples=20, restarts=4 * (method != "pc"), discrete="all" if discrete else None
    )
    assert marked(found.edges) == {("A", "C"), ("B", "C"), ("C", "D")}


def test_pc_marks_a_hidden_common_cause_with_two_heads():
    found = pathloom.learn(linear("AB HB HC DC", 3000).drop(columns="H"), method="pc", resamples=10)
    assert marked(found.edges) == {("A", "B"), ("D", "C"), ("conflict", frozenset("BC"))}
    assert "unmeasured common cause" in found.report()


@given(st.integers(0, 10**6))
def test_pc_never_draws_a_cycle(seed):
    found = pathloom.learn(
        pathloom.simulate(variables=14, samples=40, seed=seed).data, method="pc", alpha=0.3, resamples=0
    )
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows(found.edges)))


def test_pc_finishes_around_a_hub():
    random = np.random.default_rng(0)
    hub = random.standard_normal(600)
    table = pd.DataFrame(hub[:, None] + random.standard_normal((600, 40))).assign(hub=hub)
    found = pathloom.learn(table, method="pc", alpha=0.001, resamples=0, transform="none", max_parents=6)
    assert sum("hub" in pair for pair in adjacencies(found.edges)) >= 36


def test_far_more_variables_than_samples():
    truth = pathloom.simulate(variables=400, samples=30, seed=1)
    measures = pathloom.compare(pathloom.learn(truth.data, resamples=20), truth).measures
    assert measures["true_positives"] > 50
    assert measures["precision"] > 0.7


def test_a_light_penalty_cannot_add_parents_without_end():
    found = pathloom.learn(pathloom.simulate(variables=80, samples=24).data, penalty=0, **TEXTBOOK)
    assert max(dict(networkx.DiGraph(extension(found.edges)).in_degree).values()) == 24 // 4
