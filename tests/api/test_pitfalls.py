"""Small inputs on which network learners tend to go wrong."""

import networkx
import numpy as np
import pandas as pd
import pytest
from support.data import METHODS, linear, noise, notes_of
from support.graphs import adjacencies, arrows, marked

import pathloom

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_shuffling_and_renaming_columns_changes_nothing(method):
    table = linear("AC BC CD CE").mask(noise(400, 5, seed=1).to_numpy() > 2)
    names = dict(zip("ABCDE", "zyxwv", strict=True))
    first = pathloom.learn(table, method=method, resamples=20, restarts=4).edges
    second = pathloom.learn(table[list("DBECA")].rename(columns=names), method=method, resamples=20, restarts=4).edges
    assert arrows(first) == {("A", "C"), ("B", "C"), ("C", "D"), ("C", "E")}
    pd.testing.assert_frame_equal(first.replace(names), second)


@every_method
def test_degenerate_columns_are_named_and_the_run_goes_on(method):
    table = linear("AB BC").assign(half=lambda t: t.A / 2, twin=lambda t: t.B, flat=3.0, once=np.nan, spike=0.0)
    table.loc[0, ["once", "spike"]] = 1
    found = pathloom.learn(table, method=method, resamples=10)
    assert adjacencies(found.edges) == {frozenset("AB"), frozenset("BC")}
    assert set(found.tables["set_aside"].name) == {"half", "twin", "flat", "once", "spike"}
    assert all(name in notes_of(found) for name in ("half (of A)", "twin (of B)", "flat", "once", "spike"))


@every_method
def test_a_column_that_is_the_sum_of_others_keeps_its_edges(method):
    found = pathloom.learn(
        linear("CD", names="ABCD").assign(both=lambda t: t.A + t.B), method=method, resamples=10, transform="none"
    )
    assert frozenset("CD") in adjacencies(found.edges)
    assert networkx.is_connected(found.to_networkx().to_undirected().subgraph(["A", "B", "both"]))
    assert np.isfinite(found.edges.partial_correlation).all()


@every_method
def test_a_variable_with_missing_values_keeps_its_edges(method):
    table = linear("AB BC CD", 300)
    table.loc[::3, "B"] = np.nan
    found = pathloom.learn(table, method=method, resamples=20)
    assert adjacencies(found.edges) == {frozenset("AB"), frozenset("BC"), frozenset("CD")}
    assert found.run.facts["samples"] == 300


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("variables", "spread"), [(20, 0.5), (60, 0.3), (60, 1.0)])
def test_dilution_makes_no_network(variables, spread, seed):
    dilution = np.exp(np.random.default_rng(seed).normal(0, spread, (90, 1)))
    found = pathloom.learn(np.exp(0.5 * noise(90, variables, seed + 10)) * dilution, resamples=20)
    assert len(found.edges) <= 1
    assert "dilution" in notes_of(found)


@pytest.mark.parametrize("lowest", [0.3, 30])
def test_sequencing_depth_makes_no_network(lowest):
    random = np.random.default_rng(0)
    means = np.geomspace(lowest, 100 * lowest, 100) * np.exp(random.normal(0, 0.7, (80, 1)))
    found = pathloom.learn(pd.DataFrame(random.poisson(means * random.gamma(10, 0.1, means.shape))), resamples=20)
    assert len(found.edges) <= 1
    assert "size factor" in notes_of(found)


def test_few_variables_and_normalised_values_are_left_alone():
    levels = pathloom.simulate(variables=60, samples=90).data
    for table in (np.exp(linear("AB BC CD DE")), levels, np.log(levels), levels.div(levels.median(axis=1), axis=0)):
        assert "dilution" not in notes_of(pathloom.learn(table, resamples=0))


@pytest.fixture
def shifted():
    batch = np.arange(90) % 3
    table = (noise(90, 12) + 2 * noise(3, 12, seed=1).to_numpy()[batch]).rename(index="s{}".format)
    return table, lambda name: pd.DataFrame({"sample": table.index, name: batch + 1})[::-1]


@pytest.mark.parametrize("name", ["batch", "Plate", "run_id"])
def test_a_batch_column_is_taken_out_by_default(shifted, name):
    table, sheet = shifted
    found = pathloom.learn(table, samples=sheet(name), resamples=20)
    assert len(found.edges) <= 1
    assert f"Took out '{name}' (as 3 categories)" in notes_of(found)
    assert len(pathloom.learn(table, samples=sheet(name), adjust="none", resamples=20).edges) > 5


