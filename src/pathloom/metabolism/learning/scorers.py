"""Fitted classifiers as plain arrays. They give log-odds, say which feature gave what, and need only NumPy."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pathloom.core.arrays import Floats, Ints

SURE = 1e-3  # votes are kept this far from 0 and 1


def log_odds(probability: Floats) -> Floats:
    bounded = np.clip(probability, SURE, 1 - SURE)
    return np.log(bounded / (1 - bounded))


def logistic(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


@dataclass(frozen=True)
class Linear:
    centre: Floats
    weights: Floats
    intercept: float

    def score(self, rows: Floats) -> Floats:
        return self.contributions(rows).sum(axis=1) + self.intercept

    def contributions(self, rows: Floats) -> Floats:
        return (rows - self.centre) * self.weights


@dataclass(frozen=True)
class Trees:
    """All trees' nodes in one list. A leaf is its own child, and an inner node holds the mean of its leaves."""

    roots: Ints
    feature: Ints
    cut: Floats
    children: Ints  # (nodes, 2): up to the cut, and above it
    value: Floats
    offset: float
    votes: bool  # the values add up to a probability, not to log-odds

    def score(self, rows: Floats) -> Floats:
        total = self.value.take(self._paths(rows)[-1]).sum(axis=0) + self.offset
        return log_odds(total) if self.votes else total

    def contributions(self, rows: Floats) -> Floats:
        """Credit each split's change in value to its feature."""
        paths, parts = self._paths(rows), np.zeros(rows.size)
        starts = np.arange(len(rows)) * rows.shape[1]
        for above, below in pairwise(paths):
            cells = starts + self.feature[above]
            parts += np.bincount(cells.ravel(), (self.value[below] - self.value[above]).ravel(), rows.size)
        matrix = parts.reshape(rows.shape)
        if not self.votes:
            return matrix
        moved, start = matrix.sum(axis=1), self.value[self.roots].sum()
        return matrix * ((log_odds(start + moved) - log_odds(start)) / np.where(moved, moved, 1))[:, None]

    @cached_property
    def _depth(self) -> int:
        depth, nodes = 0, self.roots
        while len(nodes := self.children[nodes[self.children[nodes, 0] != nodes]].ravel()):
            depth += 1
        return depth

    def _paths(self, rows: Floats) -> list[Ints]:
        """Return the node, (trees, rows), that each row has reached at each depth."""
        columns, across = np.ascontiguousarray(rows.T), np.arange(len(rows))
        starts, roots = self.feature * len(rows), self.roots[:, None]
        paths = [
            roots.repeat(len(rows), axis=1),
            self.children.take(2 * roots + (columns[self.feature[self.roots]] > self.cut[roots])),
        ]
        for _ in range(self._depth - 1):
            nodes = paths[-1]
            above = columns.take(starts.take(nodes) + across) > self.cut.take(nodes)
            paths.append(self.children.take(2 * nodes + above))
        return paths


@dataclass(frozen=True)
class Neighbours:
    centre: Floats
    scale: Floats
    points: Floats
    labels: Floats
    weights: Floats
    count: int

    def score(self, rows: Floats) -> Floats:
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=self.count, algorithm="brute").fit(self.points)
        nearest = search.kneighbors((rows - self.centre) / self.scale, return_distance=False)
        return log_odds(np.average(self.labels[nearest], axis=1, weights=self.weights[nearest]))

    def contributions(self, rows: Floats) -> Floats:
        """Move one feature after another from its mean to its value."""
        moved = np.arange(rows.shape[1])
        scores = [self.score(np.where(moved < count, rows, self.centre)) for count in range(len(moved) + 1)]
        return np.diff(scores, axis=0).T


Scorer = Linear | Trees | Neighbours
SCORERS: dict[str, type[Scorer]] = {"Linear": Linear, "Trees": Trees, "Neighbours": Neighbours}
