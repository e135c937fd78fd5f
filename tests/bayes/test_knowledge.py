"""Prior knowledge holds in every learner."""

import itertools

import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.data import METHODS, linear, noise, notes_of
from support.graphs import adjacencies, arrows, extension, marked

import pathloom


def prior(*rules):
    return pd.DataFrame([rule.split() for rule in rules], columns=["source", "target", "rule"])


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), resamples=st.sampled_from([0, 6]), restarts=st.sampled_from([0, 2]))
def test_every_rule_holds(method, seed, resamples, restarts):
    random = np.random.default_rng(seed)
    table = pathloom.simulate(variables=7, samples=150, edges=11, seed=seed).data
    order = random.permutation(table.columns).tolist()  # the rules agree with this order, not with the truth
    rules = {
        pair: random.choice(["require", "forbid-edge", "backwards", "sure", "0.8"])
        for pair in itertools.combinations(order, 2)
        if random.random() < 0.35
    }
    rows = [
        (b, a, "forbid-arrow") if rule == "backwards" else (a, b, rule.replace("sure", "1"))
        for (a, b), rule in rules.items()
    ]
    free_arrow = tuple(random.choice(order, 2, replace=False).tolist())
    rows += [] if free_arrow in rules or free_arrow[::-1] in rules else [(*free_arrow, "forbid-arrow")]
    tiers = {name: place // 3 for place, name in enumerate(order) if random.random() < 0.6}
    edges = pathloom.learn(
        table,
        method=method,
        resamples=resamples,
        restarts=restarts,
        roots=order[0],
        prior=pd.DataFrame(rows, columns=["source", "target", "rule"]),
        tiers=pd.DataFrame(tiers.items(), columns=["variable", "tier"]),
    ).edges
    possible = arrows(edges) | {
        way for pair in adjacencies(edges[edges.kind != "directed"]) for way in itertools.permutations(pair)
    }
    for source, target, rule in rows:
        assert {
            "require": (source, target) in arrows(edges),
            "forbid-arrow": (source, target) not in possible,
            "forbid-edge": frozenset((source, target)) not in adjacencies(edges),
            "1": frozenset((source, target)) in adjacencies(edges),
            "0.8": True,
        }[rule]
    assert not any(target == order[0] or tiers.get(source, -1) > tiers.get(target, 9) for source, target in possible)
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows(edges)))
    if method != "pc" or (resamples and "conflict" not in set(edges.kind)):
        assert extension(edges) is not None


@pytest.mark.parametrize("method", METHODS)
def test_one_known_arrow_directs_a_chain(method):
    found = pathloom.learn(linear("XY YZ"), method=method, resamples=10, prior=prior("Y X forbid-arrow"))
    assert marked(found.edges) == {("X", "Y"), ("Y", "Z")}


@pytest.mark.parametrize("method", METHODS)
def test_a_probability_moves_confidence_but_yields_to_strong_data(method):
    table = linear("AB", 100, names="ABCDEFGH", weight=1.5)
    table["D"] += 0.22 * table.C - table.C * table.C.cov(table.D) / table.C.var()

    def confidence(pair, chance):
        pairs = pathloom.learn(table, method=method, resamples=40, prior=prior(f"{pair[0]} {pair[1]} {chance}")).pairs
        return pairs.confidence[pairs.source.isin(list(pair)) & pairs.target.isin(list(pair))].sum()

    assert confidence("CD", 0.95) > 0.9
    assert confidence("CD", 0.01) < 0.1
    assert confidence("AB", 0.01) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": prior("A B require", "B A require")}, "cycle"),
        ({"prior": prior("A B require", "B C require", "C A require")}, "cycle"),
        ({"prior": prior("A B require", "B A forbid-edge")}, "also forbids"),
        ({"prior": prior("A B require", "A B forbid-arrow")}, "also forbids"),
        ({"prior": prior("A B 1", "A B forbid-arrow", "B A forbid-arrow")}, "also forbids"),
        ({"prior": prior("A B 0.9", "B A forbid-edge")}, "contradicts"),
        ({"prior": prior("A B require"), "roots": "B"}, "is a root"),
        ({"prior": prior("A B require"), "regulators": ["C"]}, "regulators"),
        (
            {"prior": prior("A B require"), "tiers": pd.DataFrame({"variable": ["A", "B"], "tier": [2, 1]})},
            "earlier tier",
        ),
        ({"prior": prior("A B require"), "exclude": "B"}, "not among the variables"),
        ({"prior": prior("A Q forbid-edge")}, "no 'Q'"),
        ({"prior": prior("A B maybe")}, "not a rule"),
        ({"prior": prior("A B 1.5")}, "not a rule"),
        ({"prior": prior("A A require")}, "both ends"),
    ],
)
def test_contradictions_are_refused(options, message):
    with pytest.raises(pathloom.InputError, match=message):
        pathloom.learn(linear("AB BC"), **options)


def test_probabilities_may_cover_more_than_was_measured():
    assert "1 unmeasured variable: Q" in notes_of(pathloom.learn(linear("AB"), resamples=0, prior=prior("A Q 0.9")))


@pytest.mark.parametrize("method", METHODS)
def test_only_regulators_are_parents_and_every_pair_is_ranked(method):
    table = pd.concat([linear("AX AY BY BZ XW", 200), noise(200, 3, seed=1)], axis=1)
    found = pathloom.learn(table, method=method, resamples=20, regulators=["A", "B"])
    assert {("A", "X"), ("A", "Y"), ("B", "Y"), ("B", "Z")} <= arrows(found.edges)
    assert set(found.edges.source) == {"A", "B"}
    assert set(zip(found.pairs.source, found.pairs.target, strict=True)) == {
        (a, b) for a in "AB" for b in table if a != b
    }
    assert adjacencies(found.pairs.head(5)) == set(map(frozenset, ["AX", "AY", "BY", "BZ", "AW"]))
    assert found.pairs.score.is_monotonic_decreasing
