"""Find the variables that can say nothing, and an order for the rest that depends on their values alone."""

import numpy as np

from pathloom.bayes.models import standardized
from pathloom.core.arrays import Floats, Ints
from pathloom.core.errors import counted, listed
from pathloom.core.measurements import Measurements
from pathloom.core.notes import Notes

FEWEST_VALUES = 8  # or half the samples, if that is fewer
GLANCE = 64  # samples that nearly always suffice to tell two variables apart


def canonical_order(table: Measurements) -> list[str]:
    """Sort variables by their values, and identical ones by name."""
    by_name = np.array(sorted(range(len(table.names)), key=table.names.__getitem__), int)
    keys = _sort_keys(table.values[by_name, :GLANCE])
    if table.sample_count > GLANCE and len(set(keys.tolist())) < len(keys):
        keys = _sort_keys(table.values[by_name])
    return [table.names[row] for row in by_name[np.argsort(keys, kind="stable")]]


def _sort_keys(values: Floats) -> np.ndarray:
    # Big-endian bytes compare by magnitude first, so the last digit that a file kept does not matter.
    encoded = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0), ">f8")
    return encoded.view(f"S{8 * values.shape[1]}").ravel()


def unusable(table: Measurements, discrete: frozenset[str], notes: Notes) -> dict[str, str]:
    """Return the reason for each variable that has to be set aside, and say so."""
    values, names = table.values, np.array(table.names, object)
    low, high = values.min(axis=1), values.max(axis=1)
    incomplete = np.flatnonzero(np.isnan(low))
    seen = np.full(len(values), table.sample_count)
    seen[incomplete] = np.count_nonzero(~np.isnan(values[incomplete]), axis=1)
    low[incomplete] = np.fmin.reduce(values[incomplete], axis=1)
    high[incomplete] = np.fmax.reduce(values[incomplete], axis=1)
    continuous = np.array([name not in discrete for name in table.names])
    zero_based = np.flatnonzero((low == 0) & (high > 0) & continuous)
    seen[zero_based] = np.count_nonzero(values[zero_based] > 0, axis=1)

    fewest = max(3, min(FEWEST_VALUES, table.sample_count // 2))
    rare = seen < fewest
    flat = ~rare & (low == high)
    reasons: dict[str, str] = {}
    for flags, reason in ((rare, f"seen in fewer than {fewest} samples"), (flat, "constant")):
        if flags.any():
            reasons |= dict.fromkeys(names[flags], reason)
            notes.warn(f"Set aside {counted(flags.sum(), 'variable')} as {reason}: {listed(sorted(names[flags]))}.")
    copies = _copies(table, np.flatnonzero(~rare & ~flat & continuous))
    if copies:
        described = [f"{copy} (of {original})" for copy, original in sorted(copies.items())]
        notes.warn(f"Set aside {counted(len(copies), 'variable')} as an exact copy or multiple: {listed(described)}.")
    return reasons | {copy: f"a copy or multiple of {original}" for copy, original in copies.items()}


def _copies(table: Measurements, rows: Ints) -> dict[str, str]:
    """Map each variable that is a linear function of another to the first of its kind by name."""
    if len(rows) < 2:
        return {}
    values = table.values if len(rows) == len(table.values) else table.values[rows]
    gaps = np.isnan(values)
    scaled = standardized(np.where(gaps, np.nanmean(values, axis=1)[:, None], values) if gaps.any() else values)
    # Copies project alike on any direction, so sorting on one puts them side by side.
    shadow = np.abs(scaled @ np.sin(np.arange(1.0, table.sample_count + 1) ** 2))
    order = np.argsort(shadow)
    close = np.r_[False, np.diff(shadow[order]) < 1e-5, False]
    copies: dict[str, str] = {}
    for start, end in np.flatnonzero(np.diff(close)).reshape(-1, 2):
        run = np.array(sorted(order[start : end + 1], key=lambda index: table.names[rows[index]]))
        while len(run) > 1:
            same = np.abs(scaled[run] @ scaled[run[0]]) > 1 - 1e-10
            copies |= {table.names[rows[index]]: table.names[rows[run[0]]] for index in run[same][1:]}
            run = run[1:][~same[1:]]
    return copies
