"""From many networks to one: votes on each pair, and a consensus that extends to a DAG."""

from dataclasses import dataclass

import numpy as np

from pathloom.bayes.kernels.orient import HEAD, TAIL, Marked, cheapest_sink, peel
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import (
    ARROW,
    BOTH_WAYS,
    CIRCLES,
    CONFOUNDED,
    HALF_ARROW,
    ONE_WAY,
    Pattern,
    impose,
    pair_keys,
    read_marks,
    skeleton_graph,
)
from pathloom.core.arrays import Flags, Floats, Ints

MAJORITY = 0.5
CLEAR_MAJORITY = 2 / 3  # dense networks direct nearly every edge somehow, so a bare majority is a coin toss


@dataclass(frozen=True)
class Votes:
    """One entry for each pair that some network joins, sorted, with low < high."""

    count: int
    low: Ints
    high: Ints
    confidence: Floats
    upward: Floats  # of the networks that join the pair, the share with low -> high
    downward: Floats
    conflicting: Floats  # with a head at both ends
    with_tail: Floats  # with a full arrow, as opposed to FCI's o->

    @classmethod
    def of(cls, patterns: list[Pattern], count: int) -> "Votes":
        source, target, heads = (np.concatenate(part).astype(np.int64) for part in zip(*patterns, strict=True))
        keys, pair = np.unique(pair_keys(source, target, count), return_inverse=True)
        held = np.bincount(pair)
        one_way = np.isin(heads, ONE_WAY)
        kinds = one_way & (source < target), one_way & (source > target), np.isin(heads, BOTH_WAYS), heads == ARROW
        shares = [np.bincount(pair, kind) / held for kind in kinds]
        return cls(count, keys // count, keys % count, held / len(patterns), *shares)

    def find(self, source: Ints, target: Ints) -> Ints:
        return np.searchsorted(self.low * self.count + self.high, pair_keys(source, target, self.count))

    def direction(self, source: Ints, target: Ints) -> Floats:
        pair = self.find(source, target)
        return np.where(source < target, self.upward[pair], self.downward[pair])


def consensus(votes: Votes, constraints: Constraints) -> Pattern:
    """Keep the edges of half the networks, with the arrows of two thirds of those; repair what cannot be a DAG."""
    kept = votes.confidence >= MAJORITY
    while True:
        low, high = votes.low[kept], votes.high[kept]
        graph = skeleton_graph(votes.count, low, high)
        for share, source, target in ((votes.upward, low, high), (votes.downward, high, low)):
            heads = (share[kept] >= CLEAR_MAJORITY) | (votes.conflicting[kept] > MAJORITY)
            graph.marks[source[heads], target[heads]] = HEAD
        impose(graph, low, high, constraints)
        doomed = _repair(graph, votes, constraints)
        if not doomed:
            return read_marks(graph, low, high)
        kept[doomed] = False


def marks_consensus(votes: Votes) -> Pattern:
    """For FCI: each end keeps the mark that a clear majority gives it, and is otherwise left open."""
    kept = votes.confidence >= MAJORITY
    up, down = ((share + votes.conflicting)[kept] >= CLEAR_MAJORITY for share in (votes.upward, votes.downward))
    full = np.minimum(np.maximum(votes.upward, votes.downward), votes.with_tail)[kept] >= CLEAR_MAJORITY
    heads, flip = np.select([up & down, full, up | down], [CONFOUNDED, ARROW, HALF_ARROW], CIRCLES), down & ~up
    return Pattern(
        np.where(flip, votes.high[kept], votes.low[kept]), np.where(flip, votes.low[kept], votes.high[kept]), heads
    )


def _repair(graph: Marked, votes: Votes, constraints: Constraints) -> list[int]:
    """Change the least confident marks until the graph extends to a DAG. Return the pairs that must go instead.

    Nodes are peeled off the end of a DAG for as long as possible. Then the cheapest one is forced to be next:
    its outgoing arrows lose their heads, and lines that would meet in a collider gain them.
    """
    sinks, others = np.repeat(np.arange(votes.count), np.diff(graph.starts)), graph.neighbours
    costs, fatal = _repair_costs(graph, sinks, votes, constraints)
    left, obstacles, original = np.ones(votes.count, bool), np.zeros(len(others), np.int64), {}
    doomed: list[int] = []
    while _unpeeled(graph, left):
        sink = cheapest_sink(graph, left, costs, obstacles)
        for slot in range(graph.starts[sink], graph.starts[sink + 1]):
            obstacle, other = obstacles[slot], others[slot]
            if fatal[slot, obstacle]:
                doomed.append(int(votes.find(sinks[slot], other)))
            elif obstacle:
                original[slot] = graph.marks[sink, other], graph.marks[other, sink]
                graph.marks[sink, other], graph.marks[other, sink] = TAIL, HEAD if obstacle == 2 else TAIL
        left[sink] = False
    if doomed:
        return doomed
    # Being greedy, that changes more than it must. Undo what can be undone, the dearest first.
    for slot in sorted(
        original, key=lambda slot: -costs[slot, 2 if graph.marks[others[slot], sinks[slot]] == HEAD else 1]
    ):
        ends = (sinks[slot], others[slot]), (others[slot], sinks[slot])
        repaired = graph.marks[ends]
        graph.marks[ends] = original[slot]
        if _unpeeled(graph, np.ones(votes.count, bool)):
            graph.marks[ends] = repaired
    return []


def _unpeeled(graph: Marked, left: Flags) -> int:
    return peel(graph, left, np.empty(len(left) + 1, np.int64), np.empty(len(left), bool))


def _repair_costs(graph: Marked, sinks: Ints, votes: Votes, constraints: Constraints) -> tuple[Floats, Flags]:
    """For each slot and obstacle: the cost of overcoming it, and whether that takes removing the edge."""
    others = graph.neighbours
    outward, inward = votes.direction(sinks, others), votes.direction(others, sinks)
    allowed, demanded = constraints.allows(others, sinks), constraints.demands(sinks, others)
    # Giving up an arrow is cheaper than drawing one without a clear majority, and that cheaper than losing an edge.
    erasing = np.where(graph.marks[sinks, others] == HEAD, outward - 0.45, 0)
    drawing = erasing + 1 - inward + np.maximum(outward - inward, 0) + 10 * (inward == 0)
    fatal = np.column_stack([np.zeros(len(others), bool), ~allowed, ~allowed | ((inward == 0) & ~demanded)])
    removing = np.where(demanded, np.inf, 3 + votes.confidence[votes.find(sinks, others)])
    return np.where(fatal, removing[:, None], np.column_stack([0 * erasing, erasing, drawing])), fatal
