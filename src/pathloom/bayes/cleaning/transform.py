"""Bring each variable to a bell shape, and tell values below the detection limit from ones lost at random."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pathloom.bayes.models import standardized
from pathloom.core.arrays import Flags, Floats

FARTHEST = 3  # standard deviations
FEWEST_DISTINCT = 5  # with fewer different values, a zero is a score, not an undetected level


@dataclass
class Scaled:
    values: Floats  # NaN where there is no value
    ceilings: Floats | None  # what a missing value is known to lie below; inf if nothing. None if none is missing

    def centred(self) -> Floats:
        """Return deviations from each variable's mean, with a censored value at its limit and a lost one at 0."""
        values = self.values if self.ceilings is None else np.where(self.censored(), self.ceilings, self.values)
        return np.nan_to_num(values - np.nanmean(self.values, axis=1, keepdims=True))

    def censored(self) -> Flags:
        return np.zeros(self.values.shape, bool) if self.ceilings is None else np.isfinite(self.ceilings)


def undetected_zeros(values: Floats) -> Flags:
    """In a variable that is never negative, a zero says only that the level was too low to measure."""
    zeros = values == 0
    rows = np.flatnonzero(zeros.any(axis=1))
    ordered = np.sort(values[rows], axis=1)
    zeros[rows[(ordered[:, 0] < 0) | ((np.diff(ordered, axis=1) > 0).sum(axis=1) < FEWEST_DISTINCT)]] = False
    return zeros


def transformed(
    values: Floats, limits: Floats, method: str, covariates: Floats | None = None
) -> tuple[Scaled, dict[str, int]]:
    """Return the new values, and how many variables took each scale. `limits` is inf except in censored cells.

    The method "tails" is "auto" without ranks, so extreme values still stand out. `covariates` is an orthonormal basis
    of what will be regressed out: ranks would bend a variable that only its batches make lumpy.
    """
    seen, censored = ~np.isnan(values), np.isfinite(limits)
    known = np.where(censored, limits, values)
    scores, chosen = normal_scores(known, censored), np.full(len(values), "ranks", object)
    with np.errstate(divide="ignore", invalid="ignore"):
        floor = np.min(known, axis=1, where=known > 0, initial=np.inf, keepdims=True) / 2
        scales = {"log": np.log(np.where(known == 0, floor, known)), "as measured": known}
        tried = {"auto": list(scales), "tails": list(scales), "log": ["log"], "none": ["as measured"], "rank": []}[
            method
        ]
        # Normal samples rarely stray further than this from a straight quantile plot.
        least_misfit = np.minimum(4 / seen.sum(axis=1) + 0.002, 0.1) if method == "auto" else np.inf
        result = scores
        for name in tried:
            line, misfit = _onto_scores(scales[name], scores, seen)
            if covariates is not None and method == "auto":
                misfit = np.fmin(misfit, _misfit_without(covariates, line, seen))
            better = misfit < least_misfit
            result, least_misfit = np.where(better[:, None], line, result), np.where(better, misfit, least_misfit)
            chosen[better] = name
    ceilings = None if seen.all() else np.where(censored, result, np.inf)
    names, counts = np.unique(chosen, return_counts=True)
    return Scaled(np.where(seen, result, np.nan), ceilings), dict(zip(names, counts.tolist(), strict=True))


def drawn_in(data: Scaled) -> Scaled:
    """Limit extreme values, so that one odd sample cannot make an edge."""
    centre, reach = (
        np.nanmean(data.values, axis=1, keepdims=True),
        FARTHEST * np.nanstd(data.values, axis=1, keepdims=True),
    )
    return Scaled(np.clip(data.values, centre - reach, centre + reach), data.ceilings)


