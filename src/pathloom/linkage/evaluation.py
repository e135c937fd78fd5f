"""Myers' protocol: query with some of a group's genes, and see how soon the rest come back."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.core.arrays import Ints
from pathloom.core.genes import GeneSets
from pathloom.core.parallel import Workers
from pathloom.linkage.map import LinkageMap
from pathloom.linkage.settings import METHODS

QUERY_SIZE, NOISY_QUERY_SIZE, FEWEST_LEFT = 10, 20, 5
SIZES, NOISES = (4, 5, 10, 20, 40, 60), (0, 0.25, 0.5, 0.75)
RECALLS = np.arange(1, 21) / 20
NETWORK_SIZES = (5, 10, 20, 30, 40, 50, 75, 100, 150, 200, 250, 300)


@dataclass(frozen=True)
class Trial:
    study: str
    variant: str
    method: str
    types: frozenset[str] | None = None
    size: int = QUERY_SIZE
    noise: float = 0


def trials(linkage: LinkageMap, studies: Sequence[str], method: str, size: int) -> list[Trial]:
    planned = [Trial("methods", name, name, size=size) for name in METHODS]
    # The learned ranker knows only the full evidence, so the types are compared on a search that takes any.
    plain = "diffusion" if method == "learned" else method
    planned += [
        Trial("types", "all", plain, size=size),
        *(Trial("types", kind, plain, frozenset([kind]), size) for kind in linkage.types),
    ]
    planned += [Trial("sizes", str(count), method, size=count) for count in SIZES]
    planned += [Trial("noise", f"{noise:.0%}", method, size=NOISY_QUERY_SIZE, noise=noise) for noise in NOISES]
    return [trial for trial in planned if trial.study in studies]


def run_trial(
    linkage: LinkageMap, groups: GeneSets, trial: Trial, replicates: int, seed: int, workers: Workers
) -> pd.DataFrame:
    """Return one row for each group that is large enough, with its measures averaged over the queries."""
    view, names = linkage.view(trial.types), linkage.genes.table["name"].to_numpy(object)

    def test(number: int) -> dict[object, object]:
        members, random = groups[number], np.random.default_rng([seed, number])
        queries = np.zeros((len(names), replicates), np.float32)
        strangers = round(trial.noise * trial.size)
        for replicate in range(replicates):
            queries[
                _draw(groups.ids[number], seed * replicates + replicate, members, names)[: trial.size - strangers],
                replicate,
            ] = 1
            queries[
                random.choice(np.setdiff1d(np.arange(len(names)), members), strangers, replace=False), replicate
            ] = 1
        scores = np.where(queries > 0, -np.inf, view.scores(trial.method, queries))
        found = [measures(member_ranks(column, members, random)) for column in scores.T]
        return {
            "study": trial.study,
            "variant": trial.variant,
            "group": groups.ids[number],
            "genes": len(members),
        } | dict(zip(found[0], np.mean([list(row.values()) for row in found], axis=0), strict=True))

    usable = (groups.sizes >= trial.size + FEWEST_LEFT) & (groups.sizes <= len(names) - trial.size)
    return pd.DataFrame(workers.map(test, np.flatnonzero(usable).tolist()))


def _draw(group: str, replicate: int, members: Ints, names: np.ndarray) -> Ints:
    """Shuffle a group by hashes of names, so that any program can repeat the queries."""
    return members[
        np.argsort([hashlib.sha256(f"{group}|{replicate}|{name}".encode()).hexdigest() for name in names[members]])
    ]


def member_ranks(scores: np.ndarray, members: Ints, random: np.random.Generator) -> Ints:
    """Return the rising ranks of the members outside the query, whose genes score -inf. Ties fall at random."""
    shuffled, ranks = random.permutation(len(scores)), np.empty(len(scores), np.int64)
    ranks[shuffled[np.argsort(-scores[shuffled], kind="stable")]] = np.arange(1, len(scores) + 1)
    return np.sort(ranks[members[scores[members] > -np.inf]])


def measures(ranks: Ints) -> dict[object, float]:
    precisions = np.arange(1, len(ranks) + 1) / ranks
    at_recall = precisions[np.ceil(RECALLS * len(ranks) - 1e-9).astype(int) - 1]
    recovered = np.searchsorted(ranks, NETWORK_SIZES, "right") / len(ranks)
    return {
        "average_precision": precisions.mean(),
        "precision_at_half_recall": at_recall[len(RECALLS) // 2 - 1],
        **{("precision", recall): value for recall, value in zip(RECALLS.tolist(), at_recall, strict=True)},
        **{("recovered", size): value for size, value in zip(NETWORK_SIZES, recovered, strict=True)},
    }


def summarised(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    keys, headline = ["study", "variant"], ["average_precision", "precision_at_half_recall"]
    groups = results[[*keys, "group", "genes", *headline]].copy()
    # The paper's yardstick: does a group keep nine tenths of its clean score, or of its score at its best size?
    by_group = groups.groupby(["study", "group"], sort=False).average_precision
    reference = by_group.transform("max").where(groups.study == "sizes", by_group.transform("first"))
    groups["within_a_tenth"] = groups.average_precision >= 0.9 * reference
    summary = groups.groupby(keys, sort=False).agg(
        groups=("group", "size"),
        **{name: (name, "mean") for name in headline},
        within_a_tenth=("within_a_tenth", "sum"),
    )
    means = results.drop(columns=["group", "genes"]).groupby(keys, sort=False).mean()

    def curve(measure: str, axis: str) -> pd.DataFrame:
        rows = [
            (*key, column[1], value)
            for key, row in means.iterrows()
            for column, value in row.items()
            if column[0] == measure
        ]
        return pd.DataFrame(rows, columns=[*keys, axis, measure])

    tables = {
        "summary": summary.reset_index(),
        "groups": groups,
        "precision_recall": curve("precision", "recall"),
        "recovery": curve("recovered", "added_genes"),
    }
    return {name: table.round(5) for name, table in tables.items()}
