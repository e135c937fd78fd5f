"""From the user's files to a study: read, join the sample sheet, and give each column its role."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pathloom.api.options import LearnOptions
from pathloom.bayes.study import Study
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.measurements import Measurements
from pathloom.core.names import NameIndex, fold
from pathloom.core.notes import Notes
from pathloom.formats import annotations
from pathloom.formats.files import fingerprint, fingerprint_of_values, is_path
from pathloom.formats.frames import from_frame
from pathloom.formats.measurements import MOST_LABELS, Layout, read_measurements, read_sample_sheet
from pathloom.formats.orientation import names_samples
from pathloom.formats.table import Table, header_key, read_rows, read_table

BATCH = re.compile(r"(batch|plate|run)(id|no|nr|num|number|name)?")
FEW_CODES = 5
DESIGN = ("time", "series", "target")
UNPERTURBED = ("none", "wt", "wild type", "wildtype", "control", "-", "0")


@dataclass
class Inputs:
    """Reads everything that `learn` is given, and remembers what it read."""

    source: Any
    options: LearnOptions
    notes: Notes
    hashes: dict[str, dict[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        options, early = self.options, Notes(aloud=False)
        sheet = self.table("samples")
        described = [table for role in ("compounds", "annotations") if (table := self.table(role, annotations.HEADERS))]
        known = [cell for table in described for cell in table.cells[:, 0]] + self._typed("variables")
        ids = [] if sheet is None else sheet.cells[:, 0].tolist()
        layout = Layout(options.samples_in, options.sheet, options.decimal, ids, known)
        if isinstance(self.source, np.ndarray) and self.source.ndim != 2:
            raise InputError(f"table: an array needs 2 dimensions, samples by variables, not {self.source.ndim}.")
        if isinstance(self.source, pd.DataFrame | np.ndarray):
            data = from_frame(
                pd.DataFrame(self.source) if isinstance(self.source, np.ndarray) else self.source, layout, early
            )
        else:
            data = read_measurements(self.source, layout, early)
        self.hashes["table"] = (
            fingerprint(self.source) if is_path(self.source) else fingerprint_of_values(data.names, data.values)
        )
        self.counts = {"samples": data.sample_count, "variables": len(data.names)}
        if not data.values.size:
            raise InputError(
                f"{self.hashes['table']['name']}: holds no measurements. Check the separator and the header."
            )
        missing = np.count_nonzero(np.isnan(data.values)) / data.values.size
        self.notes.say(
            f"Read {counted(data.sample_count, 'sample')} x {counted(len(data.names), 'variable')}, "
            f"{missing:.{int(0 < missing < 0.1)}%} missing."
        )
        for note in early.entries:
            self.notes.add(note)
        self.own_columns = data.names
        self.data = data if sheet is None else data.joined(self._matched_sheet(sheet, data))
        frames = [annotations.annotations_for(table, data.names, self.notes).set_index("name") for table in described]
        self.annotations = None if not frames else frames[0] if len(frames) == 1 else frames[0].combine_first(frames[1])
        self.index = NameIndex(
            self.data.names, aliases(None if self.annotations is None else self.annotations.reset_index())
        )

    def table(self, role: str, expected: Any = ()) -> Table | None:
        source = getattr(self.options, role)
        if source is None:
            return None
        table = read_table(source, role, expected=expected)
        self.hashes[role] = fingerprint(source)
        return table

    def names(self, role: str, forgiving: bool = False) -> list[str]:
        """Resolve an option's names. If `forgiving`, those that were not measured are listed and left out."""
        typed = self.index.split(self._typed(role))
        if not forgiving:
            return list(dict.fromkeys(self.index.require(name, role) for name in typed))
        if unknown := [name for name in typed if not self.index.get(name)]:
            if len(unknown) == len(typed):
                self.index.require(unknown[0], role)
            self.notes.warn(f"{role}: {len(unknown):,} of {len(typed):,} are not in the table: {listed(unknown)}.")
        return list(dict.fromkeys(found for name in typed if (found := self.index.get(name))))

    def _typed(self, role: str) -> list[str]:
        """An option's names as given, or those in the first column of the file that it names."""
        given = getattr(self.options, role)
        if isinstance(given, pd.DataFrame):
            return read_table(given, role).cells[:, 0].tolist()
        if given is None or not self._is_file(role):
            return list(given or ())
        rows = [row for _, row in read_rows(given[0]) if not row[0].startswith("#")]
        self.hashes[role] = fingerprint(given[0])
        if not hasattr(self, "index"):
            return [row[0] for row in rows]
        # A list of names with commas in them reads as a table, so try each line whole first.
        rows = [[",".join(row)] if self.index.get(",".join(row)) else row for row in rows]
        # Further cells are names too if they are known; else they are remarks.
        names = [
            cell
            for row in rows
            for place, cell in enumerate(row)
            if cell and (not place or len(rows) == 1 or self.index.get(cell))
        ]
        headed = (
            len(names) > 1
            and not self.index.get(names[0])
            and re.search(r"name|id|gene|orf|tf|variable|regulator|compound|metabolite", names[0], re.I)
        )
        return names[1:] if headed else names

    def _is_file(self, role: str) -> bool:
        given = getattr(self.options, role)
        if not isinstance(given, list) or len(given) != 1 or len(given[0]) > 250:
            return False
        return Path(given[0]).is_file() and not (hasattr(self, "index") and self.index.get(given[0]))

    def _keyword(self, role: str, word: str) -> bool:
        given = getattr(self.options, role)
        return isinstance(given, list) and [name.lower() for name in given] == [word] and given[0] not in self.data.rows

    def _matched_sheet(self, sheet: Table, data: Measurements) -> Measurements:
        """Return the sheet's other columns, in the order of the table's samples."""
        if data.samples is None:
            raise InputError(
                "samples: the table has no sample ids to match the sheet by. Put them in a first column named 'sample'."
            )
        wanted = {_sample_key(sample) for sample in data.samples}
        key = _id_column(sheet, wanted)
        columns = read_sample_sheet(sheet, key, self.options.decimal)
        ids = columns.samples or []
        exact, loose = (
            {name: row for row, name in enumerate(ids)},
            {_sample_key(name): row for row, name in enumerate(ids)},
        )
        rows = [exact.get(sample, loose.get(_sample_key(sample))) for sample in data.samples]
        # A row without values, such as a footnote, is no sample and needs no match.
        empty = np.isnan(data.values).min(axis=0).tolist()
        if absent := [
            sample for sample, row, blank in zip(data.samples, rows, empty, strict=True) if row is None and not blank
        ]:
            raise InputError(
                f"{sheet.name}: lacks {len(absent):,} of the table's {len(rows):,} samples: {listed(absent, 5)}. "
                f"It has {listed(ids, 3)}. Add them, or remove them from the table."
            )
        for name in (name for name, times in Counter(ids).items() if times > 1 and _sample_key(name) in wanted):
            if len({tuple(cells) for cells in sheet.cells[sheet.cells[:, key] == name]}) > 1:
                raise InputError(
                    f"{sheet.place(exact[name])}: sample '{name}' is described twice, differently. Keep one row."
                )
        others = [name for index, name in enumerate(columns.names) if index != key and name not in data.rows]
        if twice := [name for index, name in enumerate(columns.names) if index != key and name in data.rows]:
            self.notes.say(f"In both the table and the sample sheet, and read from the table: {listed(twice)}.")
        return columns.select(others).take_samples(np.array([row or 0 for row in rows]))

    def study(self) -> Study:
        options, data = self.options, self.data
        subset = self.names("variables", forgiving=self._is_file("variables"))
        roots, excluded = self.names("roots"), set(self.names("exclude"))
        coded = set(data.names if self._keyword("discrete", "all") else self.names("discrete"))
        group = None
        if options.group is not None:
            group, data = self._group_column(options.group)
        adjust = [] if self._keyword("adjust", "none") else self.names("adjust")
        for name in {*adjust, group} & {*subset, *roots}:
            raise InputError(f"'{name}' cannot be a node and also be used for --adjust or --group. Choose one.")
        design = {
            role: self.index.require(name, role) for role in DESIGN if (name := getattr(options, role)) is not None
        }
        spoken_for = {*design.values(), *adjust, group, *subset, *roots, *excluded}
        batches = [
            name
            for name in data.names
            if name[:1] in "bBpPrR" and name not in spoken_for and BATCH.fullmatch(header_key(name))
        ]
        not_nodes = {*design.values(), *adjust, *batches, group, *excluded}
        own = [name for name in self.own_columns if name not in not_nodes]
        nodes = list(dict.fromkeys([name for name in subset or own if name not in excluded] + roots))
        nodes = self._without_free_text(nodes, coded, asked={*subset, *roots})
        for name in adjust:
            if name in data.doubts and len(data.levels[name]) > data.sample_count / 3:
                raise InputError(f"{data.doubts[name]} Correct it, or leave the cell blank.")
        discrete = frozenset(name for name in nodes + adjust if name in coded or name in data.levels)
        if (
            not discrete.issuperset(nodes)
            and options.discrete is None
            and not options.discretize
            and _all_codes(data.select(nodes))
        ):
            self.notes.say(
                f"Every variable has at most {FEW_CODES} whole values, so they were read as discrete levels."
            )
            discrete |= set(nodes)
        if not self._keyword("adjust", "none") and options.adjust != []:
            usable = self._usable_batches(batches, discrete.issuperset(nodes))
            adjust += usable
            # Batches 1.1 and 1.2 are labels, whereas a run order that differs for most samples is a drift.
            discrete |= {name for name in usable if len(np.unique(data[name])) <= data.sample_count / 4}
        if len(nodes) < 2:
            raise InputError(
                f"A network needs at least 2 variables, but there {'is 1' if nodes else 'are none'}. Check the "
                "separator and the header."
            )
        taken = {*design.values(), *nodes, *adjust, group, *own}
        return Study(
            data,
            nodes,
            measured=[name for name in own if name not in coded and name not in data.levels and name not in roots],
            discrete=discrete,
            adjust=adjust,
            group=group,
            time=design.get("time"),
            series=design.get("series"),
            target=design.get("target"),
            perturbed=self._perturbed(design["target"]) if "target" in design else {},
            descriptors=[
                name
                for name in data.names
                if name not in taken and (name not in self.own_columns or name in batches or name in data.levels)
            ],
        )

    def _perturbed(self, column: str) -> dict[str, list[int]]:
        """Map each perturbed variable to the codes of the cells that name it."""
        if column not in self.data.levels:
            raise InputError(f"target: '{column}' must name the perturbed variable in each sample, but holds no text.")
        found: dict[str, list[int]] = {}
        unknown = []
        for code, cell in enumerate(self.data.levels[column]):
            for name in [cell] if self.index.get(cell) else map(str.strip, re.split("[;,|+]", cell)):
                if variable := self.index.get(name):
                    found.setdefault(variable, []).append(code)
                elif fold(name) not in UNPERTURBED:
                    unknown.append(name)
        if not found:
            raise InputError(
                f"target: '{column}' names none of the variables. It has {listed(self.data.levels[column])}."
            )
        if unknown:
            self.notes.warn(f"target: {listed(unknown)} are not variables, so their samples count as unperturbed.")
        return found

    def _group_column(self, typed: str) -> tuple[str, Measurements]:
        """Repeated sample ids mark replicates too, though they are no column."""
        if self.index.get(typed) or self.data.samples is None or len(set(self.data.samples)) == self.data.sample_count:
            return self.index.require(typed, "group"), self.data
        labels, codes = np.unique(self.data.samples, return_inverse=True)
        self.notes.say(f"There is no column '{typed}', so samples with the same id are grouped.")
        return typed, self.data.joined(
            Measurements([typed], codes[None].astype(float), levels={typed: labels.tolist()})
        )

    def _without_free_text(self, nodes: list[str], coded: set[str], asked: set[str]) -> list[str]:
        data, aside = self.data, []
        for name in (name for name in nodes if name in data.levels):
            if name in data.doubts and name not in coded:
                raise InputError(
                    f"{data.doubts[name]} Correct it or leave it blank; or name the column in --exclude or --discrete."
                )
            if len(data.levels[name]) > min(MOST_LABELS, max(data.sample_count / 4, 2)) and name not in asked:
                aside.append(name)
        if aside:
            self.notes.warn(f"Set aside as text with too many different values: {listed(aside)}.")
        if counters := [name for name in _counters(data) if name in nodes and name not in asked]:
            self.notes.warn(f"Set aside, since they only count the rows: {listed(counters)}.")
        return [name for name in nodes if name not in aside + counters]

    def _usable_batches(self, batches: list[str], all_discrete: bool) -> list[str]:
        usable = []
        for name in batches:
            if all_discrete:
                self.notes.warn(f"'{name}' cannot be taken out of discrete data. To make it a node: --roots {name}")
            elif len(self.data.levels.get(name, ())) > self.data.sample_count / 2:
                self.notes.warn(f"'{name}' was not taken out, since it differs for most samples.")
            else:
                usable.append(name)
        return usable


