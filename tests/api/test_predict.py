import os
import subprocess
import sys

import pandas as pd
import pytest
from support.genomes import catalog_text, simulated_gold, table_of

import pathloom
from pathloom import InputError
from pathloom.cli.main import main
from pathloom.metabolism.matching.matcher import MARKERS
from pathloom.metabolism.rules import delete

BIOTIN_WITHOUT_KEY = table_of("2.3.1.47", "2.6.1.62", "6.3.3.3", *MARKERS)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def of(table, pathway):
    return table[table.pathway == pathway]


def test_a_missing_key_step_is_explained_with_steps_genes_and_reasons():
    result = pathloom.predict(BIOTIN_WITHOUT_KEY, taxon="Bacteria", threshold=0)
    steps = of(result.steps, "biotin")
    assert steps.genes.tolist() == ["g1", "g2", "g3", ""] and steps.key.tolist() == [False, False, False, True]
    assert of(result.holes, "biotin").enzyme.tolist() == ["biotin synthase"]
    assert of(result.contributions, "biotin").set_index("feature").log_odds["A key step is missing"] < 0
    assert of(result.contributions, "biotin").set_index("feature").value["Steps found that no other pathway has"] == 3
    assert (
        of(pathloom.predict(BIOTIN_WITHOUT_KEY, method="rules").pathways, "biotin").rule.item() == "unique step found"
    )


def test_shared_evidence_is_told_from_unique(tmp_path):
    (tmp_path / "two.txt").write_text(catalog_text(long="abc", short="a"))
    result = pathloom.predict(table_of("1.1.1.1", "1.1.1.2", "1.1.1.3"), catalog="two.txt")
    assert result.steps.evidence.tolist() == ["shared", "unique", "unique", "shared"]
    assert result.pathways.set_index("pathway").unique.to_dict() == {"long": 2, "short": 0}


@pytest.mark.parametrize(("ec", "evidence"), [("1.1.1.1", "shared"), ("1.1.1.2", "unique")])
def test_a_step_with_two_enzymes_is_unique_only_through_its_own(tmp_path, ec, evidence):
    (tmp_path / "two.txt").write_text(catalog_text(either=["step: 1.1.1.1, 1.1.1.2"], other="a"))
    assert of(pathloom.predict(table_of(ec), catalog="two.txt").steps, "either").evidence.item() == evidence


@pytest.mark.parametrize(
    ("genes", "keywords", "message"),
    [
        ({"ko": ["K00844"]}, {}, "1 with KO ids.*needs EC numbers.*--catalog kegg"),
        ({"ec": ["2.7.1.1"]}, {"catalog": "kegg"}, "1 with full EC numbers.*needs KO ids"),
        ({"ec": ["2.7.1.1"]}, {"taxon": "archea"}, "Did you mean 'Archaea'"),
        ({"ec": ["2.7.1.1"]}, {"catalog": "keg"}, "Did you mean 'kegg'"),
        ({"ec": ["2.7.1.1"]}, {"method": "rules", "threshold": 0.5}, "no probabilities"),
        ({"ec": ["2.7.1.1"]}, {"model": __file__}, "not a pathway model"),
    ],
)
def test_mismatches_are_explained(genes, keywords, message):
    with pytest.raises(InputError, match=message):
        pathloom.predict(pd.DataFrame({"gene": ["a"], **genes}), **keywords)


@pytest.mark.parametrize("taxon", [None, "Bacteria", "tomato"])
def test_a_short_gene_list_gives_its_own_pathway_and_no_other(taxon):
    result = pathloom.predict(table_of("6.3.2.2", "6.3.2.3"), taxon=taxon)
    assert result.pathways[result.pathways.present].pathway.tolist() == ["glutathione"]
    assert any("no taxon is given" in note.text for note in result.notes) == (taxon is None)


def test_partial_numbers_alone_make_nothing_present():
    result = pathloom.predict(table_of("1.1.1.-", "2.7.1.-"), taxon="Bacteria")
    assert not result.pathways.present.any() and set(result.steps.status) == {"weak", "hole"}


def test_holes_count_for_less_in_an_incomplete_genome():
    whole, part = (
        of(pathloom.predict(BIOTIN_WITHOUT_KEY, completeness=share).pathways, "biotin") for share in (1, 0.5)
    )
    assert part.probability.item() > whole.probability.item()


