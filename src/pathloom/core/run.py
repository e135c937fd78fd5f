"""The record of one run: enough to understand its result, and to repeat it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pathloom.core.notes import Note
from pathloom.core.version import __version__


@dataclass
class Run:
    command: str
    parameters: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, dict[str, str]] = field(default_factory=dict)  # by role: each file's name and sha256
    input: dict[str, int] = field(default_factory=dict)  # counts, as read
    facts: dict[str, Any] = field(default_factory=dict)  # what the run decided and measured
    notes: list[Note] = field(default_factory=list)
    pathloom_version: str = __version__


class LazyTables(Mapping[str, pd.DataFrame]):
    """A result's tables by name. One given as a function is computed when it is first asked for."""

    def __init__(self, tables: Mapping[str, pd.DataFrame | Callable[[], pd.DataFrame]]) -> None:
        self._tables = dict(tables)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if callable(self._tables[name]):
            self._tables[name] = self._tables[name]()
        return self._tables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)
