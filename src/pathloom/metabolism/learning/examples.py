"""Labelled pathways as rows of features: each genome as it is, and simulated poorer views of it."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.genome import Gene
from pathloom.core.lineage import Lineage
from pathloom.metabolism.evidence import Evidence
from pathloom.metabolism.features import Feature, feature_matrix
from pathloom.metabolism.reference import Reference

REMOVED = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)  # shares of enzymes
LOST = (0.5, 0.7, 0.3)  # shares of pathways


@dataclass(frozen=True)
class Labelled:
    name: str
    genes: list[Gene]
    lineage: Lineage
    labels: Floats  # for each pathway of the catalog: 1, 0, or NaN if unknown
    weights: Floats

    def random(self, *seeds: int) -> np.random.Generator:
        """Draws depend on the genome's name, not on its place among others."""
        return np.random.default_rng([zlib.crc32(self.name.encode()), *seeds])


@dataclass(frozen=True)
class Examples:
    rows: Floats
    labels: Flags
    weights: Floats
    genome: Ints
    pathway: Ints
    real: Flags  # not from a simulated view

    def __getitem__(self, chosen: Flags | Ints) -> "Examples":
        return Examples(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def case(self) -> Ints:
        """Number the (genome, pathway) pairs. All views of one must stay on the same side of a split."""
        return np.unique(self.genome * (self.pathway.max() + 1) + self.pathway, return_inverse=True)[1]


def without_enzymes(genes: list[Gene], share: float, random: np.random.Generator) -> list[Gene]:
    """Lose a share of the distinct enzymes, each with all its genes, as a poor annotation does."""
    enzymes = sorted({enzyme for gene in genes for enzyme in _enzymes(gene)})
    lost = {enzymes[index] for index in random.permutation(len(enzymes))[: round(share * len(enzymes))]}
    kept = (gene for gene in genes if not lost.issuperset(_enzymes(gene)))
    return [gene._replace(ecs=tuple(ec for ec in gene.ecs if ec not in lost)) for gene in kept]


def _enzymes(gene: Gene) -> tuple[str, ...]:
    return gene.ecs or gene.kos or (gene.product or gene.id,)


def examples_of(reference: Reference, genomes: Sequence[Labelled], features: Sequence[Feature], seed: int) -> Examples:
    parts = []
    # Nearly all of a textbook catalog is present in the labelled organisms, so it has few absences to learn from.
    reductions = 2 if reference.catalog.kind == "metacyc" else 24
    for number, genome in enumerate(genomes):
        for view, (evidence, labels) in enumerate(_views(reference, genome, reductions, genome.random(seed))):
            known = np.flatnonzero(~np.isnan(labels))
            weights = genome.weights[known] * (1 if view else 2)
            rows, same = feature_matrix(evidence, features)[known], np.ones(len(known), int)
            parts.append((rows, labels[known] == 1, weights, same * number, known, same * view == 0))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _views(
    reference: Reference, genome: Labelled, reductions: int, random: np.random.Generator
) -> Iterator[tuple[Evidence, Floats]]:
    whole = reference.evidence(genome.genes, genome.lineage)
    yield whole, genome.labels
    for share in REMOVED:
        yield reference.evidence(without_enzymes(genome.genes, share, random), genome.lineage), genome.labels
    yield replace(whole, lineage=Lineage()), genome.labels
    yield reference.evidence(without_enzymes(genome.genes, 0.3, random), Lineage()), genome.labels
    for number in range(reductions):
        genes, labels = _reduced(whole, genome.labels, LOST[number // 2 % len(LOST)], random)
        yield reference.evidence(genes, Lineage() if number % 2 else genome.lineage), labels


def _reduced(whole: Evidence, labels: Floats, share: float, random: np.random.Generator) -> tuple[list[Gene], Floats]:
    """Lose a share of the pathways, as a parasite does. Their shared enzymes stay, and so do a few remnants."""
    layout = whole.layout
    lost = (labels == 1) & (random.random(layout.size) < share)

    def genes_of(pathways: Flags) -> set[int]:
        rows = np.flatnonzero(pathways[layout.pathway] & whole.step_found)
        return {gene for row in rows for gene in whole.matches[layout.steps[row].reaction]}

    spare = genes_of(lost) - genes_of((labels == 1) & ~lost)
    doomed = {enzyme for enzyme in sorted({_enzymes(whole.genes[gene]) for gene in spare}) if random.random() < 0.8}
    gone = {gene for gene in spare if _enzymes(whole.genes[gene]) in doomed}
    left = {reaction: genes for reaction, genes in whole.matches.items() if genes.keys() - gone}
    damaged = replace(whole, matches=left).found < whole.found
    return [gene for index, gene in enumerate(whole.genes) if index not in gone], np.where(
        lost, np.where(damaged, 0, np.nan), labels
    )
