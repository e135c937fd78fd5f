"""A partly directed graph as edge lists, and the equivalence class of a DAG."""

from typing import NamedTuple

import numpy as np

from pathloom.bayes.kernels.families import Dag
from pathloom.bayes.kernels.orient import HEAD, TAIL, Marked, apply_meek, mark_colliders
from pathloom.bayes.knowledge import Constraints
from pathloom.core.arrays import Flags, Ints

LINE, ARROW, TWO_HEADS, CONFOUNDED, HALF_ARROW, CIRCLES = range(6)  # indices into core.network.KINDS
ONE_WAY, BOTH_WAYS = (ARROW, HALF_ARROW), (TWO_HEADS, CONFOUNDED)


class Pattern(NamedTuple):
    source: Ints
    target: Ints
    heads: Ints


def empty_dag(count: int, max_parents: int) -> Dag:
    return Dag(np.zeros((count, max_parents + 1), np.int32), np.zeros(count, np.int32), np.zeros(count))


def dag_of(count: int, source: Ints, target: Ints, max_parents: int = 0) -> Dag:
    order = np.lexsort((source, target))
    sizes = np.bincount(target, minlength=count)
    dag = empty_dag(count, max(max_parents, int(sizes.max())))
    dag.sizes[:] = sizes
    dag.parents[target[order], places_within(sizes)] = source[order]
    return dag


def arrows_of(dag: Dag) -> tuple[Ints, Ints]:
    target, place = np.nonzero(np.arange(dag.parents.shape[1]) < dag.sizes[:, None])
    return dag.parents[target, place].astype(np.int64), target


def pair_keys(first: Ints, second: Ints, count: int) -> Ints:
    """One number for each pair, whichever end comes first."""
    return np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)


def places_within(sizes: Ints) -> Ints:
    """Count from zero within each of consecutive runs: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def pairs_sharing(keys: Ints, members: Ints) -> tuple[Ints, Ints, Ints]:
    """Return (first, key, second) for each ordered pair of different members that have the same key."""
    order = np.argsort(keys, kind="stable")
    keys, members = keys[order], members[order]
    sizes = np.bincount(keys)
    first = np.repeat(np.arange(len(keys)), sizes[keys])
    second = (np.cumsum(sizes) - sizes)[keys[first]] + places_within(sizes[keys])
    first, second = first[first != second], second[first != second]
    return members[first], keys[first], members[second]


def skeleton_graph(count: int, first: Ints, second: Ints) -> Marked:
    nodes, others = np.concatenate([first, second]), np.concatenate([second, first])
    marks = np.zeros((count, count), np.int8)
    marks[nodes, others] = TAIL
    order = np.lexsort((others, nodes))
    return Marked(np.searchsorted(nodes[order], np.arange(count + 1)), others[order].astype(np.int64), marks)


def impose(graph: Marked, first: Ints, second: Ints, constraints: Constraints) -> bool:
    """Direct the edges that the prior lets point only one way, over any other marks. Say if there were any."""
    if constraints.allows_all:
        return False
    fixed = False
    for source, target in ((first, second), (second, first)):
        one_way = ~constraints.allows(target, source)
        graph.marks[source[one_way], target[one_way]] = HEAD
        graph.marks[target[one_way], source[one_way]] = TAIL
        fixed |= bool(one_way.any())
    return fixed


def propagate(graph: Marked, ambiguous: Ints, with_prior: bool) -> None:
    # Meek's fourth rule can only fire after background knowledge.
    apply_meek(graph, ambiguous, 4 if with_prior else 3, np.zeros(len(graph.neighbours), bool))


def read_marks(graph: Marked, first: Ints, second: Ints) -> Pattern:
    forward, backward = graph.marks[first, second] == HEAD, graph.marks[second, first] == HEAD
    flip = backward & ~forward
    return Pattern(np.where(flip, second, first), np.where(flip, first, second), forward + backward.astype(np.int64))


def equivalence_class(dag: Dag, constraints: Constraints) -> Pattern:
    """Keep only the arrows shared by all DAGs that fit the data as well and obey the prior."""
    source, target = arrows_of(dag)
    graph = skeleton_graph(len(dag.sizes), source, target)
    mark_colliders(graph, dag.parents, dag.sizes)
    propagate(graph, np.zeros(0, np.int64), impose(graph, source, target, constraints))
    return read_marks(graph, source, target)


def on_cycles(count: int, pattern: Pattern) -> Flags:
    """Flag the arrows that lie on a directed cycle."""
    from scipy.sparse import csgraph, csr_array

    arrows = pattern.heads == ARROW
    links = csr_array((np.ones(arrows.sum()), (pattern.source[arrows], pattern.target[arrows])), shape=(count, count))
    component = csgraph.connected_components(links, connection="strong")[1]
    return arrows & (component[pattern.source] == component[pattern.target])
