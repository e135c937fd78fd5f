"""What the worker processes do. Every argument and answer is a plain value."""

import gc
import json
import logging
import os
import tempfile
import traceback
from contextlib import chdir, suppress
from functools import lru_cache
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd
import psutil

from pathloom.api import compare, fit, integrate, learn, predict, progress, queries  # noqa: F401  (loaded ahead)
from pathloom.api.call import Call
from pathloom.api.expand import expand
from pathloom.api.export import export
from pathloom.api.infer import query
from pathloom.api.preview import preview
from pathloom.api.results import load
from pathloom.core.errors import InputError
from pathloom.core.notes import logger
from pathloom.formats.store import RECORD
from pathloom.linkage.settings import ENRICHED
from pathloom.report import linkage_pages, model_page, network_page, pathway_page  # noqa: F401  (loaded ahead)
from pathloom.web.archives import zipped
from pathloom.web.processes import become_worker
from pathloom.web.workspace import RESULT

MOST_OPEN = 4


def run_analysis(folder: Path, call: Call, reports: Connection) -> None:
    become_worker()
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # someone is waiting for each query
    os.chdir(folder)
    logger.setLevel(logging.INFO)
    logger.addHandler(
        QueueHandler(SimpleNamespace(put_nowait=lambda record: reports.send(("message", record.message))))
    )
    progress.listener.set(lambda *counts: reports.send(("progress", counts)))
    try:
        call.run(RESULT)
        reports.send(("end", ""))
    except InputError as error:
        reports.send(("end", str(error)))
    except Exception as error:
        traceback.print_exc()
        reports.send(("end", f"Pathloom failed ({type(error).__name__}). Please report it, with the server's output."))


def warm_up(maps: list[Path]) -> None:
    become_worker()
    logger.addHandler(logging.NullHandler())  # the notes go to the page
    for folder in maps:
        with suppress(InputError):  # the first query will say so
            linkage = _opened(folder)
            expand(linkage, list(linkage.map.genes.table["name"][:3])).report()
    gc.freeze()  # or each full collection walks the libraries and the map again


def _opened(folder: Path) -> Any:
    return _loaded(folder, (folder / RECORD).stat().st_mtime_ns)


@lru_cache(MOST_OPEN)
def _loaded(folder: Path, changed: int) -> Any:
    return load(folder)


def previewed(folder: Path, call: Call) -> dict[str, Any]:
    with chdir(folder):
        return preview(*call.arguments, **call.keywords)


def report(folder: Path) -> str:
    return _opened(folder).report()


def exported(folder: Path, format: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        return export(_opened(folder), Path(scratch, f"network.{format}")).read_bytes()


def completions(folder: Path, start: str) -> list[dict[str, str]]:
    return queries.completions(start, _opened(folder).map.genes)


def resolved(folder: Path, text: str) -> list[dict[str, Any]]:
    genes = _opened(folder).map.genes
    return queries.resolved(queries.split_names([text], genes), genes)


def search(folder: Path, text: str, keywords: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]], str, str]:
    """All that a search's page needs: the map, the names as resolved, and the report or why there is none."""
    linkage, names, report, error = _opened(folder).map, resolved(folder, text), "", ""
    ids = [name["genes"][0]["id"] for name in names if name["status"] == "known"]
    if ids and not any(name["status"] == "ambiguous" for name in names):
        try:
            report = expand(_opened(folder), ids, **keywords).report()
        except InputError as refusal:
            error = str(refusal)
    example = [] if report else queries.described(queries.example_query(linkage), linkage.genes)
    about = {"genes": len(linkage.genes), "types": linkage.types, "example": [gene["word"] for gene in example]}
    return about, names, report, error


def _expanded(folder: Path, text: str, keywords: dict[str, Any]) -> Any:
    linkage = _opened(folder)
    names = queries.split_names([text], linkage.map.genes)
    return expand(linkage, names * 2 if len(names) == 1 else names, **keywords)  # a lone name could pass for a file


def expansion_json(folder: Path, text: str, keywords: dict[str, Any], ranked: int) -> str:
    found = _expanded(folder, text, keywords)
    tables = {
        "ranking": found.ranking.head(ranked),
        "nodes": found.nodes,
        "edges": found.edges,
        "edge_evidence": found.edge_evidence,
        "enrichment": found.enrichment[found.enrichment.q_value <= ENRICHED],
    }
    return _as_json(tables, notes=[note.text for note in found.notes])


def expansion_archive(folder: Path, call: Call) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        _expanded(folder, " ".join(call.arguments[1]), call.keywords).save(Path(scratch, RESULT))
        return zipped(Path(scratch), call).read()


def answer_json(folder: Path, findings: dict[str, str], do: dict[str, str]) -> str:
    answer = query(_opened(folder), findings, do=do)
    return _as_json(
        {"marginals": answer.marginals},
        pictures=model_page.pictures(answer.marginals),
        notes=[note.text for note in answer.notes],
    )


def answer_archive(folder: Path, call: Call) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        _opened(folder).save(Path(scratch, call.arguments[0]))
        with chdir(scratch):
            call.run(RESULT)
        return zipped(Path(scratch), call).read()


def _as_json(tables: dict[str, pd.DataFrame], **plain: Any) -> str:
    """pandas writes its rows many times faster than the server could."""
    parts = {name: table.to_json(orient="records", double_precision=15) for name, table in tables.items()}
    parts |= {name: json.dumps(value) for name, value in plain.items()}
    return "{" + ",".join(f'"{name}":{text}' for name, text in parts.items()) + "}"
