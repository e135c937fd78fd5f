"""Gene sets in GMT: an id, a description, then the members."""

import re

import numpy as np

from pathloom.core.errors import InputError
from pathloom.core.genes import Genes, GeneSets
from pathloom.core.names import distinct
from pathloom.formats.files import PathName
from pathloom.formats.table import NO_NAME, read_rows

WEIGHT = re.compile(r",-?\d+\.\d+$")  # Enrichr appends one, but ARG5,6 is a gene


def read_gmt_rows(path: PathName) -> list[list[str]]:
    rows = [
        row[:2] + [WEIGHT.sub("", cell) for cell in row[2:] if cell not in NO_NAME]
        for _, row in read_rows(path, delimiter="\t")
        if not row[0].startswith("#") and any(row[2:])
    ]
    if not rows:
        raise InputError(
            f"{path}: holds no gene sets. A GMT line is an id, a description and the genes, with tabs between."
        )
    return rows


def gene_sets(rows: list[list[str]], genes: Genes) -> tuple[GeneSets, list[str]]:
    """Return the sets, and every name that they list."""
    members = [[cell for cell in row[2:] if cell] for row in rows]
    names = [name for listed in members for name in listed]
    sets = np.repeat(np.arange(len(rows)), [len(listed) for listed in members])
    titles = [row[1] if row[1] and row[1].lower() != "na" and not row[1].startswith("http") else row[0] for row in rows]
    return GeneSets.of(distinct([row[0] for row in rows]), titles, sets, genes.numbers(names), len(genes)), names
