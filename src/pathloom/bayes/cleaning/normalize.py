"""Each sample's dilution or sequencing depth."""

import math

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError
from pathloom.core.notes import Notes

FEWEST_VARIABLES = 15  # with fewer, a common factor cannot be told from biology, and removing it adds edges
MOSTLY_SEEN = 0.8


def sample_factors(values: Floats, method: str, notes: Notes) -> Floats | None:
    """Return the factor to divide each sample by, or None to leave the table alone."""
    if method == "none" or not len(values):
        return None
    # Subtracting a blank leaves a few negative levels, whereas logs and z-scores have them throughout.
    if np.mean(values < 0) > 0.01 and np.mean((values < 0).any(axis=1)) > 0.1:
        if method == "auto":
            return None
        raise InputError(f"normalize: '{method}' needs levels or counts, but many values are negative. Use 'none'.")
    values = np.where(values < 0, 0, values)
    logs = np.log(np.where(values > 0, values, np.nan))
    common = logs[np.mean(values > 0, axis=1) >= MOSTLY_SEEN]
    counts = bool(np.all((values == np.rint(values)) | np.isnan(values)))
    sparse = len(common) < min(FEWEST_VARIABLES, len(values))
    if method == "auto":
        evidence = np.log1p(np.nan_to_num(values[np.argsort(-np.nansum(values, axis=1), kind="stable")[:200]]))
        if len(values) < FEWEST_VARIABLES or not _share_a_factor(evidence if sparse else common):
            return None
        method = "size-factors" if counts else "quotient"
    if sparse:
        factors, name = np.nansum(values, axis=0), "its total"
    else:
        centre = np.nanmedian if method == "quotient" else np.nanmean
        ratios = common - centre(common, axis=1)[:, None]
        ratios[0, np.isnan(ratios).all(axis=0)] = 0
        factors = np.exp(np.nanmedian(ratios, axis=0))
        name = "its median quotient" if method == "quotient" else "its size factor"
    factors = np.where(factors > 0, factors / np.median(factors[factors > 0]), 1)
    notes.say(
        f"Divided each sample by {name} ({factors.min():.2g} to {factors.max():.2g}) to correct for dilution or "
        "depth; --normalize none turns this off."
    )
    return factors


def _share_a_factor(logs: Floats) -> bool:
    """Dilution adds the same amount to the covariance of every pair of logs; biology adds to some pairs only."""
    logs = logs[:: 1 + len(logs) // 300]
    centred = np.nan_to_num(logs - np.nanmean(logs, axis=1)[:, None])
    count, samples = centred.shape
    covariance = centred @ centred.T / samples
    pairs, variance = covariance[np.triu_indices(count, 1)], float(np.median(np.diag(covariance)))
    shared, noise = float(np.median(pairs)), variance / math.sqrt(samples)
    beyond_chance = shared > 8 * noise / count and shared > 0.02 * variance
    everywhere = np.mean(np.median(covariance, axis=1) > 0) >= 0.85
    return bool(beyond_chance and everywhere and np.quantile(pairs, 0.1) + 1.28 * noise > shared / 2)
