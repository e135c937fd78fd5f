"""Measurement tables and sample sheets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.core.arrays import Flags, Floats
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.measurements import Measurements
from pathloom.core.names import distinct, fold
from pathloom.core.notes import Notes
from pathloom.formats.numbers import Numbers, parse_numbers
from pathloom.formats.orientation import SAMPLE_CORNER, VARIABLE_CORNER, samples_are_columns
from pathloom.formats.table import Table, cell_text, header_key, read_table

ID_HEADER = re.compile(r"|ids?|names?|index|idx|no|row(names?|id)?|unnamed0")
NOT_A_SAMPLE = re.compile(
    r"total|sum|mean|average|median|sd|stdev|(row|average|avg)?(mz|masstocharge|mass|rt|retention(time|index))(min)?"
    r"|gweight|eweight|length|start|end|(entrez|gene|pubchem)(c?id)?"
)
NO_LABEL = ("", "na", "n/a", "nan", "#n/a")
MOST_LABELS = 50


@dataclass(frozen=True)
class Layout:
    """How to read a table: what the user said, and the names known from their other files."""

    samples_in: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    samples: Collection[str] = ()
    variables: Collection[str] = ()


def read_measurements(source: Any, layout: Layout, notes: Notes) -> Measurements:
    if isinstance(source, np.ndarray) and source.ndim == 2:
        source = pd.DataFrame(source)
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, layout, notes)
    table = read_table(source, "table", layout.sheet)
    if not len(table.cells):
        raise InputError(f"{table.name}: has a header but no rows.")
    numbers = parse_numbers(table, layout.decimal)
    _refuse_missing_header(table, numbers, layout)
    labelled = layout.samples_in == "columns" or _first_column_is_ids(table, numbers, layout.samples)
    ids, first = (table.cells[:, 0].tolist(), 1) if labelled else (None, 0)
    flipped = layout.samples_in == "columns"
    if layout.samples_in is None and ids is not None:
        flipped = samples_are_columns(
            table.header[0], ids, table.header[1:], numbers.values[:, 1:], layout.samples, layout.variables, notes
        )
    parts = [part[:, first:] for part in (table.cells, numbers.values, numbers.below_limit, numbers.text)]
    lines = np.broadcast_to(np.array(table.lines)[:, None], parts[0].shape)
    if flipped and ids is not None:
        notes.say("The samples are in the columns.")
        return _from_cells(table.name, ids, table.header[1:], *parts, lines, notes)
    return _from_cells(table.name, table.header[first:], ids, *(part.T for part in parts), lines.T, notes)


def read_sample_sheet(table: Table, key: int, decimal: str | None) -> Measurements:
    """Return every column as a variable, with column `key` as the sample ids too."""
    numbers = parse_numbers(table, decimal)
    lines = np.broadcast_to(np.array(table.lines), table.cells.T.shape)
    parts = table.cells.T, numbers.values.T.copy(), numbers.below_limit.T, numbers.text.T
    sheet = _with_labels(table.name, distinct(table.header), *parts, lines)
    return replace(sheet, samples=table.cells[:, key].tolist())


def _refuse_missing_header(table: Table, numbers: Numbers, layout: Layout) -> None:
    header = parse_numbers(replace(table, cells=np.array([table.header[1:]], object)), layout.decimal or "point").values
    body = np.abs(numbers.values[:, 1:])
    # Numbers can be names (masses, times), but then they rise or lie outside the range of the values.
    measured = np.mean(header % 1 > 0) > 0.5 and not np.all(np.diff(header) > 0) if header.size else False
    if (
        measured
        and layout.samples_in is None
        and np.mean(np.abs(header) <= np.fmax.reduce(body, axis=0)) > 0.7
        and np.mean(np.abs(header) >= np.fmin.reduce(body, axis=0)) > 0.7
    ):
        raise InputError(
            f"{table.name}: the first row holds numbers ({listed(table.header[1:], 3)}), not names. Add a header "
            "row; if those are the names, set --samples-in."
        )


def _first_column_is_ids(table: Table, numbers: Numbers, samples: Collection[str]) -> bool:
    key, cells = header_key(table.header[0]), table.cells[:, 0].tolist()
    if any(pattern.fullmatch(key) for pattern in (ID_HEADER, SAMPLE_CORNER, VARIABLE_CORNER)):
        return True
    if samples and set(map(fold, cells)) <= set(map(fold, samples)) and len(set(cells)) == len(cells):
        return True
    if numbers.text[:, 0].mean() > 0.3 or any(re.fullmatch(r"0\d+", cell) for cell in cells):
        return len(set(cells)) > min(MOST_LABELS, len(cells) / 2)
    whole = bool(np.all(numbers.values[:, 0] % 1 == 0)) and len(set(cells)) == len(cells)
    return whole and (key.endswith("id") or bool(np.all(np.diff(numbers.values[:, 0]) == 1)))


def _from_cells(
    source: str,
    names: list[str],
    samples: list[str] | None,
    cells: np.ndarray,
    values: Floats,
    below: Flags,
    text: Flags,
    lines: np.ndarray,
    notes: Notes,
) -> Measurements:
    """All arrays are (variables, samples)."""
    numeric = (~np.isnan(values)).sum(axis=1) > text.sum(axis=1)
    # Units, descriptions and totals stand where samples do, but are none.
    aside = text[numeric].sum(axis=0) > (~np.isnan(values[numeric]) | below[numeric]).sum(axis=0)
    aside &= text[numeric].sum(axis=0) > 1
    if samples is not None:
        aside |= [bool(NOT_A_SAMPLE.fullmatch(header_key(sample))) for sample in samples]
    if aside.any():
        shown = [
            samples[index] if samples and samples[index] else f"line {lines[0, index]}"
            for index in np.flatnonzero(aside)
        ]
        notes.warn(f"Set aside {counted(len(shown), 'row or column')} of annotations or totals.", private=listed(shown))
    names = _distinct_names(names, notes)
    cells, values, below, text, lines = (part[:, ~aside] for part in (cells, values, below, text, lines))
    table = _with_labels(source, names, cells, np.ascontiguousarray(values), below, text, lines)
    return replace(table, samples=samples and [sample for sample, gone in zip(samples, aside, strict=True) if not gone])


def _with_labels(
    source: str, names: list[str], cells: np.ndarray, values: Floats, below: Flags, text: Flags, lines: np.ndarray
) -> Measurements:
    """Turn the variables that hold text into codes."""
    levels, doubts = {}, {}
    below = below.copy()
    for row in np.flatnonzero(text.any(axis=1)):
        if text[row].sum() < (~np.isnan(values[row])).sum():
            first = int(text[row].argmax())
            doubts[names[row]] = (
                f"{source}, line {lines[row, first]}: '{cells[row, first]}' in '{names[row]}' is not a number."
            )
        values[row], levels[names[row]] = _coded(cells[row].tolist())
        below[row] = False
    return Measurements(names, values, None, below if below.any() else None, levels, doubts)


def _coded(labels: Sequence[str]) -> tuple[Floats, list[str]]:
    """Number labels alphabetically, ignoring letter case unless the labels are as short as alleles."""
    spellings = sorted(set(labels))
    key = fold if any(len(label) > 2 for label in spellings) else str
    levels = {key(label): label for label in spellings if fold(label) not in NO_LABEL}
    codes = {folded: float(code) for code, folded in enumerate(sorted(levels))}
    by_spelling = {label: codes.get(key(label), np.nan) for label in spellings}
    return np.array([by_spelling[label] for label in labels]), [levels[folded] for folded in codes]


def _distinct_names(names: list[str], notes: Notes) -> list[str]:
    typed = [name or "unnamed" for name in names]
    unique = distinct(typed)
    if repeated := sorted({old for old, new in zip(typed, unique, strict=True) if old != new}):
        notes.warn(f"Numbered the variables that share a name: {listed(repeated)}.")
    return unique


def _from_frame(frame: pd.DataFrame, layout: Layout, notes: Notes) -> Measurements:
    """A DataFrame has its samples in rows, unless its names say otherwise."""
    if frame.empty:
        raise InputError("table: the DataFrame is empty.")
    plain_index = frame.index.name is None and frame.index.dtype.kind in "iu"
    if plain_index and frame.shape[1] > 1:
        first, key = frame.iloc[:, 0], header_key(str(frame.columns[0]))
        named = SAMPLE_CORNER.fullmatch(key) or VARIABLE_CORNER.fullmatch(key) or (key and ID_HEADER.fullmatch(key))
        if (named or first.dtype.kind == "O") and first.iloc[:500].nunique() > 0.5 * min(len(first), 500):
            frame, plain_index = frame.set_index(first).iloc[:, 1:], False
    names = [cell_text(name) for name in frame.columns.tolist()]
    ids = (
        None
        if plain_index and not layout.samples and layout.samples_in != "columns"
        else [cell_text(label) for label in frame.index.tolist()]
    )
    flipped = layout.samples_in == "columns"
    if layout.samples_in is None and ids and not plain_index:
        flipped = samples_are_columns(
            str(frame.index.name or ""), ids, names, None, layout.samples, layout.variables, notes
        )
    if flipped:
        notes.say("The samples are in the columns.")
    if all(dtype.kind in "fiu" for dtype in frame.dtypes.tolist()):
        values = (
            frame.to_numpy(float, na_value=np.nan)
            if frame.dtypes.map(lambda dtype: not isinstance(dtype, np.dtype)).any()
            else frame.to_numpy(float)
        )
        table = Measurements(names, np.ascontiguousarray(values if flipped else values.T))
    elif flipped:
        return _from_text_frame(frame, names, ids or [], layout, notes)
    else:
        table = _mixed_columns(frame, _distinct_names(names, notes), layout)
        names = table.names
    names, ids = (ids or [], names) if flipped else (names, ids)
    table = replace(table, names=_distinct_names(names, notes), samples=ids)
    if np.isinf(table.values).any():
        row, column = np.argwhere(np.isinf(table.values))[0]
        raise InputError(
            f"table: '{table.names[row]}' is infinite in sample {column + 1}. Make it blank, or pass the values before the log."
        )
    return table


def _from_text_frame(
    frame: pd.DataFrame, samples: list[str], names: list[str], layout: Layout, notes: Notes
) -> Measurements:
    table = read_table(frame.reset_index(drop=True), "table")
    numbers = parse_numbers(table, layout.decimal)
    lines = np.broadcast_to(np.array(table.lines)[:, None], table.cells.shape)
    return _from_cells(
        "table", names, samples, table.cells, numbers.values, numbers.below_limit, numbers.text, lines, notes
    )


def _mixed_columns(frame: pd.DataFrame, names: list[str], layout: Layout) -> Measurements:
    values, levels, doubts = np.empty(frame.shape[::-1]), {}, {}
    below = np.zeros(values.shape, bool)
    for row, (name, (_, column)) in enumerate(zip(names, frame.items(), strict=True)):
        if column.dtype.kind in "fiu":
            values[row] = column.to_numpy(float, na_value=np.nan)
            continue
        categorical = isinstance(column.dtype, pd.CategoricalDtype)
        codes, labels = (column.array.codes, column.array.categories) if categorical else pd.factorize(column)
        cells = [cell_text(label) for label in labels.tolist()]
        meanings, found = _coded(cells)
        if not categorical:
            numbers = parse_numbers(
                Table("table", [name], np.array(cells, object)[:, None], [0] * len(cells)), layout.decimal
            )
            text, counts = numbers.text[:, 0], np.bincount(codes[codes >= 0], minlength=len(cells))
            if not text.any():
                meanings, found = numbers.values[:, 0], []
                below[row] = np.append(numbers.below_limit[:, 0], False)[codes]
            elif counts[text].sum() < counts[~np.isnan(numbers.values[:, 0])].sum():
                doubts[name] = f"table: '{cells[text.argmax()]}' in '{name}' is not a number."
        np.take(np.append(meanings, np.nan), codes, out=values[row], mode="wrap")  # code -1 is missing
        if found:
            levels[name] = found
    return Measurements(names, values, None, below if below.any() else None, levels, doubts)
