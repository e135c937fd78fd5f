"""Search over variable orders: each variable in turn slides to the place where the network scores best."""

from typing import NamedTuple

import numpy as np

from pathloom.bayes.kernels.families import IMPROVEMENT, Dag, Families, look_up, refit
from pathloom.bayes.kernels.local import Model, Rules, is_required
from pathloom.core.arrays import Flags, Ints
from pathloom.core.jit import boolean, helper, inlined, int64, kernel


class Ordering(NamedTuple):
    """Each variable's parents in `dag` precede it, and no single change among its predecessors is a gain."""

    order: Ints
    position: Ints
    dag: Dag
    matters: Flags  # [u, v]: u is a parent of v or would improve v. Passing anything else changes nothing
    stamps: Ints  # scratch: the last entry, where a variable matters to the sliding one's trial parents
    mover_parents: Ints  # scratch
    passed_parents: Ints  # scratch


@inlined
def _stamp(cache: Families, state: Ordering, start: int, end: int) -> int:
    """Mark a family's moves with a new number, which spares wiping the old marks."""
    stamp = state.stamps[-1] = state.stamps[-1] + 1
    for variable in cache.variables[start:end]:
        state.stamps[variable] = stamp
    return stamp


@helper
def _keep(
    model: Model, rules: Rules, cache: Families, state: Ordering, child: int, parents: Ints, score: float
) -> None:
    _, start, end = look_up(model, rules, cache, child, state.dag.parents[child, : state.dag.sizes[child]])
    for variable in cache.variables[start:end]:
        state.matters[variable, child] = False
    for index, parent in enumerate(parents):
        state.dag.parents[child, index] = parent
    state.dag.sizes[child], state.dag.scores[child] = len(parents), score
    _, start, end = look_up(model, rules, cache, child, parents)
    for variable in cache.variables[start:end]:
        state.matters[variable, child] = True


@inlined
def _copy_parents(dag: Dag, child: int, target: Ints) -> int:
    for index in range(dag.sizes[child]):
        target[index] = dag.parents[child, index]
    return int64(dag.sizes[child])


@helper
def _slide(
    model: Model,
    rules: Rules,
    cache: Families,
    state: Ordering,
    mover: int,
    end: int,
    patience: float,
    keep: bool,
) -> tuple[float, int]:
    """Slide towards position `end`; return the best gain on the way and the farthest place that has it.

    The slide stops once it has lost more than `patience`. With `keep`, the families on the way are stored.
    """
    dag, position = state.dag, state.position
    home = position[mover]
    step = 1 if end > home else -1
    position[mover] = len(position) if step > 0 else -1  # what it looks like to the variables that it passes
    own, size = state.mover_parents, _copy_parents(dag, mover, state.mover_parents)
    own_score = dag.scores[mover]
    _, start, stop = look_up(model, rules, cache, mover, own[:size])
    stamp = _stamp(cache, state, start, stop)
    gain, best_gain, best_place = 0.0, 0.0, int64(home)
    for place in range(home + step, end + step, step):
        passed = int64(state.order[place])
        if state.matters[mover, passed] or state.stamps[passed] == stamp:
            if is_required(rules, mover, passed) or is_required(rules, passed, mover):
                break
            if state.matters[mover, passed]:
                theirs = state.passed_parents
                count = _copy_parents(dag, passed, theirs)
                count, score, _, _ = refit(model, rules, cache, passed, theirs, count, position, place)
                gain += score - dag.scores[passed]
                if keep:
                    _keep(model, rules, cache, state, passed, theirs[:count], score)
            if state.stamps[passed] == stamp:
                size, score, start, stop = refit(model, rules, cache, mover, own, size, position, place + (step > 0))
                stamp = _stamp(cache, state, start, stop)
                gain += score - own_score
                own_score = score
            if gain < best_gain - patience:
                break
        if gain > best_gain - IMPROVEMENT:
            best_gain, best_place = max(gain, best_gain), place
    position[mover] = home
    if keep:
        _keep(model, rules, cache, state, mover, own[:size], own_score)
        for place in range(home, end, step):
            state.order[place] = state.order[place + step]
            position[state.order[place]] = place
        state.order[end], position[mover] = mover, end
    return best_gain, best_place


@kernel
def sweep(
    model: Model, rules: Rules, cache: Families, state: Ordering, movers: Ints, leftward: Flags, patience: float
) -> None:
    """Fit every family to the order, then move each of `movers` to its best place.

    Ties go as far as they can, to the side that `leftward` names: drifting over plateaus opens later gains.
    """
    last = len(state.order) - 1
    for place in range(last + 1):
        child, parents = int64(state.order[place]), state.passed_parents
        size = _copy_parents(state.dag, child, parents)
        size, score, _, _ = refit(model, rules, cache, child, parents, size, state.position, place)
        _keep(model, rules, cache, state, child, parents[:size], score)
    for index in range(len(movers)):
        mover, trial = int64(movers[index]), boolean(False)
        left_gain, left = _slide(model, rules, cache, state, mover, int64(0), patience, trial)
        right_gain, right = _slide(model, rules, cache, state, mover, last, patience, trial)
        tied = abs(left_gain - right_gain) < IMPROVEMENT
        place = left if (leftward[index] if tied else left_gain > right_gain) else right
        if place != state.position[mover]:
            _slide(model, rules, cache, state, mover, place, np.inf, boolean(True))
