"""The links that a map keeps: each gene's best, overall and by each type of evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pathloom.core.arrays import Floats, Ints
from pathloom.core.parallel import Workers
from pathloom.linkage.channels import Channel, normalised
from pathloom.linkage.models import LinkModel
from pathloom.linkage.standard import blocks

NEIGHBOURS = 50
NEIGHBOURS_BY_TYPE = 30


@dataclass(frozen=True)
class Links:
    """Sorted, with first < second."""

    first: Ints
    second: Ints
    bins: Ints  # (channels, links)


def best_links(channels: list[Channel], model: LinkModel, count: int, workers: Workers) -> Links:
    def search(rows: Ints) -> tuple[Ints, Ints]:
        bins = np.array([channel.bins(rows) for channel in channels])
        by_type, chosen = model.by_type(bins), np.zeros(bins.shape[1:], bool)
        overall = sum(by_type.values(), np.zeros(chosen.shape, np.float32))
        # Within a type many pairs tie, and the other evidence decides among them.
        contests = [
            (overall, overall, NEIGHBOURS),
            *((own, own + 1e-3 * overall, NEIGHBOURS_BY_TYPE) for own in by_type.values()),
        ]
        for own, standing, most in contests:
            standing[np.arange(len(rows)), rows] = -1e9
            bar = np.partition(standing, -min(most, count), axis=1)[:, -min(most, count), None]
            above, level = (standing > bar), (standing == bar)
            chosen |= (own > 0) & (above | level & (np.cumsum(level, axis=1, dtype=np.int32) <= most))
        chosen[np.arange(len(rows)), rows] = False
        place, other = np.nonzero(chosen)
        return np.minimum(rows[place], other) * count + np.maximum(rows[place], other), bins[:, place, other]

    keys, bins = (
        np.concatenate(parts, axis=-1) for parts in zip(*workers.map(search, blocks(np.arange(count))), strict=True)
    )
    keys, once = np.unique(keys, return_index=True)
    return Links((keys // count).astype(np.int32), (keys % count).astype(np.int32), bins[:, once])


@dataclass(frozen=True)
class Graph:
    """Each gene's best links under one model, as symmetric matrices with the same entries."""

    weights: sparse.csr_array  # probabilities
    numbers: Ints  # for each entry, its place among the map's links

    @classmethod
    def of(cls, links: Links, model: LinkModel, count: int) -> "Graph":
        evidence = model.evidence(links.bins)
        useful = np.flatnonzero(evidence > 0)
        useful = useful[np.argsort(-evidence[useful], kind="stable")]
        ends = np.column_stack([links.first[useful], links.second[useful]]).ravel()
        order = np.argsort(ends, kind="stable")  # by gene, and within a gene best first
        places = np.arange(len(ends)) - np.searchsorted(ends[order], np.arange(count))[ends[order]]
        kept = useful[np.unique(order[places < NEIGHBOURS] // 2)]
        rows, columns = np.r_[links.first[kept], links.second[kept]], np.r_[links.second[kept], links.first[kept]]
        weights = sparse.csr_array((np.r_[kept, kept].astype(np.int32), (rows, columns)), (count, count))
        numbers, weights.data = weights.data, model.probability(evidence[weights.data])
        return cls(weights, numbers)

    @cached_property
    def normalised(self) -> sparse.csr_array:
        return normalised(self.weights)

    @cached_property
    def sharpened(self) -> sparse.csr_array:
        """With squared weights, a few sure links count for more than many weak ones."""
        return normalised(self.weights**2)

    @cached_property
    def _returns(self) -> Floats:
        """What two steps on the normalised graph bring back to the gene that they left."""
        return (self.normalised**2).sum(axis=1)[:, None]

    def nearness(self, queries: Floats) -> Floats:
        """Sum the paths of one and two steps to weighted genes (genes, queries), other than from a gene to itself."""
        direct = self.normalised @ queries
        return np.maximum(direct + 4 * (self.normalised @ direct - self._returns * queries), 0)