def aliases(nodes: pd.DataFrame | None) -> list[tuple[str, str]]:
    """Return (alias, name) for the labels and synonyms in a table of nodes. A label outranks a synonym."""
    if nodes is None:
        return []
    labels = list(nodes[["label", "name"]].dropna().itertuples(index=False)) if "label" in nodes else []
    rows = nodes[["synonyms", "name"]].dropna().itertuples(index=False) if "synonyms" in nodes else []
    taken = {fold(label) for label, _ in labels}
    return labels + [
        (alias, name) for cell, name in rows for alias in annotations.split_synonyms(cell) if fold(alias) not in taken
    ]


def _id_column(sheet: Table, wanted: set[str]) -> int:
    """The column that matches the most samples. With ids 1, 2, 3 a run order does too, so the header decides."""
    keys = [tuple(map(_sample_key, cells)) for cells in sheet.cells.T]
    matches = [len(wanted.intersection(cells)) for cells in keys]
    best = [column for column, count in enumerate(matches) if count == max(matches)]
    best = [column for column in best if names_samples(header_key(sheet.header[column]))] or best
    if max(matches) and len({keys[column] for column in best}) > 1:
        raise InputError(
            f"{sheet.name}: {listed([sheet.header[column] for column in best])} could each hold the sample ids. "
            "Name the right one 'sample', and the others something else."
        )
    return best[0]


def _counters(data: Measurements) -> list[str]:
    if data.sample_count < 10:
        return []
    suspects = np.flatnonzero(data.values[:, -1] - data.values[:, 0] == data.sample_count - 1)
    return [data.names[row] for row in suspects if np.all(np.diff(data.values[row]) == 1)]


def _sample_key(sample: str) -> str:
    """Spreadsheets drop leading zeros, so 007 and 7 are one sample."""
    return sample.lstrip("0") if sample.isdigit() else fold(sample)


def _all_codes(table: Measurements) -> bool:
    rows = (row[~np.isnan(row)] for row in table.values)
    return table.sample_count >= 4 * FEW_CODES and all(
        (row[:50] % 1 == 0).all() and len(np.unique(row)) <= FEW_CODES and (np.unique(row) % 1 == 0).all()
        for row in rows
    )
