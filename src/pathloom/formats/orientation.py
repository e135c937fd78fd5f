"""Whether a table's samples are its rows or its columns."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError
from pathloom.core.names import fold
from pathloom.core.notes import Notes
from pathloom.formats.table import header_key

SAMPLE_WORDS = "sample|cultivar|variety|patient|subject|individual|specimen|array|filename|genotype|cell|strain"
VARIABLE_WORDS = "gene|y?orf|probe(set)?|compound|metabolite|feature|variable|protein|transcript|analyte|volatile|peak"
SAMPLE_CORNER = re.compile(f"({SAMPLE_WORDS})s?(ids?|names?|no|number|code)?")
VARIABLE_CORNER = re.compile(f"({VARIABLE_WORDS})s?(ids?|names?|symbol)?|idref|symbol|biochemical|locus(tag)?")
SAMPLE_NAME = re.compile(f"({SAMPLE_WORDS}|s|gsm|[sed]rr|qc|rep|cv|ctrl|control|wt)[-_. ]?\\d+.*", re.I)
GENE_NAME = re.compile(r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|ENS[A-Z]*[GT]\d+.*|AT[1-5CM]G\d{5}.*|\d+(_[a-z])?_at", re.I)
VARIABLE_NAME = re.compile(
    f"{GENE_NAME.pattern}|({VARIABLE_WORDS})[-_. ]?\\d+|.*(ate|ine|ose|acid|an[ao]l|en[ao]l)", re.I
)


def names_samples(key: str) -> bool:
    return bool(SAMPLE_CORNER.fullmatch(key)) or key.endswith(("id", "name"))


def samples_are_columns(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: Floats | None,
    samples: Collection[str],
    variables: Collection[str],
    notes: Notes,
) -> bool:
    """Go by the strongest clue: the user's other files, the names, then the values, if they are given."""
    for known, sign in ((samples, 1), (variables, -1)):
        folded = set(map(fold, known))
        lean = (
            sign * (sum(fold(name) in folded for name in columns) - sum(fold(name) in folded for name in rows))
            if folded
            else 0
        )
        if lean:
            return lean > 0
    # A DataFrame comes without values: it has its samples in rows unless its rows say otherwise.
    clue = (0 if values is None else _name_clue(columns)) - _name_clue(rows)
    if abs(clue) >= 0.3:
        return clue > 0
    if VARIABLE_CORNER.fullmatch(header_key(corner)):
        return True
    if values is not None and (contrast := _contrast(values)):
        return contrast > 0
    if not SAMPLE_CORNER.fullmatch(header_key(corner)):
        if values is not None and len(rows) >= max(500, 5 * len(columns)):
            raise InputError(
                f"Nothing shows whether the {len(rows):,} rows or the {len(columns):,} columns are the samples. "
                "Set --samples-in to rows or columns."
            )
        say = notes.warn if len(rows) >= 5 * len(columns) else notes.say
        say("Took the rows for samples. If they are variables, use --samples-in columns.")
    return False


def _name_clue(names: Sequence[str]) -> float:
    """From 1 if all look like samples to -1 if all look like variables."""
    names = names[:: 1 + len(names) // 100]
    return sum(bool(SAMPLE_NAME.fullmatch(name)) - bool(VARIABLE_NAME.fullmatch(name)) for name in names) / max(
        len(names), 1
    )


def _contrast(values: Floats) -> int:
    """Variables differ in abundance far more than samples do. Return 1 if rows do, -1 if columns do, else 0."""
    usable = values > 0
    if min(values.shape) < 3 or (values < 0).any() or usable.mean() < 0.3:
        return 0
    logs = np.ma.log(np.ma.masked_array(np.nan_to_num(values), ~usable))
    by_row, by_column = logs.mean(axis=1).var(), logs.mean(axis=0).var()
    if max(by_row, by_column) < 0.7 * logs.var() or max(by_row, by_column) < 1:
        return 0
    # Samples can be unevenly diluted too, but not by this much more than their variables differ.
    return 1 if by_row > 10 * by_column and by_column < 0.5 and by_row > 2 else -1 if by_column > 4 * by_row else 0
