"""Small simulated genomes and catalogs."""

import numpy as np
import pandas as pd

from pathloom.core.genome import Gene
from pathloom.formats.catalogs.plain import core_catalog, parse_plain
from pathloom.formats.reference import built_in_enzymes, built_in_taxa
from pathloom.metabolism.matching.matcher import MARKERS
from pathloom.metabolism.reference import Reference


def table_of(*ecs):
    return pd.DataFrame({"gene": [f"g{number}" for number in range(1, len(ecs) + 1)], "ec": ecs})


def catalog_text(**pathways):
    """Each pathway is a list of lines, in which a letter alone stands for a step: a is EC 1.1.1.1, b 1.1.1.2."""

    def line(text):
        return text if ":" in text else f"step: {text[:-1]} 1.1.1.{ord(text[-1]) - 96}"

    return "\n".join(f"pathway: {id}\n" + "\n".join(map(line, lines)) for id, lines in pathways.items())


def evidence_of(letters, taxon="", **pathways):
    reference = Reference(
        parse_plain(catalog_text(**pathways), "test", built_in_taxa()), built_in_enzymes(), built_in_taxa()
    )
    genes = [Gene(letter, ecs=(f"1.1.1.{ord(letter) - 96}",)) for letter in letters]
    return reference.evidence(genes, built_in_taxa().lineage(taxon))


def core_reference():
    return Reference(core_catalog(built_in_taxa()), built_in_enzymes(), built_in_taxa())


def simulated_gold(count, seed=0):
    """Return genomes that each hold half of the core catalog, less a tenth of its enzymes, and their labels."""
    random, pathways = np.random.default_rng(seed), core_catalog(built_in_taxa()).pathways
    genomes, labels = {}, []
    for number in range(count):
        present = random.random(len(pathways)) < 0.5
        ecs = sorted(
            {step.ecs[0] for pathway, has in zip(pathways, present, strict=True) if has for step in pathway.steps}
        )
        genomes[f"sim{number}"] = table_of(*MARKERS, *(ec for ec in ecs if random.random() > 0.1))
        labels += [(f"sim{number}", pathway.id, int(has)) for pathway, has in zip(pathways, present, strict=True)]
    return genomes, pd.DataFrame(labels, columns=["genome", "pathway", "present"])
