"""How far the data bear out each group of hinted pairs, and so how much less such an edge should cost."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import betaincinv, logit

from pathloom.bayes.designs import Design
from pathloom.bayes.knowledge import Hint
from pathloom.bayes.learner import Learner
from pathloom.bayes.pattern import Pattern, pair_keys
from pathloom.core.arrays import Flags, Ints
from pathloom.core.errors import counted
from pathloom.core.notes import Notes

DOUBT = 0.025  # a group's share of edges is taken at this quantile, so that luck earns it nothing
LEAST_GAIN = 1.92  # the log-likelihood that a hinted edge must still gain: p = 0.05 on one degree of freedom


@dataclass(frozen=True)
class Weight:
    """What a fit without the hints says of one of them."""

    label: str
    pairs: int
    found: int  # of those pairs, how many were edges
    expected: float  # and how many would be, at the rate of the pairs that no hint names
    weight: float  # the log odds that are taken off such an edge's cost


def hinted_pairs(hint: Hint, design: Design, members: dict[str, list[str]], learner: Learner) -> Ints:
    """Return the keys of a hint's pairs of columns. A module answers for its members, and a rule outranks a hint."""
    shown = np.array(design.shown, object)[design.data.owners]
    owned = [(member, column) for column, name in enumerate(shown) for member in members.get(name, [name])]
    columns = pd.DataFrame(owned, columns=["name", "column"])
    ends = pd.DataFrame(hint.pairs, columns=["a", "b"]).merge(columns, left_on="a", right_on="name")
    first, second = ends.merge(columns, left_on="b", right_on="name")[["column_x", "column_y"]].to_numpy(np.int64).T
    kept = (shown[first] != shown[second]) & _open(learner, first, second)
    return np.unique(pair_keys(first[kept], second[kept], learner.data.column_count))


def weigh(labels: list[str], groups: list[Ints], pilot: Pattern, learner: Learner) -> list[Weight]:
    """Compare each group's share of edges in `pilot`, a fit that knew no hints, with that of all other pairs."""
    source, target = pilot.source.astype(np.int64), pilot.target.astype(np.int64)
    edges = pair_keys(source, target, learner.data.column_count)[_open(learner, source, target)]
    hinted = np.unique(np.concatenate(groups))
    others = max(learner.constraints.pair_count() - len(hinted), 0)
    usual = min((np.count_nonzero(~np.isin(edges, hinted)) + 0.5) / (others + 1), 1.0)
    most = max(learner.bar - LEAST_GAIN, 0.0)
    weights = []
    for label, pairs in zip(labels, groups, strict=True):
        found = int(np.isin(pairs, edges).sum())
        weight = min(log_odds_ratio(found, len(pairs), usual), most)
        weights.append(Weight(label, len(pairs), found, round(float(usual * len(pairs)), 2), round(weight, 3)))
    return weights


def log_odds_ratio(found: int, pairs: int, usual: float) -> float:
    """Clopper and Pearson's lower bound against the usual share. One find is left out: no edge vouches for itself."""
    if found < 2:
        return 0.0
    return max(float(logit(betaincinv(found - 1, pairs - found + 1, DOUBT)) - logit(usual)), 0.0)


def favouring(learner: Learner, groups: list[Ints], weights: list[Weight]) -> Learner:
    """A pair in several groups gets the largest of their weights, since sources repeat each other."""
    bonus = pd.Series(np.repeat([entry.weight for entry in weights], list(map(len, groups))), np.concatenate(groups))
    bonus = bonus[bonus > 0].groupby(level=0).max()
    favoured = np.column_stack(np.divmod(bonus.index.to_numpy(np.int64), learner.data.column_count))
    return replace(learner, constraints=replace(learner.constraints, favoured=favoured, bonus=bonus.to_numpy()))


def tell(weights: list[Weight], notes: Notes) -> None:
    if not any(entry.pairs for entry in weights):
        notes.warn("The known pathways link no two of the variables that were kept, so they did not guide the search.")
        return
    for entry in (entry for entry in weights if entry.pairs):
        notes.say(
            f"{entry.label}: weight {entry.weight:.1f}. Without the prior, the data join {entry.found:,} of "
            f"{counted(entry.pairs, 'pair')}, where chance gives {entry.expected:,.1f}."
        )
    if not any(entry.weight for entry in weights):
        notes.warn(
            "The known pathways have too little support in these data: they mark edges, but did not guide the search."
        )


def _open(learner: Learner, first: Ints, second: Ints) -> Flags:
    """Whether the rules leave each pair to the data."""
    rules = learner.constraints
    return (rules.allows(first, second) | rules.allows(second, first)) & ~rules.states(first, second)
