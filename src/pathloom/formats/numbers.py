"""Cells as numbers: decimal commas, thousands separators, and the ways to write 'missing' and 'not detected'."""

import math
import re
from dataclasses import dataclass

import numpy as np

from pathloom.core.arrays import Flags, Floats
from pathloom.core.errors import InputError
from pathloom.formats.table import Table

MISSING = re.compile(r"|n\.?[/ ]?a\.?|nan|null|none|missing|[-–—.?]+|#(n/a|nv|div/0!|value!|num!|ref!)", re.I)
BELOW_LIMIT = re.compile(r"n\.?[/ ]?[df]\.?|b\.?d\.?l?\.?|b?l?lo[dq]|not (detected|found)|below .*|[<≤].+|-inf", re.I)
SPACES = str.maketrans({" ": None, "\xa0": None, "\u202f": None, "'": None, "\u2019": None, "−": "-"})
EITHER = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,234
DOTTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")  # 1.234
WITH_POINT = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?", re.I)
WITH_COMMA = re.compile(r"[-+]?(\d{1,3}(\.\d{3})+|\d*)(,\d*)?(e[-+]?\d+)?", re.I)
SPACED = re.compile(r"[-+−]?\d{1,3}([ \xa0\u202f'\u2019]\d{3})+([.,]\d*)?|−.*")


@dataclass(frozen=True)
class Numbers:
    """All with the shape of the table's cells."""

    values: Floats
    below_limit: Flags
    text: Flags
    cells: np.ndarray
    lines: np.ndarray

    def turned(self) -> "Numbers":
        return Numbers(*(part.T for part in vars(self).values()))

    def columns(self, chosen: slice | Flags) -> "Numbers":
        return Numbers(*(part[:, chosen] for part in vars(self).values()))


def parse_numbers(table: Table, decimal: str | None = None) -> Numbers:
    cells = np.where(table.cells == "", "nan", table.cells)
    values, odd = np.empty(cells.shape), []
    for column in range(cells.shape[1]):
        try:
            values[:, column] = cells[:, column]
            if "_" in "".join(cells[:20, column]) or np.isinf(values[:, column]).any():  # Python reads 1_2 as 12
                odd.append(column)
        except ValueError:
            odd.append(column)
    commas = _decimal_commas(table, odd) if decimal is None else [decimal == "comma"] * cells.shape[1]
    odd = sorted({*odd, *np.flatnonzero(commas).tolist()})
    below, text = np.zeros(cells.shape, bool), np.zeros(cells.shape, bool)
    for column in odd:
        values[:, column] = [number(cell, commas[column]) for cell in cells[:, column]]
        for row in np.flatnonzero(np.isnan(values[:, column])):
            below[row, column] = bool(BELOW_LIMIT.fullmatch(cells[row, column]))
            text[row, column] = not below[row, column] and not MISSING.fullmatch(cells[row, column])
    return Numbers(values, below, text, table.cells, np.broadcast_to(np.array(table.lines)[:, None], cells.shape))


def number(cell: str, comma: bool = False) -> float:
    """Return the cell's value, or NaN."""
    cell = _unspaced(cell.removesuffix("%").rstrip())
    if (WITH_COMMA if comma else WITH_POINT).fullmatch(cell):
        cell = cell.replace(".", "").replace(",", ".") if comma else cell.replace(",", "")
    try:
        value = float(cell)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) and "_" not in cell else math.nan


def lone_number(cell: str) -> float:
    """As `number`, where no column tells the decimal mark, so that a comma is taken for one."""
    return number(cell, "," in cell)


def _unspaced(cell: str) -> str:
    return cell.translate(SPACES) if SPACED.fullmatch(cell) else cell


def _decimal_commas(table: Table, odd: list[int]) -> list[bool]:
    """Decide for each column from its cells that can be read only one way, or else from the other columns'."""
    if not any("," in "".join(table.cells[:, column]) for column in odd):
        _refuse_dotted_thousands(table)
        return [False] * len(table.header)
    leans = [sum(map(_lean, column[:500])) for column in table.cells.T]
    if not any(leans):
        for (row, column), cell in np.ndenumerate(table.cells):
            if EITHER.fullmatch(cell):
                raise InputError(
                    f"{table.place(row)}, column '{table.header[column]}': '{cell}' could hold a decimal comma or a "
                    "thousands separator. Set --decimal."
                )
    overall = sum(leans)
    return [(lean or overall) > 0 for lean in leans]


def _refuse_dotted_thousands(table: Table) -> None:
    """Beside 540, 2.112 may be two thousand: a table of fractions would write 540.000, or somewhere 2.11."""
    dotted = [column for column in table.cells[:200, :50].T if any(map(DOTTED.fullmatch, column[:20]))]
    cells = [cell for column in dotted for cell in column if cell[:1].isdigit() and cell != "0"]
    whole = sum(cell.isdigit() and len(cell) <= 3 for cell in cells)
    grouped = [cell for cell in cells if DOTTED.fullmatch(cell)]
    if whole >= 2 and len(grouped) >= 2 and whole + len(grouped) == len(cells):
        raise InputError(
            f"{table.name}: '{grouped[0]}' could hold a decimal point or a thousands separator. Set --decimal: "
            "point for the first, comma for the second."
        )


def _lean(written: str) -> int:
    """Return 1 if the cell must have a decimal comma, -1 if a decimal point, else 0."""
    cell = _unspaced(written.removesuffix("%").rstrip())
    comma, point = bool(WITH_COMMA.fullmatch(cell)), bool(WITH_POINT.fullmatch(cell))
    if comma and point:
        return {"0,": 1, "0.": -1}.get(cell.lstrip("+-")[:2], 0)
    return comma - point
