"""Results appear whole, replace only results, and come back unchanged."""

import json

import pandas as pd
import pytest
from support.data import linear

import pathloom
from pathloom.formats import store

AWKWARD = ["=1+1", "-2-ol", "'=quoted", "@x", 'say "hi"', "tab\there", "back\\slash", "<b>&amp;", "NA"]


@pytest.fixture(scope="module")
def network():
    return pathloom.learn(linear("AB BC CD DE EF FG GH HI").set_axis(AWKWARD, axis=1), resamples=10)


def test_a_result_comes_back_unchanged(network, tmp_path):
    network.save(tmp_path / "result")
    loaded = pathloom.load(tmp_path / "result")
    assert loaded.run == network.run
    for name, table in network.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[name], table, check_dtype=len(table) > 0)
    assert loaded.report() == network.report()


def test_no_cell_is_a_formula_and_the_edge_list_still_reads(network, tmp_path):
    network.save(tmp_path / "result")
    written = pd.read_csv(tmp_path / "result" / "nodes.tsv", sep="\t", keep_default_na=False)
    assert not written.name.str.match("[=+@-]").any()
    assert pathloom.compare(network, tmp_path / "result" / "edges.tsv").measures["shd"] == 0


def test_the_record_holds_what_is_needed_to_repeat_the_run(tmp_path):
    linear("AB").assign(flat=1).to_csv(tmp_path / "table.csv", index=False)
    first = pathloom.learn(tmp_path / "table.csv", seed=4, resamples=7, output=tmp_path / "result")
    record = json.loads((tmp_path / "result" / "run.json").read_text())
    assert (record["format_version"], record["pathloom_version"]) == (1, pathloom.__version__)
    assert record["input"] == {"samples": 400, "variables": 3}
    assert len(record["inputs"]["table"]["sha256"]) == 64
    pd.testing.assert_frame_equal(pathloom.learn(tmp_path / "table.csv", **record["parameters"]).pairs, first.pairs)


def test_only_a_result_is_replaced_and_the_users_files_stay(network, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "edges.tsv").write_text("mine")
    for target in ("mine", "mine/edges.tsv"):
        with pytest.raises(pathloom.InputError, match="not a Pathloom result"):
            network.save(tmp_path / target)
    network.save(tmp_path / "result")
    (tmp_path / "result" / "notes.txt").write_text("mine")
    with pytest.raises(pathloom.InputError, match="holds a result of 'learn'"):
        pathloom.simulate(output=tmp_path / "result")
    pathloom.learn(linear("AB"), resamples=0, output=tmp_path / "result")
    assert (tmp_path / "result" / "notes.txt").read_text() == (tmp_path / "mine" / "edges.tsv").read_text() == "mine"
    assert len(pathloom.load(tmp_path / "result").nodes) == 2
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["mine", "result"]


def test_a_full_disk_leaves_the_earlier_result(network, tmp_path, monkeypatch):
    network.save(tmp_path / "result")

    def full(table, path):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(store, "write_table", full)
    with pytest.raises(pathloom.InputError, match="No space"):
        pathloom.learn(linear("AB"), resamples=0, output=tmp_path / "result")
    assert pathloom.load(tmp_path / "result").run == network.run
    assert [entry.name for entry in tmp_path.iterdir()] == ["result"]


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("run.json", lambda text: text.replace('"format_version": 1', '"format_version": 99'), "Upgrade"),
        ("run.json", lambda text: text[:50], "damaged"),
        ("edges.tsv", lambda text: "", "damaged"),
    ],
)
def test_a_damaged_or_newer_result_says_so(network, tmp_path, name, spoil, message):
    network.save(tmp_path / "result")
    path = tmp_path / "result" / name
    path.write_text(spoil(path.read_text()))
    with pytest.raises(pathloom.InputError, match=message):
        pathloom.load(tmp_path / "result")
