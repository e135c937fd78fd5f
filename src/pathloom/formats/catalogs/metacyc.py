"""MetaCyc as a folder of tables, and what its other formats share with that."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pathloom.core.catalog import Catalog, Pathway, Step, in_order
from pathloom.core.errors import InputError, counted, listed
from pathloom.core.genome import ec_numbers
from pathloom.core.lineage import Taxonomy
from pathloom.formats.reference import items
from pathloom.formats.table import Table, read_table
from pathloom.formats.truth import truth

TOP_CLASSES = ("Biosynthesis", "Degradation", "Energy-Metabolism", "Detoxification")
ROOT_CLASSES = {"THINGS", "FRAMES", "Generalized-Reactions", "Pathways", "Super-Pathways"}
NUMERAL = re.compile(r" [IVX]+\b.*| \(.*\)$")


def plain_text(name: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?(?:i|b|em|sub|sup|small)>", "", name, flags=re.I)).split())


def metacyc_pathway(id: str, name: str, steps: list[Step], classes: Iterable[str], taxa: Iterable[str]) -> Pathway:
    """Variants share a name, apart from a numeral or a closing remark."""
    given = list(dict.fromkeys(classes))
    ranked = sorted((name for name in given if name not in ROOT_CLASSES), key=lambda name: name not in TOP_CLASSES)
    return Pathway(
        id,
        name or id,
        in_order(steps),
        tuple(name.replace("-", " ").capitalize() for name in ranked),
        tuple(taxon.removeprefix("TAX-") for taxon in taxa),
        NUMERAL.sub("", name).casefold(),
        "Super-Pathways" in given,
    )


def stray_keys(pathway: str, keys: Iterable[str], steps: list[Step]) -> list[str]:
    reactions = {step.reaction for step in steps}
    return [f"{key} in {pathway}" for key in keys if key not in reactions]


def key_problems(strays: list[str]) -> list[str]:
    return [f"Ignored {counted(len(strays), 'key reaction')} not among the pathway's steps: {listed(strays)}."] * bool(
        strays
    )


def find_file(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)


def cells(table: Table, *names: str) -> Iterator[tuple[str, ...]]:
    """Yield these columns row by row. The first is required, and the others are empty where the table lacks them."""
    optional = ([""] * len(table.lines) if table.find(name) is None else table.column(name) for name in names[1:])
    return zip(table.column(names[0]), *optional, strict=True)


def read_metacyc_tables(folder: Path) -> Catalog:
    steps, pathways, strays = _steps(_table(folder, "steps.tsv", "pathway", "reaction")), [], []
    columns = "pathway", "name", "top_classes", "all_classes", "direct_classes", "taxonomic_range", "is_superpathway"
    table = _table(folder, "pathways.tsv", "pathway", "name")
    for id, name, top, every, direct, taxa, combined, keys in cells(table, *columns, "key_reactions"):
        classes = [name for name in items(f"{top};{every}") if name not in items(direct)] + list(items(direct))
        own = [step._replace(key=True) if step.reaction in items(keys) else step for step in steps.pop(id, [])]
        strays += stray_keys(id, items(keys), own)
        classes += ["Super-Pathways"] * bool(truth(combined))
        pathways.append(metacyc_pathway(id, plain_text(name), own, classes, items(taxa)))
    problems = key_problems(strays)
    if steps:
        problems.append(f"Ignored the steps of {listed(list(steps))}, which pathways.tsv does not list.")
    return Catalog(folder.resolve().name, "metacyc", pathways, _taxa(folder), problems)


def _table(folder: Path, name: str, *expected: str) -> Table:
    if (path := find_file(folder, name)) is None:
        raise InputError(f"{folder}: holds no {name}. A catalog folder needs pathways.tsv and steps.tsv.")
    return read_table(path, "catalog", expected=expected)


def _steps(table: Table) -> dict[str, list[Step]]:
    steps = defaultdict(list)
    table.column("reaction")
    columns = "reaction", "ec", "enzyme_name", "is_key", "is_spontaneous", "predecessors"
    for pathway, reaction, ecs, name, key, spontaneous, before, left, right in cells(
        table, "pathway", *columns, "main_substrates", "main_products"
    ):
        flags = bool(truth(key)), bool(truth(spontaneous))
        steps[pathway].append(
            Step(reaction, ec_numbers(ecs), items(name), *flags, items(before), items(left), items(right))
        )
    return steps


def _taxa(folder: Path) -> Taxonomy:
    taxonomy = Taxonomy()
    if find_file(folder, "taxa.tsv"):
        for taxon, name, lineage in cells(
            _table(folder, "taxa.tsv", "taxid", "name"), "taxid", "name", "lineage_taxids"
        ):
            taxonomy.add(list(dict.fromkeys([taxon, *items(lineage)])), items(name))
    return taxonomy
