"""Discrete family scores, counted by AND and popcount on one bitset for each level of each variable."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from pathloom.core.arrays import Floats, Ints, Words
from pathloom.core.jit import helper, inlined, kernel

TABLE = 128  # counts below this look their term up; larger ones compute it
CELL, CONFIGURATION = 0, 1


class Counts(NamedTuple):
    """A family scores the sum of a term for each cell, less a term for each configuration of the parents.

    The term is n log n for BIC and G², and a log rising factorial for BDeu. The last variable is a constant:
    adding it as a parent changes nothing, so it yields the score of the family as it stands.
    """

    bits: Words  # (levels, words)
    bits_by_word: Words  # the same, transposed
    first_level: Ints  # each variable's first row of `bits`, and one entry past the end
    arity: Ints  # of the variable that each level belongs to
    ess: float  # BDeu's equivalent sample size; 0 for a likelihood
    parameter_cost: float
    critical: Floats  # for G²: half the critical value by degrees of freedom; past its end, no test is made
    untestable: float  # the gain reported when a candidate cannot be judged
    temper: float  # effective over actual sample size
    masks: Words  # scratch: the rows left at each depth of the walk over configurations; first, all rows
    cursor: Ints  # scratch: the level chosen at each depth
    others: Ints  # scratch: a parent set less one
    levels: Ints  # scratch: the levels being counted
    cell: Ints  # scratch, these three with one entry for each level being counted
    total: Ints
    sums: Floats
    tables: Floats  # scratch: (CELL or CONFIGURATION, arity, count)
    priors: Floats  # scratch: the pseudo-count that each table was filled for
    log_gamma: Floats  # scratch: and its log gamma


@intrinsic
def _popcount(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def pack_bits(codes: Ints, first_level: Ints, bits: Words) -> None:
    """Set one bit for each value of `codes` (variables, samples)."""
    for variable in range(len(codes)):
        for level in range(first_level[variable + 1] - first_level[variable]):
            for start in range(0, codes.shape[1], 64):
                values, word = codes[variable, start : start + 64], np.uint64(0)
                for bit in range(len(values)):
                    word |= np.uint64(values[bit] == level) << np.uint64(bit)
                bits[first_level[variable] + level, start // 64] = word


@inlined
def _arity(model: Counts, variable: int) -> int:
    return model.first_level[variable + 1] - model.first_level[variable]


@inlined
def _intersect(first: Words, second: Words, target: Words) -> int:
    """Return how many words of the intersection are occupied."""
    occupied = 0
    for word in range(len(target)):
        target[word] = first[word] & second[word]
        occupied += target[word] != 0
    return occupied


@helper
def _fill_table(model: Counts, kind: int, arity: int, prior: float) -> None:
    table = model.tables[kind, arity]
    model.priors[kind, arity] = prior
    if prior:
        model.log_gamma[kind, arity] = math.lgamma(prior)
    for count in range(1, len(table)):
        table[count] = table[count - 1] + math.log(prior + count - 1) if prior else count * math.log(count)


@inlined
def _add_terms(model: Counts, kind: int, counts: Ints, sign: float) -> None:
    tables = model.tables[kind]
    if tables.shape[1] < TABLE:  # few rows: every count is in the table
        for index in range(len(counts)):
            arity = np.uint32(model.arity[np.uint32(model.levels[index])])
            model.sums[index] += sign * tables[arity, np.uint32(counts[index])]
        return
    for index in range(len(counts)):
        arity, count = model.arity[model.levels[index]], counts[index]
        if count < TABLE:
            term = tables[arity, count]
        elif model.ess:  # Stirling's series is exact to rounding here
            x = count + model.priors[kind, arity]
            term = (x - 0.5) * math.log(x) - x + (1 - 1 / (30 * x * x)) / (12 * x)
            term += 0.5 * math.log(2 * math.pi) - model.log_gamma[kind, arity]
        else:
            term = count * math.log(count)
        model.sums[index] += sign * term


@inlined
def _count_cell(model: Counts, mask: Words, occupied: int, cell: Ints) -> None:
    """Count the rows of `mask` at each level, with whichever of levels and words makes the better inner loop."""
    if len(cell) == len(model.bits) and occupied < len(mask) // 2 + 8:
        for index in range(len(cell)):
            cell[index] = 0
        for word in range(len(mask)):
            rows, column = mask[word], model.bits_by_word[word]
            if rows:
                for index in range(len(cell)):
                    cell[index] += _popcount(rows & column[index])
        return
    for index in range(len(cell)):
        count, column = 0, model.bits[model.levels[index]]
        for word in range(len(mask)):
            count += np.int64(_popcount(mask[word] & column[word]))
        cell[index] = count


@helper
def _sum_terms(model: Counts, child: int, parents: Ints, width: int) -> float:
    """Sum the terms of each listed level over the occupied configurations. Return how many are possible."""
    size, masks, cursor = len(parents), model.masks, model.cursor
    cell, total = model.cell[:width], model.total[:width]
    configurations = 1.0
    for parent in parents:
        configurations *= _arity(model, parent)
    for index in range(width):
        model.sums[index] = 0.0
        arity = model.arity[model.levels[index]]
        prior = model.ess / (configurations * arity)
        if model.priors[CELL, arity] != prior / _arity(model, child):
            _fill_table(model, np.int64(CELL), arity, prior / _arity(model, child))
        if model.priors[CONFIGURATION, arity] != prior:
            _fill_table(model, np.int64(CONFIGURATION), arity, prior)
    depth = cursor[0] = 0
    while depth >= 0:  # masks[depth] holds the rows that agree with the levels chosen above it
        if depth == size:
            for index in range(width):
                total[index] = 0
            for level in range(model.first_level[child], model.first_level[child + 1]):
                occupied = _intersect(masks[size], model.bits[level], masks[size + 1])
                if occupied:
                    _count_cell(model, masks[size + 1], occupied, cell)
                    _add_terms(model, np.int64(CELL), cell, 1.0)
                    for index in range(width):
                        total[index] += cell[index]
            _add_terms(model, np.int64(CONFIGURATION), total, -1.0)
            depth -= 1
        elif cursor[depth] == _arity(model, parents[depth]):
            depth -= 1
        else:
            level = model.first_level[parents[depth]] + cursor[depth]
            cursor[depth] += 1
            if _intersect(masks[depth], model.bits[level], masks[depth + 1]):
                depth += 1
                cursor[depth] = 0
    return configurations


@helper
def _score(model: Counts, child: int, parents: Ints) -> float:
    model.levels[0] = len(model.bits) - 1
    configurations = _sum_terms(model, child, parents, np.int64(1))
    return model.temper * model.sums[0] - model.parameter_cost * configurations * (_arity(model, child) - 1)


@helper
def score_family(model: Counts, child: int, parents: Ints, removal_gains: Floats) -> float:
    """Return the family's score, and write the gain from removing each parent."""
    score = _score(model, child, parents)
    others = model.others[: max(len(parents) - 1, 0)]
    for removed in range(len(parents)):
        for index in range(len(others)):
            others[index] = parents[index + (index >= removed)]
        removal_gains[removed] = _score(model, child, others) - score
    return score


@helper
def find_additions(
    model: Counts, child: int, parents: Ints, candidates: Ints, floor: float, found: Ints, gains: Floats
) -> int:
    """List, in order, the candidates whose gain as one more parent exceeds `floor`; return how many."""
    width = 0
    for candidate in candidates:
        for level in range(model.first_level[candidate], model.first_level[candidate + 1]):
            model.levels[width] = level
            width += 1
    model.levels[width] = len(model.bits) - 1
    parameters = _sum_terms(model, child, parents, width + 1) * (_arity(model, child) - 1)
    count = index = 0
    for candidate in candidates:
        gain = -model.sums[width]
        for _ in range(_arity(model, candidate)):
            gain += model.sums[index]
            index += 1
        freedom = parameters * (_arity(model, candidate) - 1)
        gain = model.temper * gain - model.parameter_cost * freedom
        if len(model.critical):
            gain = gain - model.critical[int(freedom)] if freedom < len(model.critical) else model.untestable
        for parent in parents:
            if parent == candidate:
                gain = model.untestable
        if gain > floor and candidate != child and freedom > 0:
            found[count], gains[count] = candidate, gain
            count += 1
    return count
