import numpy as np
import pandas as pd
import pytest
from support.data import notes_of

import pathloom
from pathloom.cli.main import main
from pathloom.linkage.settings import METHODS


@pytest.fixture(scope="module")
def process(organism):
    """The members of a process that the standard does not hold."""
    return organism.names[organism.processes[1]].tolist()


@pytest.mark.parametrize("method", METHODS)
def test_every_search_ranks_all_other_genes_and_finds_the_process(organism, process, method):
    ranking = pathloom.expand(organism.linkage, process[:6], method=method).ranking
    assert ranking.columns.tolist() == ["gene", "symbol", "score"]
    assert set(ranking.gene) == set(organism.names) - set(process[:6])
    assert ranking.score.is_monotonic_decreasing
    assert ranking.gene.isin(process).to_numpy().nonzero()[0].mean() < 300


def test_the_default_beats_the_published_searches(organism):
    found = pathloom.evaluate("expand", organism.linkage, organism.folder / "held_out.gmt", query_size=4, replicates=5)
    scores = found.summary.set_index(["study", "variant"]).average_precision
    assert scores["methods"].idxmax() == "learned"
    assert scores["types"].idxmax() == "all"
    assert scores["noise", "0%"] > scores["noise", "75%"]
    assert not any(note.warning for note in found.notes)
    assert "flatter" in notes_of(
        pathloom.evaluate("expand", organism.linkage, organism.folder / "standard.gmt", studies="sizes", replicates=1)
    )


def test_any_kind_of_name_means_its_gene(organism, tmp_path):
    (tmp_path / "list.csv").write_text("My genes\nGene,note\nabc1,x\n\nABC3,y\n")
    for typed in (
        ["abc1", "OLD1", "P10001", "sim00003"],
        "ABC1, ABC3",
        "ARG5,6\nP10003-2",
        ["4932.SIM00001", "ABC3"],
        tmp_path / "list.csv",
    ):
        assert pathloom.expand(organism.linkage, typed).run.parameters["genes"] == ["SIM00001", "SIM00003"]


def test_an_alias_of_two_genes_is_a_question(organism):
    with pytest.raises(pathloom.InputError, match=r"'twice' could be ABC1 \(SIM00001\) or ABC2 \(SIM00002\)"):
        pathloom.expand(organism.linkage, ["twice", "ABC9"])


def test_unknown_names_are_listed(organism):
    assert "does not know: ABD77. Did you mean" in notes_of(pathloom.expand(organism.linkage, ["ABC5", "ABD77"]))
    with pytest.raises(pathloom.InputError, match="does not know TP53"):
        pathloom.expand(organism.linkage, ["TP53"])


def test_a_stranger_in_the_query_is_pointed_out(organism, process):
    ranking = pathloom.expand(organism.linkage, process[:8], method="diffusion").ranking
    found = pathloom.expand(organism.linkage, [*process[:8], ranking.gene.iloc[-1]])
    assert ranking.gene.iloc[-1] in set(found.nodes.name[found.nodes.role == "outlier"])
    assert (found.nodes.role == "query").sum() >= 7
    assert ranking.symbol.iloc[-1] in notes_of(found).partition("does not tie")[2]


def test_reasons_match_the_evidence_files(organism, process):
    found, linkage = pathloom.expand(organism.linkage, process[:6], size=12), organism.linkage.map
    added = found.nodes[found.nodes.role == "added"]
    assert added.name.tolist() == found.ranking.gene.head(12).tolist()
    assert set(", ".join(added.brought_by).split(", ")) <= set(found.nodes.label[found.nodes.role != "added"])
    bound = set(map(frozenset, pd.read_csv(organism.folder / "binding.tsv", sep="\t").to_numpy()))
    for row in found.edge_evidence.query("evidence == 'binding'").itertuples():
        assert row.observed.startswith("link") == (frozenset((row.source, row.target)) in bound)
    totals = found.edge_evidence.groupby(["source", "target"], sort=False).log_odds.sum()
    np.testing.assert_allclose(linkage.model.probability(totals.to_numpy()), found.edges.confidence, atol=2e-3)


def test_types_can_be_switched_off(organism, process):
    found = pathloom.expand(organism.linkage, process[:6], types="Physical,genetic")
    assert set(found.edge_evidence.type) == {"physical", "genetic"}
    with pytest.raises(pathloom.InputError, match="Did you mean 'physical'"):
        pathloom.expand(organism.linkage, process, types="physicl")


def test_a_stored_map_and_any_core_count_give_the_same_answers(organism, process, tmp_path):
    expected = pathloom.expand(organism.linkage, process[:5])
    for linkage in (organism.folder / "map", pathloom.integrate(organism.folder / "evidence.toml", jobs=1)):
        pathloom.expand(linkage, process[4::-1], output=tmp_path / "result")
        for name, table in pathloom.load(tmp_path / "result").tables.items():
            pd.testing.assert_frame_equal(table, expected.tables[name], check_dtype=False)
    with np.load(organism.folder / "map" / "map.npz") as arrays:
        assert max(arrays[name].size for name in arrays if name.startswith("channel")) < 900 * 30


def test_a_damaged_map_says_so(organism, tmp_path):
    organism.linkage.save(tmp_path / "map")
    (tmp_path / "map" / "map.npz").write_bytes((tmp_path / "map" / "map.npz").read_bytes()[:5000])
    with pytest.raises(pathloom.InputError, match="damaged"):
        pathloom.expand(tmp_path / "map", "ABC1")


def test_the_command_line(organism, process, tmp_path, capsys):
    folder = organism.folder
    arguments = [
        "expand",
        folder / "map",
        *process[:6],
        "--size",
        "15",
        "--groups",
        folder / "held_out.gmt",
        "-o",
        tmp_path / "out",
    ]
    assert main(list(map(str, arguments))) == 0
    assert "Enriched: simulated process 2" in capsys.readouterr().out
    assert {"ranking.tsv", "nodes.tsv", "edges.tsv", "enrichment.tsv"} < {
        entry.name for entry in (tmp_path / "out").iterdir()
    }
    assert main(["export", str(tmp_path / "out"), str(tmp_path / "out.cx2")]) == 0
    assert (
        main(
            [
                "evaluate",
                "expand",
                str(folder / "map"),
                str(folder / "held_out.gmt"),
                "--studies",
                "noise",
                "-o",
                str(tmp_path / "scores"),
            ]
        )
        == 0
    )
    assert pathloom.load(tmp_path / "scores").summary.variant.tolist() == ["0%", "25%", "50%", "75%"]
