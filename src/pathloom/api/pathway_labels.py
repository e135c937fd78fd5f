"""Genomes joined to their labels, for `train` and `evaluate_pathways`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pathloom.api import pathway_inputs as inputs
from pathloom.api.pathway_options import TrainOptions
from pathloom.api.pathway_results import Prediction
from pathloom.api.results import load
from pathloom.core.arrays import Floats
from pathloom.core.catalog import Catalog
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.names import NameIndex
from pathloom.core.notes import Notes
from pathloom.formats.files import is_path
from pathloom.formats.genomes.reader import genome_name, read_genomes
from pathloom.formats.labels import Labels, read_labels
from pathloom.metabolism.features import FEATURES
from pathloom.metabolism.learning.examples import Labelled
from pathloom.metabolism.predictors import ByModel
from pathloom.metabolism.reference import Reference


@dataclass(frozen=True)
class Gold:
    genomes: list[Labelled]
    borrowed: bool  # the labels name another catalog's pathways

    @property
    def counts(self) -> dict[str, int]:
        labels = np.array([genome.labels for genome in self.genomes])
        return {"genomes": len(labels), "present": int((labels == 1).sum()), "absent": int((labels == 0).sum())}


def labelled_genomes(
    sources: Mapping[str, Any], options: TrainOptions, reference: Reference, lineages: inputs.Lineages, notes: Notes
) -> Gold:
    if options.labels is None and options.corrections is None:
        raise InputError("labels: give a table with the columns genome, pathway and present, or give --corrections.")
    read = [genome for name, source in sources.items() for genome in read_genomes(source, name)]
    genomes, catalog = {genome.name: genome for genome in read}, reference.catalog
    if len(genomes) < len(read):
        raise InputError("genomes: two of them have the same name, so labels cannot tell them apart. Rename one.")
    labels, corrections = (
        _labels(getattr(options, role), role, list(genomes), notes) for role in ("labels", "corrections")
    )
    _check_pathways(labels, corrections, catalog, notes)
    built_in = ByModel(inputs.read_model(None, catalog.kind), FEATURES) if options.labels is None else None
    labelled = []
    for name in sorted(labels | corrections):
        genome = genomes[name]
        evidence = reference.evidence(genome.genes, lineages.find(genome, reference, notes))
        inputs.require_usable(genome, evidence)
        known, corrected = _per_pathway(labels.get(name, {}), catalog), _per_pathway(corrections.get(name, {}), catalog)
        if built_in is not None:
            known = built_in.calls(evidence).present.astype(float)
        untouched = np.isnan(corrected)
        weights = np.where(untouched, 1.0, options.correction_weight)
        labelled.append(Labelled(name, genome.genes, evidence.lineage, np.where(untouched, known, corrected), weights))
    ids = {pathway.id for pathway in catalog.pathways}
    gold = Gold(labelled, bool(labels) and not any(ids.intersection(known) for known in labels.values()))
    count, present, absent = gold.counts.values()
    notes.say(f"Read {counted(count, 'labelled genome')}, with {present:,} pathways present and {absent:,} absent.")
    if unlabelled := sorted(genomes.keys() - (labels | corrections).keys()):
        notes.say(f"Set aside {counted(len(unlabelled), 'genome')} without labels: {listed(unlabelled)}.")
    return gold


def _labels(source: Any, role: str, genomes: list[str], notes: Notes) -> Labels:
    if source is None:
        return {}
    if is_path(source) and Path(source).is_dir():
        source = load(source)
    if isinstance(source, Prediction):
        source = source.pathways[["genome", "pathway", "present"]]
    index, matched, unknown = NameIndex(genomes), Labels(), []
    for name, known in read_labels(source, role).items():
        if found := index.get(name) or index.get(genome_name(name)):
            matched[found] = matched.get(found, {}) | known
        else:
            unknown.append(name)
    if not matched:
        raise InputError(
            f"{role}: names the genomes {listed(unknown) or '(none)'}, but those given are {listed(genomes)}. Use "
            "the same names."
        )
    if unknown:
        notes.warn(f"{role}: set aside the rows of {listed(unknown)}, since no such genome was given.")
    return matched


def _check_pathways(labels: Labels, corrections: Labels, catalog: Catalog, notes: Notes) -> None:
    index = NameIndex(id for pathway in catalog.pathways for id in (*pathway.same_as, pathway.id))
    for genome, known in corrections.items():
        corrections[genome] = {index.require(id, "corrections"): present for id, present in known.items()}
    named = {id for known in labels.values() for id in known}
    unknown = sorted(id for id in named if not index.get(id))
    if named and len(unknown) == len(named):
        raise InputError(
            f"labels: none of {listed(unknown, 3)} is in the {catalog.name} catalog. Choose theirs with --catalog."
        )
    if unknown:
        notes.warn(f"labels: set aside {counted(len(unknown), 'pathway')} not in the catalog: {listed(unknown, 3)}.")
    for genome, known in labels.items():
        labels[genome] = {index.get(id) or id: present for id, present in known.items()}


def _per_pathway(known: dict[str, bool], catalog: Catalog) -> Floats:
    """A pathway without a label of its own is present if any that it is the same as is."""
    return np.array(
        [
            known.get(pathway.id, max((known[id] for id in pathway.same_as if id in known), default=np.nan))
            for pathway in catalog.pathways
        ],
        float,
    )
