"""Evidence in every format gives the same channel, and evidence that cannot work says why."""

import gzip

import numpy as np
import pandas as pd
import pytest
from support.evidence import section

import pathloom
from pathloom.api.channels import read_channels
from pathloom.api.evidence import Evidence
from pathloom.core.notes import Notes
from pathloom.formats.evidence_file import read_evidence_file

LINKS = [(1, 2), (2, 3), (5, 9)]
BIOGRID = (
    "#BioGRID Interaction ID\tSystematic Name Interactor A\tSystematic Name Interactor B\tOfficial Symbol Interactor "
    "A\tOfficial Symbol Interactor B\tExperimental System Type\tOrganism ID Interactor A\tOrganism ID Interactor B\n"
)
STRING = "protein1 protein2 experiments database textmining combined_score\n"
OBO = """format-version: 1.2

[Term]
id: GO:1
name: top
namespace: biological_process

[Term]
id: GO:2
name: kind
namespace: biological_process
alt_id: GO:22
is_a: GO:1 ! top

[Term]
id: GO:3
name: part
namespace: biological_process
relationship: part_of GO:2 ! kind

[Term]
id: GO:4
name: regulator
namespace: biological_process
relationship: regulates GO:1 ! top
"""


def lines(template, links=LINKS):
    return "".join(template.format(a=a, b=b) + "\n" for a, b in links)


def mitab(taxon, negative="false"):
    return (
        "uniprotkb:P1{a:04}\tintact:EBI-{b}\t-\t-\t-\tsgd:ABC{b}(gene name)\t-\t-\t-\t"
        + f"taxid:{taxon}(x)\t" * 2
        + "-\t" * 24
        + negative
    )


PAIRS = {
    "plain.csv": "Title\n\nBait;Prey\n" + lines("abc{a};OLD{b}") + "ABC1;ABC1\nABC2;nothing\n",
    "bare.txt": lines("ABC{a} ABC{b}"),
    "links.sif": lines("ABC{a} pp ABC{b}"),
    "biogrid.txt": BIOGRID
    + lines("1\tSIM{a:05}\t-\tx\tABC{b}\tphysical\t559292\t559292")
    + lines("2\tH{a}\tH{b}\tABC{a}\tABC{b}\tphysical\t9606\t9606", [(7, 8)] * 5),
    "intact.txt": lines(mitab(4932)) + lines(mitab(9606), [(7, 8)]) + lines(mitab(4932, "true"), [(10, 11)]),
    "string.txt.gz": STRING
    + lines("4932.SIM{a:05} 4932.SIM{b:05} 400 0 0 400")
    + lines("4932.SIM{a:05} 4932.SIM{b:05} 0 900 500 950", [(7, 8)]),
}


@pytest.fixture
def evidence(organism, tmp_path):
    def read(files, body, head=None):
        for name, text in files.items():
            (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        head = head or f"genes = '{organism.folder}/genes.tsv'\nstandard = '{organism.folder}/standard.gmt'\n"
        (tmp_path / "evidence.toml").write_text(head + body)
        return Evidence(read_evidence_file(tmp_path / "evidence.toml"), Notes())

    return read


@pytest.mark.parametrize("name", PAIRS)
def test_every_format_of_pairs(evidence, name):
    (channel,), _ = read_channels(evidence({name: PAIRS[name]}, section(name)))
    assert (np.argwhere(np.triu(channel.matrix.toarray())) + 1).tolist() == list(map(list, LINKS))


def test_where_split_and_scores(evidence):
    table = "a\tb\tType\tP\nABC1\tABC2\tone\t0,5\nABC1\tABC3\tONE\t0,7\nABC4\tABC5\ttwo\t1\nABC6\tABC7\tthree\t1\n"
    channels, _ = read_channels(
        evidence(
            {"x.tsv": table}, section("x.tsv", "split_by = 'type'", "score = 'p'", "where = { type = ['one', 'two'] }")
        )
    )
    assert [(channel.name, channel.matrix.nnz) for channel in channels] == [("x: one", 4), ("x: two", 2)]
    assert channels[0].matrix[0, 2] > channels[0].matrix[0, 1]


def test_a_low_mapping_rate_is_in_plain_view(evidence):
    reader = evidence({"x.tsv": "a\tb\n" + lines("ABC{a}\tABC{b}") + lines("X{a}\tX{b}")}, section("x.tsv"))
    assert read_channels(reader)[1] == [0.5]
    assert reader.notes.entries[0].warning and "50%" in reader.notes.entries[0].text


def test_go_is_propagated_and_not_is_left_out(evidence, organism):
    rows = [
        (1, "", "GO:3", "IDA"),
        (2, "enables", "GO:22", "IMP"),
        (3, "NOT|enables", "GO:2", "IDA"),
        (4, "", "GO:2", "IEA"),
        (5, "", "GO:4", "IDA"),
        (1, "", "GO:2", "IDA"),
    ]
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"DB\tx\tABC{gene}\t{qualifier}\t{term}\t-\t{code}" + "\t" * 9 + "\n" for gene, qualifier, term, code in rows
    )
    head = f"genes = '{organism.folder}/genes.tsv'\n" + "".join(
        f"[{role}]\nfile = 'go.gaf'\nontology = 'go.obo'\nmin_size = 1\n" for role in ("standard", "annotations")
    )
    reader = evidence({"go.gaf": gaf, "go.obo": OBO}, section(organism.folder / "binding.tsv"), head)
    for role, kinds in (("standard", [1, 2]), ("annotations", [1, 2, 4])):
        sets = reader.groups(role, getattr(reader.plan, role))
        assert {name: (sets[n] + 1).tolist() for n, name in enumerate(sets.names)} == {
            "top": kinds,
            "kind": kinds,
            "part": [1],
            "regulator": [5],
        }


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("a\tb\nTP53\tMDM2\n", [], "only 0 of its 2 ids match a gene. It has TP53, MDM2"),
        ("a\tb\nABC1\tABC1\n", [], "gives no evidence"),
        ("a\tb\ts\nABC1\tABC2\thigh\n", ["score = 's'"], "line 2: the score 'high'"),
        ("a\tb\nABC1\tABC2\n", ["score = 's'"], "no 's'"),
        ("a\tb\tt\nABC1\tABC2\tx\n", ["where = { t = 'y' }"], "no row has t = y. It has x"),
        ("a\tb\nABC1\tABC2\n", ["kind = 'pair'"], "Did you mean 'pairs'"),
        ("a\tb\nABC1\tABC2\n", ["splitby = 'a'"], "Did you mean 'split_by'"),
        ("a\tb\nABC1\tABC2\n", ["score = 3"], "text in quotes"),
        ("a\tb\nABC1\t1\n", ["kind = 'profiles'"], "a correlation needs 4"),
        ("protein1 protein2 combined_score\n4932.SIM00001 4932.SIM00002 900\n", [], "repeat the standard"),
        ("a\tb\nABC1\tABC2\n", ["name = "], "not valid TOML"),
    ],
)
def test_unusable_evidence_names_the_cause(evidence, text, settings, message):
    with pytest.raises(pathloom.InputError, match=message):
        read_channels(evidence({"x.tsv": text}, section("x.tsv", *settings)))


