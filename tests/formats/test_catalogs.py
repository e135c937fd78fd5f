import csv
import random
from importlib import resources

import pytest

import pathloom
from pathloom import InputError
from pathloom.core.genome import Gene, Genome
from pathloom.formats.catalogs.kegg import parse_logic
from pathloom.formats.catalogs.reader import read_catalog
from pathloom.formats.reference import built_in_taxa
from pathloom.metabolism.matching.logic import completeness, members

# One invented pathway, R1 then R2, whose second key reaction is not among its steps.
FILES = {
    "tables": {
        "pathways.tsv": (
            "pathway\tname\ttop_classes\ttaxonomic_range\tkey_reactions\nP\tsugar making II\tBiosynthesis\t2\tR2;R9\n"
        ),
        "steps.tsv": "pathway\treaction\tec\tpredecessors\nP\tR2\t1.1.1.2\tR1\nP\tR1\t1.1.1.1\t\n",
    },
    "gapseq": {
        "meta_pwy.tbl": "id\tname\thierarchy\ttaxrange\treaId\treaEc\tkeyRea\treaName\n"
        "|P|\tsugar making II\t|THINGS|,|Biosynthesis|\t|TAX-2|\tR1,R2\t1.1.1.1,1.1.1.2\tR2,R9\tone;two\n"
    },
    "flat files": {
        "pathways.dat": "UNIQUE-ID - P\nTYPES - Biosynthesis\nCOMMON-NAME - <i>sugar</i> making "
        "II\nKEY-REACTIONS - R2\n"
        'KEY-REACTIONS - R9\nPREDECESSORS - ("R2" "R1")\nREACTION-LIST - R2\nREACTION-LIST - R1\nTAXONOMIC-RANGE '
        "- TAX-2\n//\n",
        "reactions.dat": "UNIQUE-ID - R1\nEC-NUMBER - EC-1.1.1.1\n//\nUNIQUE-ID - R2\nEC-NUMBER - EC-1.1.1.2\n//\n",
    },
}


def read(source):
    return read_catalog(source, built_in_taxa())


@pytest.mark.parametrize("format", FILES)
def test_metacyc_formats_agree_and_report_a_stray_key_reaction(tmp_path, format):
    for name, text in FILES[format].items():
        (tmp_path / name).write_text(text)
    (pathway,) = read(tmp_path).pathways
    assert (pathway.id, pathway.variant_of, pathway.classes, pathway.range) == (
        "P",
        "sugar making",
        ("Biosynthesis",),
        ("2",),
    )
    assert [(step.ecs, step.key) for step in pathway.steps] == [(("1.1.1.1",), False), (("1.1.1.2",), True)]
    result = pathloom.predict(Genome("g", [Gene("a", ecs=("1.1.1.1",))]), catalog=tmp_path)
    assert any(note.warning and "R9 in P" in note.text for note in result.notes)


def test_a_plain_catalog_extends_and_overrides_core(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text(
        "include: core\npathway: glycolysis\nstep: 1.1.1.1\n\nPathway: new\nstep: * | a -> b | novelase\nstep: "
        "spontaneous\n"
    )
    pathways = {pathway.id: pathway for pathway in read(path).pathways}
    assert len(pathways) == len(read("core").pathways) + 1 and len(pathways["glycolysis"].steps) == 1
    result = pathloom.predict(Genome("g", [Gene("a", product="Novelase")]), catalog=path).pathways.set_index("pathway")
    assert result.loc["new", ["found", "steps", "validated"]].tolist() == [1, 1, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pathway: a\nstpe: 1.1.1.1", "line 2.*Did you mean 'step'"),
        ("step: 1.1.1.1", "before any pathway"),
        ("pathway: a\nstep: 1.1.1.1, 1,2.3", "line 2: cannot tell the enzyme"),
        ("pathway: a\nname: b", "has no step"),
        ("pathway: a\nrange: Fungus\nstep: 1.1.1.1", "line 2.*Did you mean 'Fungi'"),
        ("pathway: a\nstep: 1.1.1.1\npathway: a", "line 3.*used twice"),
        ("", "holds no pathway"),
    ],
)
def test_mistakes_in_a_plain_catalog_are_located(tmp_path, text, message):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "mine.txt")


def test_metacyc_is_the_users_to_supply(tmp_path, monkeypatch):
    monkeypatch.setenv("PATHLOOM_METACYC", str(tmp_path / "none"))
    with pytest.raises(InputError, match="own licence"):
        read("metacyc")


