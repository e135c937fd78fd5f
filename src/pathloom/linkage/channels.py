"""Evidence about pairs of genes. No channel holds a gene-by-gene array; each makes the rows that it is asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from pathloom.core.arrays import Flags, Floats, Ints

# A pair's evidence is a bin: one of these two, or a higher one for a stronger observation.
NOT_MEASURED, NO_LINK = 0, 1
LINK_QUANTILES = (0.25, 0.5, 0.7, 0.85, 0.95)
SHARING_QUANTILES = (0.25, 0.5, 0.75, 0.9, 0.97, 0.99)
CORRELATION_QUANTILES = (0.01, 0.1, 0.3, 0.5, 0.7, 0.85, 0.93, 0.97, 0.99, 0.997, 0.999, 0.9997)
STEPS = 127  # a correlation is rounded to this many steps each side of 0, so that a byte holds it
FEWEST_CONDITIONS = 4


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    type: str
    matrix: Any
    cuts: Floats  # between the bins
    kind: ClassVar[str]

    @property
    def bin_count(self) -> int:
        return len(self.cuts) + 3

    @property
    def first_link(self) -> int:
        """The lowest bin that the simple baselines count as a link."""
        return NO_LINK + 1

    @cached_property
    def covered(self) -> Flags:
        """The genes that the source has looked at."""
        return np.diff(self.matrix.indptr) > 0

    def bins(self, rows: Ints) -> Ints:
        """Return (rows, genes)."""
        bins = np.outer(self.covered[rows], self.covered).view(np.uint8)
        found = self._strengths(rows).tocoo()
        bins[found.row, found.col] = NO_LINK + 1 + np.searchsorted(self.cuts, found.data, "right")
        return bins

    def describe(self, level: int) -> str:
        return (
            ("not measured", "no link")[level]
            if level <= NO_LINK
            else f"link, strength {level - 1} of {self.bin_count - 2}"
        )

    def affinity(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return each gene's similarity to weighted genes (genes, queries), and what a gene has with itself."""
        raise NotImplementedError

    def _strengths(self, rows: Ints) -> sparse.csr_array:
        raise NotImplementedError


class Pairs(Channel):
    """`matrix` is symmetric, and holds each link's rank among the source's links."""

    kind = "pairs"

    @classmethod
    def of(cls, name: str, type: str, first: Ints, second: Ints, scores: Floats | None, count: int) -> "Pairs":
        keys, pair, reports = np.unique(
            np.minimum(first, second) * count + np.maximum(first, second), return_inverse=True, return_counts=True
        )
        low, high = np.divmod(keys, count)
        if scores is None:  # a link says more when it was seen often, between genes that have few
            degrees = np.bincount(np.r_[low, high])
            strengths = reports / np.sqrt(degrees[low] * degrees[high])
        else:
            strengths = np.full(len(keys), -np.inf)
            np.maximum.at(strengths, pair, scores)
        ranks = (np.searchsorted(np.sort(strengths), strengths, "right") / len(keys)).astype(np.float32)
        matrix = sparse.csr_array(
            (np.r_[ranks, ranks], (np.r_[low, high].astype(np.int32), np.r_[high, low].astype(np.int32))),
            (count, count),
        )
        return cls(name, type, matrix, _cuts(ranks, LINK_QUANTILES))

    def _strengths(self, rows: Ints) -> sparse.csr_array:
        return self.matrix[rows]

    @cached_property
    def normalised(self) -> sparse.csr_array:
        return normalised(self.matrix)

    def affinity(self, weights: Floats) -> tuple[Floats, Floats]:
        return self.normalised @ weights, np.zeros(len(weights), np.float32)


