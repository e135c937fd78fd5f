"""Pathway Tools' attribute-value flat files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pathloom.core.catalog import Catalog, Step
from pathloom.core.errors import InputError
from pathloom.core.genome import GO_TERM, ec_numbers
from pathloom.core.lineage import Taxonomy
from pathloom.formats.catalogs.metacyc import find_file, key_problems, metacyc_pathway, plain_text, stray_keys
from pathloom.formats.files import read_text

Frame = dict[str, list[str]]
SYMBOL = re.compile(r'[^\s()"|]+')
SIDE = re.compile(r":(LEFT|RIGHT)-PRIMARIES([^)]*)")


def read_flat_files(folder: Path) -> Catalog:
    frames, reactions, enzymes, classes = (
        _frames(folder, name) for name in ("pathways", "reactions", "enzrxns", "classes")
    )
    if not reactions:
        raise InputError(f"{folder}: holds no reactions.dat, which has the EC numbers. Put it beside pathways.dat.")
    pathways, strays = [], []
    for id, frame in frames.items():
        parts = list(_reached(id, frames, "REACTION-LIST"))
        merged = {
            slot: [value for part in parts if part in frames for value in frames[part][slot]]
            for slot in ("PREDECESSORS", "REACTION-LAYOUT")
        }
        steps = [
            _step(part, reactions, enzymes, merged, frame["KEY-REACTIONS"]) for part in parts if part not in frames
        ]
        strays += stray_keys(id, frame["KEY-REACTIONS"], steps)
        types = [name for direct in frame["TYPES"] for name in list(_reached(direct, classes, "TYPES"))[::-1]]
        name = plain_text(next(iter(frame["COMMON-NAME"]), id))
        pathways.append(metacyc_pathway(id, name, steps, types, frame["TAXONOMIC-RANGE"]))
    return Catalog(folder.resolve().name, "metacyc", pathways, _taxa(classes), key_problems(strays))


def _frames(folder: Path, name: str) -> dict[str, Frame]:
    path = find_file(folder, f"{name}.dat")
    frames: dict[str, Frame] = {}
    frame: Frame = defaultdict(list)
    for slot, value in re.findall(r"^([A-Z][A-Z\d?-]*) - (.*?)\s*$", read_text(path) if path else "", re.M):
        if slot == "UNIQUE-ID":
            frame = frames[value.strip("|")] = defaultdict(list)
        frame[slot].append(value.strip("|"))
    return frames


def _reached(start: str, frames: dict[str, Frame], slot: str) -> Iterator[str]:
    """Yield a frame and all that its slot leads to: sub-pathways' reactions, or a class's ancestors."""
    found = [start]
    for id in found:
        yield id
        found += [value for value in dict.fromkeys(frames[id][slot] if id in frames else ()) if value not in found]


def _step(id: str, reactions: dict[str, Frame], enzymes: dict[str, Frame], pathway: Frame, keys: list[str]) -> Step:
    frame = reactions.get(id, defaultdict(list))
    named = [frame, *(enzymes[enzyme] for enzyme in frame["ENZYMATIC-REACTION"] if enzyme in enzymes)]
    orders = [SYMBOL.findall(entry) for entry in pathway["PREDECESSORS"]]
    layout = next((entry for entry in pathway["REACTION-LAYOUT"] if SYMBOL.findall(entry)[:1] == [id]), "")
    sides = {side: tuple(SYMBOL.findall(compounds)) for side, compounds in SIDE.findall(layout)}
    left, right = sides.get("LEFT", ()), sides.get("RIGHT", ())
    return Step(
        id,
        ec_numbers(" ".join(frame["EC-NUMBER"])),
        tuple(dict.fromkeys(plain_text(name) for entry in named for name in entry["COMMON-NAME"] + entry["SYNONYMS"])),
        id in keys,
        frame["SPONTANEOUS?"] == ["T"],
        tuple(dict.fromkeys(before for order in orders if order[:1] == [id] for before in order[1:])),
        right if ":R2L" in layout else left,
        left if ":R2L" in layout else right,
        tuple(GO_TERM.findall(" ".join(frame["DBLINKS"]))),
    )


def _taxa(classes: dict[str, Frame]) -> Taxonomy:
    taxonomy = Taxonomy()
    for id, frame in classes.items():
        if id.startswith("TAX-"):
            path = [taxon.removeprefix("TAX-") for taxon in [id, *frame["TYPES"][:1]] if taxon.startswith("TAX-")]
            taxonomy.add(path, frame["COMMON-NAME"])
    return taxonomy
