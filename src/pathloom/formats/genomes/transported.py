"""The built-in table of transported compounds."""

from functools import cache

from pathloom.core.solutes import Solute
from pathloom.formats.reference import DATA, items


@cache
def built_in_compounds() -> tuple[Solute, ...]:
    lines = (DATA / "transported.txt").read_text("utf-8").splitlines()
    rows = (line.split("|") for line in lines if line and not line.startswith("#"))
    return tuple(Solute(name.strip(), *map(items, cells)) for name, *cells in rows)
