"""What the learned ranker knows about each gene, given a query."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pathloom.core.arrays import Floats
from pathloom.linkage.channels import Channel, Pairs, normalised
from pathloom.linkage.links import Graph
from pathloom.linkage.models import LinkModel
from pathloom.linkage.searches import diffusion, top

USUAL_SIZE = 10  # every query is weighted to count as this many genes
OWN_FEATURES = 12  # the largest sources of pairs each get a feature


@dataclass(frozen=True)
class Features:
    graph: Graph
    channels: list[Channel]
    model: LinkModel

    @cached_property
    def _worth(self) -> Floats:
        return np.maximum(self.model.tables.max(axis=1), np.float32(0.05))

    @cached_property
    def _by_type(self) -> list[tuple[sparse.csr_array, sparse.csr_array]]:
        """Each type's pairs as one network, and its rows at unit length, whose product compares two genes' partners."""
        sums: dict[str, sparse.csr_array] = {}
        for channel, worth in zip(self.channels, self._worth, strict=True):
            if isinstance(channel, Pairs):
                sums[channel.type] = worth * channel.normalised + sums.get(channel.type, 0)
        networks = [normalised(links) for links in sums.values()]
        looped = [links + sparse.diags_array(0.3 * links.max(axis=1).toarray().ravel()) for links in networks]
        units = [sparse.diags_array(((links**2).sum(axis=1) + 1e-9) ** -0.5) @ links for links in looped]
        return [(links, sparse.csr_array(unit, dtype=np.float32)) for links, unit in zip(networks, units, strict=True)]

    @cached_property
    def _degrees(self) -> Floats:
        return np.log(self.graph.weights.sum(axis=1) + 0.1)[:, None]

    def of(self, queries: Floats) -> Iterator[Floats]:
        """Yield arrays that broadcast to (genes, queries). The first is the diffusion, which ranks well alone."""
        weights = queries * (USUAL_SIZE / queries.sum(axis=0))
        yield from self._on_the_map(weights)
        yield np.log(queries.sum(axis=0, keepdims=True))
        yield from self._by_agreement(weights)
        # Sharing partners says more than a direct link does, and each kind of evidence shares in its own way.
        for links, unit in self._by_type:
            direct = links @ weights
            yield _log(direct, 1e-2)
            yield _log(second := links @ direct, 1e-3)
            yield _log(links @ (links @ second), 1e-3)
            yield _log(unit @ (unit.T @ weights), 0.1)
        pairs = [channel for channel in self.channels if isinstance(channel, Pairs)]
        for channel in sorted(pairs, key=lambda channel: -channel.matrix.nnz)[:OWN_FEATURES]:
            yield _log(channel.normalised @ (channel.normalised @ weights), 1e-3)

    def _on_the_map(self, weights: Floats) -> Iterator[Floats]:
        graph, spread = self.graph, diffusion(self.graph, weights) * (weights == 0)
        yield _log(spread, 1e-4)
        near = graph.nearness(weights)
        yield _log(near, 3e-3)
        yield _log(graph.weights @ weights, 0.05)
        yield _log(direct := graph.sharpened @ weights, 3e-3)
        yield _log(graph.sharpened @ direct, 1e-3)
        yield _log(graph.normalised @ (graph.normalised @ near), 1e-2)
        cohesion = _query_mean(near, weights)
        yield _log(cohesion, 1e-3)
        yield _query_mean(_log(near, 3e-3), weights)
        # Lean on the query genes that fit the rest, and then on the best genes found so far.
        fitting = weights * (near / (cohesion + 1e-9) + 0.2)
        yield _log(graph.sharpened @ (fitting + graph.sharpened @ fitting), 1e-3)
        best = top(spread, 20) * spread
        yield _log(graph.sharpened @ (best / (best.sum(axis=0) + 1e-9)), 1e-3)
        yield _log(best.sum(axis=0, keepdims=True), 1e-3)
        yield self._degrees
        yield self._degrees - _query_mean(self._degrees, weights)

    def _by_agreement(self, weights: Floats) -> Iterator[Floats]:
        """For each type: affinity to the query, how well the query itself agrees there, and the two multiplied."""
        sums: dict[str, list[Floats]] = {}
        for channel, worth in zip(self.channels, self._worth, strict=True):
            affinity, own = channel.affinity(weights)
            affinity -= own[:, None] * weights
            affinity -= affinity.mean(axis=0)
            unusual = (
                np.arcsinh(affinity / (np.sqrt((affinity**2).mean(axis=0)) + np.float32(1e-9)))
                * channel.covered[:, None]
            )
            agreement = np.maximum(_query_mean(unusual, weights), 0)
            parts = [worth * unusual, worth * agreement, worth * agreement * unusual]
            sums[channel.type] = list(map(np.add, sums[channel.type], parts)) if channel.type in sums else parts
        for parts in sums.values():
            yield from parts


def _log(values: Floats, floor: float) -> Floats:
    return np.log(values + floor)


def _query_mean(values: Floats, weights: Floats) -> Floats:
    return (values * weights).sum(axis=0, keepdims=True) / USUAL_SIZE
