"""Rankings without learning. Each takes a 0/1 matrix (genes, queries) and returns scores of that shape."""

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.linkage.channels import Channel
from pathloom.linkage.links import Graph

STEPS, DAMPING = 5, 0.6
FIRST_SHELL = 20
RESTART = 0.5
RANDOM_NETWORKS, LONGEST_PATH = 128, 4
ITERATIONS = 20


def diffusion(graph: Graph, queries: Floats) -> Floats:
    """Spread from the query along the surest links, each step counting for less than the last."""
    scores = queries
    for _ in range(STEPS):
        scores = queries + DAMPING * (graph.sharpened @ scores)
    return scores


def biopixie(graph: Graph, queries: Floats) -> Floats:
    """Take the genes with the most links to the query, then add paths of two steps through them (Myers 2005)."""
    direct = (graph.weights @ queries) * (1 - queries)
    shell = top(direct, FIRST_SHELL)
    both = direct + graph.weights @ (direct * shell)
    return np.where(shell, direct + both.max(axis=0), both)


def seedy(graph: Graph, queries: Floats) -> Floats:
    """A gene's single best link to the query."""
    return np.column_stack([graph.weights[np.flatnonzero(query)].max(axis=0).toarray().ravel() for query in queries.T])


def complexpander(graph: Graph, queries: Floats, seed: int = 0) -> Floats:
    """The share of random networks, drawn link by link, in which a short path joins a gene to the query.

    On a dense map most genes are joined in all of them, so shorter paths break the ties.
    """
    weights, random = graph.weights, np.random.default_rng(seed)
    links, once, entry = np.unique(graph.numbers, return_index=True, return_inverse=True)
    linked, scores = np.flatnonzero(np.diff(weights.indptr)), np.zeros(queries.shape, np.float32)
    for _ in range(RANDOM_NETWORKS // 64 if len(links) else 0):  # each bit of a word is one network
        drawn = random.random((len(links), 64), np.float32) < weights.data[once, None]
        present = np.packbits(drawn, axis=1).view(np.uint64)[entry, 0]
        for column, query in enumerate(queries.T):
            reached = np.where(query > 0, ~np.uint64(0), np.uint64(0))
            for length in range(1, LONGEST_PATH + 1):
                reached[linked] |= np.bitwise_or.reduceat(reached[weights.indices] & present, weights.indptr[linked])
                scores[:, column] += (
                    np.bitwise_count(reached) / RANDOM_NETWORKS * (1 if length == LONGEST_PATH else 1e-3)
                )
    return scores


def random_walk(graph: Graph, queries: Floats) -> Floats:
    """The time spent at each gene by a walker that keeps restarting from the query."""
    outflow = (1 - RESTART) / (graph.weights.sum(axis=1)[:, None] + np.float32(1e-9))
    visits = start = RESTART * queries / queries.sum(axis=0)
    for _ in range(ITERATIONS):
        visits = start + graph.weights @ (visits * outflow)
    return visits


def genemania(graph: Graph, queries: Floats) -> Floats:
    """Label propagation: solve (I + L) f = y, with the normalised Laplacian L (Mostafavi 2008)."""
    scores = queries / 2
    for _ in range(ITERATIONS):
        scores = (queries + graph.normalised @ scores) / 2
    return scores


def counting(channels: list[Channel], queries: Floats) -> Floats:
    """How many findings link a gene to the query, with no regard for their worth."""
    genes = np.flatnonzero(queries.any(axis=1))
    found = sum((channel.bins(genes) >= channel.first_link).astype(np.float32) for channel in channels)
    return np.transpose(found) @ queries[genes]


def binary(channels: list[Channel], queries: Floats) -> Floats:
    """Whether any finding does."""
    return np.minimum(counting(channels, queries), 1)


def top(scores: Floats, count: int) -> np.ndarray:
    """Flag each column's highest positive scores."""
    count = min(count, len(scores))
    return (scores >= np.partition(scores, -count, axis=0)[-count]) & (scores > 0)
