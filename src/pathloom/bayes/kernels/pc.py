"""The tests of PC-stable. Each conditioning set is tried against all of a node's neighbours at once."""

import math
from typing import NamedTuple

from pathloom.bayes.kernels.local import Model, Rules, arrow_cost, find_additions, is_required
from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.jit import helper, inlined, int64, kernel


class Skeleton(NamedTuple):
    adjacent: Flags  # changes as edges fall
    neighbours: Ints  # strongest first; frozen during a level, which makes the result independent of order
    degrees: Ints


class Scratch(NamedTuple):
    targets: Ints
    found: Ints
    gains: Floats
    choice: Ints  # places among the neighbours
    given: Ints  # and the variables in those places
    flags: Flags


@inlined
def _threshold(rules: Rules, first: int, second: int) -> float:
    if is_required(rules, first, second) or is_required(rules, second, first):
        return -math.inf
    return min(arrow_cost(rules, first, second), arrow_cost(rules, second, first))


@helper
def _dependent(model: Model, rules: Rules, scratch: Scratch, node: int, size: int, count: int, barred: float) -> int:
    """List in `found` the first `count` targets that still depend on the node given `size` variables.

    `barred` is the gain that a pair needs if the prior forbids its edge. A vote asks the data even there.
    """
    # A required edge is kept whatever its test says, so with a prior every gain must be seen.
    floor = -math.inf if len(rules.log_odds) else 0.0
    given, targets = scratch.given[:size], scratch.targets[:count]
    kept = 0
    for index in range(find_additions(model, node, given, targets, floor, scratch.found, scratch.gains)):
        threshold = _threshold(rules, node, int64(scratch.found[index]))
        if scratch.gains[index] > (barred if threshold == math.inf else threshold):
            scratch.found[kept], scratch.gains[kept] = scratch.found[index], scratch.gains[index]
            kept += 1
    return kept


@helper
def _next_set(scratch: Scratch, pool: Ints, size: int, first: bool) -> bool:
    """Step to the next subset of `pool` in lexicographic order; return False past the last."""
    place = 0
    if first:
        scratch.choice[0] = 0
    else:
        place = size - 1
        while place >= 0 and scratch.choice[place] == len(pool) - size + place:
            place -= 1
        if place < 0:
            return False
        scratch.choice[place] += 1
    for index in range(place, size):
        scratch.choice[index] = scratch.choice[place] + index - place
        scratch.given[index] = pool[scratch.choice[index]]
    return True


@kernel
def connect(model: Model, rules: Rules, skeleton: Skeleton, scratch: Scratch, nodes: Ints) -> None:
    """Level 0: join each node to all that depend on it, strongest first."""
    for node in nodes:
        for other in range(len(skeleton.degrees)):
            scratch.targets[other] = other
        degree = _dependent(model, rules, scratch, int64(node), int64(0), len(skeleton.degrees), math.inf)
        row = skeleton.neighbours[node]
        for index in range(degree):
            other, gain, place = scratch.found[index], scratch.gains[index], index
            while place and scratch.gains[place - 1] < gain:
                row[place], scratch.gains[place] = row[place - 1], scratch.gains[place - 1]
                place -= 1
            row[place], scratch.gains[place] = other, gain
            skeleton.adjacent[node, other] = True
        skeleton.degrees[node] = degree


@kernel
def compact(skeleton: Skeleton) -> None:
    """Drop from the neighbour lists the edges that fell at either end."""
    for node in range(len(skeleton.degrees)):
        row, kept = skeleton.neighbours[node], 0
        for index in range(skeleton.degrees[node]):
            if skeleton.adjacent[node, row[index]] and skeleton.adjacent[row[index], node]:
                row[kept] = row[index]
                kept += 1
            else:
                skeleton.adjacent[node, row[index]] = False
        skeleton.degrees[node] = kept


@kernel
def prune(
    model: Model,
    rules: Rules,
    skeleton: Skeleton,
    scratch: Scratch,
    nodes: Ints,
    pools: Skeleton,
    size: int,
    widest: int,
) -> None:
    """Remove the edges that some `size` of the first `widest` in a node's pool explain."""
    for node in nodes:
        neighbours = skeleton.neighbours[node, : skeleton.degrees[node]]
        count = 0
        for other in neighbours:
            if skeleton.adjacent[other, node]:  # otherwise the other end has removed it already
                scratch.targets[count] = other
                count += 1
        first = True
        while count and _next_set(scratch, pools.neighbours[node, : min(pools.degrees[node], widest)], size, first):
            first = False
            kept, place = _dependent(model, rules, scratch, int64(node), size, count, math.inf), 0
            for other in scratch.targets[:count]:
                if place < kept and scratch.found[place] == other:
                    scratch.targets[place] = other
                    place += 1
                else:  # marks only ever fall during a level, so threads can share them
                    skeleton.adjacent[node, other] = False
            count = kept


@kernel
def vote(
    model: Model,
    rules: Rules,
    skeleton: Skeleton,
    scratch: Scratch,
    nodes: Ints,
    largest: Ints,
    starts: Ints,
    triples: Ints,
    votes: Ints,
) -> None:
    """For each (node, middle, far), count the separating sets without the middle, and those with it.

    The sets are those of up to largest[node] neighbours of the node; its triples begin at starts[node].
    """
    separated = scratch.flags
    for node in nodes:
        count = 0
        for far in triples[starts[node] : starts[node + 1], 2]:
            if not separated[far]:
                separated[far], scratch.targets[count] = True, far
                count += 1
        for size in range(largest[node] + 1):
            first = True
            while count and _next_set(scratch, skeleton.neighbours[node, : skeleton.degrees[node]], size, first):
                first = False
                dependent = scratch.found[: _dependent(model, rules, scratch, int64(node), size, count, 0.0)]
                for far in dependent:
                    separated[far] = False
                for triple in range(starts[node], starts[node + 1]):
                    if separated[triples[triple, 2]]:
                        inside = 0
                        for member in scratch.given[:size]:
                            inside += member == triples[triple, 1]
                        votes[triple, inside] += 1
                for far in dependent:
                    separated[far] = True
        for far in scratch.targets[:count]:
            separated[far] = False
