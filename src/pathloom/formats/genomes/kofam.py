"""KofamScan's detailed output, with tabs or aligned by spaces."""

import re

from pathloom.core.errors import counted
from pathloom.core.genome import Gene, Genome
from pathloom.formats.genomes.annotation import identifiers

HIT = re.compile(r"^(\*?)[ \t]+(\S+)[ \t]+(K\d{5})[ \t]+(?:(?:[-+\d.e]+)[ \t]+){2,3}\"?(.*?)\"?[ \t]*$", re.M)


def parse_kofam(text: str, name: str) -> Genome:
    hits = HIT.findall(text)
    genes = [Gene(gene, "", *identifiers(definition, references=ko)) for star, gene, ko, definition in hits if star]
    weak = len(hits) - len(genes)
    set_aside = [f"{counted(weak, 'hit')} without *, which are below KofamScan's threshold"] * bool(weak)
    return Genome(name, genes, "KofamScan", set_aside=set_aside)
