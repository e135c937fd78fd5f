"""Known presence and absence of pathways: a table with the columns genome, pathway and present."""

from typing import Any

from pathloom.core.errors import InputError
from pathloom.formats.numbers import MISSING
from pathloom.formats.table import read_table
from pathloom.formats.truth import truth

Labels = dict[str, dict[str, bool]]  # by genome, then by pathway


def read_labels(source: Any, role: str) -> Labels:
    table = read_table(source, role, expected=("genome", "organism", "pathway", "present"))
    labels: Labels = {}
    rows = zip(
        table.column("genome", "organism"), table.column("pathway", "pathway_id"), table.column("present"), strict=True
    )
    for row, (genome, pathway, word) in enumerate(rows):
        if MISSING.fullmatch(word):
            continue
        if (present := truth(word)) is None:
            raise InputError(f"{table.place(row)}: '{word}' does not say whether {pathway} is present. Write 1 or 0.")
        if labels.setdefault(genome, {}).setdefault(pathway, present) != present:
            raise InputError(f"{table.place(row)}: {pathway} in {genome} is both present and absent. Keep one row.")
    return labels
