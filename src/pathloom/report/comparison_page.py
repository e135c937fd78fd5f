"""The report of a comparison."""

from collections.abc import Mapping

import pandas as pd

from pathloom.core.network import Network
from pathloom.core.run import Run
from pathloom.report.drawing import STATUS_STYLES
from pathloom.report.page import render
from pathloom.report.viewer import viewer

TITLES = {"shd": "Structural Hamming distance", "f1": "F1"}


def _formatted(measures: pd.DataFrame) -> pd.DataFrame:
    shares = measures.measure.str.contains("rate|precision|f1")
    table = pd.DataFrame(index=[TITLES.get(name, name.replace("_", " ").capitalize()) for name in measures.measure])
    partial = measures.all_variables[0] != measures.within_reference[0]
    for column, title in (("all_variables", "All variables"), ("within_reference", "Reference's nodes"))[: 1 + partial]:
        table[title] = [
            "-" if pd.isna(value) else f"{value:.3f}" if share else f"{value:,.0f}"
            for value, share in zip(measures[column], shares, strict=True)
        ]
    return table


def measures_text(measures: pd.DataFrame) -> str:
    return _formatted(measures).to_string()


def comparison_page(run: Run, tables: Mapping[str, pd.DataFrame]) -> str:
    nodes, edges = (tables[name][tables[name].in_reference].drop(columns="in_reference") for name in ("nodes", "edges"))
    # Disagreements first, so that a drawing of a part shows them.
    edges = edges.sort_values("status", key=lambda status: status == "correct", kind="stable")
    context = viewer(Network(nodes, edges, edges))
    context["data"] |= {"total_edges": len(edges), "subject": None}
    return render(
        "comparison.html", run=run, measures=_formatted(tables["measures"]), styles=STATUS_STYLES,
        tally=edges.status.value_counts(), outside=len(tables["edges"]) - len(edges), **context,
    )  # fmt: skip
