"""Where an organism stands in NCBI's taxonomy."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from pathloom.core.errors import InputError, suggestion
from pathloom.core.names import fold

BACTERIA, ARCHAEA, EUKARYOTA = DOMAINS = ("2", "2157", "2759")
DECORATION = re.compile(
    r"^(?:[a-z]__|(?:ncbi:?)?(?:taxon|taxid|txid|tax)[:\- ]?(?=\d))|(?-i:_[A-Z]{1,2}\b)|\.0*$", re.I
)
NAMED_AFTER_A_HOST = re.compile(r"metagenom|microbio|\bgut\b|phage|virus|symbiont|pathogen|phytoplasma", re.I)


@dataclass(frozen=True)
class Lineage:
    name: str = ""
    taxa: frozenset[str] = frozenset()  # NCBI ids: the taxon and its ancestors. Empty if unknown
    lowest: str = ""  # set if the organism may lie anywhere under this taxon


class Dump(Protocol):
    def path_to_root(self, taxon: str) -> list[str]: ...


@dataclass
class Taxonomy:
    """Ancestors and names, pooled from sources that may each skip ranks."""

    ancestors: dict[str, set[str]] = field(default_factory=dict)
    ids: dict[str, str] = field(default_factory=dict)  # by folded name
    names: dict[str, str] = field(default_factory=dict)
    dump: Dump | None = None

    def add(self, path_to_root: list[str], names: Iterable[str] = ()) -> None:
        for taxon, ancestor in pairwise(path_to_root):
            self.ancestors.setdefault(taxon, set()).add(ancestor)
        for name in names:
            self.names.setdefault(path_to_root[0], name)
            self.ids.setdefault(fold(name), path_to_root[0])

    def __or__(self, other: "Taxonomy") -> "Taxonomy":
        mine, theirs = self.ancestors, other.ancestors
        ancestors = {taxon: mine.get(taxon, set()) | theirs.get(taxon, set()) for taxon in mine | theirs}
        return Taxonomy(ancestors, other.ids | self.ids, other.names | self.names, self.dump or other.dump)

    def above(self, taxon: str) -> frozenset[str]:
        """Return the taxon and all its ancestors."""
        found = (self.dump.path_to_root(taxon) if self.dump else []) or [taxon]
        for known in found:
            found += [ancestor for ancestor in self.ancestors.get(known, ()) if ancestor not in found]
        return frozenset(found)

    def find(self, word: str) -> str | None:
        """Return the id of a name or an id, if it is known."""
        taxon = word if word in self.ancestors else self.ids.get(fold(word.replace("_", " ")))
        return taxon or next(iter(self.dump.path_to_root(word) if self.dump else []), None)

    def lineage(self, text: str) -> Lineage:
        """Resolve a name, an id, or a lineage of either. The result is empty if no part of it is known."""
        words = _words(text)
        found = [self.find(word) for word in words]
        known = [taxon for taxon in found if taxon] or [taxon for word in words for taxon in self._by_prefix(word)]
        if not known:
            return Lineage()
        lowest = max(known, key=lambda taxon: len(self.above(taxon)))
        # Unknown names further down place the organism outside the known taxa there.
        ends_here = len(words) == 1 or found[-1] is not None
        name = self.names.get(lowest) or next((word for word in words[::-1] if not word.isdigit()), lowest)
        return Lineage(name, frozenset().union(*map(self.above, known)), lowest if ends_here else "")

    def require(self, text: str, where: str) -> Lineage:
        lineage = self.lineage(text)
        if not lineage.taxa:
            word = next(iter(_words(text)), text)
            close = suggestion(word, self.names.values())
            raise InputError(
                f"{where}: '{text}' is not a known taxon. {close + ' ' if close.startswith('Did') else ''}"
                "Give a broader taxon such as Bacteria, a lineage such as 'Bacteria;Bacillota', or NCBI's taxonomy "
                "dump with --taxonomy."
            )
        return lineage

    def _by_prefix(self, name: str) -> list[str]:
        """Fall back from a strain to its species, and from that to its genus."""
        parts = name.split()
        shorter = (self.find(" ".join(parts[:length])) for length in range(len(parts) - 1, 0, -1))
        return [] if NAMED_AFTER_A_HOST.search(name) else [taxon for taxon in shorter if taxon][:1]


def _words(text: str) -> list[str]:
    return [word for part in text.split(";") if (word := DECORATION.sub("", part.strip()))]
