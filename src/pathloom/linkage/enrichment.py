"""Which gene sets a list of genes over-represents."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from pathloom.core.arrays import Floats, Ints
from pathloom.core.genes import GeneSets


def enrichment(sets: GeneSets, genes: Ints, symbols: np.ndarray) -> pd.DataFrame:
    """Test every set by the hypergeometric law, among the genes that any set holds; list those with two hits.

    The correction (Benjamini and Hochberg) counts every set, also those without a hit.
    """
    annotated, chosen = np.zeros((2, sets.members.shape[1]), bool)
    annotated[sets.members.indices], chosen[genes] = True, True
    universe, listed = int(annotated.sum()), int((annotated & chosen).sum())
    hits = sets.members @ chosen.astype(np.int32)
    p_values, hit = np.ones(len(sets)), np.flatnonzero(hits)
    p_values[hit] = _upper_tails(hits[hit], sets.sizes[hit], listed, universe)
    order = np.argsort(p_values, kind="stable")
    q_values = np.minimum.accumulate((p_values[order] * len(sets) / np.arange(1, len(sets) + 1))[::-1])[::-1]
    q_values, order = q_values[hits[order] >= 2], order[hits[order] >= 2]
    found = sets.members[order][:, genes].tocsr()
    names = symbols[genes][found.indices].tolist()
    return pd.DataFrame({
        "term": [sets.ids[number] for number in order],
        "name": [sets.names[number] for number in order],
        "hits": hits[order],
        "network_genes": listed,
        "term_genes": sets.sizes[order],
        "universe": universe,
        "fold": (hits[order] * universe / (max(listed, 1) * sets.sizes[order])).round(2),
        "p_value": p_values[order],
        "q_value": q_values,
        "genes": ["|".join(names[start:end]) for start, end in zip(found.indptr, found.indptr[1:], strict=False)],
    })  # fmt: skip


def _upper_tails(hits: Ints, sizes: Ints, draws: int, universe: int) -> Floats:
    """scipy.stats does this a hundred times more slowly, and takes half a second to import."""
    factorials = gammaln(np.arange(1, universe + 2))

    def log_choose(total: Ints | int, chosen: Ints | int) -> Floats:
        possible = (np.asarray(chosen) >= 0) & (np.asarray(chosen) <= total)
        return np.where(
            possible,
            factorials[total] - factorials[chosen * possible] - factorials[(total - chosen) * possible],
            -np.inf,
        )

    distinct, row = np.unique(sizes, return_inverse=True)
    counts, distinct = np.arange(draws, -1, -1), distinct[:, None]
    chances = np.exp(
        log_choose(distinct, counts) + log_choose(universe - distinct, draws - counts) - log_choose(universe, draws)
    )
    return np.minimum(np.cumsum(chances, axis=1)[row, draws - hits], 1)
