"""A small simulated organism with its evidence in files."""

import numpy as np
import pandas as pd

from pathloom.linkage.simulate import Organism

PLAN = 'genes = "genes.tsv"\nstandard = "standard.gmt"\n'


def write_organism(folder):
    """Gene n is SIMn, with the symbol ABCn. The first four processes are not in the standard."""
    organism = Organism(900, np.random.default_rng(1))
    numbers = np.arange(1, 901).astype(str).astype(object)
    genes = pd.DataFrame(
        {
            "ORF": organism.names,
            "Symbol": "ABC" + numbers,
            "Aliases": "OLD" + numbers,
            "UniProt": "P1" + pd.Series(numbers).str.zfill(4),
        }
    )
    genes.loc[[0, 1], "Aliases"] = ["OLD1|TWICE|ABC3|ARG5,6", "OLD2|TWICE"]
    tables = {
        "genes": genes,
        "binding": organism.pairs(0.4, 1),
        "lethal": organism.pairs(0.2, 1),
        "expression": organism.profiles(20, 1),
        "places": organism.attributes(8, 0.6),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    (folder / "standard.gmt").write_text(organism.gmt(range(4, len(organism.processes))))
    (folder / "held_out.gmt").write_text(organism.gmt(range(4)))
    (folder / "evidence.toml").write_text(
        PLAN + section("binding.tsv", 'type = "physical"') + section("lethal.tsv", 'type = "genetic"')
        + section("expression.tsv", 'kind = "profiles"') + section("places.tsv", 'kind = "attributes"')
    )  # fmt: skip
    return organism


def section(file, *lines):
    return "\n".join(["[[evidence]]", f"file = '{file}'", *lines, ""])
