"""A junction tree's cliques, from the best of several greedy eliminations."""

import itertools
import math

import numpy as np

from pathloom.core.models import DiscreteModel

SMALL_ENOUGH = 20_000  # entries; a search for a better tree would cost more than it saves
TRIES = 12


def junction_tree(model: DiscreteModel, most_entries: int) -> tuple[list[list[int]], list[int]] | None:
    """Return the cliques, parents first, and each one's parent (-1 for a root); None if all tried are too large."""
    neighbours: list[set[int]] = [set() for _ in model.names]
    for child, parents in enumerate(model.parents):
        for first, second in itertools.permutations([child, *parents], 2):
            neighbours[first].add(second)
    best, least = None, most_entries + 1
    for attempt in range(TRIES):
        cliques = _eliminate([set(around) for around in neighbours], model.arities, attempt, most_entries)
        if cliques is not None:
            tree = _joined(cliques, model.arities)
            if (size := sum(_entries(clique, model.arities) for clique in tree[0])) < least:
                best, least = tree, size
        if least < SMALL_ENOUGH or (best is None and attempt == 3):
            break
    return best


def _entries(clique: list[int] | set[int], arities: list[int]) -> int:
    return math.prod(arities[node] for node in clique)


def _eliminate(
    neighbours: list[set[int]], arities: list[int], attempt: int, most: int
) -> list[tuple[int, set[int]]] | None:
    """Return each node in turn with its neighbours at the time. Attempts differ in their cost, and in its noise."""
    random = np.random.default_rng(attempt)

    def cost(node: int) -> float:
        around = neighbours[node]
        missing = [
            (first, second) for first, second in itertools.combinations(around, 2) if second not in neighbours[first]
        ]
        size = math.log(_entries(around, arities) * arities[node])
        fill = (len(missing), sum(arities[a] * arities[b] for a, b in missing), size * bool(missing))[attempt % 3]
        return (fill + 1e-3 * size) * (1 + 0.3 * (attempt > 2) * random.random())

    costs, eliminated = np.array([cost(node) for node in range(len(arities))]), []
    for _ in arities:
        node = int(costs.argmin())
        around, costs[node] = neighbours[node], np.inf
        if _entries(around, arities) * arities[node] > most:
            return None
        eliminated.append((node, around))
        widened = [other for other in around if around - neighbours[other] - {other}]
        for other in around:
            neighbours[other] = (neighbours[other] | around) - {other, node}
        for other in around.union(*(neighbours[other] for other in widened)):
            costs[other] = cost(other)
    return eliminated


def _joined(eliminated: list[tuple[int, set[int]]], arities: list[int]) -> tuple[list[list[int]], list[int]]:
    """Hang each clique on the smallest earlier one that holds its separator, since a message costs that size."""
    cliques: list[set[int]] = []
    parents: list[int] = []
    holding: dict[int, list[int]] = {}
    for node, around in reversed(eliminated):
        hosts = (
            [
                number
                for number in holding[min(around, key=lambda other: len(holding[other]))]
                if around <= cliques[number]
            ]
            if around
            else []
        )
        host = min(hosts, key=lambda number: _entries(cliques[number], arities), default=-1)
        if host >= 0 and cliques[host] == around:
            cliques[host].add(node)
            holding[node] = [host]
            continue
        cliques.append(around | {node})
        parents.append(host)
        for member in cliques[-1]:
            holding.setdefault(member, []).append(len(parents) - 1)
    return [sorted(clique) for clique in cliques], parents
