"""Each variable's ancestors, as a bitset."""

from typing import NamedTuple

import numpy as np

from pathloom.bayes.kernels.families import Dag
from pathloom.core.arrays import Flags, Ints, Words
from pathloom.core.jit import helper, inlined, kernel


class Ancestry(NamedTuple):
    bits: Words  # (variables, words); a variable counts as its own ancestor
    stale: Flags
    stack: Ints  # scratch


@inlined
def is_ancestor(ancestry: Ancestry, earlier: int, later: int) -> bool:
    return bool((ancestry.bits[later, earlier >> 6] >> np.uint64(earlier & 63)) & np.uint64(1))


@helper
def refresh(ancestry: Ancestry, dag: Dag) -> None:
    """Recompute the stale rows, parents before children."""
    stale, stack = ancestry.stale, ancestry.stack
    for start in range(len(stale)):
        depth, stack[0] = int(stale[start]), start
        while depth:
            child, waiting = stack[depth - 1], -1
            parents = dag.parents[child, : dag.sizes[child]]
            for parent in parents:
                if stale[parent]:
                    waiting = parent
            if waiting >= 0:
                stack[depth] = waiting
                depth += 1
                continue
            row = ancestry.bits[child]
            for word in range(len(row)):
                row[word] = 0
            row[child >> 6] = np.uint64(1) << np.uint64(child & 63)
            for parent in parents:
                inherited = ancestry.bits[parent]
                for word in range(len(row)):
                    row[word] |= inherited[word]
            stale[child] = False
            depth -= 1


@kernel
def count_ancestors(ancestry: Ancestry, dag: Dag, counts: Ints) -> None:
    """Add one to counts[later, earlier] for each directed path."""
    refresh(ancestry, dag)
    for later in range(len(counts)):
        for word in range(ancestry.bits.shape[1]):
            bits, tally = ancestry.bits[later, word], counts[later, word * 64 : word * 64 + 64]
            if bits:
                for bit in range(len(tally)):
                    tally[bit] += (bits >> np.uint64(bit)) & np.uint64(1)
        counts[later, later] = 0
