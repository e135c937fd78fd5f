"""A cache of families. What one more or one fewer parent gains is the same wherever a search meets it."""

import math
from typing import NamedTuple

import numpy as np

from pathloom.bayes.kernels.local import Model, Rules, arrow_cost, find_additions, is_required, score_family
from pathloom.core.arrays import Floats, Ints, Words
from pathloom.core.jit import helper, inlined, int64, kernel

IMPROVEMENT = 1e-7  # a smaller gain is rounding noise, as between equivalent networks


class Families(NamedTuple):
    """A direct-mapped table over a ring of moves. An entry that is overwritten is simply computed again."""

    candidates: Ints  # possible parents: one row for all children, or a row each, padded with the child
    floor: float  # additions that gain no more than this are not listed
    keys: Words
    scores: Floats
    starts: Ints  # where an entry's moves begin, counted from the first move ever written
    lengths: Ints
    written: Ints  # one number: how many moves were ever written
    variables: Ints  # the ring: a family's parents, then its promising additions
    gains: Floats  # and the gain from removing or adding each


class Dag(NamedTuple):
    parents: Ints  # (variables, max_parents + 1), each row ascending
    sizes: Ints
    scores: Floats


@inlined
def toggle(parents: Ints, size: int, variable: int) -> int:
    """Add or remove a parent, keeping the row ascending. Return the new size."""
    place = 0
    while place < size and parents[place] < variable:
        place += 1
    if place < size and parents[place] == variable:
        for index in range(place, size - 1):
            parents[index] = parents[index + 1]
        return size - 1
    for index in range(size, place, -1):
        parents[index] = parents[index - 1]
    parents[place] = variable
    return size + 1


@inlined
def place_of(dag: Dag, parent: int, child: int) -> int:
    """Return where `parent` stands in the child's row, or -1."""
    for index in range(dag.sizes[child]):
        if dag.parents[child, index] == parent:
            return index
    return -1


@inlined
def _key(child: int, parents: Ints) -> np.uint64:
    key = np.uint64(child + 1) * np.uint64(0x9E3779B97F4A7C15)
    for parent in parents:
        key = (key ^ (key >> np.uint64(29)) ^ np.uint64(parent + 1)) * np.uint64(0xBF58476D1CE4E5B9)
    return key


@helper
def _evaluate(model: Model, rules: Rules, cache: Families, child: int, parents: Ints, slot: int) -> None:
    size, ring = len(parents), len(cache.variables)
    candidates = cache.candidates[child % len(cache.candidates)]
    while len(candidates) and candidates[-1] == child:
        candidates = candidates[:-1]
    if cache.written[0] % ring + size + len(candidates) > ring:
        cache.written[0] += ring - cache.written[0] % ring
    variables, gains = cache.variables[cache.written[0] % ring :], cache.gains[cache.written[0] % ring :]
    score = score_family(model, child, parents, gains)
    for index, parent in enumerate(parents):
        cost = arrow_cost(rules, parent, child)
        score -= cost
        variables[index] = parent
        gains[index] = -math.inf if is_required(rules, parent, child) else gains[index] + cost
    length = size
    if size < rules.max_parents and rules.may_be_child[child]:
        floor = cache.floor + rules.least_cost[child]
        count = find_additions(model, child, parents, candidates, floor, variables[size:], gains[size:])
        for index in range(size, size + count):
            gain = gains[index] - arrow_cost(rules, variables[index], child)
            if gain > cache.floor:
                variables[length], gains[length] = variables[index], gain
                length += 1
    cache.scores[slot], cache.starts[slot], cache.lengths[slot] = score, cache.written[0], length
    cache.written[0] += length


@inlined
def look_up(model: Model, rules: Rules, cache: Families, child: int, parents: Ints) -> tuple[float, int, int]:
    """Return a family's score and where its moves lie in the ring. They hold until the next look-up."""
    key, ring = _key(child, parents), len(cache.variables)
    slot = int64(key >> np.uint64(32)) & (len(cache.keys) - 1)
    # An evaluation scribbles a little past what it keeps, so the oldest part of the ring is not trusted.
    oldest = cache.written[0] - ring + 2 * (cache.candidates.shape[1] + rules.max_parents + 1)
    if cache.keys[slot] != key or cache.starts[slot] < oldest:
        _evaluate(model, rules, cache, child, parents, slot)
        cache.keys[slot] = key
    start = cache.starts[slot] & (ring - 1)
    return cache.scores[slot], start, start + cache.lengths[slot]


@helper
def refit(
    model: Model, rules: Rules, cache: Families, child: int, parents: Ints, size: int, position: Ints, limit: int
) -> tuple[int, float, int, int]:
    """Improve `parents` greedily among the variables placed below `limit`. Return the size, and as `look_up`."""
    kept = 0
    for index in range(size):
        if position[parents[index]] < limit:
            parents[kept] = parents[index]
            kept += 1
    size = kept
    while True:
        score, start, end = look_up(model, rules, cache, child, parents[:size])
        variables, gains = cache.variables[start:end], cache.gains[start:end]
        best, best_gain = -1, IMPROVEMENT
        for index in range(len(variables)):
            if gains[index] > best_gain and position[variables[index]] < limit:
                best, best_gain = variables[index], gains[index]
        if best < 0:
            return size, score, start, end
        size = toggle(parents, size, best)


@kernel
def select_predictors(model: Model, rules: Rules, cache: Families, dag: Dag, children: Ints, zeros: Ints) -> None:
    """Give each child its best parents with no regard for cycles: its Markov blanket."""
    for child in children:
        row, size = dag.parents[child], dag.sizes[child]
        dag.sizes[child], dag.scores[child], _, _ = refit(
            model, rules, cache, int64(child), row, int64(size), zeros, int64(1)
        )


@kernel
def restrict(
    model: Model,
    rules: Rules,
    dag: Dag,
    everyone: Ints,
    children: Ints,
    floor: float,
    candidates: Ints,
    found: Ints,
    gains: Floats,
    candidate_gains: Floats,
) -> None:
    """Fill each child's row of `candidates` with its parents, then with whatever gains most given them."""
    for child in children:
        parents, row, ranked = dag.parents[child, : dag.sizes[child]], candidates[child], candidate_gains[child]
        for place in range(len(row)):
            row[place], ranked[place] = (parents[place], math.inf) if place < len(parents) else (child, floor)
        for index in range(
            find_additions(model, child, parents, everyone, floor + rules.least_cost[child], found, gains)
        ):
            gain, place = gains[index] - arrow_cost(rules, int64(found[index]), child), len(row) - 1
            if gain > ranked[place]:
                while place and ranked[place - 1] < gain:
                    row[place], ranked[place] = row[place - 1], ranked[place - 1]
                    place -= 1
                row[place], ranked[place] = found[index], gain