@pytest.mark.parametrize(
    ("definition", "expected"), [("A X", 0.5), ("X,A", 1), ("(A+X) B", 0.75), ("A-X -- B", 1), ("(X Y),(A Y)", 0.5)]
)
def test_module_logic(definition, expected):
    assert completeness(parse_logic(definition), {"A", "B"}) == expected


def test_completeness_agrees_with_ebis_tool(tmp_path):
    tool = pytest.importorskip("kegg_pathways_completeness.bin.give_completeness")
    from kegg_pathways_completeness.bin.make_graphs import GraphsGenerator

    with (resources.files("kegg_pathways_completeness") / "pathways_data/modules_table.tsv").open() as file:
        definitions = {row["module"]: row["definition"] for row in csv.DictReader(file, delimiter="\t")}
    kos = sorted({ko for pathway in read("kegg").pathways for ko in members(pathway.logic)})
    kos = set(random.Random(1).sample(kos, len(kos) // 2))
    ours = pathloom.predict(Genome("g", [Gene(ko, kos=(ko,)) for ko in sorted(kos)]), catalog="kegg").pathways
    assert not ours.validated.any()
    compared = 0
    for module, share in zip(ours.pathway, ours.completeness, strict=True):
        text = definitions[module]
        # The tool does not follow references to other modules, counts a stray space as a step, and lists every route.
        if "M0" in text or " )" in text or text.count(",") > 12:
            continue
        graph = tool.nx.MultiDiGraph()
        graph.add_nodes_from([0, 1])
        parsed = object.__new__(GraphsGenerator).recursive_parsing(graph, {}, [], text, 0, 1, 1)
        theirs = object.__new__(tool.CompletenessCalculator).calculate_percentage(*parsed, kos)[0] or 0
        assert 100 * share == pytest.approx(theirs, abs=0.011), module
        compared += 1
    assert compared > 400


def test_real_flat_files_find_yeasts_own_pathways(real_data):
    folder = real_data / "genomes/as-saved"
    result = pathloom.predict(folder / "yeast_uniprot.tsv.gz", catalog=folder / "yeastcyc", taxon="yeast")
    assert len(result.pathways) == 343 and result.pathways.present.mean() > 0.7


def test_the_taxonomy_dump_resolves_any_id_or_name(tmp_path):
    (tmp_path / "nodes.dmp").write_text(
        "".join(f"{a}\t|\t{b}\t|\tno rank\t|\n" for a, b in [(1, 1), (2759, 1), (4751, 2759), (777, 4751)])
    )
    (tmp_path / "names.dmp").write_text("777\t|\tFictus inventus\t|\t\t|\tscientific name\t|\n")
    (tmp_path / "merged.dmp").write_text("888\t|\t777\t|\n")
    genome = Genome("g", [Gene("a", ecs=("1.3.1.71",))])
    for taxon in ("777", "888", "fictus inventus"):
        ranges = pathloom.predict(genome, taxon=taxon, taxonomy=tmp_path).pathways.set_index("pathway").range
        assert (ranges["ergosterol"], ranges["urea-cycle"]) == ("inside", "outside")
    with pytest.raises(InputError, match="--taxonomy"):
        pathloom.predict(genome, taxon="777")


def test_enzyme_and_ec2go_add_names_numbers_and_terms(tmp_path):
    (tmp_path / "enzyme.dat").write_text(
        "ID   3.5.1.5\nDE   Urease.\nAN   Very long-\nAN   winded\nAN   amidase.\n//\nID   1.1.1.999\nDE   "
        "Transferred entry: 1.1.1.27.\n//\n"
    )
    (tmp_path / "ec2go").write_text("! comment\nEC:4.1.99.1 > GO:invented activity ; GO:9999999\n")
    genome = Genome(
        "g",
        [Gene("a", product="very long-winded amidase"), Gene("b", ecs=("1.1.1.999",)), Gene("c", go=("GO:9999999",))],
    )
    steps = pathloom.predict(genome, enzymes=tmp_path / "enzyme.dat", ec2go=tmp_path / "ec2go").steps
    found = steps[steps.status == "found"]
    assert dict(zip(found.genes, found.matched_by, strict=True)) == {
        "a": "name",
        "b": "transferred EC number",
        "c": "GO term",
    }
