"""CX2, the format of NDEx and Cytoscape Web."""

import json
from typing import Any

from pathloom.core.network import MARKS, Network, records

TYPES = {str: "string", float: "double", int: "integer", bool: "boolean"}


def write_cx2(network: Network, title: str, positions: dict[str, tuple[float, float]]) -> bytes:
    nodes, edges = records(network.nodes), records(network.edges)
    ids, labels = {node["name"]: index for index, node in enumerate(nodes)}, network.labels()
    nodes = [node | {"label": labels[node["name"]]} for node in nodes]
    ends = [{"s": ids[edge.pop("source")], "t": ids[edge.pop("target")]} for edge in edges]
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [
            {"networkAttributes": _declared([{"name": title}]), "nodes": _declared(nodes), "edges": _declared(edges)}
        ],
        "networkAttributes": [{"name": title}],
        "nodes": [
            {"id": index, "v": node} | dict(zip("xy", positions.get(node["name"], ()), strict=False))
            for index, node in enumerate(nodes)
        ],
        "edges": [{"id": index, **end, "v": edge} for index, (end, edge) in enumerate(zip(ends, edges, strict=True))],
        "visualProperties": [_style()],
    }
    document = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": len(elements)} for name, elements in aspects.items()]},
        *({name: elements} for name, elements in aspects.items()),
        {"status": [{"error": "", "success": True}]},
    ]
    return json.dumps(document, ensure_ascii=False).encode()


def _declared(rows: list[dict[str, Any]]) -> dict[str, dict[str, str]]:
    return {key: {"d": TYPES[type(value)]} for row in rows for key, value in row.items()}


def _style() -> dict[str, Any]:
    def heads(end: int) -> dict[str, Any]:
        shapes = [
            {"v": kind, "vp": {"-": "none", ">": "triangle", "o": "circle"}[marks[end]]}
            for kind, marks in MARKS.items()
        ]
        return {"type": "DISCRETE", "definition": {"attribute": "kind", "type": "string", "map": shapes}}

    return {
        "default": {"network": {}, "node": {"NODE_SHAPE": "round-rectangle"}, "edge": {}},
        "nodeMapping": {"NODE_LABEL": {"type": "PASSTHROUGH", "definition": {"attribute": "label", "type": "string"}}},
        "edgeMapping": {
            "EDGE_TARGET_ARROW_SHAPE": heads(1),
            "EDGE_SOURCE_ARROW_SHAPE": heads(0),
        },
    }
