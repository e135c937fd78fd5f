"""Time courses and perturbations."""

import numpy as np
import pandas as pd
import pytest
from support.data import METHODS, notes_of
from support.graphs import arrows, marked

import pathloom

LOOP = {("A", "B"), ("B", "A"), ("B", "C")}


def time_courses(uneven=False, coupled=True, series=6, seed=0):
    """A and B drive each other, B drives C, and D only remembers itself."""
    random, rows = np.random.default_rng(seed), []
    drift = -np.eye(4) + coupled * np.array([[0, -0.8, 0, 0], [0.8, 0, 0, 0], [0, 0.8, 0, 0], [0, 0, 0, 0]])
    for name in range(series):
        state, time = random.standard_normal(4), 0
        for _ in range(50):
            rows.append([f"course {name}", time, *state])
            step = random.choice([0.2, 0.5, 0.8]) if uneven else 0.5
            state, time = state + step * drift @ state + step**0.5 * random.standard_normal(4), time + step
    return pd.DataFrame(rows, columns=["course", "hours", *"ABCD"]).round(4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("uneven", [False, True])
def test_a_feedback_loop_is_found(method, uneven):
    found = pathloom.learn(time_courses(uneven, series=10), time="hours", series="course", method=method, resamples=20)
    assert marked(found.edges) == LOOP
    assert (found.edges.lag == 1).all() and found.edges.confidence.min() > 0.8
    assert len(found.pairs) == 12 and set(zip(found.pairs.source[:3], found.pairs.target[:3], strict=True)) == LOOP
    assert found.nodes[["name", "degree"]].to_numpy().tolist() == [["A", 2], ["B", 3], ["C", 1], ["D", 0]]


def test_memory_alone_makes_no_edges():
    assert pathloom.learn(time_courses(coupled=False), time="hours", series="course", resamples=20).edges.empty


def test_shuffled_rows_replicates_gaps_and_levels(tmp_path):
    table = time_courses(series=50)
    table = pd.concat([table, table.assign(C=table.C.mask(np.arange(len(table)) % 9 == 0))]).sample(
        frac=1, random_state=0
    )
    for options in ({}, {"discretize": "quantiles"}):
        found = pathloom.learn(table, time="hours", series="course", resamples=10, output=tmp_path / "out", **options)
        assert arrows(found.edges) == LOOP
        assert "as replicates" in notes_of(found)


def test_a_prior_over_time_may_require_a_loop():
    prior = pd.DataFrame(
        [("C", "D", "require"), ("D", "C", "require"), ("A", "B", "forbid-arrow")], columns=["source", "target", "rule"]
    )
    assert arrows(pathloom.learn(time_courses(), time="hours", series="course", prior=prior, resamples=10).edges) == {
        ("C", "D"),
        ("D", "C"),
        ("B", "A"),
        ("B", "C"),
    }


def knockouts(knocked, discrete):
    """X -> Y -> Z, with a third of the samples perturbed."""
    random, rows = np.random.default_rng(0), np.arange(900) % 3 == 0
    table, parent = pd.DataFrame(index=range(900)), np.zeros(900)
    for name in "XYZ":
        own = (
            np.where(random.random(900) < (0.25 if name != "X" else 1), random.integers(2, size=900), parent)
            if discrete
            else 0.8 * parent + random.standard_normal(900)
        )
        parent = table[name] = np.where(
            rows & (name == knocked), 0 if discrete else -3 + 0.5 * random.standard_normal(900), own
        )
    return table.assign(knockout=np.where(rows, knocked.lower(), "WT"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("discrete", [False, True])
def test_a_knockout_directs_the_edges_that_it_can(method, discrete):
    options = {"target": "knockout", "method": method, "resamples": 10, "restarts": 4, "transform": "none"}
    assert marked(pathloom.learn(knockouts("Y", discrete), **options).edges) == {("X", "Y"), ("Y", "Z")}
    found = pathloom.learn(knockouts("Z", discrete), **options)
    assert marked(found.edges) == {("undirected", frozenset("XY")), ("Y", "Z")}
    assert all(set(table.iloc[:, 0]) <= set("XYZ") for table in found.tables.values())


def test_a_fit_is_not_distorted_by_knockouts():
    table = knockouts("Y", discrete=True)
    model = pathloom.fit(pathloom.learn(table, target="knockout", resamples=10), table)
    assert pathloom.infer(model, {"X": 1})["Y"].iloc[1] == pytest.approx(0.875, abs=0.05)


def test_sachs(real_data):
    folder = real_data / "measurements" / "sachs"
    known = pd.read_csv(folder / "consensus_edges.tsv", sep="\t").query("bnlearn_17 == 1")
    found = pathloom.learn(folder / "discrete_interventional.tsv", target="target", exclude="INT", resamples=30)
    assert len(arrows(found.edges) & set(zip(known.source, known.target, strict=True))) >= 14
