"""An organism's genes, the names that they go by, and groups of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.core.arrays import Ints
from pathloom.core.names import fold

# The surest kind of name first: a symbol outranks another gene's alias.
NAME_COLUMNS = ("name", "label", "sgd", "uniprot", "ncbi", "synonyms")
DECORATED = re.compile(
    r"\d+\.(.+)|([A-Z][A-Z0-9]{5,9})-(?:\d+|PRO_\d+)|(ENS\w+)\.\d+"
)  # STRING ids, isoforms, versions


@dataclass(frozen=True)
class Genes:
    table: pd.DataFrame  # name, and any of label, synonyms, description and the database ids

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def index(self) -> dict[str, list[int]]:
        """Map each folded name to the genes that have the best claim to it."""
        index: dict[str, list[int]] = {}
        for column in reversed([column for column in NAME_COLUMNS if column in self.table]):
            claims: dict[str, dict[int, None]] = {}
            for gene, cell in enumerate(self.table[column].fillna("").tolist()):
                for name in [cell] if column in ("name", "label") else re.split("[|;]", cell):
                    claims.setdefault(fold(name), {})[gene] = None
            index |= {name: list(genes) for name, genes in claims.items() if name}
        return index

    @cached_property
    def symbols(self) -> np.ndarray:
        """Each gene's symbol, or its id if it has none."""
        names = self.table["name"]
        return (self.table["label"].fillna(names) if "label" in self.table else names).to_numpy(object)

    def candidates(self, name: str) -> list[int]:
        found = self.index.get(fold(name))
        if found is None and (match := DECORATED.fullmatch(name.strip())):
            found = self.index.get(fold(next(filter(None, match.groups()))))
        return found or []

    def numbers(self, cells: Iterable[str]) -> Ints:
        """Return each cell's gene, or -1. A cell may list names with |; the first unambiguous one counts."""
        codes, distinct = pd.factorize(np.asarray(cells, object))

        def first(cell: str) -> int:
            return next((found[0] for name in cell.split("|") if len(found := self.candidates(name)) == 1), -1)

        return np.array([*map(first, distinct), -1])[codes]


@dataclass(frozen=True)
class GeneSets:
    ids: list[str]
    names: list[str]
    members: sparse.csr_array  # (sets, genes), boolean

    @classmethod
    def of(cls, ids: list[str], names: list[str], sets: Ints, genes: Ints, count: int) -> "GeneSets":
        """Build from (set, gene) memberships, which may repeat; gene -1 is left out."""
        known = genes >= 0
        return cls(
            ids, names, sparse.csr_array((np.ones(known.sum(), bool), (sets[known], genes[known])), (len(ids), count))
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, number: int) -> Ints:
        return self.members.indices[self.members.indptr[number] : self.members.indptr[number + 1]]

    @property
    def sizes(self) -> Ints:
        return np.diff(self.members.indptr)

    def take(self, numbers: Ints) -> "GeneSets":
        return GeneSets([self.ids[n] for n in numbers], [self.names[n] for n in numbers], self.members[numbers])

    def sized(self, fewest: int, most: float) -> "GeneSets":
        return self.take(np.flatnonzero((self.sizes >= fewest) & (self.sizes <= most)))
