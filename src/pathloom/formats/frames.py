"""Measurements from a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.core.errors import InputError
from pathloom.core.measurements import Measurements
from pathloom.core.notes import Notes
from pathloom.formats.measurements import (
    Layout,
    coded,
    distinct_names,
    from_cells,
    headed_as_ids,
    may_head_ids,
    mostly_numbers,
    not_samples,
    note_annotations,
)
from pathloom.formats.numbers import parse_numbers
from pathloom.formats.orientation import samples_are_columns
from pathloom.formats.table import Table, cell_text, header_key, read_table


def from_frame(frame: pd.DataFrame, layout: Layout, notes: Notes) -> Measurements:
    if frame.empty:
        raise InputError("table: the DataFrame is empty.")
    kinds, names = frame.dtypes.tolist(), [cell_text(name) for name in frame.columns.tolist()]
    unlabelled = frame.index.name is None and frame.index.dtype.kind in "iu"
    if unlabelled and len(names) > 1 and _starts_with_ids(frame, header_key(names[0]), kinds[0].kind):
        frame, kinds, names, unlabelled = frame.set_index(frame.iloc[:, 0]).iloc[:, 1:], kinds[1:], names[1:], False
    flipped = layout.samples_in == "columns"
    ids = [cell_text(label) for label in frame.index.tolist()] if flipped or layout.samples or not unlabelled else []
    if layout.samples_in is None and not unlabelled:
        corner = str(frame.index.name or "")
        flipped = samples_are_columns(corner, ids, names, None, layout.samples, layout.variables, notes)
    if flipped:
        notes.say("The samples are in the columns.")
        names, ids = ids, names
    names = distinct_names(names, notes)
    if all(kind.kind in "fiu" for kind in kinds):
        nullable = not all(isinstance(kind, np.dtype) for kind in kinds)
        values = frame.to_numpy(float, na_value=np.nan) if nullable else frame.to_numpy(float)
        table = Measurements(names, np.ascontiguousarray(values if flipped else values.T), ids or None)
    elif flipped:
        numbers = parse_numbers(read_table(frame.reset_index(drop=True), "table"), layout.decimal)
        table = from_cells("table", names, ids, numbers, notes)
    else:
        table = replace(_mixed_columns(frame, names, layout), samples=ids or None)
    if table.samples and (aside := not_samples(table.samples)).any():
        note_annotations([table.samples[index] for index in np.flatnonzero(aside)], notes)
        table = table.take_samples(np.flatnonzero(~aside))
    if np.isinf(table.values).any():
        row, column = np.argwhere(np.isinf(table.values))[0]
        raise InputError(
            f"table: '{table.names[row]}' is infinite in sample {column + 1}. Make it blank, or pass the values "
            "before the log."
        )
    return table


def _starts_with_ids(frame: pd.DataFrame, key: str, kind: str) -> bool:
    if kind != "O" and not key.endswith("id") and not may_head_ids(key):
        return False
    first = frame.iloc[:500, 0].astype(str) if kind == "O" else frame.iloc[:500, 0]
    values = pd.to_numeric(first, errors="coerce").to_numpy(float, na_value=np.nan)
    named = bool(key) and headed_as_ids(key, first.tolist(), values)
    numbered = key.endswith("id") and first.is_unique and bool(np.all(values % 1 == 0))
    return (named or numbered or (kind == "O" and np.isnan(values).mean() >= 0.5)) and first.nunique() > len(first) / 2


def _mixed_columns(frame: pd.DataFrame, names: list[str], layout: Layout) -> Measurements:
    values, levels, doubts = np.empty(frame.shape[::-1]), {}, {}
    below = np.zeros(values.shape, bool)
    for row, (name, (_, column)) in enumerate(zip(names, frame.items(), strict=True)):
        if column.dtype.kind in "fiu":
            values[row] = column.to_numpy(float, na_value=np.nan)
            continue
        categorical = isinstance(column.dtype, pd.CategoricalDtype)
        if column.dtype == object and not all(map(pd.api.types.is_scalar, column)):
            raise InputError(f"table: '{name}' holds lists or other objects. Drop it, or keep one value a cell.")
        codes, labels = (column.array.codes, column.array.categories) if categorical else pd.factorize(column)
        cells = [cell_text(label) for label in labels.tolist()]
        meanings, found = coded(cells)
        if not categorical:
            numbers = parse_numbers(
                Table("table", [name], np.array(cells, object)[:, None], [0] * len(cells)), layout.decimal
            )
            text, counts = numbers.text[:, 0], np.bincount(codes[codes >= 0], minlength=len(cells))
            known = ~np.isnan(numbers.values[:, 0])
            if not text.any():
                meanings, found = numbers.values[:, 0], []
                below[row] = np.append(numbers.below_limit[:, 0], False)[codes]
            elif mostly_numbers(
                np.repeat(numbers.values[known, 0], counts[known]), np.repeat(numbers.cells[text, 0], counts[text])
            ):
                doubts[name] = f"table: '{cells[text.argmax()]}' in '{name}' is not a number."
        np.take(np.append(meanings, np.nan), codes, out=values[row], mode="wrap")  # code -1 is missing
        if found:
            levels[name] = found
    return Measurements(names, values, None, below if below.any() else None, levels, doubts)
