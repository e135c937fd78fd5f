"""Discrete family scores, counted by AND and popcount on one bitset for each level of each variable."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from pathloom.core.arrays import Floats, Ints, Words
from pathloom.core.jit import helper, inlined, int64, kernel

TABLE = 128  # counts below this look their term up; larger ones compute it
KEPT = 29  # tables for each kind of term and arity; a prime, so that powers of 2 and of 3 spread out
OCCUPIED = 0.5
CELL, CONFIGURATION = 0, 1


class Counts(NamedTuple):
    """A family scores the sum of a term for each cell, less a term for each configuration of the parents.

    The term is n log n for BIC and G², and a log rising factorial for BDeu. The last variable is a constant:
    adding it as a parent changes nothing, so it yields the score of the family as it stands.
    """

    bits: Words  # (levels, words)
    bits_by_word: Words  # the same, transposed
    usable: Words  # the rows that count for each child, not those where it was set; empty if all count
    first_level: Ints  # each variable's first row of `bits`, and one entry past the end
    arity: Ints  # of the variable that each level belongs to
    rows: int
    most_levels: int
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
    table_starts: Ints  # scratch: (CELL or CONFIGURATION, level being counted)
    tables: Floats  # scratch: tables of TABLE terms, end to end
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
    """Return how many rows are in both."""
    rows = 0
    for word in range(len(target)):
        target[word] = first[word] & second[word]
        rows += int64(_popcount(target[word]))
    return rows


@helper
def _fill_table(model: Counts, table: int, prior: float) -> None:
    terms = model.tables[table * TABLE : (table + 1) * TABLE]
    model.priors[table] = prior
    if prior:
        model.log_gamma[table] = math.lgamma(prior)
    for count in range(1, min(TABLE, model.rows + 1)):
        terms[count] = terms[count - 1] + math.log(prior + count - 1) if prior else count * math.log(count)


@inlined
def _table_for(model: Counts, kind: int, arity: int, cells: float) -> int:
    """Return where the terms start for a pseudo-count spread over `cells`. Recent tables are kept."""
    table = (kind * model.most_levels + arity - 1) * KEPT + (int(cells % KEPT) if model.ess else 0)
    if model.priors[table] != model.ess / cells:
        _fill_table(model, table, model.ess / cells)
    return table * TABLE


@inlined
def _term(model: Counts, start: int, count: int) -> float:
    if count < TABLE:
        return model.tables[start + count]
    if not model.ess:
        return count * math.log(count)
    x = count + model.priors[start // TABLE]  # Stirling's series is exact to rounding here
    series = (x - 0.5) * math.log(x) - x + (1 - 1 / (30 * x * x)) / (12 * x)
    return series + 0.5 * math.log(2 * math.pi) - model.log_gamma[start // TABLE]


@inlined
def _add_terms(model: Counts, kind: int, counts: Ints, largest: int) -> None:
    sign, starts, sums = 1.0 if kind == CELL else -1.0, model.table_starts[kind], model.sums
    if largest < TABLE:  # unsigned indices spare the checks for negative ones
        for index in range(len(counts)):
            sums[index] += sign * model.tables[np.uint32(starts[index] + counts[index])]
    else:
        for index in range(len(counts)):
            sums[index] += sign * _term(model, starts[index], counts[index])


@inlined
def _count_cell(model: Counts, mask: Words, size: int, cell: Ints) -> None:
    """Count the rows of `mask` at each level, with whichever of levels and words makes the better inner loop."""
    if len(cell) == len(model.bits) and min(size, len(mask)) < len(mask) // 2 + 8:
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
            count += int64(_popcount(mask[word] & column[word]))
        cell[index] = count


@inlined
def _add_configuration(model: Counts, child: int, depth: int, rows: int, width: int) -> None:
    cell, total = model.cell[:width], model.total[:width]
    for index in range(width):
        total[index] = 0
    for level in range(model.first_level[child], model.first_level[child + 1]):
        size = _intersect(model.masks[depth], model.bits[level], model.masks[depth + 1])
        if size:
            _count_cell(model, model.masks[depth + 1], size, cell)
            _add_terms(model, int64(CELL), cell, size)
            for index in range(width):
                total[index] += cell[index]
    _add_terms(model, int64(CONFIGURATION), total, rows)


@helper
def _sum_terms(model: Counts, child: int, parents: Ints, width: int) -> tuple[float, int, int]:
    """Sum the terms of each listed level over the configurations that hold several rows.

    Return how many configurations are possible, how many rows are alone in theirs, and how many hold several.
    A lone row scores the same under any further parent, so it needs no counting.
    """
    masks, cursor, configurations = model.masks, model.cursor, 1.0
    for parent in parents:
        configurations *= _arity(model, parent)
    arity = cell_start = configuration_start = 0
    for index in range(width):
        if model.arity[model.levels[index]] != arity:
            arity = model.arity[model.levels[index]]
            cell_start = _table_for(model, int64(CELL), arity, configurations * arity * _arity(model, child))
            configuration_start = _table_for(model, int64(CONFIGURATION), arity, configurations * arity)
        model.table_starts[CELL, index], model.table_starts[CONFIGURATION, index] = cell_start, configuration_start
        model.sums[index] = 0.0
    depth = cursor[0] = alone = 0
    occupied, rows = 0, model.rows
    if len(model.usable):
        rows = _intersect(model.usable[child], model.usable[child], masks[0])
    while depth >= 0:  # masks[depth] holds the rows that agree with the levels chosen above it
        if depth == len(parents):
            _add_configuration(model, child, depth, rows, width)
            occupied += 1
            depth -= 1
        elif cursor[depth] == _arity(model, parents[depth]):
            depth -= 1
        else:
            rows = _intersect(
                masks[depth], model.bits[model.first_level[parents[depth]] + cursor[depth]], masks[depth + 1]
            )
            cursor[depth] += 1
            alone += rows == 1
            if rows > 1:
                depth += 1
                cursor[depth] = 0
    return configurations, alone, occupied


@helper
def _score(model: Counts, child: int, parents: Ints) -> float:
    model.levels[0] = len(model.bits) - 1
    configurations, alone, _ = _sum_terms(model, child, parents, int64(1))
    fit = model.sums[0] - (alone * math.log(_arity(model, child)) if model.ess else 0.0)
    return model.temper * fit - model.parameter_cost * configurations * (_arity(model, child) - 1)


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
    configurations, _, occupied = _sum_terms(model, child, parents, width + 1)
    parameters = configurations * (_arity(model, child) - 1)
    count = index = 0
    for candidate in candidates:
        gain = -model.sums[width]
        for _ in range(_arity(model, candidate)):
            gain += model.sums[index]
            index += 1
        freedom = parameters * (_arity(model, candidate) - 1)
        gain = model.temper * gain - model.parameter_cost * freedom
        if len(model.critical):
            # A statistic of exactly 0 means that the given variables fix one of the pair: nothing was tested.
            # With many strata empty, the test is charged for freedom that it lacks, and can hardly reject.
            made = freedom < len(model.critical) and occupied >= OCCUPIED * configurations
            made = made and (abs(gain) > 1e-7 or len(parents) == 0)
            gain = gain - model.critical[int(freedom)] if made else model.untestable
        for parent in parents:
            if parent == candidate:
                gain = model.untestable
        if gain > floor and candidate != child and freedom > 0:
            found[count], gains[count] = candidate, gain
            count += 1
    return count
