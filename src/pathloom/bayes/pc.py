"""PC-stable with the majority rule for colliders (Colombo and Maathuis 2014)."""

import itertools
import math
from collections.abc import Callable
from functools import cache

import numpy as np

from pathloom.bayes import models
from pathloom.bayes.kernels import pc as kernels
from pathloom.bayes.kernels.local import Model, Rules
from pathloom.bayes.kernels.orient import ABSENT, HEAD, Marked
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


def pc_stable(model: Model, rules: Rules, constraints: Constraints, workers: Workers) -> Pattern:
    count = len(rules.tier)
    skeleton = kernels.Skeleton(
        np.zeros((count, count), bool), np.zeros((count, count), np.int32), np.zeros(count, np.int64)
    )

    def for_nodes(kernel: Callable[..., None], nodes: Ints, *arguments: object) -> None:
        def run(part: Ints) -> None:
            own = models.for_another_thread(model)
            kernel(own, rules, skeleton, _scratch(count, rules.max_parents), part, *arguments)

        tasks = 1 if workers.jobs == 1 else min(1 + len(nodes) // NODES_PER_TASK, 8 * workers.jobs)
        workers.map(run, np.array_split(nodes, tasks))

    for_nodes(kernels.connect, np.arange(count))
    kernels.compact(skeleton)
    for size in range(1, rules.max_parents + 1):
        nodes = np.flatnonzero(skeleton.degrees > size)
        if not len(nodes):
            break
        for_nodes(kernels.prune, nodes, size, _widest_pool(size))
        kernels.compact(skeleton)

    nodes = np.repeat(np.arange(count), skeleton.degrees)
    others = skeleton.neighbours[nodes, places_within(skeleton.degrees)].astype(np.int64)
    first, second = nodes[nodes < others], others[nodes < others]
    graph = skeleton_graph(count, first, second)

    triples = np.column_stack(pairs_sharing(nodes, others))
    triples = triples[graph.marks[triples[:, 0], triples[:, 2]] == ABSENT]
    keys = triples @ [count * count, count, 1]
    triples, keys = triples[np.argsort(keys)], np.sort(keys)
    votes = np.zeros(len(triples), np.int64)
    largest = np.array([min(_largest_set(degree), rules.max_parents) for degree in skeleton.degrees.tolist()])
    starts = np.searchsorted(triples[:, 0], np.arange(count + 1))
    for_nodes(kernels.vote, np.arange(count), largest, starts, triples, votes)
    votes = votes + votes[np.searchsorted(keys, triples @ [1, count, count * count])]
    # A pair that only the prior keeps apart was never separated, so it is no evidence of a collider.
    votes[~constraints.allows(triples[:, 0], triples[:, 2]) & ~constraints.allows(triples[:, 2], triples[:, 0])] = 0
    graph.marks[triples[votes < 0, 0], triples[votes < 0, 1]] = HEAD
    return _complete(graph, first, second, keys[votes == 0], constraints)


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
def _largest_set(degree: int) -> int:
    totals = itertools.accumulate(math.comb(degree, size) for size in range(degree + 1))
    return max(sum(1 for _ in itertools.takewhile(lambda total: total <= SETS_PER_VOTE, totals)) - 1, min(degree, 1))
