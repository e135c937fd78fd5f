"""Measurement tables and sample sheets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.measurements import Measurements
from pathloom.core.names import distinct, fold
from pathloom.core.notes import Notes
from pathloom.formats.numbers import Numbers, number, parse_numbers
from pathloom.formats.orientation import SAMPLE_CORNER, VARIABLE_CORNER, samples_are_columns
from pathloom.formats.table import Table, header_key, read_table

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
    table = read_table(source, "table", layout.sheet)
    if not len(table.cells):
        raise InputError(f"{table.name}: has a header but no rows.")
    table = _ids_first(table)
    numbers = parse_numbers(table, layout.decimal)
    _refuse_missing_header(table, numbers, layout)
    labelled = layout.samples_in == "columns" or _first_column_is_ids(table, numbers, layout.samples)
    ids, first = (table.cells[:, 0].tolist(), 1) if labelled else (None, 0)
    flipped = layout.samples_in == "columns"
    if layout.samples_in is None and ids is not None:
        flipped = samples_are_columns(
            table.header[0], ids, table.header[1:], numbers.values[:, 1:], layout.samples, layout.variables, notes
        )
    numbers = numbers.columns(slice(first, None))
    if flipped and ids is not None:
        notes.say("The samples are in the columns.")
        return from_cells(table.name, ids, table.header[1:], numbers, notes)
    return from_cells(table.name, table.header[first:], ids, numbers.turned(), notes)


def read_sample_sheet(table: Table, key: int, decimal: str | None) -> Measurements:
    """Return every column as a variable, with column `key` as the sample ids too."""
    sheet = _with_labels(table.name, distinct(table.header), parse_numbers(table, decimal).turned())
    return replace(sheet, samples=table.cells[:, key].tolist())


def _ids_first(table: Table) -> Table:
    column = table.find("sample", "sample id", "sample name")
    if not column or len(set(table.cells[:, column])) < len(table.cells):
        return table
    order = [column, *range(column), *range(column + 1, len(table.header))]
    return replace(table, header=[table.header[index] for index in order], cells=table.cells[:, order])


def _refuse_missing_header(table: Table, numbers: Numbers, layout: Layout) -> None:
    """Numbers can be names (masses, times), but then they rise, or are unlike the values below them."""
    header, body = np.abs([number(name) for name in table.header[1:]]), np.abs(numbers.values[:, 1:])
    if layout.samples_in or not header.size or np.mean(header % 1 > 0) <= 0.5 or np.all(np.diff(header) > 0):
        return
    if np.mean((np.fmin.reduce(body) <= header) & (header <= np.fmax.reduce(body))) > 0.6:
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


def from_cells(
    source: str, names: list[str], samples: list[str] | None, numbers: Numbers, notes: Notes
) -> Measurements:
    """`numbers` has the variables in its rows."""
    values, below, text = numbers.values, numbers.below_limit, numbers.text
    numeric = (~np.isnan(values)).sum(axis=1) > text.sum(axis=1)
    # Units, descriptions and totals stand where samples do, but are none.
    aside = text[numeric].sum(axis=0) > (~np.isnan(values[numeric]) | below[numeric]).sum(axis=0)
    aside &= text[numeric].sum(axis=0) > 1
    if samples is not None:
        aside |= [bool(NOT_A_SAMPLE.fullmatch(header_key(sample))) for sample in samples]
    if aside.any():
        shown = [
            samples[index] if samples and samples[index] else f"line {numbers.lines[0, index]}"
            for index in np.flatnonzero(aside)
        ]
        notes.warn(f"Set aside {counted(len(shown), 'row or column')} of annotations or totals.", private=listed(shown))
    table = _with_labels(source, distinct_names(names, notes), numbers.columns(~aside))
    return replace(table, samples=samples and [sample for sample, gone in zip(samples, aside, strict=True) if not gone])


def _with_labels(source: str, names: list[str], numbers: Numbers) -> Measurements:
    """Turn the variables that hold text into codes."""
    values, below, text, cells = numbers.values.copy(), numbers.below_limit.copy(), numbers.text, numbers.cells
    levels, doubts = {}, {}
    for row in np.flatnonzero(text.any(axis=1)):
        if text[row].sum() < (~np.isnan(values[row])).sum():
            first = int(text[row].argmax())
            doubts[names[row]] = (
                f"{source}, line {numbers.lines[row, first]}: '{cells[row, first]}' in '{names[row]}' is not a number."
            )
        values[row], levels[names[row]] = coded(cells[row].tolist())
        below[row] = False
    return Measurements(names, values, None, below if below.any() else None, levels, doubts)


def coded(labels: Sequence[str]) -> tuple[Floats, list[str]]:
    """Number labels alphabetically, ignoring letter case unless the labels are as short as alleles."""
    spellings = sorted(set(labels))
    key = fold if any(len(label) > 2 for label in spellings) else str
    levels = {key(label): label for label in spellings if fold(label) not in NO_LABEL}
    codes = {folded: float(code) for code, folded in enumerate(sorted(levels))}
    by_spelling = {label: codes.get(key(label), np.nan) for label in spellings}
    return np.array([by_spelling[label] for label in labels]), [levels[folded] for folded in codes]


def distinct_names(names: list[str], notes: Notes) -> list[str]:
    typed = [name or "unnamed" for name in names]
    unique = distinct(typed)
    if repeated := sorted({old for old, new in zip(typed, unique, strict=True) if old != new}):
        notes.warn(f"Numbered the variables that share a name: {listed(repeated)}.")
    return unique
