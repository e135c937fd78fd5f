"""KofamScan's detailed output, with tabs or aligned by spaces."""

import re

from pathloom.core.errors import counted
from pathloom.core.genome import KO_ID, Gene, Genome
from pathloom.formats.genomes.annotation import identifiers
from pathloom.formats.table import Table

HIT = re.compile(r"^(\*?)[ \t]+(\S+)[ \t]+(K\d{5})[ \t]+(?:(?:[-+\d.e]+)[ \t]+){2,3}\"?(.*?)\"?[ \t]*$", re.M)


def parse_kofam(text: str, name: str) -> Genome:
    return _genome(HIT.findall(text), name)


def _genome(hits: list[tuple[str, str, str, str]], name: str) -> Genome:
    genes = [Gene(gene, "", *identifiers(definition, references=ko)) for star, gene, ko, definition in hits if star]
    weak = len(hits) - len(genes)
    set_aside = [f"{counted(weak, 'hit')} without *, which are below KofamScan's threshold"] * bool(weak)
    return Genome(name, genes, "KofamScan", set_aside=set_aside)


def kofam_in_table(table: Table, name: str) -> Genome:
    """Read the same rows after a spreadsheet has saved them."""
    rows = zip(
        table.cells.tolist(), table.column("gene name"), table.column("KO"), table.column("KO definition"), strict=True
    )
    return _genome(
        [("*" * ("*" in cells), gene, ko, definition) for cells, gene, ko, definition in rows if KO_ID.match(ko)], name
    )
