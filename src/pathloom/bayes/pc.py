"""PC-stable with the majority rule for colliders (Colombo and Maathuis 2014)."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from pathloom.bayes import models
from pathloom.bayes.kernels import pc as kernels
from pathloom.bayes.kernels.local import Model, Rules
from pathloom.bayes.kernels.orient import HEAD, Marked
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import (
    TWO_HEADS,
    Pattern,
    impose,
    on_cycles,
    pairs_sharing,
    places_within,
    propagate,
    read_marks,
    skeleton_graph,
)
from pathloom.core.arrays import Ints
from pathloom.core.parallel import Workers

# Around a hub the number of sets explodes. These bounds leave nodes of up to 16 and 12 neighbours untouched.
SETS_PER_LEVEL = 20_000
SETS_PER_VOTE = 4_096
NODES_PER_TASK = 64


@dataclass(frozen=True)
class Tester:
    """Runs the tests that PC and FCI share."""

    model: Model
    rules: Rules
    workers: Workers
    largest: int  # of the sets that may remove an edge. A vote on a collider, as in pcalg, may use larger ones

    def marginal(self) -> kernels.Skeleton:
        """Join the pairs that depend on each other at all."""
        count = len(self.rules.tier)
        skeleton = kernels.Skeleton(
            np.zeros((count, count), bool), np.zeros((count, count), np.int32), np.zeros(count, np.int64)
        )
        self._for_nodes(kernels.connect, skeleton, np.arange(count))
        kernels.compact(skeleton)
        return skeleton

    def thin(self, skeleton: kernels.Skeleton) -> None:
        """Remove each edge that some set of one end's neighbours explains."""
        for size in range(1, self.largest + 1):
            nodes = np.flatnonzero(skeleton.degrees > size)
            if not len(nodes):
                break
            self.prune(skeleton, skeleton, nodes, size)

    def prune(self, skeleton: kernels.Skeleton, pools: kernels.Skeleton, nodes: Ints, size: int) -> None:
        self._for_nodes(kernels.prune, skeleton, nodes, pools, size, _widest_pool(size))
        kernels.compact(skeleton)

    def separating_sets(self, triples: Ints, pools: kernels.Skeleton, most: int | None = None) -> Ints:
        """For each (end, middle, end), count the sets from either end's pool that separate the ends.

        Return (triples, 2): those without the middle, and those with it.
        """
        both = np.vstack([triples, triples[:, ::-1]])
        order, most = np.argsort(both[:, 0], kind="stable"), self.rules.max_parents if most is None else most
        largest = np.array([min(largest_set(degree), most) for degree in range(pools.degrees.max() + 1)])[pools.degrees]
        starts, counts = (
            np.searchsorted(both[order, 0], np.arange(len(largest) + 1)),
            np.zeros((len(both), 2), np.int64),
        )
        self._for_nodes(kernels.vote, pools, np.flatnonzero(np.diff(starts)), largest, starts, both[order], counts)
        return counts[np.argsort(order)].reshape(2, -1, 2).sum(axis=0)

    def _for_nodes(
        self, kernel: Callable[..., None], skeleton: kernels.Skeleton, nodes: Ints, *arguments: object
    ) -> None:
        def run(part: Ints) -> None:
            scratch = _scratch(len(skeleton.degrees), self.rules.max_parents)
            kernel(models.for_another_thread(self.model), self.rules, skeleton, scratch, part, *arguments)

        jobs = self.workers.jobs
        self.workers.map(
            run, [nodes] if jobs == 1 else np.array_split(nodes, min(1 + len(nodes) // NODES_PER_TASK, 8 * jobs))
        )


def edges_and_triples(skeleton: kernels.Skeleton) -> tuple[Ints, Ints, Ints]:
    """Return each edge's two ends, and each unshielded triple once."""
    nodes = np.repeat(np.arange(len(skeleton.degrees)), skeleton.degrees)
    others = skeleton.neighbours[nodes, places_within(skeleton.degrees)].astype(np.int64)
    triples = np.column_stack(pairs_sharing(nodes, others))
    unshielded = (triples[:, 0] < triples[:, 2]) & ~skeleton.adjacent[triples[:, 0], triples[:, 2]]
    return nodes[nodes < others], others[nodes < others], triples[unshielded]


def majority(counts: Ints, triples: Ints, constraints: Constraints) -> Ints:
    """Return -1 for a collider, 1 for none, and 0 where the tests leave it open."""
    verdicts = np.sign(counts[:, 1] - counts[:, 0])
    if constraints.allows_all:
        return verdicts
    # A pair that only the prior keeps apart was never separated, so it is no evidence of a collider.
    free = constraints.allows(triples[:, 0], triples[:, 2]) | constraints.allows(triples[:, 2], triples[:, 0])
    # The mark of an experiment acts on its target alone, so there the tests are believed.
    free |= constraints.experiments()[triples[:, [0, 2]]].any(axis=1)
    return verdicts * free


def pc_stable(tester: Tester, constraints: Constraints) -> Pattern:
    skeleton = tester.marginal()
    tester.thin(skeleton)
    (first, second, triples), count = edges_and_triples(skeleton), len(skeleton.degrees)
    verdicts = np.tile(majority(tester.separating_sets(triples, skeleton), triples, constraints), 2)
    graph, triples = skeleton_graph(count, first, second), np.vstack([triples, triples[:, ::-1]])
    graph.marks[triples[verdicts < 0, 0], triples[verdicts < 0, 1]] = HEAD
    return _complete(graph, first, second, np.sort(triples[verdicts == 0] @ [count * count, count, 1]), constraints)


def _complete(graph: Marked, first: Ints, second: Ints, ambiguous: Ints, constraints: Constraints) -> Pattern:
    propagate(graph, ambiguous, impose(graph, first, second, constraints))
    pattern = read_marks(graph, first, second)
    # Arrows that close a cycle contradict each other, just as colliders can.
    cyclic = on_cycles(len(graph.marks), pattern)
    pattern.heads[cyclic & constraints.allows(pattern.target, pattern.source)] = TWO_HEADS
    while cyclic.any() and (cyclic := on_cycles(len(graph.marks), pattern)).any():
        # The prior directs every edge of this cycle, so one that it does not demand has to go.
        spare = np.flatnonzero(cyclic & ~constraints.demands(pattern.source, pattern.target))[0]
        pattern = Pattern(*(np.delete(part, spare) for part in pattern))
    return pattern


def _scratch(count: int, max_given: int) -> kernels.Scratch:
    return kernels.Scratch(
        np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count),
        np.zeros(max_given + 1, np.int64), np.zeros(max_given + 1, np.int32), np.zeros(count, bool),
    )  # fmt: skip


@cache
def _widest_pool(size: int) -> int:
    if size == 1:
        return SETS_PER_LEVEL
    return next(pool for pool in itertools.count(size) if math.comb(pool + 1, size) > SETS_PER_LEVEL)


@cache
def largest_set(degree: int) -> int:
    totals = itertools.accumulate(math.comb(degree, size) for size in range(degree + 1))
    return max(sum(1 for _ in itertools.takewhile(lambda total: total <= SETS_PER_VOTE, totals)) - 1, min(degree, 1))
