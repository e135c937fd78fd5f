"""Bayesian networks with their parameters."""

import graphlib
import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError

MOST_TABLE_CELLS = 10_000_000
ROW_TOLERANCE = 0.02  # rounding leaves a row of probabilities this close to 1


@dataclass(frozen=True)
class Scale:
    """A rising map from the user's units to the model's: straight between knots, in logs if `logged`."""

    values: list[float] = field(default_factory=lambda: [0.0, 1.0])
    scores: list[float] = field(default_factory=lambda: [0.0, 1.0])
    logged: bool = False

    def to_model(self, value: float) -> float:
        return float(_extended(np.log(value) if self.logged else value, self.values, self.scores))

    def to_user(self, scores: Floats) -> Floats:
        values = _extended(scores, self.scores, self.values)
        return np.exp(values) if self.logged else values


def _extended(x: Floats | float, known: list[float], mapped: list[float]) -> Floats:
    """Interpolate, and past the ends go on at the overall slope."""
    slope = (mapped[-1] - mapped[0]) / (known[-1] - known[0])
    return np.interp(x, known, mapped) + slope * (x - np.clip(x, known[0], known[-1]))


@dataclass(frozen=True, eq=False)
class Structure:
    names: list[str]
    parents: list[list[int]]
    reversible: list[list[int]]  # (parent, child) for each arrow that the data left open

    @cached_property
    def order(self) -> list[int]:
        """Parents before children."""
        try:
            return list(graphlib.TopologicalSorter(dict(enumerate(self.parents))).static_order())
        except graphlib.CycleError as error:
            cycle = " -> ".join(self.names[node] for node in error.args[1])
            raise InputError(f"The arrows form a cycle, {cycle}, and a model cannot. Remove or reverse one.") from None


@dataclass(frozen=True, eq=False)
class DiscreteModel(Structure):
    states: list[list[str]]
    tables: list[Floats]  # an axis for each parent, then one for the node
    cuts: dict[str, list[float]]  # between the states of a variable that was cut from measurements

    @cached_property
    def arities(self) -> list[int]:
        return [len(states) for states in self.states]


@dataclass(frozen=True, eq=False)
class GaussianModel(Structure):
    slopes: list[list[float]]
    intercepts: list[float]
    variances: list[float]
    scales: list[Scale]


Model = DiscreteModel | GaussianModel


def check_table_size(name: str, shape: list[int]) -> None:
    if (cells := math.prod(shape)) > MOST_TABLE_CELLS:
        raise InputError(
            f"'{name}' has {len(shape) - 1} parents, so its table would hold {cells:,} probabilities, and the limit "
            f"is {MOST_TABLE_CELLS:,}. Give it fewer parents, or use a Gaussian model."
        )
