"""MetaCyc as gapseq's meta_pwy.tbl, which has no step order."""

from pathlib import Path

from pathloom.core.catalog import Catalog, Step
from pathloom.core.genome import ec_numbers
from pathloom.formats.catalogs.metacyc import cells, key_problems, metacyc_pathway, plain_text, stray_keys
from pathloom.formats.reference import items
from pathloom.formats.table import read_table
from pathloom.formats.truth import truth

COLUMNS = "id", "name", "hierarchy", "taxrange", "reaId", "reaEc", "keyRea", "reaName", "spont", "superpathway"


def read_gapseq(path: Path) -> Catalog:
    pathways, strays = [], []
    for row in cells(read_table(path, "catalog", expected=COLUMNS), *COLUMNS):
        id, name, classes, taxa, reactions, ecs, keys, names, spontaneous, combined = (
            cell.replace("|", "") for cell in row
        )
        ids, key_ids = items(reactions, ","), items(keys.replace(" ", ","), ",")
        steps = [
            Step(reaction, ec_numbers(ec), items(enzyme), reaction in key_ids, reaction in items(spontaneous, ","))
            for reaction, ec, enzyme in zip(
                ids, _aligned(ecs.split(","), ids), _aligned(plain_text(names).split(";"), ids), strict=True
            )
        ]
        strays += stray_keys(id, key_ids, steps)
        every = items(classes, ",") + ("Super-Pathways",) * bool(truth(combined))
        pathways.append(metacyc_pathway(id, plain_text(name), steps, every, items(taxa, ",")))
    return Catalog(path.name, "metacyc", pathways, problems=key_problems(strays))


def _aligned(values: list[str], reactions: tuple[str, ...]) -> list[str]:
    """A list of another length cannot be paired with the reactions."""
    return values if len(values) == len(reactions) else [""] * len(reactions)
