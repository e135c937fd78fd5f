"""Pairs of the standard's genes, with their evidence and whether they share a group."""

from dataclasses import dataclass

import numpy as np

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.errors import InputError
from pathloom.core.genes import GeneSets
from pathloom.core.parallel import Workers
from pathloom.linkage.channels import Channel

BLOCK = 128  # genes whose rows of evidence are held at once
MOST_RELATED, MOST_UNRELATED = 100_000, 250_000
FEWEST_PAIRS = 20


@dataclass(frozen=True)
class Examples:
    first: Ints
    second: Ints
    bins: Ints  # (channels, pairs)
    related: Flags
    weights: Floats  # how many pairs each stands for

    @property
    def base_rate(self) -> float:
        return float(self.weights[self.related].sum() / self.weights.sum())

    def take(self, chosen: Flags) -> "Examples":
        return Examples(*(part[..., chosen] for part in vars(self).values()))


def blocks(genes: Ints) -> list[Ints]:
    return np.array_split(genes, -(-len(genes) // BLOCK))


def draw_examples(channels: list[Channel], standard: GeneSets, seed: int, workers: Workers) -> Examples:
    """Sample the pairs, but keep far more of those with a link: they are rare, and set the top of the scale."""
    by_gene = standard.members.T.tocsr()
    known = np.diff(by_gene.indptr) > 0
    genes = np.flatnonzero(known)
    related = sum(int((by_gene[rows] @ standard.members).nnz) - len(rows) for rows in blocks(genes)) // 2
    unrelated = len(genes) * (len(genes) - 1) // 2 - related
    if min(related, unrelated) < FEWEST_PAIRS:
        raise InputError(
            f"standard: {related:,} pairs of its genes share a group and {unrelated:,} do not, and learning needs at "
            f"least {FEWEST_PAIRS} of each. Give more groups."
        )

    def draw(rows: Ints) -> Examples:
        bins = np.array([channel.bins(rows) for channel in channels])
        shared = (by_gene[rows] @ standard.members).toarray()
        linked = np.any([plane >= channel.first_link for plane, channel in zip(bins, channels, strict=True)], axis=0)
        chances = np.where(shared, MOST_RELATED / related, MOST_UNRELATED / unrelated * np.where(linked, 4, 0.7)).clip(
            max=1
        )
        drawn = np.random.default_rng([seed, rows[0]]).random(shared.shape) < chances
        place, other = np.nonzero(drawn & known & (rows[:, None] < np.arange(len(known))))
        weights = (1 / chances[place, other]).astype(np.float32)
        return Examples(
            rows[place].astype(np.int32), other.astype(np.int32), bins[:, place, other], shared[place, other], weights
        )

    parts = [vars(part).values() for part in workers.map(draw, blocks(genes))]
    return Examples(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))
