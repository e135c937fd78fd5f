"""The model-compiled tables, against ENZYME, UniPathway, MetaCyc and NCBI."""

from collections import Counter
from itertools import pairwise

import pandas as pd
import pytest

from pathloom.formats.catalogs.plain import core_catalog
from pathloom.formats.reference import built_in_enzymes, built_in_taxa, read_enzyme_dat
from pathloom.metabolism.matching.names import name_key, without_asides

PATHWAYS, ENZYMES = core_catalog(built_in_taxa()).pathways, built_in_enzymes()
AFTER_2018 = {"1.5.1.53", "1.5.1.54", "2.3.1.275", "2.3.1.297", "2.3.1.304", "4.3.2.10", "6.3.1.21"}


def table(real_data, name):
    return pd.read_csv(real_data / "genomes" / name, sep="\t", dtype=str, keep_default_na=False)


def test_every_pathway_is_described_in_full():
    assert len(PATHWAYS) >= 150
    assert all(len(pathway.classes) == 2 and pathway.range for pathway in PATHWAYS)
    for step in (step for pathway in PATHWAYS for step in pathway.steps):
        assert step.substrates and step.products and (step.names or set(step.ecs) <= ENZYMES.names.keys())
    assert min(Counter(pathway.variant_of for pathway in PATHWAYS).values()) >= 2


def test_numbers_and_names_agree_with_enzyme(real_data):
    official = read_enzyme_dat(real_data / "genomes/as-saved/enzyme.dat.gz")

    def keys(names):
        return {name_key(form) for name in names for form in (name, without_asides(name))}

    renumbered = {new for old, later in ENZYMES.transfers.items() if old in official.names for new in later}
    assert ENZYMES.names.keys() - official.names.keys() - renumbered == AFTER_2018
    worded_otherwise = {
        ec for ec, names in ENZYMES.names.items() if ec in official.names and not keys(names) & keys(official.names[ec])
    }
    assert worded_otherwise == {"1.3.1.1", "5.4.2.12"}
    for old in ENZYMES.transfers.keys() & official.transfers.keys():
        assert set(ENZYMES.current(old)) & {new for ec in official.current(old) for new in (ec, *ENZYMES.current(ec))}


def test_go_terms_and_step_order_agree_with_unipathway(real_data):
    steps = table(real_data, "unipathway_steps.tsv")
    terms = steps[steps.go != ""].groupby("ec").go.agg(";".join)
    checked = [term in terms[ec] for term, (ec,) in ENZYMES.go.items() if ec in terms]
    assert len(checked) > 300 and all(checked)
    theirs = set()
    for _, part in steps.groupby("subpathway"):
        ecs = part.sort_values("step", key=lambda step: step.astype(int)).ec.tolist()
        theirs |= set(pairwise(ecs))
    ours = {
        (one, other)
        for pathway in PATHWAYS
        for step in pathway.steps
        for before in pathway.steps
        if before.reaction in step.predecessors
        for one in before.ecs
        for other in step.ecs
    }
    same, reversed_only = ours & theirs, {pair for pair in theirs - ours if pair[::-1] in ours - theirs}
    assert len(same) > 150 and len(reversed_only) < 0.03 * len(same)


def test_same_as_names_metacyc_pathways_with_the_same_enzymes(real_data):
    theirs = (
        table(real_data, "metacyc/steps.tsv.gz")
        .groupby("pathway")
        .ec.agg(lambda cells: set(";".join(cells).split(";")))
    )
    shared = [
        bool({ec for step in pathway.steps for ec in step.ecs} & theirs[id])
        for pathway in PATHWAYS
        for id in pathway.same_as
    ]
    assert sum(shared) / len(shared) > 0.99


@pytest.mark.parametrize("name", ["metacyc/taxa.tsv", "gold/organisms.tsv"])
def test_taxa_agree_with_ncbi(real_data, name):
    taxa, official = built_in_taxa(), table(real_data, name)
    known = official[official.taxid.isin(taxa.names)]
    assert len(known) >= 10
    for taxon, name, lineage in zip(known.taxid, known.name, known.lineage_taxids, strict=True):
        assert taxa.find(name) == taxon and taxa.above(taxon) <= set(lineage.split(";"))
