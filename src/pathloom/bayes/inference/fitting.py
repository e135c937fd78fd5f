"""Parameters from data, by EM where values are missing or a variable is hidden."""

import math
from dataclasses import replace

import numpy as np

from pathloom.bayes.inference import gaussian
from pathloom.bayes.inference.junction import JunctionTree
from pathloom.bayes.inference.triangulate import junction_tree
from pathloom.core.arrays import Floats, Ints
from pathloom.core.errors import InputError
from pathloom.core.models import DiscreteModel, GaussianModel, Structure, check_table_size

MOST_ROUNDS, SETTLED = 300, 1e-5
MOST_EM_ENTRIES = 2_000_000


def fit_discrete(model: DiscreteModel, codes: Ints, ess: float) -> tuple[DiscreteModel, int]:
    """`codes` is (variables, samples), with -1 for no value. Return the model and the rounds of EM."""
    families = [[*parents, child] for child, parents in enumerate(model.parents)]
    for name, family in zip(model.names, families, strict=True):
        check_table_size(name, [model.arities[node] for node in family])

    def counted(rows: Ints) -> list[Floats]:
        counts = []
        for family in families:
            shape, seen = [model.arities[node] for node in family], rows[family][:, (rows[family] >= 0).all(axis=0)]
            counts.append(
                np.bincount(np.ravel_multi_index(tuple(seen), shape), minlength=math.prod(shape))
                .reshape(shape)
                .astype(float)
            )
        return counts

    start = _first_guess(model, np.where(codes < 0, np.nan, codes))
    hidden = np.flatnonzero((codes < 0).all(axis=1))
    guessed = codes.copy()
    for node in hidden:
        guessed[node] = np.argsort(np.argsort(start[node], kind="stable")) * model.arities[node] // codes.shape[1]
    complete = (codes >= 0).all(axis=0)
    model = with_counts(model, counted(guessed), ess)
    if complete.all():
        return model, 0
    shape = junction_tree(model, MOST_EM_ENTRIES)
    if shape is None:
        raise InputError(
            "The network is too tangled to fit with missing values. Keep fewer edges, or fill the gaps first."
        )
    known, (rows, repeats) = counted(codes[:, complete]), np.unique(codes[:, ~complete].T, axis=0, return_counts=True)
    for rounds in range(1, MOST_ROUNDS + 1):
        expected = JunctionTree(model, shape).expected_counts(
            np.ascontiguousarray(rows, np.int64), repeats.astype(float), families
        )
        counts = list(map(np.add, known, expected))
        previous, model = model, with_counts(model, counts, ess)
        # A row that hardly any sample reaches may drift for ever without mattering.
        change = max(
            (np.abs(new - old) * seen.sum(axis=-1, keepdims=True)).max()
            for new, old, seen in zip(model.tables, previous.tables, counts, strict=True)
        )
        if change < SETTLED * codes.shape[1]:
            return model, rounds
    return model, MOST_ROUNDS


def with_counts(model: DiscreteModel, counts: list[Floats], ess: float) -> DiscreteModel:
    """Return posterior means under BDeu's prior, so that a state that was never seen stays possible."""
    smoothed = [
        table + max(ess / table.size, 1e-300) * (ess > 0 or ~table.any(axis=-1, keepdims=True)) for table in counts
    ]
    return replace(model, tables=[table / table.sum(axis=-1, keepdims=True) for table in smoothed])


def fit_gaussian(model: GaussianModel, values: Floats) -> tuple[GaussianModel, int]:
    """`values` is (variables, samples), with NaN for no value. Return the model and the rounds of EM."""
    start = _first_guess(model, values)
    means, covariance = start.mean(axis=1), np.atleast_2d(np.cov(start, bias=True))
    if not np.isnan(values).any():
        return gaussian.from_moments(model, means, covariance), 0
    covariance += np.diag(np.isnan(values).mean(axis=1) * np.diag(covariance))
    for rounds in range(1, MOST_ROUNDS + 1):
        model, previous = gaussian.from_moments(model, means, covariance), covariance
        means, covariance = gaussian.expected_moments(model, values)
        spreads = np.sqrt(np.diag(covariance))
        if np.abs((covariance - previous) / np.outer(spreads, spreads)).max() < SETTLED:
            return gaussian.from_moments(model, means, covariance), rounds
    return model, MOST_ROUNDS


def _first_guess(model: Structure, values: Floats) -> Floats:
    """Fill gaps with the mean, and a hidden variable with the first principal component of its neighbours."""
    seen = ~np.isnan(values)
    means = np.nansum(values, axis=1, keepdims=True) / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    filled = np.where(seen, values, means)
    for node in np.flatnonzero(~seen.any(axis=1)).tolist():
        around = [
            other for other, parents in enumerate(model.parents) if node in parents or other in model.parents[node]
        ]
        if not seen[around].any():
            raise InputError(
                f"The hidden variable '{model.names[node]}' touches no measured one, so it cannot be fitted."
            )
        centred = (filled - means)[[other for other in around if seen[other].any()]]
        axes, _, components = np.linalg.svd(
            centred / (centred.std(axis=1, keepdims=True) + 1e-300), full_matrices=False
        )
        filled[node] = components[0] * np.copysign(math.sqrt(values.shape[1]), axes[:, 0].sum())
    return filled
