"""Each score kernel against its definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import kernels, scores

from pathloom.bayes import models

seeds = st.integers(0, 10**6)


def check_moves(model, slow, count, random, size):
    child, *others = random.permutation(count).tolist()
    parents, rest = sorted(others[:size]), others[size:]
    score, removals = kernels.family(model, child, parents)
    assert score == pytest.approx(slow(child, parents), abs=1e-7)
    assert removals == pytest.approx(
        [slow(child, [p for p in parents if p != gone]) - score for gone in parents], abs=1e-7
    )
    expected = {other: slow(child, [*parents, other]) - score for other in rest}
    assert kernels.gains(model, child, parents, range(count)) == pytest.approx(expected, abs=1e-7)
    some = {other: expected[other] for other in rest[::2] if expected[other] > -1}
    assert kernels.gains(model, child, parents, rest[::2], floor=-1.0) == pytest.approx(some, abs=1e-7)


@given(seeds, st.integers(0, 7), st.sampled_from([10, 10, 10, 300]))
def test_gaussian_bic(seed, size, count):
    random = np.random.default_rng(seed)
    values = random.standard_normal((count, 6)) @ random.standard_normal((6, 30)) + random.standard_normal((count, 30))
    model = models.gaussian_bic(models.correlations(values), 30, 8, 1)
    check_moves(model, lambda *family: scores.gaussian_bic(values, *family), count, random, size)


@given(seeds, st.integers(0, 6))
def test_bge_moves_are_differences_of_its_scores(seed, size):
    random = np.random.default_rng(seed)
    model = models.gaussian_bge(
        models.correlations(random.standard_normal((9, 4)) @ random.standard_normal((4, 12))), 12, 8
    )
    check_moves(model, lambda *family: kernels.family(model, *family)[0], 9, random, size)


@given(seeds, st.integers(0, 5), st.sampled_from([5, 64, 77, 129, 1500]), st.sampled_from([0, 1.0, 7.5]))
def test_counting(seed, size, rows, ess):
    random = np.random.default_rng(seed)
    arities = random.integers(2, 5, 8)
    codes = (random.random((8, rows)) ** 2 * arities[:, None]).astype(np.int8)
    if ess:
        model, slow = (
            models.discrete_bdeu(codes, arities, rows, 6, ess),
            lambda *f: scores.bdeu(codes, arities, *f, ess),
        )
    else:
        model, slow = (
            models.discrete_bic(codes, arities, rows, 6, 1),
            lambda *f: scores.discrete_bic(codes, arities, *f),
        )
    check_moves(model, slow, 8, random, size)


def test_a_test_that_cannot_be_made_is_not_independence():
    values = np.random.default_rng(0).standard_normal((4, 50))
    values[2] = values[0] + values[1]
    assert kernels.gains(models.fisher_z(models.correlations(values), 50, 3, 0.01), 3, [0, 1], [2]) == {2: np.inf}
    codes = (values > 0).astype(np.int8) + (values > 1)
    assert kernels.gains(models.g_squared(codes, np.full(4, 3), 50, 3, 0.01), 3, [0, 1], [2]) == {2: np.inf}
