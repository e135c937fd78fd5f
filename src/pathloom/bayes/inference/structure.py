"""From a partly directed network to DAGs."""

import itertools
from collections.abc import Iterator

from pathloom.core.models import Structure

Arrow = tuple[int, int]


def extension(count: int, arrows: set[Arrow], lines: set[Arrow]) -> tuple[list[list[int]], bool]:
    """Direct the lines so that no cycle forms. Return each node's parents, and whether no new collider formed.

    The arrows must not form a cycle themselves.
    """
    parents: list[set[int]] = [set() for _ in range(count)]
    children, open_ends = [set[int]() for _ in range(count)], [set[int]() for _ in range(count)]
    for source, target in arrows:
        parents[target].add(source)
        children[source].add(target)
    for first, second in lines:
        open_ends[first].add(second)
        open_ends[second].add(first)

    def can_come_last(node: int) -> bool:
        around = parents[node] | open_ends[node]
        return all(around - {other} <= parents[other] | children[other] | open_ends[other] for other in open_ends[node])

    left, faithful = dict.fromkeys(reversed(range(count))), True
    while left:
        sinks = [node for node in left if not children[node]]
        free = [node for node in sinks if can_come_last(node)]
        faithful &= bool(free)
        for node in free or [min(sinks, key=lambda node: len(open_ends[node]))]:
            del left[node]
            for other in parents[node]:
                children[other].discard(node)
            for other in open_ends[node]:
                open_ends[other].discard(node)
            parents[node] |= open_ends[node]
            open_ends[node] = set()
    return [sorted(found) for found in parents], faithful


def alternatives(model: Structure, nodes: list[int]) -> Iterator[list[list[int]]]:
    """Yield one equivalent DAG for each way to direct the open edges at `nodes`.

    What an intervention does depends only on the parents of the nodes that it sets, so these cover the class.
    """
    lines = {(source, target) for source, target in model.reversible}
    fixed = {(parent, child) for child, parents in enumerate(model.parents) for parent in parents} - lines
    adjacent, colliders = {frozenset(pair) for pair in fixed | lines}, _colliders(model.parents)

    def grow(arrows: set[Arrow], undecided: list[Arrow], free: set[Arrow]) -> Iterator[list[list[int]]]:
        if _has_cycle(arrows):
            return
        parents, faithful = extension(len(model.names), arrows, free)
        if not faithful or {found for found in _colliders(parents) if frozenset(found[1:]) not in adjacent} != wanted:
            return
        if not undecided:
            yield parents
            return
        for way in (undecided[0], undecided[0][::-1]):
            yield from grow(arrows | {way}, undecided[1:], free - {undecided[0]})

    wanted = {found for found in colliders if frozenset(found[1:]) not in adjacent}
    yield from grow(fixed, sorted(line for line in lines if {*line} & {*nodes}), lines)


def _colliders(parents: list[list[int]]) -> set[tuple[int, int, int]]:
    return {(child, *pair) for child, found in enumerate(parents) for pair in itertools.combinations(sorted(found), 2)}


def _has_cycle(arrows: set[Arrow]) -> bool:
    import networkx

    return not networkx.is_directed_acyclic_graph(networkx.DiGraph(list(arrows)))
