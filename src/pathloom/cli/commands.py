"""Each command: its arguments, and what it shows when it is done."""

import logging
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pathloom
from pathloom.api import options
from pathloom.core.errors import counted
from pathloom.core.options import Options

say = logging.getLogger("pathloom").info


@dataclass(frozen=True)
class Command:
    summary: str
    run: Callable[..., None]
    options: type[Options]
    arguments: dict[str, str]


def learn(table: str, **keywords: Any) -> None:
    output = keywords.pop("output") or f"{Path(table).name.partition('.')[0]}-network"
    network = pathloom.learn(table, output=output, **keywords)
    edges = network.edges
    sure = (
        f", {(edges.confidence >= 0.9).sum():,} with confidence 0.9 or more" if edges.confidence.notna().any() else ""
    )
    say(
        f"Found {counted(len(edges), 'edge')} among {len(network.nodes):,} variables: "
        f"{(edges.kind == 'directed').sum():,} with a direction{sure}."
    )
    _point_to_report(output)


def compare(result: str, reference: str, **keywords: Any) -> None:
    comparison = pathloom.compare(result, reference, **keywords)
    print(comparison)
    wrong = comparison.edges[
        comparison.edges.in_reference & comparison.edges.status.isin(["missing", "extra", "reversed"])
    ]
    for status, edges in wrong.groupby("status"):
        print(f"\n{status.capitalize()}, among the reference's nodes:")
        for edge in edges.head(20).itertuples():
            print(f"  {edge.source} {'->' if edge.kind == 'directed' else '--'} {edge.target}")
        if len(edges) > 20:
            print(f"  and {len(edges) - 20:,} more")
    if keywords["output"]:
        _point_to_report(keywords["output"])


def simulate(**keywords: Any) -> None:
    output = keywords.pop("output") or "simulated"
    pathloom.simulate(output=output, **keywords)
    say(f"The data are in {Path(output) / 'data.tsv'}, and the true network in {Path(output) / 'edges.tsv'}")


def export(result: str, file: str, **keywords: Any) -> None:
    say(f"Wrote {pathloom.export(result, file, **keywords)}")


def demo(**keywords: Any) -> None:
    folder = Path(keywords["output"] or options.DemoOptions.output)
    say("Simulating 94 tomato cultivars. The first run also compiles the learners, which takes under a minute.")
    found = pathloom.demo(**keywords).measures
    study, network = (shlex.quote(str(folder / part)) for part in ("study", "network"))
    inputs = f"{study}/simulated_volatiles.tsv --samples {study}/simulated_samples.tsv"
    print(f"""
From simulated data, Pathloom found {found["true_positives"]:.0f} of the pathway's {found["reference_edges"]:.0f} steps, \
and {counted(int(found["false_positives"]), "edge")} that it does not have.

Open these in a browser:
  {folder / "network" / "report.html"}      the network; click an edge or a compound
  {folder / "comparison" / "report.html"}   the network beside the true pathway

Then try:
  pathloom export {network} network.pdf
  pathloom learn {inputs} --method pc -o pc-network
  pathloom compare pc-network {study}/pathway.tsv
  pathloom learn YOUR_TABLE.xlsx -o my-network""")


def _point_to_report(output: str) -> None:
    say(f"Open {Path(output) / 'report.html'}")


NETWORK = "A result folder, or an edge list with the columns source and target"
COMMANDS = {
    "demo": Command("Run a simulated example from start to finish", demo, options.DemoOptions, {}),
    "learn": Command(
        "Learn a network from a table of metabolite or gene levels",
        learn,
        options.LearnOptions,
        {"table": "A CSV, TSV or xlsx file, gzipped or not, with samples in rows or columns"},
    ),
    "compare": Command(
        "Score a network against a reference",
        compare,
        options.CompareOptions,
        {"result": NETWORK, "reference": NETWORK},
    ),
    "export": Command(
        "Write a network as a figure, or for another program",
        export,
        options.ExportOptions,
        {"result": NETWORK, "file": f"The file to write: {', '.join(options.EXPORT_FORMATS)}"},
    ),
    "simulate": Command("Make seeded data with a known network", simulate, options.SimulateOptions, {}),
}