def test_any_other_influential_column_is_named_with_its_remedy(shifted):
    table, sheet = shifted
    found = pathloom.learn(table, samples=sheet("field").assign(height=np.sin(np.arange(90.0) ** 2)), resamples=10)
    assert [note.text.rpartition(": ")[2] for note in found.notes if note.warning] == ["--adjust field"]
    assert len(pathloom.learn(table, samples=sheet("field"), adjust="field", resamples=20).edges) <= 1


@every_method
def test_twelve_samples_give_a_sparse_network_and_a_note(method):
    found = pathloom.learn(pathloom.simulate(variables=40, samples=12).data, method=method)
    assert len(found.edges) < 20
    assert "12 samples can show only very strong links" in notes_of(found)


@every_method
@pytest.mark.parametrize("resamples", [0, 30])
def test_rules_hold_on_a_noisy_ring(method, resamples):
    rules = [
        ("D", "A", "require"),
        ("A", "B", "require"),
        ("C", "B", "forbid-arrow"),
        ("A", "C", "forbid-edge"),
        ("D", "C", "forbid-arrow"),
    ]
    prior = pd.DataFrame(rules, columns=["source", "target", "rule"])
    edges = pathloom.learn(linear("AB BC CD AD", 120), prior=prior, method=method, resamples=resamples).edges
    assert (
        {("D", "A"), ("A", "B")}
        <= arrows(edges)
        <= {("D", "A"), ("A", "B"), ("B", "C"), ("C", "D"), ("D", "B"), ("B", "D")}
    )
    assert frozenset("AC") not in adjacencies(edges)
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows(edges)))


@every_method
def test_a_chain_has_no_arrows(method):
    found = pathloom.learn(linear("XY YZ"), method=method)
    assert marked(found.edges) == {("undirected", frozenset("XY")), ("undirected", frozenset("YZ"))}


def test_an_independent_variable_survives_saving_export_and_drawing(tmp_path):
    pathloom.learn(linear("AB", names=["A", "B", "lonely"]), resamples=10, output=tmp_path / "result")
    assert pathloom.load(tmp_path / "result").nodes.name.tolist() == ["A", "B", "lonely"]
    assert ">lonely</text>" in (tmp_path / "result" / "report.html").read_text()
    for kind in ("svg", "graphml", "sif", "dot", "cx2"):
        assert "lonely" in pathloom.export(tmp_path / "result", tmp_path / f"network.{kind}").read_text()


def test_genes_in_rows_are_never_taken_for_samples_silently(tmp_path):
    table = noise(600, 12).rename(index="x{}".format)
    table.to_csv(tmp_path / "headed.csv", index_label="gene")
    assert pathloom.learn(tmp_path / "headed.csv", resamples=0).run.input == {"samples": 12, "variables": 600}
    table.to_csv(tmp_path / "bare.csv")
    with pytest.raises(pathloom.InputError, match="--samples-in"):
        pathloom.learn(tmp_path / "bare.csv")
    assert any(note.warning and "--samples-in" in note.text for note in pathloom.learn(table, resamples=0).notes)


def test_a_text_column_is_used_or_set_aside_by_name():
    table = linear("AB", 100, names="ABC").assign(
        Group=["case", "control"] * 50, remark=[f"note {n % 40}" for n in range(100)]
    )
    table["C"] += 2 * (table.Group == "case")
    found = pathloom.learn(table, resamples=20)
    assert marked(found.edges) == {("Group", "C"), ("undirected", frozenset("AB"))}
    assert "too many different values: remark" in notes_of(found)
    assert not found.run.facts["discrete"]


@pytest.mark.parametrize("transposed", [False, True])
def test_names_stay_as_typed_and_distinct(tmp_path, transposed):
    names = ["NA", "SEPT2", "007", "7", "Unknown", "Unknown", "null", "1e5"]
    table = noise(40, 8).set_axis(names, axis=1).rename(index="s{}".format)
    (table.T if transposed else table).to_csv(tmp_path / "table.csv")
    pathloom.learn(tmp_path / "table.csv", resamples=0, output=tmp_path / "result")
    assert set(pathloom.load(tmp_path / "result").nodes.name) == {*names, "Unknown (2)"}
