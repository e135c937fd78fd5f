"""`compare`: score a network against a reference."""

from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.api.options import CompareOptions
from pathloom.api.results import Comparison, as_network
from pathloom.api.study import aliases
from pathloom.api.verbs import recorded, takes
from pathloom.bayes.compare import compare_networks, equivalence_class_of
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.names import NameIndex
from pathloom.core.network import Network
from pathloom.core.notes import Notes
from pathloom.core.run import Run
from pathloom.formats.files import fingerprint, is_path
from pathloom.formats.store import check_destination


@takes(CompareOptions)
def compare(result: Any, reference: Any, **keywords: Any) -> Comparison:
    """Score a network against a reference, and list the missing, extra and reversed edges.

    Each may be a network, a result folder, or an edge list with the columns source and target.

    >>> pathloom.compare([("A", "B"), ("B", "C")], [("A", "B"), ("C", "B")]).measures["shd"]
    1.0
    """
    options, notes = CompareOptions.checked(keywords), Notes()
    if options.output is not None:
        check_destination(options.output, "compare")
    found, known = as_network(result, "result"), as_network(reference, "reference")
    if options.equivalence:
        known = equivalence_class_of(known)
    index = NameIndex(found.nodes["name"], aliases(found.nodes))
    matched = {name: index.get(name) for name in known.nodes["name"]}
    unmeasured, covered = (
        sorted(name for name, match in matched.items() if not match),
        {match for match in matched.values() if match},
    )
    if len(covered) < 2:
        raise InputError(
            f"The reference shares {counted(len(covered), 'node')} with the network. It names {listed(unmeasured, 3)}; "
            f"the network has {listed(list(index.names), 3)}. Use the same names, or learn with --compounds for "
            "synonyms."
        )
    renamed = known.edges.assign(source=known.edges.source.map(matched), target=known.edges.target.map(matched))
    known = Network(known.nodes, renamed, known.pairs)
    overall, edges = compare_networks(found, known, set(index.names))
    within, _ = compare_networks(found, known, covered)
    notes.say(
        f"The reference has {counted(int(overall['reference_edges']), 'edge')} among {len(covered):,} of the "
        f"network's {len(index.names):,} nodes."
    )
    if unmeasured:
        notes.warn(
            f"Left out {counted(len(unmeasured), 'reference node')} not in the network: {listed(unmeasured, 20)}."
        )
    tables = {
        "measures": pd.DataFrame(
            {
                "measure": list(overall),
                "all_variables": list(overall.values()),
                "within_reference": list(within.values()),
            }
        ).round(12),
        "nodes": found.nodes.assign(in_reference=found.nodes["name"].isin(covered)),
        "edges": edges.assign(in_reference=edges.source.isin(covered) & edges.target.isin(covered)),
    }
    sources = {"result": (result, found), "reference": (reference, known)}
    hashes = {role: _fingerprint(*source) for role, source in sources.items()}
    comparison = Comparison(
        Run(
            "compare",
            recorded(options),
            hashes,
            {"variables": len(index.names)},
            {"unmeasured": unmeasured},
            notes.entries,
        ),
        tables,
    )
    if options.output is not None:
        comparison.save(options.output)
    return comparison


def _fingerprint(source: Any, network: Network) -> dict[str, str]:
    if not is_path(source):
        return fingerprint(network.edges)
    return (
        fingerprint(Path(source) / "edges.tsv") | {"name": Path(source).name}
        if Path(source).is_dir()
        else fingerprint(source)
    )
