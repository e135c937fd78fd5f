"""A catalog as flat arrays, so that one genome costs a few vector operations."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.catalog import Catalog, Pathway, Step
from pathloom.core.genome import is_full
from pathloom.core.lineage import Taxonomy

HUB = 30  # a compound in this many steps, such as pyruvate, says nothing of any one pathway


def numbered(values: Iterable[Hashable]) -> Ints:
    """Give equal values the same number, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def incidence(rows: Iterable[int], columns: Iterable[int], height: int) -> sparse.csr_array:
    row, column = np.fromiter(rows, int), np.fromiter(columns, int)
    matrix = sparse.csr_array((np.ones(len(row)), (row, column)), shape=(height, column.max(initial=0) + 1))
    return matrix.sign()


class Layout:
    """Arrays named in the singular run over the steps that need an enzyme, pathway after pathway."""

    def __init__(self, catalog: Catalog, taxonomy: Taxonomy) -> None:
        self.catalog, self.pathways, self.size = catalog, catalog.pathways, len(catalog.pathways)
        self.ranges = {taxon: taxonomy.above(taxon) for pathway in self.pathways for taxon in pathway.range}
        by_pathway = [_enzymatic(pathway) for pathway in self.pathways]
        self.steps = [step for steps in by_pathway for step in steps]
        self.lengths = np.array([len(steps) for steps in by_pathway], float)
        self.pathway = np.repeat(np.arange(self.size), self.lengths.astype(int))
        self.reaction = numbered(step.reaction for step in self.steps)
        self.reactions = dict(zip((step.reaction for step in self.steps), self.reaction.tolist(), strict=True))
        numbers = [tuple(sorted(filter(is_full, step.ecs))) for step in self.steps]
        # Reactions with the same EC numbers are found by the same genes, so they are one piece of evidence.
        self.enzyme = numbered(ecs or step.reaction for ecs, step in zip(numbers, self.steps, strict=True))
        self.numbered = np.array([bool(ecs) or catalog.kind == "kegg" for ecs in numbers], bool)
        self.key = np.array([step.key for step in self.steps], bool)
        ends = [end for pathway in self.pathways for end in _ends(pathway)]
        self.first, self.last = np.array(ends, bool).reshape(-1, 2).T
        # A superpathway repeats its parts, so it is no rival for their evidence.
        self.rivals = np.array([not pathway.superpathway for pathway in self.pathways])
        self.variants = numbered(pathway.variant_of or (pathway.id,) for pathway in self.pathways)
        self.families = numbered(pathway.classes[-1:] for pathway in self.pathways)
        self.uses = incidence(self.pathway, self.enzyme, self.size)
        self._flags: dict[tuple[str, str], Flags] = {}

    def total(self, per_step: Flags | Floats) -> Floats:
        """Sum over each pathway's steps."""
        return np.bincount(self.pathway, per_step, self.size).astype(float, copy=False)

    def where(self, field: str, pattern: str) -> Flags:
        """Flag the pathways whose `name` or `classes` hold a regular expression, in any case."""
        if (field, pattern) not in self._flags:
            found = [re.search(pattern, str(getattr(pathway, field)), re.I) for pathway in self.pathways]
            self._flags[field, pattern] = np.array([bool(match) for match in found])
        return self._flags[field, pattern]

    def in_range(self, taxa: Iterable[str]) -> Flags:
        """Flag the pathways whose range names one of these taxa."""
        chosen = set(taxa)
        return self._range_taxa @ np.array([taxon in chosen for taxon in self.ranges] or [False], float) > 0

    @cached_property
    def _range_taxa(self) -> sparse.csr_array:
        rows = [row for row, pathway in enumerate(self.pathways) for _ in pathway.range]
        return incidence(rows, numbered(taxon for pathway in self.pathways for taxon in pathway.range), self.size)

    @cached_property
    def overlaps(self) -> tuple[Ints, Ints, sparse.csr_array]:
        """Each pathway, a rival that shares enzymes with it, and those enzymes."""
        one, other = (self.uses @ self.uses.T).tocsr().sorted_indices().nonzero()
        kept = (one != other) & self.rivals[other]
        return one[kept], other[kept], self.uses[one[kept]].multiply(self.uses[other[kept]]).tocsr()

    @cached_property
    def enzyme_counts(self) -> Floats:
        return self.uses.sum(axis=1)

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """The steps that follow each other in a pathway."""
        rows = {
            (owner, step.reaction): row
            for row, (owner, step) in enumerate(zip(self.pathway.tolist(), self.steps, strict=True))
        }
        pairs = [
            (rows[owner, before], row)
            for (owner, _), row in rows.items()
            for before in self.steps[row].predecessors
            if (owner, before) in rows
        ]
        earlier, later = np.array(pairs, int).reshape(-1, 2).T
        return earlier, later

    @cached_property
    def compounds(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The main substrates and products of each step."""
        names = sorted({name for step in self.steps for name in step.substrates + step.products})
        columns = {name: column for column, name in enumerate(names)}

        def side(field: str) -> sparse.csr_array:
            pairs = [(row, columns[name]) for row, step in enumerate(self.steps) for name in getattr(step, field)]
            matrix = incidence((row for row, _ in pairs), (column for _, column in pairs), len(self.steps))
            matrix.resize(len(self.steps), max(len(names), 1))
            return matrix

        return side("substrates"), side("products")

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """For each pathway, the steps of others that touch its compounds. A common compound counts for less."""
        touches = (self.compounds[0] + self.compounds[1]).sign().multiply(self.rivals[self.pathway][:, None]).tocsr()
        owns = incidence(self.pathway, range(len(self.steps)), self.size)
        rarity = 1 / np.maximum(touches.sum(axis=0), 1)
        near = (owns @ touches).sign().multiply(rarity * (rarity > 1 / HUB)).tocsr() @ touches.T
        return (near - near.multiply(owns)).tocsr()

    @cached_property
    def in_superpathway(self) -> Flags:
        reactions = incidence(self.pathway, self.reaction, self.size)
        shared = (reactions @ reactions[np.flatnonzero(~self.rivals)].T).tocoo()
        return np.bincount(shared.row, shared.data == self.lengths[shared.row], self.size) > 0


def _enzymatic(pathway: Pathway) -> list[Step]:
    return [step for step in pathway.steps if not step.spontaneous]


def _ends(pathway: Pathway) -> list[tuple[bool, bool]]:
    """Say of each enzymatic step whether it is a first and a last one. Neither is known without an order."""
    followed = {name for step in pathway.steps for name in step.predecessors}
    ordered = bool(followed) or len(pathway.steps) == 1
    return [
        (ordered and not step.predecessors, ordered and step.reaction not in followed) for step in _enzymatic(pathway)
    ]
