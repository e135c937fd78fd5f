"""The sheets of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pathloom.core.errors import InputError, listed
from pathloom.core.limits import GB, MOST_BYTES, check_cells
from pathloom.core.names import NameIndex

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
ABOUT_THE_DATA = re.compile(
    r"(samples?|features?|peaks?|compounds?|variables?)?[ _]?(meta(data)?|info(rmation)?|annotations?|sheet|key|list)"
    r"|samples?|read[ _]?me|notes?|design|pheno(data)?|legend",
    re.I,
)
NUMBER_AS_TEXT = re.compile(r" *-?\d+([.,]\d+)?(e[-+]?\d+)? *", re.I)
FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)><[vif]')
Sheets = dict[str, list[list[Any]]]


def sheet_titles(content: bytes, name: str) -> list[str]:
    with _opened(content, name) as book:
        return book.sheet_names


def read_sheets(content: bytes, name: str) -> Sheets:
    with _opened(content, name) as book:
        return {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Any]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), name)
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name}: cannot be read as a workbook ({error}). Save it again as xlsx or CSV.") from None


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise InputError(f"{name}: unpacks to more than {MOST_BYTES // GB} GB. Save only the sheet with the data.")
    # A sheet is read as a full rectangle, so one stray cell in a far corner would fill the memory.
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            last_row, columns = 0, {b""}
            with archive.open(member) as sheet:
                while chunk := sheet.read(2**24):
                    if cells := FILLED_CELL.findall(chunk):
                        last_row, columns = int(cells[-1][1]), columns | {column for column, _ in cells}
            width = max(sum((code - 64) * 26**place for place, code in enumerate(text[::-1])) for text in columns)
            check_cells(f"{name}, a sheet of {last_row:,} rows and {width:,} columns", last_row * width)


def rivals(sheets: Sheets) -> list[str]:
    """The sheets with so many numbers that they could hold the data."""
    numbers = {title: sum(_is_number(cell) for row in rows for cell in row) for title, rows in sheets.items()}
    most = max(numbers.values(), default=0)
    return [
        title
        for title in sheets
        if sheets[title] and numbers[title] >= most * (0.75 if ABOUT_THE_DATA.fullmatch(title.strip()) else 0.25)
    ]


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float) or (isinstance(cell, str) and bool(NUMBER_AS_TEXT.fullmatch(cell)))


def data_sheet(sheets: Sheets, name: str, chosen: str | None) -> str:
    if chosen is not None:
        return NameIndex(sheets).require(chosen, f"{name}, sheet")
    if len(found := rivals(sheets)) > 1:
        raise InputError(f"{name}: several sheets could hold the data: {listed(found)}. Choose one with --sheet.")
    if not found:
        raise InputError(f"{name}: is empty.")
    return found[0]
