"""A consensus extends to a DAG, and features are counted as defined."""

import itertools
from collections import Counter

import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graphs import adjacencies, arrows, extension, marked

from pathloom.bayes import features
from pathloom.bayes.consensus import Votes, consensus
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import ARROW, Pattern, dag_of, equivalence_class
from pathloom.core.network import KINDS


def table(pattern):
    return pd.DataFrame({"source": pattern.source, "target": pattern.target, "kind": np.array(KINDS)[pattern.heads]})


def quarrelling_networks(seed, count, networks):
    """DAGs on much the same skeleton, in unrelated orders."""
    random = np.random.default_rng(seed)
    skeleton = np.array(
        [pair for pair in itertools.combinations(range(count), 2) if random.random() < 3.5 / count] or [(0, 1)]
    )
    patterns = []
    for _ in range(networks):
        kept, place = skeleton[random.random(len(skeleton)) < 0.85], random.permutation(count)
        arcs = np.where((place[kept[:, 0]] < place[kept[:, 1]])[:, None], kept, kept[:, ::-1])
        patterns.append(equivalence_class(dag_of(count, *arcs.T), Constraints.none(count)))
    return patterns


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.integers(3, 25), st.integers(1, 9))
def test_a_consensus_extends_to_a_dag_with_only_supported_arrows(seed, count, networks):
    patterns = quarrelling_networks(seed, count, networks)
    edges = table(consensus(Votes.of(patterns, count), Constraints.none(count)))
    assert extension(edges) is not None
    assert arrows(edges) <= set().union(*(arrows(table(pattern)) for pattern in patterns))
    held = Counter(pair for pattern in patterns for pair in adjacencies(table(pattern)))
    assert all(2 * held[pair] >= networks for pair in adjacencies(edges))
    if networks == 1:
        assert marked(edges) == marked(table(patterns[0]))


def test_the_least_confident_arrow_of_a_cycle_gives_way():
    def network(*arcs):
        return Pattern(*np.array(arcs).T, np.full(len(arcs), ARROW))

    patterns = [network((0, 1), (1, 2), (0, 2))] * 5 + [network((1, 2), (2, 0))] * 6 + [network((0, 1), (2, 0))] * 6
    edges = table(consensus(Votes.of(patterns, 3), Constraints.none(3)))
    assert marked(edges) == {(0, 1), (1, 2), ("undirected", frozenset((0, 2)))}


@given(st.integers(0, 10**6), st.sampled_from([4, 12, 70]))
def test_markov_and_order_relations_follow_their_definitions(seed, count):
    patterns, markov, order = quarrelling_networks(seed, count, 4), Counter(), Counter()
    for pattern in patterns:
        graph = networkx.DiGraph(arrows(table(pattern)))
        spouses = {frozenset(pair) for child in graph for pair in itertools.combinations(graph.pred[child], 2)}
        markov.update(tuple(sorted(pair)) for pair in adjacencies(table(pattern)) | spouses)
        order.update((node, later) for node in graph for later in networkx.descendants(graph, node))
    for found, expected in (
        (features.markov_relations(patterns, count), markov),
        (features.order_relations(patterns, count), order),
    ):
        assert dict(zip(zip(found.source, found.target, strict=True), 4 * found.confidence, strict=True)) == expected
    expected = [
        sum((times / 4) ** 3 for (source, _), times in order.items() if source == node and times > 1)
        for node in range(count)
    ]
    assert features.dominance(features.order_relations(patterns, count), count, 3, 0.25) == pytest.approx(expected)
