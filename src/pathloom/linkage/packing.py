"""A linkage map as named arrays and plain tables, and back."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.core.genes import Genes, GeneSets
from pathloom.linkage.channels import KINDS
from pathloom.linkage.links import Graph, Links
from pathloom.linkage.map import LinkageMap
from pathloom.linkage.models import LinkModel
from pathloom.linkage.ranker import Ranker
from pathloom.linkage.standard import Examples

SETS = ("standard", "annotations")
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def set_tables(linkage: LinkageMap) -> dict[str, pd.DataFrame]:
    sets = {role: getattr(linkage, role) for role in SETS}
    listed = {
        role: pd.DataFrame({"id": part.ids, "name": part.names, "genes": part.sizes}) for role, part in sets.items()
    }
    return {"genes": linkage.genes.table} | listed


def packed(linkage: LinkageMap) -> dict[str, np.ndarray]:
    parts: dict[str, Any] = {"model.tables": linkage.model.tables, "model.knots": linkage.model.knots}
    parts |= {role: getattr(linkage, role).members for role in SETS}
    for number, channel in enumerate(linkage.channels):
        parts |= {f"channel{number}.matrix": channel.matrix, f"channel{number}.cuts": channel.cuts}
    for name in ("examples", "links", "graph", "ranker"):
        if (record := getattr(linkage, name)) is not None:
            parts |= {f"{name}.{entry.name}": getattr(record, entry.name) for entry in fields(record)}
    arrays: dict[str, np.ndarray] = {}
    for name, part in parts.items():
        arrays |= (
            {f"{name}.{key}": np.asarray(getattr(part, key)) for key in SPARSE_PARTS}
            if sparse.issparse(part)
            else {name: part}
        )
    return arrays


def unpacked(
    arrays: Mapping[str, np.ndarray],
    tables: Mapping[str, pd.DataFrame],
    model_name: str,
    hidden: dict[str, list[float]],
) -> LinkageMap:
    def part(name: str) -> Any:
        if name in arrays:
            return arrays[name]
        *content, shape = (arrays[f"{name}.{key}"] for key in SPARSE_PARTS)
        return sparse.csr_array(tuple(content), tuple(shape))

    def record(kind: Any, name: str) -> Any:
        return kind(*(part(f"{name}.{entry.name}") for entry in fields(kind)))

    sources = tables["evidence"][["kind", "name", "type"]].itertuples()
    channels = [
        KINDS[kind](name, type, part(f"channel{number}.matrix"), part(f"channel{number}.cuts"))
        for number, kind, name, type in sources
    ]
    standard, annotations = (
        GeneSets(tables[role]["id"].tolist(), tables[role]["name"].tolist(), part(role)) for role in SETS
    )
    model = LinkModel(part("model.tables"), [channel.type for channel in channels], hidden, part("model.knots"))
    ranker = record(Ranker, "ranker") if "ranker.linear" in arrays else None
    examples, links, graph = record(Examples, "examples"), record(Links, "links"), record(Graph, "graph")
    return LinkageMap(
        Genes(tables["genes"]), channels, standard, annotations, examples, model_name, model, links, graph, ranker
    )
