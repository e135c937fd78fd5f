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
    comma = _uses_decimal_comma(table, cells, odd) if decimal is None else decimal == "comma"
    odd = list(range(cells.shape[1])) if comma else odd
    below, text = np.zeros(cells.shape, bool), np.zeros(cells.shape, bool)
    for column in odd:
        values[:, column] = [number(cell, comma) for cell in cells[:, column]]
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


def _unspaced(cell: str) -> str:
    return cell.translate(SPACES) if SPACED.fullmatch(cell) else cell


def _uses_decimal_comma(table: Table, cells: np.ndarray, odd: list[int]) -> bool:
    """Decide from the cells that can be read only one way. Refuse if there are none, and it matters."""
    for_comma, for_point, open_question = 0, 0, None
    if not any("," in "".join(cells[:, column]) for column in odd):
        return False
    for (row, column), written in np.ndenumerate(cells[:, :2000][:2000]):
        if "," in written or "." in written:
            cell = _unspaced(written.removesuffix("%").rstrip())
            comma, point = bool(WITH_COMMA.fullmatch(cell)), bool(WITH_POINT.fullmatch(cell))
            zero = cell.lstrip("+-")[:2]
            for_comma += comma and zero != "0." and (not point or zero == "0,")
            for_point += point and zero != "0," and (not comma or zero == "0.")
            if EITHER.fullmatch(cell) and open_question is None:
                open_question = f"{table.place(row)}, column '{table.header[column]}': '{written}'"
    if open_question and not for_comma and not for_point:
        raise InputError(f"{open_question} could hold a decimal comma or a thousands separator. Set --decimal.")
    return for_comma > for_point
