"""Friedman's features of a network, each with the share of resamples that have it."""

from dataclasses import dataclass

import numpy as np

from pathloom.bayes.kernels.ancestors import count_ancestors
from pathloom.bayes.pattern import ARROW, BOTH_WAYS, CIRCLES, ONE_WAY, Pattern, dag_of, pair_keys, pairs_sharing
from pathloom.bayes.search import new_ancestry
from pathloom.core.arrays import Floats, Ints

WEAKEST_ORDER = 0.1  # nearly every pair is ordered in some resample, so the weakest are not kept


@dataclass(frozen=True)
class Relations:
    source: Ints
    target: Ints
    confidence: Floats


def edge_relations(patterns: list[Pattern], count: int) -> Relations:
    return _shares([_distinct_pairs(pattern.source, pattern.target, count) for pattern in patterns], count)


def markov_relations(patterns: list[Pattern], count: int) -> Relations:
    """Pairs that are adjacent or share a child."""
    keys, join = [], np.concatenate
    at_target, at_source = (np.isin(range(CIRCLES + 1), kinds) for kinds in (ONE_WAY + BOTH_WAYS, BOTH_WAYS))
    for source, target, heads in patterns:
        into, back = at_target[heads], at_source[heads]
        first, _, second = pairs_sharing(join([target[into], source[back]]), join([source[into], target[back]]))
        keys.append(_distinct_pairs(join([source, first]), join([target, second]), count))
    return _shares(keys, count)


def order_relations(patterns: list[Pattern], count: int, weakest: float = WEAKEST_ORDER) -> Relations:
    """Pairs with a directed path from source to target in the equivalence class."""
    counts = np.zeros((count, count), np.uint16)
    for source, target, heads in patterns:
        count_ancestors(new_ancestry(count), dag_of(count, source[heads == ARROW], target[heads == ARROW]), counts)
    later, earlier = np.nonzero(counts >= max(weakest * len(patterns) - 1e-9, 1))
    return Relations(earlier, later, counts[later, earlier] / len(patterns))


def dominance(order: Relations, count: int, power: float, threshold: float) -> Floats:
    """Sum, for each variable, confidence ** power over the variables that it precedes with more than `threshold`."""
    strong = order.confidence > threshold
    return np.bincount(order.source[strong], order.confidence[strong] ** power, minlength=count).astype(float)


def _distinct_pairs(first: Ints, second: Ints, count: int) -> Ints:
    keys = np.sort(pair_keys(first, second, count))
    return np.concatenate([keys[:1], keys[1:][keys[1:] > keys[:-1]]])


def _shares(keys: list[Ints], count: int) -> Relations:
    found, times = np.unique(np.concatenate(keys), return_counts=True)
    return Relations(found // count, found % count, times / len(keys))
