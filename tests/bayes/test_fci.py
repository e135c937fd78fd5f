"""FCI against pcalg, and against the ancestral relations of known DAGs."""

import networkx
import numpy as np
import pandas as pd
import pytest
from support.data import ORACLES, linear, oracle
from support.graphs import marked

import pathloom
from pathloom.bayes import fci
from pathloom.bayes.cleaning import prepare
from pathloom.core.network import MARKS

CASES = pytest.mark.parametrize(
    ("folder", "alpha"), [(folder, alpha) for folder in ("gauss13", "gauss69") for alpha in (0.01, 0.05)]
)


def ends(edges):
    """Map (a, b) to the mark at b."""
    return {
        pair: mark
        for a, b, kind in edges.iloc[:, :3].to_numpy()
        for pair, mark in zip(((b, a), (a, b)), MARKS[kind], strict=True)
    }


def both(folder, alpha):
    limited, marks = folder == "gauss69", {"circle": "o", "arrow": ">", "tail": "-"}
    rows = oracle(folder, f"pcalg_fci_majrule{'_mmax2' * limited}_pag_a{alpha}").to_numpy()
    expected = {pair: marks[mark] for x, y, at_x, at_y in rows for pair, mark in (((y, x), at_x), ((x, y), at_y))}
    found = pathloom.learn(
        ORACLES / folder / "data.tsv",
        method="fci",
        alpha=alpha,
        resamples=0,
        transform="none",
        max_parents=2 if limited else None,
    )
    return ends(found.edges), expected


@CASES
def test_given_pcalgs_first_separating_sets_the_graph_is_pcalgs(folder, alpha, monkeypatch):
    """pcalg picks colliders for Possible-D-SEP by whichever set its column order finds first."""
    names = oracle(folder, "data").columns.tolist()
    sets = {
        frozenset((row.x, row.y)): row.S.split(",") for row in oracle(folder, f"pcalg_sepsets_a{alpha}").itertuples()
    }
    monkeypatch.setattr(prepare.screen, "canonical_order", lambda table: names)
    monkeypatch.setattr(
        fci,
        "_first_colliders",
        lambda _, triples, *pools: np.array(
            [names[b] not in sets.get(frozenset((names[a], names[c])), ()) for a, b, c in triples]
        ),
    )
    found, expected = both(folder, alpha)
    assert found == expected


@CASES
def test_with_its_own_order_free_choice_the_graph_is_close(folder, alpha):
    found, expected = both(folder, alpha)
    assert len(found.items() & expected.items()) >= 0.8 * max(len(found), len(expected))


def test_column_order_is_immaterial():
    table = oracle("gauss69", "data")
    pd.testing.assert_frame_equal(
        *(pathloom.learn(part, method="fci", resamples=10).edges for part in (table, table.iloc[:, ::-1]))
    )


@pytest.mark.parametrize("resamples", [0, 10])
def test_a_hidden_common_cause_and_a_true_one(resamples):
    found = pathloom.learn(
        linear("AB HB HC DC CE", 4000).drop(columns="H"), method="fci", alpha=0.001, resamples=resamples
    )
    assert marked(found.edges) == {
        ("half-directed", frozenset("AB")),
        ("half-directed", frozenset("DC")),
        ("bidirected", frozenset("BC")),
        ("C", "E"),
    }
    assert "hidden common cause" in found.report()


def test_with_ample_data_nearly_every_mark_is_true_of_the_dag():
    verdicts = []
    for seed in range(25):
        truth = pathloom.simulate(variables=10, edges=13, samples=100_000, kind="gaussian", seed=seed)
        found = pathloom.learn(
            truth.data.iloc[:, 2:].reset_index(drop=True), method="fci", alpha=1e-4, resamples=0, transform="none"
        )
        verdicts += [
            networkx.has_path(truth.to_networkx(), b, a) == (mark == "-")
            for (a, b), mark in ends(found.edges).items()
            if mark != "o"
        ]
    assert len(verdicts) > 150
    assert np.mean(verdicts) > 0.9  # random weights let some paths cancel, and one lost edge spoils several marks
