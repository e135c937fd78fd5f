"""The enzymes and taxa that ship with Pathloom, and the public files that extend them."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from pathloom.core.catalog import Enzymes
from pathloom.core.errors import InputError
from pathloom.core.genome import GO_TERM, ec_numbers
from pathloom.core.lineage import Taxonomy
from pathloom.formats.files import PathName, read_text

DATA = Path(__file__).parent.parent / "data"


def items(cell: str, separator: str = ";") -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split(separator)))) if cell else ()


def packaged_rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / name).read_text("utf-8").splitlines()[2:]]


@cache
def built_in_taxa() -> Taxonomy:
    taxonomy = Taxonomy()
    for taxon, ancestor, names in packaged_rows("taxa.tsv"):
        taxonomy.add([taxon, ancestor], items(names))
    return taxonomy


@cache
def built_in_enzymes() -> Enzymes:
    enzymes = Enzymes()
    for ec, names, terms, formerly in packaged_rows("enzymes.tsv"):
        enzymes.names[ec] = items(names)
        enzymes.go.update(dict.fromkeys(items(terms), (ec,)))
        for former in items(formerly):
            enzymes.transfers[former] = (*enzymes.transfers.get(former, ()), ec)
    return enzymes


def read_enzyme_dat(path: PathName) -> Enzymes:
    """Read the names and transferred numbers of SIB's ENZYME database."""
    entries: dict[str, dict[str, str]] = defaultdict(lambda: {"DE": "", "AN": ""})
    ec = ""
    for code, text in re.findall(r"^(ID|DE|AN)   (.*?)\s*$", read_text(path), re.M):
        if code == "ID":
            ec = text
        else:
            entries[ec][code] += text + {".": "\n", "-": ""}.get(text[-1:], " ")
    if not entries:
        raise InputError(f"{path}: holds no ENZYME entries (lines that start with ID and DE). Give enzyme.dat.")
    enzymes = Enzymes()
    for ec, entry in entries.items():
        if entry["DE"].startswith("Transferred entry"):
            enzymes.transfers[ec] = ec_numbers(entry["DE"])
        elif not entry["DE"].startswith("Deleted entry"):
            enzymes.names[ec] = items(entry["DE"] + entry["AN"], ".\n")
    return enzymes


def read_ec2go(path: PathName) -> Enzymes:
    """Read lines that each pair an EC number with a GO term, as the Gene Ontology's ec2go does."""
    enzymes = Enzymes()
    for line in read_text(path).splitlines():
        if not line.startswith("!") and (ecs := ec_numbers(line)):
            for term in GO_TERM.findall(line):
                enzymes.go[term] = (*enzymes.go.get(term, ()), ecs[0])
    if not enzymes.go:
        raise InputError(f"{path}: has no line with both an EC number and a GO term. Give the ec2go file.")
    return enzymes
