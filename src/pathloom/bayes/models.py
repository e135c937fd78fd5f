"""Build the kernels' models: scores and independence tests, for continuous and for discrete data."""

import math
from typing import Any

import numpy as np
from scipy import special

from pathloom.bayes.kernels.counting import KEPT, TABLE, Counts, pack_bits
from pathloom.bayes.kernels.gaussian import BLOCK, Gaussian
from pathloom.core.arrays import Floats, Ints

ROWS_PER_FREEDOM = 5  # with fewer, G² has no power, and its failure to reject must not pass for independence


def standardized(values: Floats | Ints) -> Floats:
    """Centre each row and give it unit length. A constant row becomes zeros."""
    centred = values - values.mean(axis=1, keepdims=True, dtype=float)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    flat = lengths <= 1e-12 * np.abs(values[:, 0])
    centred /= np.where(flat, np.inf, lengths)[:, None]
    return centred


def correlations(values: Floats | Ints) -> Floats:
    scaled = standardized(values)
    matrix = scaled @ scaled.T
    np.fill_diagonal(matrix, 1.0)
    return matrix


def gaussian_bic(
    matrix: Floats, samples: float, max_parents: int, penalty: float, guarded: bool = False, edge_cost: float = 0.0
) -> Gaussian:
    """BIC, less the terms that are the same for every network.

    With few samples, chance gains grow with the number of parents. If `guarded`, the bar for each further
    parent (the penalty, and the `edge_cost` that is charged outside this score) grows in step.
    """
    sizes = np.arange(max_parents + 2)
    cost = penalty * math.log(samples) / 2
    inflation = samples / np.maximum(samples - sizes - 1.5, 0.5) - 1
    steps = cost + (cost + edge_cost) * inflation * guarded
    return _gaussian(matrix, steps[0] - np.cumsum(steps), np.full(len(sizes), samples / 2))


def gaussian_bge(matrix: Floats, samples: float, max_parents: int) -> Gaussian:
    """BGe (Kuipers, Moffa and Heckerman 2014) on standardised data. It takes over `matrix`.

    The prior is centred on the means, with a weight of 1 for them and of variables + 2 for the precision.
    """
    scale = 0.5  # of the prior's precision matrix, which those weights fix
    sizes = np.arange(max_parents + 2)
    np.fill_diagonal(matrix, 1 + scale / (samples - 1))
    weight = (samples + 3 + sizes) / 2
    offset = (
        -samples / 2 * math.log(math.pi)
        - math.log(samples + 1) / 2
        + special.gammaln(weight)
        - special.gammaln((3 + sizes) / 2)
        + (3 + 2 * sizes) / 2 * math.log(scale)
        - (weight + sizes / 2) * math.log(samples - 1)
    )
    return _gaussian(matrix, offset, weight, volume=0.5)


def fisher_z(matrix: Floats, samples: float, max_given: int, alpha: float) -> Gaussian:
    """A model whose gain is positive exactly where Fisher's z rejects independence."""
    freedom = np.maximum(samples - np.arange(max_given + 1) - 3, 1e-3)
    limit = -special.ndtri(alpha / 2) / np.sqrt(freedom)
    steps = samples * (np.logaddexp(limit, -limit) - math.log(2))  # -n/2 log(1 - tanh²)
    return _gaussian(matrix, np.r_[0, -np.cumsum(steps)], np.full(max_given + 2, samples / 2), untestable=math.inf)


def _gaussian(
    matrix: Floats, offset: Floats, weight: Floats, volume: float = 0.0, untestable: float = -math.inf
) -> Gaussian:
    size = len(offset)
    scratch = np.zeros((size, size)), np.zeros(size), np.zeros((size + 1, BLOCK))
    return Gaussian(matrix, offset.astype(float), weight, volume, untestable, *scratch)


