"""Plots of the robustness checks."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pathloom.report.drawing import NEGATIVE, POSITIVE
from pathloom.report.figures import plotted

FEATURES = {"edge": "Edges", "markov": "Markov relations", "order": "Order relations"}


def robustness_figures(tables: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """Return each plot by the name of its table or variant."""
    figures = {"shuffled": plotted(partial(_shuffled, tables["shuffled"]))} if "shuffled" in tables else {}
    for variant, summary in tables["agreement"].groupby("variant", sort=False) if "agreement" in tables else ():
        cells = tables["agreement_bins"]
        figures[variant] = plotted(partial(_agreement, variant, summary, cells[cells.variant == variant]))
    return figures


def _shuffled(table: pd.DataFrame, figure: Figure) -> None:
    *panels, shares = figure.subplots(1, 4)
    for axes, line, (feature, title) in zip(panels, ("-", "--", ":"), FEATURES.items(), strict=True):
        rows = table[table.feature == feature]
        axes.plot(rows.confidence, rows.real, color=POSITIVE, label="data")
        axes.plot(rows.confidence, rows.shuffled, color=NEGATIVE, label="shuffled")
        axes.set_yscale("symlog", linthresh=1, linscale=0.3)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(
            title=title, xlabel="confidence at least", ylim=(0, max(2 * rows.real.max(), 2 * rows.shuffled.max(), 10))
        )
        shares.plot(rows.confidence, rows.false_share, line, color="#1c2733", label=title)
    panels[0].set_ylabel("features")
    panels[0].legend()
    shares.set(title="Estimated share of false features", xlabel="confidence at least", ylim=(-0.02, 1.02))
    shares.legend()


def _agreement(variant: str, summary: pd.DataFrame, cells: pd.DataFrame, figure: Figure) -> None:
    for axes, row in zip(figure.subplots(1, 3), summary.itertuples(), strict=True):
        spots = cells[cells.feature == row.feature]
        axes.plot([0, 1], [0, 1], color="#aab4bd", linewidth=0.8)
        axes.scatter(
            spots.confidence,
            spots.variant_confidence,
            4 + 9 * np.log(spots["count"].to_numpy(float)),
            color=POSITIVE,
            alpha=0.6,
            linewidths=0,
        )
        title = FEATURES[row.feature] + ("" if np.isnan(row.correlation) else f", r = {row.correlation:.2f}")
        axes.set(title=title, xlabel="confidence in this run", ylabel=f"with {variant}", aspect=0.7)
