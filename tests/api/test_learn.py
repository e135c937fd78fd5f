import doctest
import inspect

import numpy as np
import pandas as pd
import pytest
from support.data import METHODS, linear, noise, notes_of
from support.graphs import adjacencies

import pathloom


@pytest.fixture(scope="module")
def truth():
    return pathloom.simulate(variables=30, samples=100, missing=0.05)


@pytest.mark.parametrize("verb", ["learn", "compare", "simulate", "fit"])
def test_the_examples_in_docstrings_run(verb):
    example = doctest.DocTestParser().get_doctest(
        getattr(pathloom, verb).__doc__, {"pathloom": pathloom}, verb, None, 0
    )
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))


def test_options_show_in_the_signature():
    assert inspect.signature(pathloom.learn).parameters["resamples"].default == 100


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "extra", [{"resamples": 10}, {"resamples": 0, "restarts": 5}, {"resamples": 5, "discretize": "quantiles"}]
)
def test_neither_column_order_nor_cores_matter(truth, method, extra):
    first = pathloom.learn(truth.data, method=method, jobs=1, **extra)
    second = pathloom.learn(truth.data.sample(frac=1, axis=1, random_state=0), method=method, jobs=3, **extra)
    for name in first.tables:
        pd.testing.assert_frame_equal(first.tables[name], second.tables[name], check_exact=True)


def test_one_pc_fit_is_the_same_on_any_number_of_cores():
    table = pathloom.simulate(variables=400, samples=200).data
    pd.testing.assert_frame_equal(
        *(pathloom.learn(table, method="pc", alpha=0.05, resamples=0, jobs=jobs).edges for jobs in (1, 4))
    )


def test_one_fit_has_no_confidence(truth):
    found = pathloom.learn(truth.data, resamples=0)
    assert found.edges[["confidence", "direction_confidence"]].isna().all(axis=None)
    pd.testing.assert_frame_equal(found.pairs, found.edges[["source", "target", "confidence"]])


@pytest.mark.parametrize("missing", [0, 0.2])
def test_confidence_is_no_more_than_the_share_of_true_edges(missing):
    ranked = []
    for seed in range(100, 104):
        truth = pathloom.simulate(variables=69, samples=94, missing=missing, seed=seed)
        pairs, true = pathloom.learn(truth.data, resamples=50).pairs, adjacencies(truth.edges)
        assert pairs.confidence.is_monotonic_decreasing
        ranked.append(
            pairs.assign(true=[frozenset(pair) in true for pair in zip(pairs.source, pairs.target, strict=True)])
        )
    ranked = pd.concat(ranked)
    for level, least in ((0.3, 0.3), (0.5, 0.5), (0.7, 0.7), (0.9, 0.95)):
        assert ranked.true[ranked.confidence >= level].mean() >= least


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("discretize", [None, "fold-change"])
def test_noise_gives_next_to_no_edges(method, discretize):
    assert len(pathloom.learn(noise(77, 300), method=method, discretize=discretize, resamples=10).edges) <= 3


def test_rare_levels_give_no_edges():
    table = pd.DataFrame(np.random.default_rng(0).choice(3, (77, 400), p=[0.03, 0.94, 0.03]))
    assert len(pathloom.learn(table, resamples=10).edges) <= 4


def test_the_bootstrap_inflates_confidence_in_noise_and_subsampling_does_not():
    options = {"method": "hill-climb", "structure_prior": "uniform", "discretize": "quantiles", "resamples": 10}
    support = [
        pathloom.learn(noise(60, 60), resampling=kind, **options).pairs.confidence.sum()
        for kind in ("subsample", "bootstrap")
    ]
    assert support[1] > 2 * support[0]


def test_partial_correlations_are_those_of_the_residuals():
    table = linear("AB AC BC DC CE", 2000).assign(E=lambda t: -t.E)
    found = pathloom.learn(
        table, resamples=0, transform="none", tiers=pd.DataFrame({"variable": list("ADBCE"), "tier": range(5)})
    )
    partial = found.edges.set_index(["source", "target"]).partial_correlation
    precision = np.linalg.inv(table[list("BCAD")].corr())
    assert partial["B", "C"] == pytest.approx(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]), abs=1e-6)
    assert partial["A", "B"] == pytest.approx(table.A.corr(table.B), abs=1e-6)
    assert partial["C", "E"] < -0.5


def test_the_shuffle_check_exposes_a_lax_analysis(truth):
    def false_share(**options):
        table = pathloom.learn(truth.data, resamples=20, shuffle_check=True, **options).tables["shuffled"]
        return table.set_index(["feature", "confidence"]).false_share["edge", 0.5]

    assert false_share() < 0.25
    assert false_share(structure_prior="uniform", penalty=0.4) > 0.5


def test_agreement_between_subsets_and_thresholds():
    table = pathloom.simulate(variables=30, samples=300, kind="gaussian").data
    found = pathloom.learn(table, resamples=10, discretize="fold-change", subset_check=30, threshold_check=[0.5, 0.7])
    edges = found.tables["agreement"].query("feature == 'edge'").set_index("variant").correlation
    assert edges["30 variables"] == edges["threshold 0.5"] == 1  # these repeat the run itself
    assert 0.5 < edges["threshold 0.7"] < 1


def test_variables_come_from_a_list_a_file_or_synonyms(tmp_path):
    table = linear("AB BC CD").rename(columns={"A": "2,5-diol"})
    (tmp_path / "list.txt").write_text("Compound\n2,5-diol\n\nb\nabsent\n")
    compounds = pd.DataFrame(
        {"Name": ["B", "furandiol"], "Synonyms": ["bee|beta", "2,5-diol"], "SMILES": ["CCO", "OCCO"]}
    )
    for variables in (["2,5-diol", "B"], tmp_path / "list.txt", ["2,5-DIOL", "beta"]):
        found = pathloom.learn(table, variables=variables, compounds=compounds, resamples=0)
        assert found.nodes[["name", "smiles"]].to_numpy().tolist() == [["2,5-diol", "OCCO"], ["B", "CCO"]]
    assert pathloom.learn(table, exclude="B,c", resamples=0).nodes.name.tolist() == ["2,5-diol", "D"]


def test_an_empty_sample_is_announced():
    table = linear("AB", 40).rename(index="s{}".format)
    table.loc["s7"] = np.nan
    assert "1 sample with no values. (s7)" in notes_of(pathloom.learn(table, resamples=0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "oder"}, "Did you mean 'order'"),
        ({"resample": 3}, "Did you mean 'resamples'"),
        ({"resamples": -1}, "whole number from 0"),
        ({"resamples": 2.5}, "whole number"),
        ({"alpha": 0.01}, "--method pc"),
        ({"adjust": "Q"}, "no 'Q'"),
        ({"variables": ["A"]}, "at least 2"),
        ({"transform": "log"}, "negative values"),
        ({"normalize": "quotient"}, "negative"),
        ({"discrete": "all"}, "different values"),
        ({"discretize": "quantiles", "score": "bge"}, "continuous data"),
        ({"shuffle_check": True, "resamples": 0}, "--resamples"),
        ({"threshold_check": [0.4]}, "fold-change"),
        ({"samples": pd.DataFrame({"sample": ["s1"], "batch": [1]})}, "lacks 99"),
        ({"compounds": pd.DataFrame({"name": ["x"], "smiles": ["CCO"]})}, "none of the variables"),
    ],
)
def test_bad_options_name_their_remedy(options, message):
    with pytest.raises(pathloom.InputError, match=message):
        pathloom.learn(linear("AB BC", 100).rename(index="s{}".format), **options)
