"""The report of a learned or simulated network."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pathloom.core.network import Network
from pathloom.core.run import Run
from pathloom.report import methods
from pathloom.report.page import columns, render
from pathloom.report.viewer import numbered, viewer

MOST_PLOTS = 5_000
MOST_POINTS = 300_000
MOST_RELATIVES = 8  # of each kind, in a variable's local map
WEAKEST_RELATION = 0.3
TOP_MARKOV = 1_000


def network_page(network: Network, run: Run, tables: Mapping[str, pd.DataFrame]) -> str:
    context = viewer(network)
    data = context["data"]
    data["total_edges"] = len(network.edges)
    data["subject"] = (
        "gene"
        if run.parameters.get("annotations") or run.parameters.get("regulators")
        else "compound"
        if run.parameters.get("compounds")
        else None
    )
    learned, figures = run.command == "learn", {}
    if learned:
        data |= _learned_data(network, run, tables)
        if "shuffled" in tables or "agreement" in tables:
            from pathloom.report.robustness import robustness_figures

            figures = robustness_figures(tables)
    return render(
        "network.html",
        run=run,
        network=network,
        learned=learned,
        tables=tables,
        figures=figures,
        methods=methods.describe(run) if learned else None,
        settings=methods.shareable_settings(run),
        **context,
    )


def _learned_data(network: Network, run: Run, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    nodes, bins = network.nodes, tables["bins"].head(MOST_PLOTS)
    markov, order = (table[~(table.confidence < WEAKEST_RELATION)] for table in (tables["markov"], tables["order"]))
    dominant = tables["dominance"][tables["dominance"].dominance > 0]
    data = {
        "discrete": run.facts["discrete"],
        "bins": columns(bins.drop(columns=["source", "target"])),
        "markov": columns(numbered(_best_of_each(markov, TOP_MARKOV), nodes)),
        "order": columns(numbered(_best_of_each(order, 0), nodes)),
        "dominance": columns(dominant.assign(name=pd.Index(nodes["name"]).get_indexer(dominant["name"]))),
    }
    if "members" in tables:
        members = tables["members"]
        shown = members.label.fillna(members.member) if "label" in members else members.member
        data["members"] = dict(shown.groupby(members.module).agg(list))
    if "values" in tables and len(tables["values"]) <= MOST_POINTS:
        values = tables["values"].assign(nth=tables["values"].groupby(["name", "sample"]).cumcount())
        wide = values.pivot(index=["sample", "nth"], columns="name", values="value").reindex(columns=nodes["name"])
        data["samples"] = {"ids": wide.index.get_level_values(0).tolist(), "values": list(columns(wide).values())}
    return data


def _best_of_each(relations: pd.DataFrame, top: int) -> pd.DataFrame:
    """Keep the `top` relations, and the best few at each end of every variable. The table is sorted already."""
    ranks = (relations.groupby(end, sort=False).cumcount() for end in ("source", "target"))
    kept = (next(ranks) < MOST_RELATIVES) | (next(ranks) < MOST_RELATIVES)
    kept.iloc[:top] = True
    return relations[kept]
