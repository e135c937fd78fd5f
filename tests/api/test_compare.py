import itertools

import networkx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support.graphs import adjacencies

import pathloom


def test_edges_are_sorted_into_kinds_and_unmeasured_nodes_are_left_out():
    found = pd.DataFrame(
        [
            ("A", "B", "directed"),
            ("C", "B", "directed"),
            ("C", "D", "undirected"),
            ("A", "D", "directed"),
            ("E", "F", "directed"),
        ],
        columns=["source", "target", "kind"],
    )
    comparison = pathloom.compare(found, [("a", "b"), ("B", "C"), ("C", "D"), ("D", "E"), ("X", "A")])
    assert dict(zip(comparison.edges.source + comparison.edges.target, comparison.edges.status, strict=True)) == {
        "AB": "correct", "CB": "reversed", "CD": "direction differs", "AD": "extra", "EF": "extra", "DE": "missing",
    }  # fmt: skip
    assert comparison.unmeasured == ["X"]
    for measures, expected in (
        (comparison.measures, [3 / 4, 2 / 11, 3 / 5, 5]),
        (comparison.within_reference, [3 / 4, 1 / 6, 3 / 4, 4]),
    ):
        assert [
            measures[name] for name in ("true_positive_rate", "false_positive_rate", "precision", "shd")
        ] == pytest.approx(expected)


@pytest.mark.parametrize("resamples", [0, 20])
def test_average_precision_is_scikit_learns(resamples):
    truth = pathloom.simulate(variables=25, samples=60)
    found, true = pathloom.learn(truth.data, resamples=resamples), adjacencies(truth.edges)
    scores = {frozenset((a, b)): share for a, b, share in found.pairs.fillna(1).to_numpy()}
    pairs = list(map(frozenset, itertools.combinations(truth.data, 2)))
    expected = average_precision_score([pair in true for pair in pairs], [scores.get(pair, 0) for pair in pairs])
    assert pathloom.compare(found, truth).measures["average_precision"] == pytest.approx(expected)


def test_a_reference_comes_in_many_forms(tmp_path):
    truth = pathloom.simulate(output=tmp_path / "truth")
    truth.edges.rename(columns={"source": "From", "target": "To"}).to_csv(tmp_path / "edges.csv", sep=";", index=False)
    forms = [
        tmp_path / "truth",
        tmp_path / "edges.csv",
        truth.to_networkx(),
        pathloom.export(truth, tmp_path / "edges.sif"),
    ]
    assert [pathloom.compare(truth, form).measures["shd"] for form in forms] == [0] * 4
    assert pathloom.compare(truth, networkx.Graph(truth.to_networkx().edges)).measures["shd"] == 40


def test_a_reference_with_other_names_is_an_error():
    with pytest.raises(pathloom.InputError, match="shares 0 nodes"):
        pathloom.compare([("A", "B")], [("x", "y")])


def test_simulated_data_follow_their_network():
    truth = pathloom.simulate(variables=12, samples=20_000, kind="gaussian", seed=5)
    weights = networkx.to_pandas_adjacency(truth.to_networkx(), truth.data.columns).to_numpy()
    mixing = np.linalg.inv(np.eye(12) - weights)
    covariance = mixing.T @ mixing
    np.testing.assert_allclose(truth.data.corr(), covariance / np.sqrt(np.outer(*[np.diag(covariance)] * 2)), atol=0.03)
    assert len(adjacencies(truth.edges)) == 24
    assert truth.edges.weight.abs().between(0.25, 1).all()
    pd.testing.assert_frame_equal(pathloom.simulate(seed=5).data, pathloom.simulate(seed=5).data)
