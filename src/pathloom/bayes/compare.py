"""A network beside a reference."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from pathloom.core.errors import InputError
from pathloom.core.network import DIRECTED, KINDS, Network

Pair = frozenset[str]
CORRECT, UNDIRECTED, REVERSED, EXTRA, MISSING = "correct", "direction differs", "reversed", "extra", "missing"


def compare_networks(found: Network, reference: Network, nodes: set[str]) -> tuple[dict[str, float], pd.DataFrame]:
    """Score the edges among `nodes`. Return the measures, and every edge of either network with its status."""
    ours, theirs = _arrowheads(found.edges, nodes), _arrowheads(reference.edges, nodes)
    ranked = _among(found.pairs, nodes)
    confidence = dict(
        zip(map(frozenset, zip(ranked.source, ranked.target, strict=True)), ranked.confidence, strict=True)
    )
    rows = []
    for pair, (source, target, kind) in (
        ours | {pair: edge for pair, edge in theirs.items() if pair not in ours}
    ).items():
        rows.append((source, target, kind, _status(ours.get(pair), theirs.get(pair)), confidence.get(pair, np.nan)))
    edges = pd.DataFrame(rows, columns=["source", "target", "kind", "status", "confidence"])
    status = edges.status.value_counts().reindex([CORRECT, UNDIRECTED, REVERSED, EXTRA, MISSING], fill_value=0)
    hits, non_edges = len(ours) - status[EXTRA], len(nodes) * (len(nodes) - 1) // 2 - len(theirs)
    scores = dict.fromkeys(ours, 0.0) | {pair: np.nan_to_num(value) for pair, value in confidence.items()}
    measures = {
        "nodes": len(nodes),
        "reference_edges": len(theirs),
        "edges": len(ours),
        "true_positives": hits,
        "false_positives": status[EXTRA],
        "false_negatives": status[MISSING],
        "reversed": status[REVERSED],
        "true_positive_rate": _ratio(hits, len(theirs)),
        "false_positive_rate": _ratio(status[EXTRA], non_edges),
        "precision": _ratio(hits, len(ours)),
        "f1": _ratio(2 * hits, len(ours) + len(theirs)),
        "shd": len(edges) - status[CORRECT],
        "average_precision": average_precision(scores, theirs, non_edges + len(theirs)),
    }
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in measures.items()}, edges


def average_precision(scores: dict[Pair, float], truth: Iterable[Pair], pair_count: int) -> float:
    """Pairs with the same score enter together, and the unscored ones all come last."""
    truth = set(truth)
    if not truth:
        return np.nan
    _, tier = np.unique(-np.array(list(scores.values()), float), return_inverse=True)
    hits, sizes = np.bincount(tier, [pair in truth for pair in scores]), np.bincount(tier)
    ranked = hits @ (np.cumsum(hits) / np.cumsum(sizes))
    return float((ranked + (len(truth) - hits.sum()) * len(truth) / pair_count) / len(truth))


def _among(edges: pd.DataFrame, nodes: set[str]) -> pd.DataFrame:
    return edges[edges.source.isin(nodes) & edges.target.isin(nodes) & (edges.source != edges.target)]


def _arrowheads(edges: pd.DataFrame, nodes: set[str]) -> dict[Pair, tuple[str, str, str]]:
    """One entry for each adjacent pair. Arrows both ways, as of a reversible reaction, make it undirected."""
    result: dict[Pair, tuple[str, str, str]] = {}
    for source, target, kind in _among(edges, nodes)[["source", "target", "kind"]].itertuples(index=False):
        earlier = result.setdefault(frozenset((source, target)), (source, target, kind))
        if earlier != (source, target, kind):
            result[frozenset((source, target))] = (*earlier[:2], "undirected")
    return result


def _status(ours: tuple[str, str, str] | None, theirs: tuple[str, str, str] | None) -> str:
    if ours is None or theirs is None:
        return MISSING if ours is None else EXTRA
    if (ours[2] == DIRECTED) != (theirs[2] == DIRECTED):
        return UNDIRECTED
    return REVERSED if ours[2] == DIRECTED and ours[0] != theirs[0] else CORRECT


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def equivalence_class_of(network: Network) -> Network:
    """Keep only those arrows of a DAG that observations could reveal."""
    from pathloom.bayes.knowledge import Constraints, Knowledge
    from pathloom.bayes.pattern import dag_of, equivalence_class

    edges, names = network.edges.drop_duplicates(["source", "target"]), pd.Index(network.nodes["name"])
    arrows = frozenset(zip(edges.source, edges.target, strict=True))
    try:
        Knowledge(required=arrows).check()
    except InputError:
        raise InputError("equivalence: the reference has a cycle, so it has no equivalence class.") from None
    if (edges.kind != DIRECTED).any():
        raise InputError("equivalence: the reference must be a DAG, but some of its edges have no direction.")
    dag = dag_of(len(names), names.get_indexer(edges.source), names.get_indexer(edges.target))
    source, target, heads = equivalence_class(dag, Constraints.none(len(names)))
    edges = pd.DataFrame({"source": names[source], "target": names[target], "kind": np.array(KINDS)[heads]})
    return Network(network.nodes, edges, network.pairs)
