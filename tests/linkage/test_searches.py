"""Each search against a slow twin, and enrichment against SciPy."""

import itertools

import networkx
import numpy as np
import pytest
from scipy import sparse, stats

from pathloom.core.genes import GeneSets
from pathloom.linkage import evaluation, searches
from pathloom.linkage.enrichment import enrichment
from pathloom.linkage.links import Graph


def graph_of(weights):
    numbers = np.triu(np.arange(weights.size).reshape(weights.shape))
    return Graph(sparse.csr_array(weights.astype(np.float32)), (numbers + numbers.T)[weights > 0])


@pytest.fixture
def weights():
    random = np.random.default_rng(0)
    upper = np.triu(random.random((60, 60)) * (random.random((60, 60)) < 0.2), 1)
    return upper + upper.T


QUERY = (np.arange(60) < 6).astype(np.float32)[:, None]


def test_random_walk_is_personalised_pagerank(weights):
    expected = networkx.pagerank(networkx.Graph(weights), 1 - searches.RESTART, dict(enumerate(QUERY[:, 0])), tol=1e-10)
    np.testing.assert_allclose(searches.random_walk(graph_of(weights), QUERY)[:, 0], list(expected.values()), atol=1e-6)


def test_label_propagation_solves_genemanias_system(weights):
    laplacian = networkx.normalized_laplacian_matrix(networkx.Graph(weights)).toarray()
    np.testing.assert_allclose(
        searches.genemania(graph_of(weights), QUERY), np.linalg.solve(np.eye(60) + laplacian, QUERY), atol=1e-5
    )


def test_seedy_and_biopixie(weights):
    np.testing.assert_allclose(searches.seedy(graph_of(weights), QUERY)[:, 0], weights[:6].max(axis=0), atol=1e-6)
    direct = {gene: weights[gene, :6].sum() for gene in range(6, 60)}
    shell = sorted(direct, key=direct.get, reverse=True)[: searches.FIRST_SHELL]
    rest = sorted(
        direct.keys() - shell,
        key=lambda gene: -direct[gene] - sum(weights[gene, near] * direct[near] for near in shell),
    )
    assert (np.argsort(-searches.biopixie(graph_of(weights), QUERY)[6:, 0]) + 6).tolist() == shell + rest


def test_complexpander_estimates_the_reliability_of_short_paths(monkeypatch):
    monkeypatch.setattr(searches, "RANDOM_NETWORKS", 6400)
    chances = {(0, 1): 0.8, (1, 2): 0.5, (0, 2): 0.3, (2, 3): 0.9, (3, 4): 0.9, (4, 5): 0.9, (5, 6): 0.9}
    weights, expected = np.zeros((8, 8)), np.zeros(8)
    weights[tuple(np.transpose(list(chances)))] = list(chances.values())
    for present in itertools.product((False, True), repeat=len(chances)):
        drawn = networkx.Graph([(0, 0), *itertools.compress(chances, present)])
        expected[list(networkx.single_source_shortest_path(drawn, 0, cutoff=4))] += np.prod(
            np.abs(np.subtract(list(chances.values()), np.logical_not(present)))
        )
    np.testing.assert_allclose(
        searches.complexpander(graph_of(weights + weights.T), np.eye(8, 1))[:, 0], expected, atol=0.025
    )


def test_counting_and_binary_count_findings(organism):
    channel, query = organism.linkage.map.channels[0], (np.arange(900) < 30).astype(np.float32)[:, None]
    linked = (channel.matrix.toarray() > 0) @ query
    np.testing.assert_array_equal(searches.counting([channel, channel], query), 2 * linked)
    np.testing.assert_array_equal(searches.binary([channel], query), linked > 0)


def test_the_protocols_measures():
    scores = np.array([-np.inf, 9, 8, 7, 6, 5, 4])
    found = evaluation.measures(evaluation.member_ranks(scores, np.array([0, 1, 3, 6]), np.random.default_rng(0)))
    assert found["average_precision"] == pytest.approx((1 + 2 / 3 + 3 / 6) / 3)
    assert (found["precision_at_half_recall"], found["recovered", 5]) == pytest.approx((2 / 3, 2 / 3))


def test_enrichment_has_one_universe_and_scipys_figures():
    random = np.random.default_rng(0)
    sets, genes = random.integers(40, size=900), random.integers(200, size=900)  # with repeats; genes 200+ have no set
    sets[:12], genes[:12] = 0, np.arange(12)
    gene_sets, chosen = GeneSets.of([str(n) for n in range(40)], [""] * 40, sets, genes, 250), np.r_[:25, 240:250]
    found = enrichment(gene_sets, chosen, np.arange(250).astype(str)).set_index("term")
    universe, members = set(genes), [set(genes[sets == number]) for number in range(40)]
    hits, listed = [len(group & set(chosen)) for group in members], len(universe & set(chosen))
    p_values = stats.hypergeom.sf(np.array(hits) - 1, len(universe), list(map(len, members)), listed)
    rows = found.index.astype(int)
    assert set(rows) == {number for number, count in enumerate(hits) if count > 1}
    assert found[["hits", "network_genes", "term_genes", "universe"]].to_numpy().tolist() == [
        [hits[n], listed, len(members[n]), len(universe)] for n in rows
    ]
    np.testing.assert_allclose(found.p_value, p_values[rows])
    np.testing.assert_allclose(found.q_value, stats.false_discovery_control(p_values)[rows])
