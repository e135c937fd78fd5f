"""Read measurements in any format, which is told from the content."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.core.errors import InputError
from pathloom.core.limits import MOST_SAMPLES, check_shape
from pathloom.core.notes import Notes
from pathloom.formats import workbook
from pathloom.formats.assays import binary, expression, metabolomics
from pathloom.formats.assays.matrix import Assay, varying
from pathloom.formats.files import PathName, is_path, read_bytes
from pathloom.formats.frames import from_frame
from pathloom.formats.measurements import Layout, below_a_row_of_groups, from_table
from pathloom.formats.table import Rows, as_table, rows_of, sheet_rows

# Each takes a file's name and rows, and returns a Matrix or None.
EXPORTS = [
    metabolomics.mwtab,
    expression.geo,
    expression.gct,
    metabolomics.maf,
    metabolomics.mzmine,
    metabolomics.ms_dial,
    expression.stanford,
    expression.feature_counts,
]


def read_assay(source: Any, layout: Layout, notes: Notes) -> Assay:
    if binary.is_anndata(source):
        return binary.from_anndata(source, "table", notes)
    if isinstance(source, np.ndarray):
        if source.ndim != 2:
            raise InputError(f"table: an array needs 2 dimensions, samples by variables, not {source.ndim}.")
        source = pd.DataFrame(source)
    if isinstance(source, pd.DataFrame):
        assay = Assay("a table", from_frame(source, layout, notes))
    elif is_path(source):
        assay = _from_file(source, layout, notes)
    else:
        raise InputError(f"table: give a file, a DataFrame or an AnnData, not {type(source).__name__}.")
    check_shape(str(source) if is_path(source) else "table", assay.data.sample_count, len(assay.data.names))
    return assay


def _from_file(path: PathName, layout: Layout, notes: Notes) -> Assay:
    start, name = read_bytes(path, 4), str(path)
    if start == binary.HDF5:
        return binary.read_h5ad(path, notes)
    if start == binary.PARQUET:
        return Assay("Parquet", from_frame(binary.read_parquet(path), layout, notes))
    if not start.startswith(workbook.WORKBOOKS):
        return _from_rows(name, rows_of(read_bytes(path), name, layout.sheet, longest=2 * MOST_SAMPLES), layout, notes)
    sheets = workbook.read_sheets(read_bytes(path), name)
    title = workbook.data_sheet(sheets, name, layout.sheet)
    if len(sheets) == 1:
        return _from_rows(name, sheet_rows(sheets[title]), layout, notes)
    notes.say(f"The measurements are those of the sheet '{title}'.")
    # A sheet that was found, not named, has no rivals.
    others, versions = [], [title] if layout.sheet is None else [title, *workbook.rivals(sheets)]
    for other in (other for other in sheets if other not in versions):
        with suppress(InputError):  # prose, and no table
            others.append(as_table(other, sheet_rows(sheets[other])))
    return replace(_from_rows(name, sheet_rows(sheets[title]), layout, notes), other_sheets=others)


def _from_rows(name: str, rows: Rows, layout: Layout, notes: Notes) -> Assay:
    for recognise in EXPORTS:
        if matrix := recognise(name, rows):
            return matrix.assay(layout, notes)
    upper = as_table(name, rows)
    data, features = from_table(table := below_a_row_of_groups(upper, notes), layout, notes)
    groups = dict(zip(table.header, upper.header, strict=True))
    grouped = table is not upper and data.samples and groups.keys() >= set(data.samples)
    traits = varying(name, {"group": [groups[sample] for sample in data.samples or ()]}) if grouped else None
    return Assay("a table", data, traits, [features] if features else [])
