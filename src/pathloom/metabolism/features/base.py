"""What features share. Each is one function, and the first line of its docstring is its label."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.errors import InputError
from pathloom.metabolism.evidence import Evidence

Feature = Callable[[Evidence], Any]  # one number a pathway, or one for the genome
FEATURES: dict[str, Feature] = {}
FOR, AGAINST, EITHER = 1, -1, 0  # which way more of a feature may move a boosted model
DIRECTIONS: dict[str, int] = {}


def built_in(direction: int) -> Callable[[Feature], Feature]:
    def register(function: Feature) -> Feature:
        FEATURES[function.__name__], DIRECTIONS[function.__name__] = function, direction
        return function

    return register


def label(function: Feature) -> str:
    return (function.__doc__ or function.__name__.replace("_", " ")).strip().splitlines()[0].rstrip(".")


def feature_matrix(evidence: Evidence, features: Sequence[Feature]) -> Floats:
    """Return (pathways, features), in the single precision that scikit-learn's trees split on."""
    matrix = np.empty((len(features), evidence.layout.size), np.float32)
    for row, feature in zip(matrix, features, strict=True):
        values = np.asarray(feature(evidence), float)
        if values.shape not in ((), row.shape) or not np.isfinite(values).all():
            raise InputError(f"features: {feature.__name__} must return one finite number for each pathway.")
        row[:] = values
    return matrix.T


def of_found(evidence: Evidence, weights: Flags | Floats) -> Floats:
    return evidence.layout.total(evidence.step_found * weights)


def of_missing(evidence: Evidence, weights: Flags | Floats) -> Floats:
    return evidence.layout.total(evidence.step_missing * weights)


def plausible(evidence: Evidence) -> Flags:
    return evidence.layout.rivals & ~evidence.out_of_range


def mean_of_others(groups: Ints, values: Floats, counted: Flags) -> Floats:
    """Average over a pathway's group without it, shrunk towards the mean of all."""
    own = values * counted
    overall = own.sum() / max(counted.sum(), 1)
    return (np.bincount(groups, own)[groups] - own + overall) / (np.bincount(groups, counted)[groups] - counted + 1)