def discrete_bdeu(codes: Ints, arities: Ints, samples: float, max_parents: int, ess: float) -> Counts:
    # Tempering also weakens the penalty that BDeu implies, so that part is put back.
    cost = (1 - samples / codes.shape[1]) * math.log(samples) / 2
    return _counts(codes, arities, samples, max_parents, ess=ess, parameter_cost=cost)


def discrete_bic(codes: Ints, arities: Ints, samples: float, max_parents: int, penalty: float) -> Counts:
    return _counts(codes, arities, samples, max_parents, parameter_cost=penalty * math.log(samples) / 2)


def g_squared(codes: Ints, arities: Ints, samples: float, max_given: int, alpha: float) -> Counts:
    """A model whose gain is positive exactly where G² rejects independence."""
    marginal = (int(arities.max()) - 1) ** 2  # always tested, or few samples would join every pair
    critical = np.zeros(max(int(samples / ROWS_PER_FREEDOM), marginal) + 1)
    freedoms = _possible_freedoms(np.unique(arities), len(critical))
    critical[freedoms] = special.chdtri(freedoms, alpha) / 2
    return _counts(codes, arities, samples, max_given, critical=critical, untestable=math.inf)


def _possible_freedoms(arities: Ints, limit: int) -> Ints:
    """Quantiles are slow, and only products of the arities can ever be asked for."""
    found = newest = np.unique(np.outer(arities - 1, arities - 1))
    while len(newest):
        newest = np.setdiff1d(np.outer(newest, arities), found)
        newest = newest[newest < limit]
        found = np.union1d(found, newest)
    return found[found > 0]


def _counts(codes: Ints, arities: Ints, samples: float, max_parents: int, **terms: Any) -> Counts:
    rows = codes.shape[1]
    first_level = np.r_[0, np.cumsum(arities), arities.sum() + 1].astype(np.int32)
    levels, words, tables = first_level[-1], -(-rows // 64), 2 * int(arities.max()) * KEPT
    bits = np.zeros((levels, words), np.uint64)
    pack_bits(np.ascontiguousarray(codes, np.int8), first_level, bits)
    bits[-1] = np.bitwise_or.reduce(bits[: first_level[1]])
    defaults: dict[str, Any] = {"ess": 0.0, "parameter_cost": 0.0, "critical": np.zeros(0), "untestable": -math.inf}
    return Counts(
        bits=bits,
        bits_by_word=np.ascontiguousarray(bits.T),
        first_level=first_level,
        arity=np.r_[np.repeat(arities, arities), 1].astype(np.int32),
        rows=rows,
        most_levels=int(arities.max()),
        temper=samples / rows,
        masks=np.repeat(bits[-1:], max_parents + 3, axis=0),
        usable=bits[:0],
        cursor=np.zeros(max_parents + 2, np.int64),
        others=np.zeros(max_parents + 1, np.int32),
        levels=np.zeros(levels, np.int32),
        cell=np.zeros(levels, np.int32),
        total=np.zeros(levels, np.int32),
        sums=np.zeros(levels),
        table_starts=np.zeros((2, levels), np.int32),
        tables=np.zeros(tables * TABLE),
        priors=np.full(tables, np.nan),
        log_gamma=np.zeros(tables),
        **(defaults | terms),
    )


def without_perturbed_rows(model: Counts, marks: Ints, targets: Ints) -> Counts:
    """Score each target only where its mark (a row of 0 and 1) is 0: a set value says nothing of its causes."""
    usable = np.repeat(model.bits[-1:], len(model.first_level), axis=0)
    packed = np.packbits(marks == 0, axis=1, bitorder="little")
    usable.view(np.uint8)[targets, : packed.shape[1]] = packed
    return model._replace(usable=usable)


def for_another_thread(model: Any) -> Any:
    """Share the data, but not the scratch arrays."""
    shared = ("matrix", "bits", "bits_by_word", "usable")
    parts = model._asdict().items()
    return model._replace(
        **{key: part.copy() for key, part in parts if isinstance(part, np.ndarray) and key not in shared}
    )
