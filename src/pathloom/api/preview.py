"""How `learn` would read a table, before anything is learned."""

from dataclasses import replace
from typing import Any

import numpy as np

from pathloom.api.inputs import Inputs
from pathloom.api.options import LearnOptions
from pathloom.api.study import BATCH, DESIGN, study_of
from pathloom.bayes.cleaning.adjust import is_category
from pathloom.bayes.cleaning.prepare import Cleaning
from pathloom.bayes.study import Study
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.measurements import Measurements
from pathloom.core.notes import Notes
from pathloom.formats import workbook
from pathloom.formats.files import PathName, read_bytes
from pathloom.formats.table import header_key

CORNER = 6, 7  # samples and variables
FIRST_COLUMNS, MOST_COLUMNS = 12, 100  # traits coded as numbers stand ahead of the measurements
MOST_CLEANED = 200_000  # cells; cleaning shows batches, but of a large table it takes a while


def preview(table: PathName, **keywords: Any) -> dict[str, Any]:
    """Return as much as could be read, with the `error` that stopped it."""
    options, notes = LearnOptions.checked(keywords), Notes(aloud=False)
    seen: dict[str, Any] = {}
    try:
        if read_bytes(table, 4).startswith(workbook.WORKBOOKS):
            seen["sheets"] = workbook.sheet_titles(read_bytes(table), str(table))
        inputs = Inputs(table, options, notes)
        seen |= {"format": inputs.format, **inputs.counts, "corner": _corner(inputs), "columns": _columns(inputs, None)}
        study = study_of(inputs)
        seen["columns"] = _columns(inputs, study)
        if len(study.nodes) * study.table.sample_count <= MOST_CLEANED:
            (cleaning := Cleaning(study, options, notes)).run()
            used = [name for name in study.nodes if name not in cleaning.set_aside]
            seen["columns"] = _columns(inputs, replace(study, nodes=used))
    except InputError as error:
        seen["error"] = str(error)
    return seen | {"notes": [{"text": str(note), "warning": note.warning} for note in notes.entries]}


def _corner(inputs: Inputs) -> list[list[str]]:
    data = inputs.data.select(inputs.own_columns[: CORNER[1]])
    count = min(data.sample_count, CORNER[0])
    columns = [
        data.labels(name)[:count]
        if name in data.levels
        else [f"{value:.5g}".replace("nan", "") for value in data[name][:count]]
        for name in data.names
    ]
    ids = (data.samples or [f"row {number + 1}" for number in range(count)])[:count]
    return [["Sample", *data.names], *map(list, zip(ids, *columns, strict=True))]


def _columns(inputs: Inputs, study: Study | None) -> list[dict[str, Any]]:
    """The columns that may describe the samples, each with the role that it has now."""
    data, own, options = inputs.data, set(inputs.own_columns), inputs.options
    named = [(name, role) for role in ("adjust", "exclude", "roots") for name in getattr(options, role) or ()]
    named += [(name, role) for role in ("group", *DESIGN) if (name := getattr(options, role))]
    roles = {inputs.index.get(name): role for name, role in named} | dict.fromkeys(
        study.adjust if study else (), "adjust"
    )
    nodes = set(study.nodes) if study else own
    coded = {name for name in data.names[:FIRST_COLUMNS] if is_category(data, name)}
    return [
        {
            "name": name,
            "values": _values(data, name),
            "role": roles.get(name, "node" if name in nodes else "exclude"),
            "may_be_node": name in own and not BATCH.fullmatch(header_key(name)),  # a batch can only be a root
        }
        for name in data.names
        if name not in own or name in roles or name in data.levels or name in coded
    ][:MOST_COLUMNS]


def _values(data: Measurements, name: str) -> str:
    if name in data.levels:
        return listed([label[:20] for label in data.levels[name]], 3)
    found = np.unique(data[name][~np.isnan(data[name])])
    return f"{counted(len(found), 'value')}" + (f", {found[0]:.4g} to {found[-1]:.4g}" if len(found) else "")