def test_a_small_standard_falls_back_on_diffusion(evidence, organism, tmp_path):
    evidence({}, section(organism.folder / "binding.tsv"), f"standard = '{organism.folder}/held_out.gmt'\n")
    assert (
        pathloom.expand(
            pathloom.integrate(tmp_path / "evidence.toml", model="hidden"), organism.names[organism.processes[0][:4]]
        ).run.facts["method"]
        == "diffusion"
    )


@pytest.fixture(scope="module")
def yeast(real_data):
    return pathloom.integrate(real_data / "yeast" / "evidence.toml")


@pytest.mark.parametrize(
    ("partners", "process"), [("RAD4 RAD3 RAD24", "DNA repair"), ("PUP1 PRE6 RPN12", "protein catabolic process")]
)
def test_rad23_takes_its_meaning_from_the_query(yeast, partners, process):
    assert pathloom.expand(yeast, f"rad23 {partners}").enrichment.name.head(3).str.contains(process).any()


def test_probabilities_are_calibrated_on_groups_left_out(yeast):
    bands = yeast.tables["calibration"]
    assert bands.predicted.max() > 0.8
    np.testing.assert_allclose(bands.observed, bands.predicted, rtol=0.15)


def test_go_sets_are_goatools(yeast, real_data, tmp_path):
    from goatools.obo_parser import GODag

    (tmp_path / "go.obo").write_bytes(
        gzip.decompress((real_data / "yeast" / "go" / "gene_ontology_2012-01-04.obo.gz").read_bytes())
    )
    below = {"GO:0006281"} | GODag(str(tmp_path / "go.obo"), {"relationship"}, prt=None)[
        "GO:0006281"
    ].get_all_children()
    gaf = pd.read_csv(
        real_data / "yeast" / "go" / "sgd_2011-12-24.gaf.gz",
        sep="\t",
        comment="!",
        header=None,
        usecols=[1, 3, 4],
        dtype=str,
    )
    by_is_a = set(yeast.map.genes.numbers(gaf[1][gaf[4].isin(below) & (gaf[3] != "NOT")])) - {-1}
    ours = set(yeast.map.annotations[yeast.map.annotations.ids.index("GO:0006281")])
    assert by_is_a <= ours and len(ours) < 1.15 * len(by_is_a)  # part_of adds a few


@pytest.mark.parametrize(
    ("name", "kind", "links"),
    [
        ("biogrid.tab3.txt", "pairs", 23),
        ("galFiltered.sif", "pairs", 200),
        ("4932.protein.physical.links.full.v12.0.txt", "pairs", 0),
        ("Brauer2008_DataSet1.tds", "profiles", 36),
    ],
)
def test_real_files_as_saved(evidence, real_data, name, kind, links):
    folder = real_data / "yeast"
    reader = evidence(
        {},
        section(folder / "as-saved" / name, f"kind = '{kind}'"),
        f"genes = '{folder}/genes.tsv.gz'\nstandard = '{folder}/benchmark/train.gmt'\n",
    )
    channels, rates = read_channels(reader)
    assert min(rates) > 0.9
    if links:
        assert (
            sum(channel.matrix for channel in channels).nnz / 2 if kind == "pairs" else channels[0].matrix.shape[1]
        ) == pytest.approx(links, rel=0.1)
    else:
        assert [channel.name for channel in channels if "experiments" in channel.name] != []
        assert not any("database" in channel.name or "textmining" in channel.name for channel in channels)
