"""The built-in table of common compounds: their other names, and which of them are currency."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pathloom.core.compound_names import ids_in_name, spelling
from pathloom.core.reactions import Compound
from pathloom.formats.reference import items, packaged_rows


class Entry(NamedTuple):
    compound: Compound
    abbreviations: tuple[str, ...]


@cache
def _table() -> tuple[dict[str, Entry], dict[str, Entry]]:
    """Return the entries by spelling or id, and by abbreviation or code."""
    spelled: dict[str, Entry] = {}
    coded: dict[str, Entry] = {}
    for name, kegg, synonyms, abbreviations, codes, currency in packaged_rows("compound_names.tsv"):
        compound = Compound((name, *items(synonyms)), frozenset(ids_in_name(kegg)), currency == "1")
        entry = Entry(compound, items(abbreviations))
        spelled |= dict.fromkeys([*map(spelling, compound.names), *compound.ids], entry)
        coded |= dict.fromkeys([*entry.abbreviations, *codes.split()], entry)
    return spelled, coded


def completed(compound: Compound) -> Compound:
    """Add what the table knows of a compound that takes part in reactions."""
    spelled, coded = _table()
    entry = _first(spelled, [*map(spelling, compound.names), *sorted(compound.ids)]) or _first(coded, compound.names)
    if entry is None:
        return compound
    # A code gives way to the name: MetaCyc's SUC is succinate, but a table's Suc is as often sucrose.
    own = [name for name in compound.names if name not in coded]
    common, abbreviations = entry
    return Compound((*own, *common.names, *abbreviations), compound.ids | common.ids, common.currency)


def with_synonyms(name: str) -> Compound:
    """Without abbreviations, for a name that may as well be a gene's, such as MET."""
    entry = _table()[0].get(spelling(name))
    return Compound((name, *entry.compound.names), entry.compound.ids) if entry else Compound((name,))


def _first(table: dict[str, Entry], keys: Iterable[str]) -> Entry | None:
    return next((table[key] for key in keys if key in table), None)
