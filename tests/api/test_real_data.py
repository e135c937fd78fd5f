"""The papers' analyses on public data."""

import pandas as pd
import pytest
from rdkit import Chem
from support.data import notes_of
from support.graphs import adjacencies, extension

import pathloom


@pytest.fixture(scope="module")
def tomato(real_data):
    return real_data / "measurements" / "tomato"


def learn_tomato(tomato, **options):
    return pathloom.learn(
        tomato / "volatiles.tsv", samples=tomato / "samples.tsv", compounds=tomato / "compounds.tsv", **options
    )


def test_tomato_with_defaults(tomato):
    found = learn_tomato(tomato)
    assert found.run.input == {"samples": 209, "variables": 62}
    assert extension(found.edges) is not None
    assert "--adjust panel" in notes_of(found)
    assert found.report().count('<g id="structure-') == 62
    comparison = pathloom.compare(found, tomato / "lox_reference_edges.tsv")
    assert comparison.measures["reference_edges"] == 9
    assert comparison.measures["true_positives"] >= 6
    assert {"pentanal", "linoleic acid"} < set(comparison.unmeasured)


def test_tomato_adjusted(tomato):
    found = learn_tomato(tomato, adjust="panel", group="variety")
    assert "'panel' (as 34 categories)" in notes_of(found)
    assert found.run.facts["effective_samples"] < 209 - 33


def test_gavais_analysis_gives_what_pcalg_gives(tomato):
    measures = pathloom.compare(
        learn_tomato(tomato, method="pc", alpha=1e-4, resamples=0, transform="none"), tomato / "lox_reference_edges.tsv"
    ).measures
    assert measures["true_positives"] == 3


def test_the_journals_workbook_reads_like_the_clean_table(real_data, tomato):
    book, clean = (
        real_data / "measurements" / "as-saved" / "SD1_dataset_tomato.xlsx",
        pd.read_csv(tomato / "volatiles.tsv", sep="\t", index_col=0),
    )
    with pytest.raises(pathloom.InputError, match="--sheet"):
        pathloom.learn(book)
    options = {"variables": clean.columns, "resamples": 0, "normalize": "none", "method": "pc"}
    assert adjacencies(pathloom.learn(book, sheet="SD1_Original_Data", **options).edges) == adjacencies(
        pathloom.learn(clean, **options).edges
    )


def test_the_demos_structures_are_pubchems(demo, tomato):
    known = set(pd.read_csv(tomato / "compounds.tsv", sep="\t").inchikey)
    compounds = pd.read_csv(demo / "study" / "compounds.tsv", sep="\t")
    unknown = {
        name for name, smiles in compounds.to_numpy() if Chem.MolToInchiKey(Chem.MolFromSmiles(smiles)) not in known
    }
    assert unknown == {"(E)-2-hexenol"}  # that table does not list it


def test_friedmans_analysis(real_data):
    folder = real_data / "measurements" / "spellman"
    found = pathloom.learn(
        folder / "expression_800.tsv",
        samples=folder / "samples.tsv",
        annotations=folder / "genes.tsv",
        roots="phase_derived",
        discretize="fold-change",
        method="sparse-candidate",
        resamples=20,
    )
    labels = found.labels()
    strong = {
        frozenset((labels[a], labels[b]))
        for a, b in found.markov.query("confidence >= 0.5")[["source", "target"]].to_numpy()
    }
    assert found.run.input == {"samples": 77, "variables": 800}
    assert "phase_derived" in set(found.pairs.source) - set(found.order.target)
    assert any(all(name[:2] in ("HH", "HT") for name in pair) for pair in strong)  # histones move together
