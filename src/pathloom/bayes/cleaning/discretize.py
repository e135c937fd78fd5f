"""Measurements and labels as level codes; -1 is missing."""

import numpy as np

from pathloom.bayes.cleaning.transform import Scaled
from pathloom.core.arrays import Floats, Ints
from pathloom.core.errors import InputError
from pathloom.core.names import NameIndex

MOST_LEVELS = 50


def level_codes(values: Floats, names: list[str]) -> tuple[Ints, Ints]:
    """Number the values that occur in each row, in ascending order. Return the codes and the arities."""
    codes, arities = np.empty(values.shape, np.int8), np.empty(len(values), np.int64)
    with np.errstate(invalid="ignore"):
        small = values.astype(np.int8)
    plain = (small == values).all(axis=1)
    low, high = small.min(axis=1).astype(int), small.max(axis=1).astype(int)
    for row in range(len(values)):
        span = range(low[row], high[row] + 1)
        if plain[row] and len(span) <= 8 and all((small[row] == level).any() for level in span[1:-1]):
            codes[row], arities[row] = small[row] - low[row], len(span)  # codes already, so no need to sort
            continue
        gaps = np.isnan(values[row])
        levels, indices = np.unique(values[row], return_inverse=True)
        arities[row] = len(levels) - gaps.any()
        if arities[row] > MOST_LEVELS:
            raise InputError(
                f"'{names[row]}' has {arities[row]:,} different values, and a discrete variable may have "
                f"{MOST_LEVELS}. Leave it out of --discrete, or cut it with --discretize."
            )
        codes[row] = np.where(gaps, -1, indices)
    return codes, arities


def by_quantiles(data: Scaled, levels: int) -> tuple[Floats, Floats]:
    """Return the levels and the cut points."""
    values = np.where(data.censored(), np.nanmin(data.values, axis=1, keepdims=True) - 1, data.values)
    ordered, seen = np.sort(values, axis=1), np.count_nonzero(~np.isnan(values), axis=1)
    cuts = np.take_along_axis(ordered, (seen[:, None] * np.arange(1, levels) - 1) // levels, axis=1)
    # Where ties fill the top share, cut below them, or the variable would keep a single level.
    top = np.nanmax(values, axis=1, keepdims=True)
    cuts = np.where(cuts == top, np.nextafter(top, -np.inf), cuts)
    return np.where(np.isnan(values), np.nan, sum(values > cut[:, None] for cut in cuts.T)), cuts


def by_fold_change(logs: Scaled, control: Floats, threshold: float) -> Floats:
    """Return -1, 0 and 1 for down, unchanged and up (Friedman 2000). An undetected value is down."""
    change = logs.values - control
    return np.where(logs.censored(), -1, np.sign(change) * (np.abs(change) > threshold))


def control_levels(logs: Floats, control: list[str], samples: list[str] | None, logged: bool) -> Floats:
    """Return each variable's control, in log2, as a column."""
    if len(control) == 1 and control[0].lower() in ("mean", "median"):
        return (np.nanmean if control[0].lower() == "mean" else np.nanmedian)(logs, axis=1, keepdims=True)
    index = NameIndex(samples or [])
    if len(control) == 1 and not index.get(control[0]) and control[0].lstrip("-").replace(".", "", 1).isdigit():
        if not logged and float(control[0]) <= 0:
            raise InputError(f"control: the table holds levels, so the control must be above 0, not {control[0]}.")
        return np.full((len(logs), 1), float(control[0]) if logged else np.log2(float(control[0])))
    chosen = logs[:, np.isin(samples or [], [index.require(name, "control") for name in index.split(control)])]
    # A variable that no control sample measured falls back on its own mean.
    unseen = np.isnan(chosen).all(axis=1, keepdims=True)
    return np.nanmean(np.where(unseen, np.nanmean(logs, axis=1, keepdims=True), chosen), axis=1, keepdims=True)
