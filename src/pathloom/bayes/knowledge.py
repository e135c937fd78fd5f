"""Prior knowledge: checked for contradictions, then turned into the costs that the kernels read."""

import graphlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pathloom.bayes.kernels.local import Rules
from pathloom.bayes.study import Prepared
from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.errors import InputError

Pair = tuple[str, str]
CERTAIN = 1e9  # the log odds that stand for a probability of 1: the edge is there, in either direction


@dataclass(frozen=True, eq=False)
class Hint:
    """Pairs that some source holds likelier to be adjacent. The data decide how much likelier."""

    label: str
    pairs: np.ndarray  # of names, (pairs, 2)


@dataclass(frozen=True)
class Knowledge:
    required: frozenset[Pair] = frozenset()
    forbidden: frozenset[Pair] = frozenset()  # arrows; a forbidden edge is both of its arrows
    probabilities: dict[Pair, float] = field(default_factory=dict)  # of the adjacency
    tiers: dict[str, float] = field(default_factory=dict)
    roots: frozenset[str] = frozenset()
    regulators: frozenset[str] | None = None
    hints: tuple[Hint, ...] = ()

    def objection(self, source: str, target: str) -> str | None:
        """Say why this arrow cannot be, if it cannot."""
        if source == target:
            return "a variable cannot be its own parent"
        if (source, target) in self.forbidden:
            return "the prior also forbids it"
        if target in self.roots:
            return f"'{target}' is a root"
        if self.regulators is not None and source not in self.regulators:
            return f"'{source}' is not among the regulators"
        if self.tiers.get(source, -math.inf) > self.tiers.get(target, math.inf):
            return "it points to an earlier tier"
        return None

    def forced_arrows(self) -> list[Pair]:
        """The required arrows, and the certain edges that may point only one way."""
        arrows = set(self.required)
        for pair, probability in self.probabilities.items():
            open_ways = [way for way in (pair, pair[::-1]) if not self.objection(*way)]
            if probability == 1 and len(open_ways) < 2:
                arrows.add(open_ways[0] if open_ways else pair)
        return sorted(arrows)

    def check(self, cycles: bool = False) -> None:
        """`cycles` are fine over time."""
        sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for source, target in self.forced_arrows():
            if reason := self.objection(source, target):
                raise InputError(f"The prior requires '{source}' -> '{target}', but {reason}. Remove one of the rules.")
            sorter.add(target, *[source] * (not cycles))
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise InputError(f"The required arrows form a cycle, {cycle}. Remove one of them.") from None

    def named(self) -> frozenset[str]:
        """The variables that some rule names."""
        pairs = (*self.required, *self.forbidden, *self.probabilities)
        return frozenset().union(*pairs, self.tiers, self.roots, self.regulators or ())


