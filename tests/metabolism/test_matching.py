from dataclasses import replace

import pytest
from support.genomes import core_reference

from pathloom.core.catalog import Enzymes
from pathloom.core.genome import Gene, ec_numbers
from pathloom.core.lineage import Lineage
from pathloom.formats.reference import built_in_taxa

REFERENCE = core_reference()


def matched(matcher=REFERENCE.matcher, **fields):
    return [{reaction: genes[0] for reaction, genes in part.items()} for part in matcher.match([Gene("g", **fields)])]


def test_ec_numbers_are_found_in_any_spelling():
    assert ec_numbers("EC:1.1.1.1, ec 2.7.1.n3;4.2.1 / 6.3.-.-") == ("1.1.1.1", "2.7.1.n3", "4.2.1.-", "6.3.-.-")
    assert ec_numbers("01.02.2024 192.168.1.1 1.1.1.1.1 1.2.2003") == ()


@pytest.mark.parametrize(
    ("fields", "how"),
    [
        ({"ecs": ("4.3.3.7",)}, "EC number"),
        ({"ecs": ("4.2.1.52",)}, "transferred EC number"),
        ({"go": ("GO:0008840",)}, "GO term"),
        ({"product": "Dihydrodipicolinate synthase"}, "name"),
        ({"product": "dihydrodipicolinate synthase", "ecs": ("4.3.3.7",)}, "EC number"),
    ],
)
def test_each_match_says_how_it_was_made(fields, how):
    assert matched(**fields) == [{"4.3.3.7": how}, {}]


@pytest.mark.parametrize(
    ("product", "reactions"),
    [
        ("fused aspartate kinase/homoserine dehydrogenase 1", {"2.7.2.4", "1.1.1.3"}),
        ("Tryptophan synthase alpha chain", {"4.2.1.20"}),
        ("ornithine carbamoyltransferase ArgI", {"2.1.3.3"}),
        ("Aspartate aminotransferase, mitochondrial", {"2.6.1.1", "2.6.1.57, 2.6.1.5, 2.6.1.1"}),
        ("GTP cyclohydrolase II", {"3.5.4.25"}),
        ("D-lactate dehydrogenase", {"1.1.1.28"}),
        ("lactate dehydrogenase", {"1.1.1.27"}),
        ("D-serine ammonia-lyase", set()),
        ("L-xylulose kinase", set()),
        ("pyruvate dehydrogenase kinase", set()),
        ("pyruvate formate-lyase activating enzyme", set()),
        ("urease accessory protein UreD", set()),
        ("arginase family protein", set()),
        ("nitrite reductase", set()),
        ("hypothetical protein", set()),
    ],
)
def test_names_match_the_enzyme_and_not_its_relatives(product, reactions):
    assert set(matched(product=product)[0]) == reactions


def test_a_stated_number_overrules_the_name():
    assert set(matched(product="lactate dehydrogenase", ecs=("1.1.1.28",))[0]) == {"1.1.1.28"}


def test_partial_numbers_and_putative_names_are_weak_and_pseudogenes_are_nothing():
    firm, weak = matched(ecs=("1.1.1.-",))
    assert (firm, weak["1.1.1.27"]) == ({}, "partial EC number")
    assert matched(product="putative urease") == [{}, {"3.5.1.5": "putative name"}]
    assert matched(ecs=("3.5.1.5",), product="urease", pseudo=True) == [{}, {}]


def test_transfers_are_followed_in_turn():
    moves = Enzymes(transfers={"3.5.1.901": ("3.5.1.902",), "3.5.1.902": ("3.5.1.5",)})
    assert matched(replace(REFERENCE.matcher, enzymes=moves), ecs=("3.5.1.901",))[0] == {
        "3.5.1.5": "transferred EC number"
    }


@pytest.mark.parametrize(
    ("contig", "strand", "between", "clustered"),
    [("a", "+", 2, 2), ("a", "+", 3, 0), ("a", "-", 0, 0), ("b", "+", 0, 0)],
)
def test_genes_are_side_by_side_only_on_one_strand_of_one_contig(contig, strand, between, clustered):
    genes = [Gene("gshA", ecs=("6.3.2.2",), contig="a", start=1, strand="+")]
    genes += [Gene("other", contig="a", start=2 + step, strand="+") for step in range(between)]
    genes += [Gene("gshB", ecs=("6.3.2.3",), contig=contig, start=9, strand=strand)]
    assert REFERENCE.evidence(genes, Lineage()).step_clustered.sum() == clustered


@pytest.mark.parametrize(
    "taxon",
    [
        "562",
        "taxon:511145",
        " escherichia  COLI ",
        "E. coli",
        "Escherichia coli O157:H7",
        "Bacteria; Proteobacteria; Gammaproteobacteria.",
        "d__Bacteria;p__Pseudomonadota_A;c__Gammaproteobacteria;g__Novel;s__",
        "1236;1224;2",
    ],
)
def test_a_taxon_resolves_however_it_is_written(taxon):
    assert {"2", "1224", "1236"} <= built_in_taxa().require(taxon, "taxon").taxa


@pytest.mark.parametrize("name", ["human gut metagenome", "Escherichia phage T4"])
def test_an_organism_is_not_taken_for_its_host(name):
    assert built_in_taxa().lineage(name) == Lineage()
