"""FCI with the majority rule: a network that allows for hidden common causes. Selection bias is assumed away."""

import itertools
from collections import deque

import numpy as np

from pathloom.bayes.ancestral import Ancestral
from pathloom.bayes.kernels.pc import Skeleton
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import HALF_ARROW, Pattern, on_cycles
from pathloom.bayes.pc import Tester, edges_and_triples, largest_set, majority
from pathloom.core.arrays import Flags, Ints

LARGEST_SMALLEST = 6


def fci(tester: Tester, constraints: Constraints) -> Pattern:
    skeleton = tester.marginal()
    marginal = Skeleton(skeleton.adjacent, skeleton.neighbours.copy(), skeleton.degrees.copy())
    tester.thin(skeleton)
    pools = _possible_separators(tester, skeleton, marginal)
    # Where a pool holds only neighbours, the first stage has tried its sets already.
    largest = np.array([min(largest_set(size), tester.largest) for size in pools.degrees.tolist()]) * (
        pools.degrees > skeleton.degrees
    )
    for size in range(1, largest.max() + 1):
        tester.prune(skeleton, pools, np.flatnonzero(largest >= size), size)

    def verdicts(triples: Ints) -> Ints:
        counts = tester.separating_sets(triples, skeleton)
        beyond = ~counts.any(axis=1)  # separated only by sets that reach past their present neighbours
        counts[beyond] = _smallest_sets(tester, triples[beyond], marginal, pools)
        return majority(counts, triples, constraints)

    first, second, triples = edges_and_triples(skeleton)
    graph = Ancestral(
        len(skeleton.degrees),
        first,
        second,
        dict(zip(map(tuple, triples.tolist()), verdicts(triples).tolist(), strict=True)),
    )
    graph.impose(constraints)
    graph.complete(lambda *triple: int(verdicts(np.array([triple]))[0]))
    pattern = graph.pattern()
    # With few samples the rules can close a cycle, whose tails are then not to be believed.
    pattern.heads[on_cycles(len(skeleton.degrees), pattern)] = HALF_ARROW
    return pattern


def _first_colliders(tester: Tester, triples: Ints, skeleton: Skeleton, marginal: Skeleton) -> Flags:
    """Flag the triples whose middle is missing from at least half of the smallest separating sets.

    FCI usually goes by the one set that it happens to find first, which depends on the order of the columns.
    """
    without, within = _smallest_sets(tester, triples, skeleton, marginal).T
    return without >= np.maximum(within, 1)


def _smallest_sets(tester: Tester, triples: Ints, *pools: Skeleton) -> Ints:
    """Count only the separating sets of the least size, in the first pool that has any."""
    counts = np.zeros((len(triples), 2), np.int64)
    for size, pool in itertools.product(range(min(tester.largest, LARGEST_SMALLEST) + 1), pools):
        if len(unseparated := np.flatnonzero(~counts.any(axis=1))):
            counts[unseparated] = tester.separating_sets(triples[unseparated], pool, size)
    return counts


def _possible_separators(tester: Tester, skeleton: Skeleton, marginal: Skeleton) -> Skeleton:
    """Return each node's Possible-D-SEP, nearest first: all that it reaches through colliders and triangles."""
    _, _, triples = edges_and_triples(skeleton)
    sure = triples[_first_colliders(tester, triples, skeleton, marginal)]
    heads = {*map(tuple, sure[:, :2].tolist()), *map(tuple, sure[:, :0:-1].tolist())}
    around = [row[:degree].tolist() for row, degree in zip(skeleton.neighbours, skeleton.degrees, strict=True)]
    onward = {
        (behind, node): [
            (node, ahead)
            for ahead in others
            if ahead != behind and (ahead in around[behind] or {(behind, node), (ahead, node)} <= heads)
        ]
        for node, others in enumerate(around)
        for behind in others
    }
    pools = Skeleton(skeleton.adjacent, np.zeros(skeleton.neighbours.shape, np.int32), np.zeros(len(around), np.int64))
    for start, others in enumerate(around):
        walked = dict.fromkeys((start, other) for other in others)
        waiting = deque(walked)
        while waiting:
            fresh = [step for step in onward[waiting.popleft()] if step not in walked and step[1] != start]
            walked |= dict.fromkeys(fresh)
            waiting += fresh
        reached = list(dict.fromkeys(node for _, node in walked))
        pools.neighbours[start, : len(reached)], pools.degrees[start] = reached, len(reached)
    return pools