@dataclass(frozen=True)
class Constraints:
    """Knowledge by column number. Arrays of pairs have one row a pair, source first."""

    tier: Floats  # NaN for a variable without a tier, which may stand anywhere
    may_be_parent: Flags
    may_be_child: Flags
    required: Ints
    forbidden: Ints
    weighted: Ints
    log_odds: Floats  # of each weighted pair
    favoured: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # the hinted pairs that earned a weight
    bonus: Floats = field(default_factory=lambda: np.zeros(0))  # what each of them saves on an edge's cost

    @classmethod
    def of(cls, knowledge: Knowledge, data: Prepared) -> "Constraints":
        """Rules on variables that are not in `data` fall away."""
        if not knowledge.named():
            return replace(cls.none(len(data.owners)), may_be_child=~data.forced_roots)
        names = [data.names[owner] for owner in data.owners]
        columns: dict[str, list[int]] = {}
        for column, name in enumerate(names):
            columns.setdefault(name, []).append(column)

        def expand(pairs: Iterable[Pair]) -> Ints:
            rows = [
                (a, b) for source, target in pairs for a in columns.get(source, ()) for b in columns.get(target, ())
            ]
            return np.array(sorted(rows), np.int64).reshape(-1, 2)

        weighted = expand(knowledge.probabilities)
        chances = [knowledge.probabilities[names[a], names[b]] for a, b in weighted]
        regulators = knowledge.regulators
        return cls(
            tier=np.array([knowledge.tiers.get(name, np.nan) for name in names], float),
            may_be_parent=np.array([regulators is None or name in regulators for name in names]) | data.forced_roots,
            may_be_child=np.array([name not in knowledge.roots for name in names]) & ~data.forced_roots,
            required=expand(knowledge.forced_arrows()),
            forbidden=expand(knowledge.forbidden),
            weighted=weighted,
            log_odds=np.array([CERTAIN if chance == 1 else math.log(chance / (1 - chance)) for chance in chances]),
        )

    @classmethod
    def none(cls, count: int) -> "Constraints":
        anyone, no_pairs = np.ones(count, bool), np.zeros((0, 2), np.int64)
        return cls(np.full(count, np.nan), anyone, anyone, no_pairs, no_pairs, no_pairs, np.zeros(0))

    @cached_property
    def allows_all(self) -> bool:
        """The usual case. Knowing it spares each resample work that holds the GIL."""
        no_pairs = not len(self.required) and not len(self.forbidden)
        return no_pairs and bool((self.may_be_parent & self.may_be_child & np.isnan(self.tier)).all())

    def allows(self, sources: Ints, targets: Ints) -> Flags:
        """Whether each arrow may be drawn."""
        allowed = self.may_be_parent[sources] & self.may_be_child[targets] & ~(self.tier[sources] > self.tier[targets])
        for banned in (self.forbidden, self.required[:, ::-1]):
            if len(banned):
                allowed &= ~self._among(banned, sources, targets)
        return allowed | self._among(self.required, sources, targets) if len(self.required) else allowed

    def experiments(self) -> Flags:
        """Flag the columns that mark perturbed samples: their only edge is the required one."""
        return ~self.may_be_parent & ~self.may_be_child & np.isin(np.arange(len(self.tier)), self.required[:, 0])

    def demands(self, first: Ints, second: Ints) -> Flags:
        """Whether each pair must be adjacent."""
        pairs = np.vstack([self.required, self.weighted[self.log_odds == CERTAIN]])
        return self._among(np.vstack([pairs, pairs[:, ::-1]]), first, second)

    def states(self, first: Ints, second: Ints) -> Flags:
        """Whether each pair is required, or has a stated probability."""
        pairs = np.vstack([self.required, self.weighted])
        return self._among(pairs, first, second) | self._among(pairs, second, first)

    def pair_count(self) -> float:
        """The number of pairs with a possible parent at one end and a possible child at the other."""
        both = int((self.may_be_parent & self.may_be_child).sum())
        return max(int(self.may_be_parent.sum()) * int(self.may_be_child.sum()) - both * (both + 1) / 2, 1)

    def _among(self, pairs: Ints, sources: Ints, targets: Ints) -> Flags:
        count = np.int64(len(self.tier))
        return np.isin(sources * count + targets, pairs[:, 0] * count + pairs[:, 1])

    def rules(self, edge_cost: float, scarcity: Floats, doubt: float, max_parents: int, base_odds: float = 0) -> Rules:
        """`base_odds` are the log odds that a model has built in already, as a test has through its level."""
        count = len(self.tier)
        log_odds = np.zeros((0, 0), np.float32)
        least_cost = np.full(count, float(edge_cost))
        if len(self.required) or len(self.forbidden) or len(self.weighted) or len(self.favoured):
            log_odds = np.full((count, count), np.nan, np.float32)
            # A bonus far above any score would drown the gains in rounding; this one outweighs any penalty.
            stated = np.r_[np.minimum(self.log_odds - base_odds, 1e3), self.bonus - edge_cost].astype(np.float32)
            ends = np.vstack([self.weighted, self.favoured]).T
            for first, second in (ends, ends[::-1]):
                log_odds[first, second] = stated
                np.minimum.at(least_cost, first, -stated)
            log_odds[self.forbidden[:, 1], self.forbidden[:, 0]] = -np.inf
            log_odds[self.required[:, 0], self.required[:, 1]] = -np.inf
            log_odds[self.required[:, 1], self.required[:, 0]] = np.inf
        return Rules(
            self.tier, self.may_be_parent, self.may_be_child, log_odds, float(edge_cost), least_cost, scarcity,
            float(doubt), max_parents,
        )  # fmt: skip