def test_an_incomplete_genome_gets_no_pathway_without_a_gene():
    calls = pathloom.predict(BIOTIN_WITHOUT_KEY, taxon="Bacteria", completeness=0.2).pathways
    assert calls[calls.present].pathway.tolist() == ["biotin"]


def test_a_users_rule_comes_first():
    @delete
    def any_hole(now):
        return now.evidence.holes > 0

    call = of(pathloom.predict(BIOTIN_WITHOUT_KEY, method="rules", rules=[any_hole]).pathways, "biotin")
    assert (call.present.item(), call.rule.item()) == (False, "any hole")


def test_one_empty_genome_does_not_lose_the_batch(tmp_path):
    for name in "ac":
        BIOTIN_WITHOUT_KEY.to_csv(f"{name}.csv", index=False)
    (tmp_path / "b.csv").touch()
    assert main(["predict", "a.csv", "b.csv", "c.csv", "-o", "out"]) == 1
    result = pathloom.load("out")
    assert result.matrix.index.tolist() == ["a", "c"] and result.failures == {"b": "b.csv: is empty."}
    assert "Not used: b.csv" in result.report()


def test_workers_and_dask_give_the_same_tables():
    Client = pytest.importorskip("distributed").Client

    genomes = simulated_gold(12)[0]
    alone = pathloom.predict(genomes, jobs=1)
    with Client(n_workers=1, host="127.0.0.1", dashboard_address=None, silence_logs=50) as client:
        others = [pathloom.predict(genomes, jobs=3), pathloom.predict(genomes, scheduler=client)]
    for other in others:
        for name, table in alone.tables.items():
            pd.testing.assert_frame_equal(other.tables[name], table)
    assert sum("no taxon" in note.text for note in alone.notes) == 1


def test_the_hash_seed_changes_nothing_and_scikit_learn_stays_unloaded(tmp_path):
    simulated_gold(1)[0]["sim0"].to_csv("genes.csv", index=False)
    code = (
        "import sys, pathloom; pathloom.predict('genes.csv', taxon='562').save(sys.argv[1]); sys.exit('sklearn' in "
        "sys.modules)"
    )
    for seed in "12":
        subprocess.run([sys.executable, "-c", code, seed], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert all(path.read_bytes() == (tmp_path / "2" / path.name).read_bytes() for path in (tmp_path / "1").iterdir())


def present(real_data, name, **keywords):
    result = pathloom.predict(real_data / "genomes/as-saved" / name, **keywords)
    return set(result.pathways[result.pathways.present].pathway), result.tables["catalog"]


def test_escherichia_coli_has_what_a_microbiologist_expects(real_data):
    found, _ = present(real_data, "GCF_000005845.2_ASM584v2_genomic.gbff.gz")
    has = """glycolysis gluconeogenesis tca-cycle glyoxylate-cycle entner-doudoroff pentose-phosphate-oxidative mep heme
        mixed-acid-fermentation lactose-hydrolysis tryptophanase lysine-succinylase histidine-synthesis biotin
        ubiquinone tryptophan-synthesis peptidoglycan-precursor lipid-iva enterobactin menaquinone
        respiration-quinol-oxidase"""
    lacks = """calvin-cycle reductive-tca wood-ljungdahl methanogenesis nitrogen-fixation denitrification urea-cycle
        urea-hydrolysis mevalonate lysine-aminoadipate lysine-aminotransferase butanediol-fermentation corrin-ring
        histidine-degradation respiration-cytochrome-c photosynthesis-light ergosterol jasmonate"""
    assert set(has.split()) <= found and not set(lacks.split()) & found
    by_name, _ = present(real_data, "GCF_000005845.2_ASM584v2_genomic.gff.gz")
    assert len(found & by_name) >= 0.85 * len(found) and len(by_name - found) <= 3


@pytest.mark.parametrize("name", ["chlamydia_refseq.gbff.gz", "chlamydia_prokka.gff.gz", "chlamydia_bakta.gff3.gz"])
@pytest.mark.parametrize("taxon", [None, "Chlamydia"])
def test_chlamydia_lacks_most_amino_acid_biosynthesis(real_data, name, taxon):
    found, catalog = present(real_data, name, taxon=taxon)
    amino_acids = set(catalog.pathway[catalog["class"] == "Biosynthesis > Amino acids"])
    assert len(found & amino_acids) <= len(amino_acids) / 5 and {"glycolysis", "mep"} <= found