class Attributes(Channel):
    """`matrix` is (genes, attributes), weighted so that its product sums the rarity of what two genes share."""

    kind = "attributes"

    @classmethod
    def of(cls, name: str, type: str, genes: Ints, attributes: Ints, count: int) -> "Attributes":
        held = sparse.csr_array((np.ones(len(genes), bool), (genes, attributes)), (count, attributes.max() + 1))
        rarity = np.log((len(np.unique(genes)) + 1) / np.maximum(held.sum(axis=0), 1))
        matrix = sparse.csr_array(held * np.sqrt(rarity), dtype=np.float32)
        return cls(
            name, type, matrix, _cuts(sparse.triu(matrix[:: 1 + count // 1000] @ matrix.T, 1).data, SHARING_QUANTILES)
        )

    @property
    def first_link(self) -> int:
        return max(self.bin_count - 3, NO_LINK + 1)

    def _strengths(self, rows: Ints) -> sparse.csr_array:
        return self.matrix[rows] @ self.matrix.T

    def describe(self, level: int) -> str:
        return (
            ("not measured", "nothing shared")[level]
            if level <= NO_LINK
            else f"shared, rarity {level - 1} of {self.bin_count - 2}"
        )

    @cached_property
    def _normalised(self) -> tuple[sparse.csr_array, Floats]:
        held = (self.matrix > 0).astype(np.float32)
        scaled = sparse.csr_array(held * (held.sum(axis=0) + 5) ** -0.5, dtype=np.float32)
        return scaled, (scaled**2).sum(axis=1)

    def affinity(self, weights: Floats) -> tuple[Floats, Floats]:
        scaled, own = self._normalised
        return scaled @ (scaled.T @ weights), own


class Profiles(Channel):
    """`matrix` is (genes, conditions), with centred rows of unit length, or zeros for a gene not measured."""

    kind = "profiles"

    @classmethod
    def of(cls, name: str, type: str, genes: Ints, logs: Floats, count: int) -> "Profiles":
        seen = ~np.isnan(logs)
        centred = np.nan_to_num(logs - np.nanmedian(logs, axis=0))
        totals, times = np.zeros((2, count, logs.shape[1]))
        np.add.at(totals, genes, centred)
        np.add.at(times, genes, seen)
        means, seen = totals / np.maximum(times, 1), times > 0
        means = (means - means.sum(axis=1, keepdims=True) / np.maximum(seen.sum(axis=1, keepdims=True), 1)) * seen
        lengths = np.linalg.norm(means, axis=1)
        usable = (seen.sum(axis=1) >= max(FEWEST_CONDITIONS, logs.shape[1] / 2)) & (lengths > 1e-9)
        matrix = (means / np.where(usable, lengths, np.inf)[:, None]).astype(np.float32)
        some = matrix[usable][:: 1 + usable.sum() // 1500]
        return cls(
            name, type, matrix, _cuts((some @ some.T)[np.triu_indices(len(some), 1)].round(2), CORRELATION_QUANTILES)
        )

    @property
    def bin_count(self) -> int:
        return len(self.cuts) + 2

    @property
    def first_link(self) -> int:
        return self.bin_count - 2

    @cached_property
    def covered(self) -> Flags:
        return self.matrix.any(axis=1)

    def bins(self, rows: Ints) -> Ints:
        steps = (self.matrix[rows] * STEPS) @ self.matrix.T
        steps += STEPS + 0.5
        by_step = 1 + np.searchsorted(self.cuts, np.arange(-STEPS, 256 - STEPS) / STEPS, "right")
        bins = by_step.astype(np.uint8).take(steps.astype(np.uint8))
        bins *= self.covered
        bins[~self.covered[rows]] = NOT_MEASURED
        return bins

    def describe(self, level: int) -> str:
        ends = [-1, *self.cuts, 1]
        return f"correlation {ends[level - 1]:.2f} to {ends[level]:.2f}" if level else "not measured"

    @cached_property
    def _whitened(self) -> Floats:
        """Evens out the patterns, or one that dominates, such as growth rate, would hide the specific ones."""
        variances, axes = np.linalg.eigh((self.matrix.T @ self.matrix).astype(float))
        kept = variances > 1e-5 * variances.max()
        rows = self.matrix @ (axes[:, kept] * variances[kept] ** -0.35).astype(np.float32)
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))

    def affinity(self, weights: Floats) -> tuple[Floats, Floats]:
        genes = np.flatnonzero(weights.any(axis=1))
        return self._whitened @ (self._whitened[genes].T @ weights[genes]), self.covered.astype(np.float32)


KINDS: dict[str, type[Channel]] = {kind.kind: kind for kind in (Pairs, Attributes, Profiles)}


def normalised(links: sparse.csr_array) -> sparse.csr_array:
    """Divide each link by the root of both ends' total weight, so that hubs do not lead every search."""
    scale = sparse.diags_array(1 / np.sqrt(links.sum(axis=1) + 1e-9))
    return sparse.csr_array(scale @ links @ scale, dtype=np.float32)


def _cuts(values: Floats, quantiles: tuple[float, ...]) -> Floats:
    if not len(values):
        return np.zeros(0, np.float32)
    cuts = np.unique(np.quantile(values, quantiles, method="higher"))
    return cuts[cuts > values.min()]
