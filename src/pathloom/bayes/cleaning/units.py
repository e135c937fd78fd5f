"""Data for fitting a model, with the way back from its scales and levels to the user's units."""

from dataclasses import dataclass

import numpy as np

from pathloom.bayes.cleaning.prepare import Cleaning
from pathloom.bayes.cleaning.transform import mean_below
from pathloom.core.arrays import Floats, Ints
from pathloom.core.models import Scale

KNOTS = 41
LEVEL_NAMES = {2: ["low", "high"], 3: ["low", "middle", "high"]}


@dataclass(frozen=True)
class Levels:
    codes: Ints
    states: list[str]
    cuts: list[float] | None = None


def continuous(cleaning: Cleaning, names: list[str]) -> tuple[Floats, list[Scale]]:
    """A value below the detection limit takes its expected place there."""
    scaled = cleaning.scaled(names, as_log2=False)
    scales = [_scale(own, row) for own, row in zip(cleaning.normalised(names), scaled.values, strict=True)]
    data = cleaning.adjusted(scaled)
    if data.ceilings is None:
        return data.values, scales
    centre, spread = np.nanmean(data.values, axis=1, keepdims=True), np.nanstd(data.values, axis=1, keepdims=True)
    expected = centre + spread * mean_below(np.clip((data.ceilings - centre) / spread, -30, 30))
    return np.where(data.censored(), expected, data.values), scales


def cut(cleaning: Cleaning, names: list[str], rule: str) -> list[Levels]:
    scaled = cleaning.scaled(names, as_log2=rule == "fold-change")
    scales = [_scale(own, row) for own, row in zip(cleaning.normalised(names), scaled.values, strict=True)]
    levels, cuts = cleaning.cut(cleaning.adjusted(scaled), rule)
    count = cuts.shape[1] + 1
    states = (
        ["down", "unchanged", "up"]
        if rule == "fold-change"
        else LEVEL_NAMES.get(count, [f"level {n + 1}" for n in range(count)])
    )
    return [
        Levels(np.nan_to_num(row, nan=-1).astype(np.int64), states, scale.to_user(points).tolist())
        for row, points, scale in zip(levels, cuts, scales, strict=True)
    ]


def as_coded(cleaning: Cleaning, name: str) -> Levels:
    column, labels = cleaning.study.table[name], cleaning.study.table.levels.get(name)
    found = np.unique(column[~np.isnan(column)])
    states = [labels[int(code)] if labels else f"{code:g}" for code in found]
    return Levels(np.where(np.isnan(column), -1, np.searchsorted(found, column)), states)


def _scale(values: Floats, scores: Floats) -> Scale:
    """Recover a variable's transform from its effect: a line, a line in logs, or else a curve through knots."""
    seen = ~np.isnan(scores)
    values, first = np.unique(values[seen], return_index=True)
    scores, positive = scores[seen][first], bool(values[0] > 0)
    for logged in (False, True)[: 1 + positive]:
        ends = (np.log(values) if logged else values)[[0, -1]]
        if np.allclose(np.interp(np.log(values) if logged else values, ends, scores[[0, -1]]), scores, atol=1e-9):
            return Scale(ends.tolist(), scores[[0, -1]].tolist(), logged)
    knots = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], KNOTS)).clip(max=len(scores) - 1))
    return Scale((np.log(values) if positive else values)[knots].tolist(), scores[knots].tolist(), positive)
