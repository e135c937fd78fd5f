"""Graph theory by brute force."""

import itertools

import networkx


def adjacencies(edges):
    return {frozenset(pair) for pair in zip(edges.source, edges.target, strict=True)}


def marked(edges):
    """Edges as comparable items: an arrow is a tuple, anything else a (kind, set)."""
    return {
        (a, b) if kind == "directed" else (kind, frozenset((a, b)))
        for a, b, kind in edges[["source", "target", "kind"]].to_numpy()
    }


def arrows(edges):
    return {(a, b) for a, b, kind in edges[["source", "target", "kind"]].to_numpy() if kind == "directed"}


def colliders(arcs, skeleton):
    return {
        (frozenset((a, b)), c)
        for a, c in arcs
        for b, d in arcs
        if c == d and a != b and frozenset((a, b)) not in skeleton
    }


def acyclic_orientations(skeleton):
    nodes = sorted(set().union(*skeleton))
    return {
        frozenset(tuple(sorted(pair, key=order.index)) for pair in skeleton) for order in itertools.permutations(nodes)
    }


def all_dags(nodes):
    pairs = [frozenset(pair) for pair in itertools.combinations(nodes, 2)]
    for size in range(len(pairs) + 1):
        for skeleton in itertools.combinations(pairs, size):
            yield from acyclic_orientations(skeleton)


def equivalent_dags(arcs, skeleton):
    """Every DAG on the skeleton that keeps the arcs' colliders and adds none."""
    return [dag for dag in acyclic_orientations(skeleton) if colliders(dag, skeleton) == colliders(arcs, skeleton)]


def extension(edges):
    """Return the arcs of a DAG that extends the edges without a new collider (Dor and Tarsi), or None."""
    graph = networkx.DiGraph(zip(edges.source, edges.target, strict=True))
    graph.add_edges_from((b, a) for a, b, kind in edges[["source", "target", "kind"]].to_numpy() if kind != "directed")
    arcs = set()
    while graph:
        for node in graph:
            around, lines = set(graph.pred[node]), set(graph.succ[node])
            if lines <= around and all(
                graph.has_edge(a, b) or graph.has_edge(b, a) for a in lines for b in around - {a}
            ):
                arcs |= {(parent, node) for parent in around}
                graph.remove_node(node)
                break
        else:
            return None
    return arcs
