"""What the engine is given, and what its learners see."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.measurements import Measurements


@dataclass(frozen=True)
class Study:
    """A table whose columns each have a role."""

    table: Measurements
    nodes: list[str]
    measured: list[str]  # the assay's variables, nodes or not: together they reveal a sample's dilution
    discrete: frozenset[str] = frozenset()
    adjust: list[str] = field(default_factory=list)
    group: str | None = None
    time: str | None = None
    series: str | None = None
    target: str | None = None
    perturbed: dict[str, list[int]] = field(
        default_factory=dict
    )  # for each variable, the codes of `target` that name it
    descriptors: list[str] = field(default_factory=list)  # other columns, checked for a hidden batch


@dataclass(frozen=True)
class Prepared:
    """Complete data in an order that depends on the values alone, so neither names nor column order matter.

    Among continuous variables, a discrete node takes one indicator column for each level; `owners` maps
    columns back to nodes.
    """

    names: list[str]
    values: Floats | Ints  # (columns, samples): continuous, or level codes if there are `arities`
    owners: Ints
    forced_roots: Flags  # by column
    ordered: Flags  # by column: whether more and less mean anything
    arities: Ints | None = None
    gaps: Ints = field(default_factory=lambda: np.zeros(0, int))  # flat indices of the imputed values
    draws: Floats | Ints = field(default_factory=lambda: np.zeros((1, 0)))  # (imputations, gaps)
    efficiency: float = 1.0  # effective over actual sample size
    groups: Ints | None = None

    @property
    def column_count(self) -> int:
        return len(self.values)

    @property
    def sample_count(self) -> int:
        return self.values.shape[1]

    @cached_property
    def lopsided(self) -> bool:
        """Whether many discrete variables hardly ever leave one level, where BDeu rewards any coincidence."""
        if self.arities is None:
            return False
        commonest = np.max(
            [np.count_nonzero(self.values == level, axis=1) for level in range(self.arities.max())], axis=0
        )
        return int(np.sum((self.sample_count - commonest < 8) & (self.arities > 1))) > 50

    def observed_share(self) -> Floats:
        return 1 - np.bincount(self.gaps // self.sample_count, minlength=self.column_count) / self.sample_count

    def imputed(self, index: int) -> Floats | Ints:
        if not len(self.gaps):
            return self.values
        values = self.values.copy()
        values.flat[self.gaps] = self.draws[index % len(self.draws)]
        return values

    def pooled(self) -> np.ndarray:
        """All imputations side by side, whose correlations are the average over imputations."""
        return np.hstack([self.imputed(index) for index in range(len(self.draws))]) if len(self.gaps) else self.values
