"""Linear Gaussian family scores, from a correlation matrix that is never factored whole."""

import math
from typing import NamedTuple

from pathloom.core.arrays import Floats, Ints
from pathloom.core.jit import helper, inlined, int64, kernel

SINGULAR = 1e-10  # a residual variance below this means an exact linear dependence
BLOCK = 256  # candidates handled at once, so that their Cholesky rows stay in the first-level cache


class Gaussian(NamedTuple):
    """A family with k parents scores offset[k] - weight[k] log(residual variance) - volume log det(parents).

    BIC, BGe and Fisher's z (as a score whose gain is positive when the test rejects) all have this form.
    """

    matrix: Floats
    offset: Floats
    weight: Floats
    volume: float
    untestable: float  # the gain reported when a candidate cannot be judged
    factor: Floats  # scratch: the Cholesky factor of (parents, child), with reciprocals on the diagonal
    inverse: Floats  # scratch: the inverse of that factor
    rows: Floats  # scratch: (parents + 2, BLOCK)


@helper
def _factorise(model: Gaussian, child: int, parents: Ints) -> tuple[float, float]:
    """Return the child's residual variance and the parents' determinant, which is 0 if they are collinear."""
    size, factor = len(parents), model.factor
    determinant = residual = 1.0
    for row in range(size + 1):
        variable = parents[row] if row < size else child
        residual = model.matrix[variable, variable]
        for column in range(row):
            value = model.matrix[parents[column], variable]
            for earlier in range(column):
                value -= factor[row, earlier] * factor[column, earlier]
            value *= factor[column, column]
            factor[row, column] = value
            residual -= value * value
        if row < size:
            # A redundant parent (the user can require one) explains nothing further.
            factor[row, row] = 1 / math.sqrt(residual) if residual > SINGULAR else 0.0
            determinant *= residual if residual > SINGULAR else 0.0
    return max(residual, SINGULAR), determinant


@inlined
def _score(model: Gaussian, size: int, residual: float, determinant: float) -> float:
    score = model.offset[size] - model.weight[size] * math.log(residual)
    return score - model.volume * math.log(determinant) if model.volume else score


@helper
def score_family(model: Gaussian, child: int, parents: Ints, removal_gains: Floats) -> float:
    """Return the family's score, and write the gain from removing each parent."""
    size, factor, inverse = len(parents), model.factor, model.inverse
    residual, determinant = _factorise(model, child, parents)
    score = _score(model, size, residual, determinant)
    for parent in range(size):
        # One column of the inverse factor gives the parent's coefficient and its precision.
        inverse[parent] = factor[parent, parent]
        precision = inverse[parent] ** 2
        coefficient = inverse[parent] * factor[size, parent]
        for row in range(parent + 1, size):
            value = 0.0
            for earlier in range(parent, row):
                value -= factor[row, earlier] * inverse[earlier]
            inverse[row] = value * factor[row, row]
            precision += inverse[row] ** 2
            coefficient += inverse[row] * factor[size, row]
        lost = coefficient**2 / precision if precision else 0.0
        removal_gains[parent] = _score(model, size - 1, residual + lost, determinant * precision) - score
    return score


@inlined
def _copy_row(source: Floats, candidates: Ints, start: int, target: Floats) -> None:
    if len(candidates) == len(source):  # every variable, in order: no gather needed
        block = source[start:]
        for column in range(len(target)):
            target[column] = block[column]
    else:
        chosen = candidates[start:]
        for column in range(len(target)):
            target[column] = source[chosen[column]]


@inlined
def _project_out(model: Gaussian, parents: Ints, candidates: Ints, start: int, width: int) -> None:
    """Turn the candidates' variances and covariances with the child into ones given the parents."""
    size, factor, rows = len(parents), model.factor, model.rows
    variance, covariance = rows[size, :width], rows[size + 1, :width]
    for parent in range(size):
        row = rows[parent, :width]
        _copy_row(model.matrix[parents[parent]], candidates, start, row)
        for earlier in range(0, parent - 1, 2):  # two rows a pass halves the stores
            first, second = rows[earlier], rows[earlier + 1]
            first_load, second_load = factor[parent, earlier], factor[parent, earlier + 1]
            for column in range(width):
                row[column] -= first_load * first[column] + second_load * second[column]
        last = rows[parent - 1] if parent % 2 else variance
        last_load = factor[parent, parent - 1] if parent % 2 else 0.0
        scale, child_load = factor[parent, parent], factor[size, parent]
        for column in range(width):
            row[column] = (row[column] - last_load * last[column]) * scale
        for column in range(width):
            variance[column] -= row[column] * row[column]
            covariance[column] -= child_load * row[column]


@helper
def find_additions(
    model: Gaussian, child: int, parents: Ints, candidates: Ints, floor: float, found: Ints, gains: Floats
) -> int:
    """List, in order, the candidates whose gain as one more parent exceeds `floor`; return how many."""
    size = len(parents)
    residual, determinant = _factorise(model, child, parents)
    judged = residual > SINGULAR
    base = _score(model, size + 1, residual, determinant) - _score(model, size, residual, determinant)
    weight, diagonal = model.weight[size + 1], model.matrix[child, child]
    # A candidate's own residual variance cannot fall below the ridge that BGe adds to the diagonal.
    slack = -model.volume * math.log(diagonal - 1) if model.volume else 0.0
    # Logarithms are taken only for candidates whose squared partial correlation passes this bound.
    bound = residual * (1 - math.exp(min((base + slack - floor) / weight, 0.0))) if judged else 0.0
    count = 0
    for start in range(0, len(candidates), BLOCK):
        width = min(BLOCK, len(candidates) - start)
        variance, covariance = model.rows[size, :width], model.rows[size + 1, :width]
        for column in range(width):
            variance[column] = diagonal
        _copy_row(model.matrix[child], candidates, start, covariance)
        _project_out(model, parents, candidates, start, width)
        for column in range(width):
            covariance[column] *= covariance[column]
        for column in range(width):
            if covariance[column] < bound * (variance[column] - SINGULAR):
                continue
            gain = model.untestable
            if judged and variance[column] > SINGULAR:
                left = max(residual - covariance[column] / variance[column], SINGULAR)
                gain = base - weight * math.log(left / residual)
                if model.volume:
                    gain -= model.volume * math.log(variance[column])
            if gain > floor and candidates[start + column] != child:
                found[count], gains[count] = candidates[start + column], gain
                count += 1
    return count


@kernel
def partial_correlations(model: Gaussian, members: Ints, sizes: Ints, correlations: Floats) -> None:
    """For each row of `members`, correlate its last two variables given the ones before them."""
    for row in range(len(members)):
        size = sizes[row] - 1
        residual, _ = _factorise(model, int64(members[row, size]), members[row, :size])
        load = model.factor[size, size - 1]
        correlations[row] = load / math.sqrt(residual + load * load)
