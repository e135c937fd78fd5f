"""Friedman's checks: the same analysis on shuffled data, on a subset, and with other thresholds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.bayes import features
from pathloom.bayes.analysis import Analysis
from pathloom.bayes.cleaning.screen import canonical_order
from pathloom.bayes.settings import Settings
from pathloom.bayes.study import Study
from pathloom.core.arrays import Floats, Ints

Rerun = Callable[[Study, Settings], Analysis]
LEVELS = np.arange(2, 21) / 20
GRID = 20


def _features(analysis: Analysis) -> dict[str, features.Relations]:
    edges = features.edge_relations(analysis.patterns, analysis.count)
    return {"edge": edges, "markov": analysis.markov, "order": analysis.order}


def against_shuffled(analysis: Analysis, rerun: Rerun) -> pd.DataFrame:
    """Count features at each confidence in the data, and in data where no variable depends on another."""
    study, random = analysis.cleaning.study, np.random.default_rng([analysis.settings.seed, 5])
    table, rows = study.table, []
    order = np.tile(np.arange(table.sample_count), (len(table.names), 1))
    for name in canonical_order(table.select(list(dict.fromkeys(study.nodes + study.measured)))):
        random.shuffle(order[table.rows[name]])
    below = None if table.below_limit is None else np.take_along_axis(table.below_limit, order, 1)
    shuffled = replace(table, values=np.take_along_axis(table.values, order, 1), below_limit=below)
    nodes = [name for name in study.nodes if name in analysis.data.names]
    control = _features(rerun(replace(study, table=shuffled, nodes=nodes), replace(analysis.settings, modules=None)))
    for feature, real in _features(analysis).items():
        for level in LEVELS:
            found, false = (int((part.confidence >= level - 1e-9).sum()) for part in (real, control[feature]))
            rows.append((feature, level, found, false, round(min(false / found, 1), 6) if found else np.nan))
    return pd.DataFrame(rows, columns=["feature", "confidence", "real", "shuffled", "false_share"])


def agreement(analysis: Analysis, rerun: Rerun) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compare confidences with those of varied runs. Return a summary, and counts on a grid for plotting."""
    study, settings, variants = analysis.cleaning.study, analysis.settings, {}
    if settings.subset_check:
        random = np.random.default_rng([settings.seed, 6])
        chosen = random.choice(analysis.count, min(settings.subset_check, analysis.count), replace=False)
        names = {analysis.data.names[node] for node in chosen}
        names |= {member for name in names for member in analysis.cleaning.members.get(name, ())}
        variants[f"{len(chosen)} variables"] = rerun(replace(study, nodes=sorted(names)), settings)
    for threshold in settings.threshold_check or ():
        variants[f"threshold {threshold:g}"] = rerun(study, replace(settings, threshold=threshold))
    summary, cells, own = [], [], _features(analysis)
    for label, variant in variants.items():
        for feature, theirs in _features(variant).items():
            first, second = _aligned(own[feature], analysis, theirs, variant, ordered=feature == "order")
            varies = len(first) > 1 and first.std() > 0 and second.std() > 0
            summary.append(
                (label, feature, len(first), round(np.corrcoef(first, second)[0, 1], 6) if varies else np.nan)
            )
            spots, counts = np.unique(
                np.rint(np.column_stack([first, second]) * GRID) / GRID, axis=0, return_counts=True
            )
            cells += [
                (label, feature, *spot, count) for spot, count in zip(spots.tolist(), counts.tolist(), strict=True)
            ]
    return (
        pd.DataFrame(summary, columns=["variant", "feature", "features", "correlation"]),
        pd.DataFrame(cells, columns=["variant", "feature", "confidence", "variant_confidence", "count"]),
    )


def _aligned(
    own: features.Relations, analysis: Analysis, theirs: features.Relations, variant: Analysis, ordered: bool
) -> tuple[Floats, Floats]:
    """Return both confidences of each feature that either run found among the variables of both."""
    shared = {name: index for index, name in enumerate(sorted({*analysis.data.names} & {*variant.data.names}))}

    def keyed(relations: features.Relations, names: list[str]) -> tuple[Ints, Floats]:
        numbers = np.array([shared.get(name, -1) for name in names])
        ends = np.array([numbers[relations.source], numbers[relations.target]])
        kept, ends = (ends >= 0).all(axis=0), ends if ordered else np.sort(ends, axis=0)
        return (ends[0] * len(shared) + ends[1])[kept], relations.confidence[kept]

    parts = keyed(own, analysis.data.names), keyed(theirs, variant.data.names)
    keys = np.union1d(parts[0][0], parts[1][0])
    first, second = (np.bincount(np.searchsorted(keys, found), shares, len(keys)) for found, shares in parts)
    return first.astype(float), second.astype(float)
