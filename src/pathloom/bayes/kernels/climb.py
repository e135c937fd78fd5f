"""Hill climbing over arrows (add, remove, reverse), with a tabu list."""

import math
from typing import NamedTuple

from pathloom.bayes.kernels.ancestors import Ancestry, is_ancestor, refresh
from pathloom.bayes.kernels.families import IMPROVEMENT, Dag, Families, look_up, place_of, toggle
from pathloom.bayes.kernels.local import Model, Rules
from pathloom.core.arrays import Floats, Ints
from pathloom.core.jit import helper, inlined, int64, kernel


class Climber(NamedTuple):
    """A move belongs to the child that gains or loses a parent; adding against an arrow reverses it."""

    dag: Dag
    best: Dag
    ancestry: Ancestry
    removal_gains: Floats  # aligned with dag.parents
    bound: Floats  # never below the gain of a child's best legal move, so most children need no look
    ceiling: Floats  # that gain if no move were illegal
    tabu: Ints  # (length, 3), a ring: the last moves' child and variable, and whether they were reversals
    scan: Ints  # the children in random order, which breaks ties between equivalent moves


@inlined
def _is_legal(state: Climber, variable: int, child: int, removing: bool) -> bool:
    if not removing and is_ancestor(state.ancestry, child, variable):
        if place_of(state.dag, child, variable) < 0:
            return False
        for other in state.dag.parents[variable, : state.dag.sizes[variable]]:
            if other != child and is_ancestor(state.ancestry, child, other):
                return False
    recent = False
    for entry in range(len(state.tabu)):  # a reversed arrow may still be removed; nothing else may be touched again
        recent |= (state.tabu[entry, 0] == variable) & (state.tabu[entry, 1] == child)
        recent |= (state.tabu[entry, 0] == child) & (state.tabu[entry, 1] == variable) & (state.tabu[entry, 2] == 0)
    return not recent


@inlined
def _best_move(model: Model, rules: Rules, cache: Families, state: Climber, child: int) -> int:
    """Return the variable of the child's best legal move, and make its bound exact."""
    dag = state.dag
    _, start, end = look_up(model, rules, cache, child, dag.parents[child, : dag.sizes[child]])
    best, best_gain, ceiling = -1, -math.inf, -math.inf
    for index in range(start, end):
        variable, gain = int64(cache.variables[index]), cache.gains[index]
        if is_ancestor(state.ancestry, child, variable):
            place = place_of(dag, child, variable)
            if place >= 0:
                gain += state.removal_gains[variable, place]
        if gain > best_gain:
            ceiling = max(ceiling, gain)
            if _is_legal(state, variable, child, index - start < dag.sizes[child]):
                best, best_gain = variable, gain
    state.bound[child], state.ceiling[child] = best_gain, ceiling
    return best


@helper
def _rescore(model: Model, rules: Rules, cache: Families, state: Climber, child: int) -> None:
    parents = state.dag.parents[child, : state.dag.sizes[child]]
    state.dag.scores[child], start, _ = look_up(model, rules, cache, child, parents)
    state.bound[child] = state.ceiling[child] = math.inf
    for index, parent in enumerate(parents):
        state.removal_gains[child, index] = cache.gains[start + index]
        state.bound[parent] = state.ceiling[parent] = math.inf  # its reversal moves have changed


@helper
def _change(model: Model, rules: Rules, cache: Families, state: Climber, variable: int, child: int) -> None:
    dag = state.dag
    size = toggle(dag.parents[child], int64(dag.sizes[child]), variable)
    removed, dag.sizes[child] = size < dag.sizes[child], size
    for other in range(len(dag.sizes)):
        state.ancestry.stale[other] = is_ancestor(state.ancestry, child, other)
        if removed:  # a move that would have closed a cycle may be legal now
            state.bound[other] = state.ceiling[other]
    refresh(state.ancestry, dag)
    _rescore(model, rules, cache, state, child)
    state.bound[variable] = state.ceiling[variable] = math.inf


@helper
def _remember(state: Climber) -> None:
    for child in range(len(state.dag.sizes)):
        state.best.sizes[child], state.best.scores[child] = state.dag.sizes[child], state.dag.scores[child]
        for index in range(state.dag.sizes[child]):
            state.best.parents[child, index] = state.dag.parents[child, index]


@kernel
def climb(model: Model, rules: Rules, cache: Families, state: Climber, patience: int) -> None:
    """Climb from `state.dag`, through up to `patience` fruitless moves in a row, into `state.best`."""
    count, length = len(state.bound), len(state.tabu)
    refresh(state.ancestry, state.dag)
    for child in range(count):
        _rescore(model, rules, cache, state, child)
    behind, fruitless, moves = 0.0, 0, 0
    while True:
        child, variable, gain = -1, -1, -math.inf
        for other in state.scan:
            if state.bound[other] > gain + IMPROVEMENT:
                move = _best_move(model, rules, cache, state, other)
                if state.bound[other] > gain + IMPROVEMENT:
                    child, variable, gain = other, move, state.bound[other]
        if gain > behind + IMPROVEMENT:
            behind, fruitless = 0.0, 0
        else:
            if fruitless == 0:
                _remember(state)
            if fruitless == patience or child < 0:
                return
            behind, fruitless = behind - gain, fruitless + 1
        reversal = place_of(state.dag, child, variable) >= 0
        if reversal:
            _change(model, rules, cache, state, child, variable)
        _change(model, rules, cache, state, variable, child)
        if fruitless:  # gains are never undone by the next best move, so only these need guarding
            entry = state.tabu[moves % length]
            state.bound[entry[0]] = state.bound[entry[1]] = math.inf
            entry[0], entry[1], entry[2] = child, variable, reversal
            moves += 1
