"""Gene sets from the Gene Ontology: an OBO file and a GAF file."""

import graphlib
import io
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.core.errors import InputError
from pathloom.core.genes import Genes, GeneSets
from pathloom.formats.files import PathName, read_text

ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
ID, SYMBOL, QUALIFIER, TERM, CODE, SYNONYMS = 1, 2, 3, 4, 6, 10


@dataclass(frozen=True)
class Ontology:
    terms: pd.DataFrame  # name and aspect, by id
    numbers: dict[str, int]  # of ids, old ones included
    ancestors: sparse.csr_array  # (terms, terms), by is_a and part_of; a term is its own


def read_obo(path: PathName) -> Ontology:
    import obonet

    try:
        graph = obonet.read_obo(io.StringIO(read_text(path)))
        parents = {
            term: {b for _, b, kind in graph.out_edges(term, keys=True) if kind in ("is_a", "part_of")}
            for term in graph
        }
        ids = list(graphlib.TopologicalSorter(parents).static_order())
    except (ValueError, KeyError) as error:
        raise InputError(f"{path}: cannot be read as an OBO ontology ({str(error)[:200]}).") from None
    if not ids:
        raise InputError(f"{path}: holds no terms. Give an ontology in OBO format, such as go-basic.obo.")
    numbers = {term: number for number, term in enumerate(ids)}
    above: dict[str, set[int]] = {}
    for term in ids:
        above[term] = {numbers[term]}.union(*(above[parent] for parent in parents[term]))
    columns = np.array([number for term in ids for number in above[term]])
    rows = np.repeat(np.arange(len(ids)), [len(above[term]) for term in ids])
    facts = [(graph.nodes[term].get("name", term), ASPECTS.get(graph.nodes[term].get("namespace"), "")) for term in ids]
    numbers |= {old: numbers[term] for term in ids for old in graph.nodes[term].get("alt_id", ())}
    ancestors = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), (len(ids), len(ids)))
    return Ontology(pd.DataFrame(facts, ids, ["name", "aspect"]), numbers, ancestors)


def read_gaf(path: PathName) -> pd.DataFrame:
    """Return gene (its names, joined by |), term and code, without the NOT annotations."""
    rows = [line.split("\t") for line in read_text(path).splitlines() if line.strip() and not line.startswith("!")]
    if not rows or any(len(row) <= SYNONYMS for row in rows):
        raise InputError(f"{path}: is not a GAF file, whose lines have 15 or more columns with tabs between.")
    kept = [
        (f"{row[ID]}|{row[SYMBOL]}|{row[SYNONYMS]}", row[TERM], row[CODE])
        for row in rows
        if "NOT" not in row[QUALIFIER].upper().split("|")
    ]
    return pd.DataFrame(kept, columns=["gene", "term", "code"], dtype=object)


def go_sets(
    ontology: Ontology, annotations: pd.DataFrame, genes: Genes, aspects: str, codes: Collection[str] | None
) -> GeneSets:
    """Give each term the genes of all the terms below it. Without `codes`, all count but ND (no data)."""
    chosen = annotations[annotations.code != "ND" if codes is None else annotations.code.isin(codes)]
    chosen = chosen[chosen.term.isin(ontology.numbers)]
    ids, terms = ontology.terms.index.tolist(), chosen.term.map(ontology.numbers).to_numpy(int)
    direct = GeneSets.of(ids, ontology.terms["name"].tolist(), terms, genes.numbers(chosen.gene), len(genes))
    members = sparse.csr_array(ontology.ancestors.T @ direct.members)
    members.sort_indices()
    spread = GeneSets(direct.ids, direct.names, members)
    return spread.take(np.flatnonzero((spread.sizes > 0) & ontology.terms.aspect.isin(list(aspects)).to_numpy()))
