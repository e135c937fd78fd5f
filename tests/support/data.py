from pathlib import Path

import numpy as np
import pandas as pd

ORACLES = Path(__file__).parents[1] / "oracles"
METHODS = ("order", "pc", "hill-climb", "sparse-candidate")
TEXTBOOK = {"resamples": 0, "transform": "none", "structure_prior": "uniform"}


def linear(arcs, samples=400, seed=0, names=None, weight=0.8):
    """`arcs` such as "AC BC CD", listed so that parents come first."""
    random, pairs = np.random.default_rng(seed), arcs.split()
    table = pd.DataFrame({name: random.standard_normal(samples) for name in names or sorted(set("".join(pairs)))})
    for source, target in pairs:
        table[target] += weight * table[source]
    return table


def noise(samples, variables, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((samples, variables))).add_prefix("m")


def notes_of(result):
    return "\n".join(map(str, result.notes))


def oracle(folder, name):
    return pd.read_csv(ORACLES / folder / f"{name}.tsv", sep="\t", keep_default_na=False)
