"""Arrows on a skeleton: Meek's rules, and the repair that lets a consensus extend to a DAG."""

import math
from typing import NamedTuple

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.jit import helper, inlined, int64, kernel

ABSENT, TAIL, HEAD = 0, 1, 2


class Marked(NamedTuple):
    """Node a's neighbours are neighbours[starts[a]:starts[a + 1]]; each such entry is a slot."""

    starts: Ints
    neighbours: Ints
    marks: Ints  # [a, b]: the mark at b's end of the edge


@inlined
def _arrow(graph: Marked, source: int, target: int) -> bool:
    return graph.marks[source, target] == HEAD and graph.marks[target, source] == TAIL


@inlined
def _line(graph: Marked, first: int, second: int) -> bool:
    return graph.marks[first, second] == TAIL and graph.marks[second, first] == TAIL


@inlined
def _no_collider(graph: Marked, ambiguous: Ints, first: int, middle: int, last: int) -> bool:
    """Whether the triple is unshielded, and not among the sorted keys of those that the tests left open."""
    if first == last or graph.marks[first, last] != ABSENT:
        return False
    count = len(graph.marks)
    key, low, high = (first * count + middle) * count + last, 0, len(ambiguous)
    while low < high:
        half = (low + high) // 2
        low, high = (half + 1, high) if ambiguous[half] < key else (low, half)
    return low == len(ambiguous) or ambiguous[low] != key


@helper
def _implied(graph: Marked, ambiguous: Ints, rule: int, source: int, target: int) -> bool:
    """Whether Meek's rule number `rule` turns the line between source and target into an arrow."""
    around = graph.neighbours[graph.starts[source] : graph.starts[source + 1]]
    for near in around:
        if rule == 1:
            if _arrow(graph, near, source) and _no_collider(graph, ambiguous, near, source, target):
                return True
        elif _arrow(graph, near, target):
            if rule == 2 and _arrow(graph, source, near):
                return True
            for far in around:
                if rule == 2 or not _line(graph, source, far):
                    continue
                pointing = _line(graph, source, near) and _arrow(graph, far, target)
                if (pointing if rule == 3 else _arrow(graph, far, near)) and _no_collider(
                    graph, ambiguous, far, source, near if rule == 3 else target
                ):
                    return True
    return False


@kernel
def apply_meek(graph: Marked, ambiguous: Ints, rules: int, proposed: Flags) -> None:
    """Apply the first `rules` rules until none fires. Each fires everywhere at once, so order cannot matter."""
    changed = True
    while changed:
        changed = False
        for rule in range(1, rules + 1):
            for source in range(len(graph.marks)):
                for slot in range(graph.starts[source], graph.starts[source + 1]):
                    target = graph.neighbours[slot]
                    proposed[slot] = _line(graph, source, target) and _implied(graph, ambiguous, rule, source, target)
            for source in range(len(graph.marks)):
                for slot in range(graph.starts[source], graph.starts[source + 1]):
                    if proposed[slot]:
                        graph.marks[source, graph.neighbours[slot]] = HEAD
                        changed = True


@kernel
def mark_colliders(graph: Marked, parents: Ints, sizes: Ints) -> None:
    """Draw the arrows of a DAG that meet from parents which are not adjacent."""
    for child in range(len(sizes)):
        for first in parents[child, : sizes[child]]:
            for second in parents[child, : sizes[child]]:
                if first != second and graph.marks[first, second] == ABSENT:
                    graph.marks[first, child] = HEAD


@helper
def _obstacle(graph: Marked, left: Flags, sink: int, other: int) -> int:
    """What keeps this edge from pointing into `sink` unseen: 0 nothing, 1 its arrow, 2 a new collider."""
    if not left[other] or graph.marks[other, sink] != TAIL:
        return 0
    for third in graph.neighbours[graph.starts[sink] : graph.starts[sink + 1]]:
        present = left[third] and graph.marks[sink, third] != ABSENT
        if present and third != other and graph.marks[other, third] == ABSENT:
            return 2
    return int(graph.marks[sink, other] == HEAD)


@kernel
def peel(graph: Marked, left: Flags, waiting: Ints, queued: Flags) -> int:
    """Remove from `left` the nodes that can come last in a DAG extension (Dor and Tarsi); return how many stay."""
    count = 0
    for node in range(len(left)):
        queued[node], waiting[count] = left[node], node
        count += left[node]
    staying = count
    while count:
        count -= 1
        sink = int64(waiting[count])
        queued[sink] = False
        around = graph.neighbours[graph.starts[sink] : graph.starts[sink + 1]]
        free = True
        for other in around:
            free = free and _obstacle(graph, left, sink, other) == 0
        if free:
            left[sink] = False
            staying -= 1
            for other in around:
                if left[other] and not queued[other]:
                    queued[other], waiting[count] = True, other
                    count += 1
    return staying


@kernel
def cheapest_sink(graph: Marked, left: Flags, costs: Floats, obstacles: Ints) -> int:
    """Return the node that costs least to put last, with costs[slot, obstacle]; record every obstacle."""
    best, least = -1, math.inf
    for sink in range(len(left)):
        if left[sink]:
            cost = 0.0
            for slot in range(graph.starts[sink], graph.starts[sink + 1]):
                obstacles[slot] = _obstacle(graph, left, sink, graph.neighbours[slot])
                cost += costs[slot, obstacles[slot]]
            if cost < least:
                best, least = sink, cost
    return best
