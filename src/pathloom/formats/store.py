"""A result folder: tidy tables, other files, and run.json, which lists them all. It appears whole or not at all."""

import json
import os
import shutil
import uuid
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.core.errors import InputError
from pathloom.core.notes import Note
from pathloom.core.run import LazyTables, Run
from pathloom.formats.files import PathName
from pathloom.formats.table import FORMULA, guarded, unguarded

FORMAT_VERSION = 1
RECORD = "run.json"
TYPES = {"f": "float64", "i": "int64", "u": "int64", "b": "bool"}  # by NumPy's kind; anything else is text


def check_destination(folder: PathName, command: str) -> None:
    """Refuse, before any work is done, a place where saving would destroy something or fail."""
    path = Path(folder).resolve()
    if path.is_file() or (path.is_dir() and any(path.iterdir()) and not _record(path)):
        raise InputError(f"{folder}: exists and is not a Pathloom result. Choose a new or empty folder.")
    # The output of another command is likely to be this one's input, such as a map or simulated data.
    if (earlier := _record(path).get("command", command)) != command:
        raise InputError(
            f"{folder}: holds a result of '{earlier}', which '{command}' will not replace. Choose another folder."
        )
    if path == Path.cwd():
        raise InputError("A result replaces its whole folder, so it cannot be the current one. Name a subfolder.")
    parent = next(parent for parent in path.parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise InputError(f"{folder}: cannot write in {parent}. Choose another folder.")


def write_result(folder: PathName, run: Run, tables: Mapping[str, pd.DataFrame], files: Mapping[str, bytes]) -> None:
    check_destination(folder, run.command)
    path = Path(folder).resolve()
    staging = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        staging.mkdir(parents=True)
        for name, table in tables.items():
            write_table(table, staging / f"{name}.tsv")
        for name, content in files.items():
            (staging / name).write_bytes(content)
        record = {
            "format_version": FORMAT_VERSION,
            **asdict(run),
            "tables": {
                name: {column: TYPES.get(kind.kind, "str") for column, kind in table.dtypes.items()}
                for name, table in tables.items()
            },
            "files": sorted([RECORD, *(entry.name for entry in staging.iterdir())]),
        }
        (staging / RECORD).write_text(json.dumps(record, indent=1, ensure_ascii=False, default=str) + "\n", "utf-8")
        _swap(staging, path)
    except OSError as error:
        raise InputError(
            f"{folder}: could not be written ({error.strerror}). Any earlier result is untouched."
        ) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _swap(staging: Path, path: Path) -> None:
    """Put the new result in the old one's place, and carry over any files that the user kept there."""
    if not path.exists():
        staging.rename(path)
        return
    own = _record(path).get("files", [])
    foreign = [entry.name for entry in path.iterdir() if entry.name not in own]
    for name in foreign:
        if (staging / name).exists():
            raise InputError(f"{path / name}: would be overwritten, and Pathloom did not write it. Move it away.")
    retired = staging.with_suffix(".earlier")
    path.rename(retired)
    staging.rename(path)
    for name in foreign:
        (retired / name).rename(path / name)
    shutil.rmtree(retired)


def write_table(table: pd.DataFrame, path: Path) -> None:
    safe = table.rename(columns=guarded)
    for column, kind in safe.dtypes.items():
        if kind.kind not in TYPES and any(FORMULA.match(text) for text in safe[column].dropna().unique()):
            safe[column] = safe[column].map(guarded, na_action="ignore")
    safe.to_csv(path, sep="\t", index=False, lineterminator="\n", encoding="utf-8")


def read_result(folder: PathName) -> tuple[Run, LazyTables]:
    path = Path(folder)
    if not (path / RECORD).is_file():
        raise InputError(f"{folder}: is not a Pathloom result, since it holds no {RECORD}.")
    try:
        record = json.loads((path / RECORD).read_text("utf-8"))
        if record.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{folder}: was written by Pathloom {record['pathloom_version']}. Upgrade to open it.")
        tables = {name: _read_table(path / f"{name}.tsv", types) for name, types in record.pop("tables").items()}
        del record["files"]
        return Run(**record | {"notes": [Note(**note) for note in record["notes"]]}), LazyTables(tables)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder}: the result is damaged ({error}). Run the analysis again.") from None


def _read_table(path: Path, types: dict[str, Any]) -> pd.DataFrame:
    dtypes = {guarded(column): kind for column, kind in types.items()}
    table = pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""], dtype=dtypes).rename(columns=unguarded)
    for column, kind in types.items():
        if kind == "str" and any(text.startswith("'") for text in table[column].dropna().unique()):
            table[column] = table[column].map(unguarded, na_action="ignore")
    return table


def _record(path: Path) -> dict[str, Any]:
    """Return a result's record, or nothing if this is not a result."""
    try:
        record = json.loads((path / RECORD).read_text("utf-8"))
        return record if {"pathloom_version", "files"} <= record.keys() else {}
    except (OSError, ValueError, AttributeError):
        return {}