def _onto_scores(values: Floats, scores: Floats, seen: Flags) -> tuple[Floats, Floats]:
    """Rescale values by the line of their quantile plot. Also return 1 - R² of that line; NaN if there is none."""
    value_mean, score_mean = (np.mean(part, axis=1, where=seen, keepdims=True) for part in (values, scores))
    x, z = np.where(seen, values - value_mean, 0), np.where(seen, scores - score_mean, 0)
    xx, xz, zz = (np.einsum("ij,ij->i", a, b) for a, b in ((x, x), (x, z), (z, z)))
    return (values - value_mean) * (zz / xz)[:, None] + score_mean, 1 - xz**2 / (xx * zz)


def _misfit_without(covariates: Floats, values: Floats, seen: Flags) -> Floats:
    centred = np.where(seen, values - np.mean(values, axis=1, where=seen, keepdims=True), 0)
    left = np.where(seen, centred - centred @ covariates.T @ covariates, np.nan)
    return _onto_scores(left, normal_scores(left, np.zeros(left.shape, bool)), seen)[1]


def normal_scores(values: Floats, censored: Flags) -> Floats:
    """Return normal quantiles of the ranks. A censored cell holds its limit, and gets that limit's quantile.

    Limits differ between samples once dilution is corrected, so the ranks are Kaplan and Meier's, from the top.
    """
    order = np.lexsort((~censored, values), axis=1) if censored.any() else np.argsort(values, axis=1)
    ordered, below = np.take_along_axis(values, order, 1), np.take_along_axis(censored, order, 1)
    counted, ranks = ~np.isnan(ordered) & ~below, np.arange(1, values.shape[1] + 1)
    steps = np.where(counted, 1 - 1 / ranks, 1)
    at_most = np.ones(values.shape)
    at_most[:, :-1] = np.cumprod(steps[:, :0:-1], axis=1)[:, ::-1]
    shares = np.minimum(at_most * np.where(counted, 1 - 0.5 / ranks, 1), 1 - 0.5 / len(ranks))
    starts = np.ones(values.shape, bool)
    starts[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) | below[:, :-1]
    ties = np.cumsum(starts) - 1
    averaged = np.bincount(ties, special.ndtri(shares).ravel()) / np.bincount(ties)
    scores = np.empty(values.shape)
    np.put_along_axis(scores, order, averaged[ties].reshape(values.shape), 1)
    return np.where(np.isnan(values), np.nan, scores)


def blanks_look_censored(values: Floats, blank: Flags) -> Flags:
    """Judge, for each variable, whether its blanks are the low values.

    If they are, its closest correlate fits better with the blanks set low than with them set to the centre.
    Variables with little evidence of their own follow the rest of the table.
    """
    nothing = np.zeros(values.shape, bool)
    # Partners are always centred, or two variables lost in the same run would vouch for each other.
    centred = standardized(np.nan_to_num(normal_scores(values, nothing)))
    rows = np.flatnonzero(blank.any(axis=1))
    lowered = standardized(np.nan_to_num(normal_scores(np.where(blank, -np.inf, values)[rows], nothing[rows])))
    evidence = np.zeros(len(rows))
    for part in np.array_split(np.arange(len(rows)), 1 + len(rows) // 500):
        for sign, filled in ((1, lowered[part]), (-1, centred[rows[part]])):
            similarity = np.abs(filled @ centred.T)
            similarity[np.arange(len(part)), rows[part]] = 0
            closest = np.minimum(similarity.max(axis=1), 0.999)
            evidence[part] -= sign * values.shape[1] / 2 * np.log1p(-(closest**2))
    prior = 0.5
    for _ in range(20):
        posterior = special.expit(evidence + special.logit(prior))
        prior = (posterior.sum() + 1) / (len(rows) + 2)
    verdict = np.zeros(len(values), bool)
    verdict[rows] = posterior > 0.5
    return verdict


def mean_below(ceilings: Floats) -> Floats:
    """The mean of a standard normal variable that lies below each ceiling."""
    return -np.exp(-(ceilings**2) / 2 - special.log_ndtr(ceilings)) / np.sqrt(2 * np.pi)
