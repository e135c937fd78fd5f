"""The reports of training and of evaluation."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pathloom.core.run import Run
from pathloom.report.page import render

CHECKS = {"left-out": "One genome left out", "splits": "Random 50/50 splits", "learning-curve": "Learning curve"}
MEASURES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity (recall)",
    "specificity": "Specificity",
    "precision": "Precision",
    "f1": "F1",
    "average_precision": "Average precision",
    "brier": "Brier score",
}


def training_page(run: Run, tables: Mapping[str, pd.DataFrame]) -> str:
    return render("pathway_training.html", run=run, data={}, features=tables["features"], model=run.facts["model"])


def evaluation_page(run: Run, tables: Mapping[str, pd.DataFrame]) -> str:
    sections = [_section(check, tables) for check in tables["measures"]["check"].unique()]
    return render("pathway_evaluation.html", run=run, data={}, sections=sections, measures=MEASURES)


def _section(check: str, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    from pathloom.report.figures import plotted

    means, folds = (tables[name][tables[name]["check"] == check] for name in ("measures", "folds"))
    if check == "learning-curve":
        figure = plotted(
            lambda canvas: _trend(canvas.subplots(), means, "training_share", "Share of labels trained on"), 5
        )
        return {"check": check, "title": CHECKS[check], "figure": figure, "rows": []}
    whole = means[means["removed"] == 0]

    def draw(canvas: Any) -> None:
        curves, bins = (tables[name][tables[name]["check"] == check] for name in ("curves", "calibration"))
        axes = canvas.subplots(1, 3 + (check == "left-out"))
        _curve(
            axes[0],
            curves.assign(x=1 - curves.specificity, y=curves.sensitivity),
            whole.assign(x=1 - whole.specificity, y=whole.sensitivity),
        )
        _curve(
            axes[1],
            curves.assign(x=curves.sensitivity, y=curves.precision),
            whole.assign(x=whole.sensitivity, y=whole.precision),
        )
        axes[0].set(title="ROC", xlabel="1 − specificity", ylabel="Sensitivity")
        axes[0].legend(loc="lower right")
        axes[1].set(title="Precision and recall", xlabel="Recall", ylabel="Precision")
        axes[2].plot(bins.probability, bins.observed, "o-")
        axes[2].plot([0, 1], [0, 1], ":", color="grey")
        axes[2].set(title="Calibration", xlabel="Stated probability", ylabel="Share present")
        if check == "left-out":
            _trend(axes[3], means, "removed", "Share of enzymes removed")

    each = folds[(folds["removed"] == 0) & (folds["genome"].fillna("") != "")]
    rows = pd.concat([whole.assign(genome="Mean"), each]).to_dict("records")
    return {"check": check, "title": CHECKS[check], "figure": plotted(draw, 12), "rows": rows}


def _curve(axes: Any, curve: pd.DataFrame, points: pd.DataFrame) -> None:
    axes.plot(curve.x, curve.y)
    for number, point in enumerate(points.itertuples()):
        axes.plot(point.x, point.y, "os^"[number], color=f"C{number}", label=point.predictor)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))


def _trend(axes: Any, means: pd.DataFrame, column: str, label: str) -> None:
    for number, (name, rows) in enumerate(means.groupby("predictor", sort=False)):
        axes.plot(rows[column], rows["f1"], marker="os^"[number], label=name)
    axes.set(title="F1", xlabel=label, ylim=(0, 1))
    axes.legend(loc="lower left")
