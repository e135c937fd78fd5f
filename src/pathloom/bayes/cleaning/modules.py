"""Merge near-identical variables into modules."""

import numpy as np

from pathloom.bayes.cleaning.transform import Scaled
from pathloom.core.arrays import Flags, Floats, Ints


def find_modules(values: Floats, least_correlation: float, alone: Flags) -> list[Ints]:
    """Return each module's rows, the most central first. Within one, every pair correlates enough."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    seen = (~np.isnan(values)).astype(float)
    centred = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    similarity, lengths = centred @ centred.T, np.sqrt(centred**2 @ seen.T) + 1e-300
    similarity /= lengths
    similarity /= lengths.T
    # A correlation over a handful of shared samples proves nothing.
    similarity[seen @ seen.T < values.shape[1] / 2] = 0
    similarity[alone] = similarity[:, alone] = -1
    tree = hierarchy.linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "complete")
    labels = hierarchy.fcluster(tree, 1 - least_correlation, "distance")
    modules = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[1:-1])
    ranked = [rows[np.argsort(-similarity[np.ix_(rows, rows)].sum(axis=1).round(9), kind="stable")] for rows in modules]
    return sorted(ranked, key=lambda rows: rows[0])


def merged(data: Scaled, modules: list[Ints]) -> Scaled:
    """Average each module's members around their own means, so that a missing member does not shift it."""
    centres = np.nanmean(data.values, axis=1, keepdims=True)
    values = np.empty((len(modules), data.values.shape[1]))
    ceilings = np.full(values.shape, np.inf)
    for index, rows in enumerate(modules):
        offsets, seen = centres[rows] - centres[rows].mean(), ~np.isnan(data.values[rows])
        with np.errstate(invalid="ignore"):
            values[index] = np.nansum(data.values[rows] - offsets, axis=0) / seen.sum(axis=0)
        if data.ceilings is not None:
            ceilings[index] = np.where(seen.any(axis=0), np.inf, (data.ceilings[rows] - offsets).min(axis=0))
    return Scaled(values, ceilings if np.isnan(values).any() else None)
