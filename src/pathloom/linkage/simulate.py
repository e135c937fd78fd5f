"""Seeded evidence about genes whose processes are known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass
class Organism:
    """Half its genes lie in processes of 12 to 40; each source sees some processes well and others not at all."""

    count: int
    random: np.random.Generator

    def __post_init__(self) -> None:
        self.names = np.array([f"SIM{number:05}" for number in range(1, self.count + 1)], object)
        ends = np.cumsum(self.random.integers(12, 41, self.count // 24))
        self.processes = np.split(self.random.permutation(self.count), ends[ends < self.count / 2])[:-1]

    def pairs(self, seen: float, false: float) -> pd.DataFrame:
        """Up to a share `seen` of each process's pairs, among `false` chance links for each gene."""
        ends = [self.random.integers(self.count, size=(int(false * self.count), 2))]
        for members in self.processes:
            ends.append(self.random.choice(members, (int(seen * self.random.random() * len(members) ** 2 / 2), 2)))
        return pd.DataFrame(self.names[np.vstack(ends)], columns=["gene_a", "gene_b"])

    def profiles(self, conditions: int, strength: float) -> pd.DataFrame:
        values = self.random.standard_normal((self.count, conditions))
        for members in self.processes:
            values[members] += strength * self.random.random() * self.random.standard_normal(conditions)
        table = pd.DataFrame(values.round(2), columns=[f"condition {number + 1}" for number in range(conditions)])
        return pd.concat([pd.Series(self.names, name="gene"), table], axis=1)

    def attributes(self, kinds: int, loyalty: float) -> pd.DataFrame:
        held = self.random.integers(kinds, size=self.count)
        for members in self.processes:
            held[members[self.random.random(len(members)) < loyalty]] = self.random.integers(kinds)
        return pd.DataFrame({"gene": self.names, "attribute": [f"compartment {kind + 1}" for kind in held]})

    def gmt(self, numbers: range) -> str:
        return "".join(
            f"P{n + 1}\tsimulated process {n + 1}\t" + "\t".join(self.names[self.processes[n]]) + "\n" for n in numbers
        )
