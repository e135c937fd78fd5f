"""Each cleaning step against theory."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support.data import linear, noise, notes_of
from support.graphs import adjacencies, marked

import pathloom
from pathloom.bayes.cleaning import adjust, discretize, impute, normalize, transform
from pathloom.bayes.cleaning.transform import Scaled
from pathloom.core.notes import Notes


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_normal_scores_are_quantiles_of_the_ranks(random):
    values = random.standard_normal((5, 40))
    values[1, :7] = np.nan
    ranks = stats.rankdata(values, axis=1, nan_policy="omit")
    expected = stats.norm.ppf((ranks - 0.5) / np.nanmax(ranks, axis=1, keepdims=True))
    np.testing.assert_allclose(transform.normal_scores(values, np.zeros(values.shape, bool)), expected, atol=1e-12)


def test_tied_values_share_a_score():
    scores = transform.normal_scores(np.array([[1.0, 2, 2, 3]]), np.zeros((1, 4), bool))[0]
    assert scores[1] == scores[2] == pytest.approx(0)


def test_scores_are_right_under_limits_that_differ_between_samples(random):
    values, limits = random.standard_normal((2, 1, 5000)) - [[[0]], [[0.7]]]
    censored = values < limits
    scores = transform.normal_scores(np.maximum(values, limits), censored)
    assert np.abs(scores - values)[~censored & (np.abs(values) < 1.5)].max() < 0.1


def test_each_variable_gets_the_scale_that_suits_it(random):
    bell = random.permuted(np.tile(stats.norm.ppf(np.linspace(0.002, 0.998, 300)), (3, 1)), axis=1)
    values = np.array([np.exp(bell[0]), bell[1], np.where(np.arange(300) == 0, 40, bell[2])])
    data, scales = transform.transformed(values, np.full(values.shape, np.inf), "auto")
    assert scales == {"as measured": 1, "log": 1, "ranks": 1}
    assert np.corrcoef(data.values[0], bell[0])[0, 1] == pytest.approx(1)
    assert data.values[2].max() < 3


@pytest.mark.parametrize("censored", [False, True])
def test_blanks_are_recognised_as_censored_or_random(censored, random):
    values = pathloom.simulate(variables=40, samples=150).data.to_numpy().T
    blank = values < np.quantile(values, 0.25, axis=1)[:, None] if censored else random.random(values.shape) < 0.25
    assert np.mean(transform.blanks_look_censored(np.where(blank, np.nan, values), blank) == censored) > 0.85


@pytest.mark.parametrize("censored", [False, True])
def test_imputation_restores_the_correlations(censored, random):
    full = linear("AB BC", 3000).to_numpy().T
    full = (full - full.mean(axis=1, keepdims=True)) / full.std(axis=1, keepdims=True)
    gone = full < -0.5 if censored else random.random(full.shape) < 0.3
    data = Scaled(np.where(gone, np.nan, full), np.where(gone & censored, -0.5, np.inf))
    values, gaps, draws = impute.impute_continuous(data, 1.0, random)
    np.testing.assert_allclose(np.corrcoef(values), np.corrcoef(full), atol=0.04)
    assert draws.shape == (impute.IMPUTATIONS, gone.sum()) and np.array_equal(gaps, np.flatnonzero(gone))
    assert not censored or values[0, gone[0]].max() <= values[0, ~gone[0]].min()


def test_variables_that_are_redrawn_together_do_not_predict_each_other(random):
    rows = np.arange(0, 60, 2)
    predictors = [random.choice(np.delete(np.arange(60), row), random.integers(8), replace=False) for row in rows]
    found = {}
    for batch in impute._batches(rows, predictors, 1000):
        assert not set(batch.rows) & set(batch.predictors[batch.present])
        found |= {row: chosen[present].tolist() for row, chosen, present in zip(*batch, strict=True)}
    assert found == {row: chosen.tolist() for row, chosen in zip(rows, predictors, strict=True)}


def test_a_batch_draws_what_least_squares_predicts(random):
    values = random.standard_normal((5, 4000))
    values[0], values[1] = 1 + 2 * values[2] - values[3] + 0.5 * values[0], 3 * values[4] + 0.1 * values[1]
    (batch,) = impute._batches(np.arange(2), [np.array([2, 3]), np.array([4])], 4000)
    missing = random.random((2, 4000)) < 0.5
    values[:2][missing] = 99
    impute._redraw(values, batch, missing, np.full(missing.shape, np.inf), random)
    errors = (values[0] - 1 - 2 * values[2] + values[3])[missing[0]], (values[1] - 3 * values[4])[missing[1]]
    assert [np.sqrt(np.mean(part**2)) for part in errors] == pytest.approx([0.5, 0.1], rel=0.08)


def test_missing_levels_add_no_edges(random):
    table = pd.DataFrame({"A": random.integers(3, size=3000)})
    for parent, child in ("AB", "BC", "CD"):
        table[child] = np.where(random.random(3000) < 0.7, table[parent], random.integers(3, size=3000))
    found = pathloom.learn(table.mask(random.random(table.shape) < 0.2), discrete="all", resamples=20)
    assert adjacencies(found.edges) == set(map(frozenset, ["AB", "BC", "CD"]))


def test_dilution_is_recovered(random):
    dilution = np.exp(random.normal(0, 0.7, 60))
    factors = normalize.sample_factors(np.exp(random.normal(0, 0.4, (50, 60))) * dilution, "auto", Notes())
    assert np.corrcoef(np.log(factors), np.log(dilution))[0, 1] > 0.99


def test_adjusting_is_least_squares(random):
    values, batch, age = random.standard_normal((4, 50)), random.integers(5, size=50), random.random(50)
    design = np.vstack([adjust.design_rows(batch.astype(float), True), adjust.design_rows(age, False)])
    basis = adjust.orthonormal_basis(design)
    expected = values - np.linalg.lstsq(design.T, values.T)[0].T @ design + values.mean(axis=1, keepdims=True)
    assert len(basis) == 5
    np.testing.assert_allclose(adjust.residuals(Scaled(values, None), basis).values, expected, atol=1e-10)


def test_many_small_batches_cost_degrees_of_freedom():
    found = pathloom.learn(noise(60, 60).assign(batch=np.arange(60) // 2), resamples=20)
    assert found.run.facts["effective_samples"] == 31
    assert len(found.edges) <= 1


def test_replicates_do_not_pass_for_evidence():
    table = noise(25, 40).loc[np.repeat(range(25), 4)].reset_index(drop=True) + 0.1 * noise(100, 40, seed=1)
    assert len(pathloom.learn(table, resamples=20).edges) > 20
    found = pathloom.learn(table.assign(plant=np.arange(100) // 4), group="plant", resamples=20)
    assert found.run.facts["effective_samples"] == pytest.approx(25, abs=1)
    assert len(found.edges) <= 1


def test_the_fold_change_rule():
    logs = Scaled(np.array([[0.0, 0.6, -0.6, 0.5, np.nan, np.nan]]), np.array([[np.inf] * 5 + [-1]]))
    np.testing.assert_array_equal(discretize.by_fold_change(logs, np.zeros((1, 1)), 0.5), [[0, 1, -1, 0, np.nan, -1]])


def test_controls():
    logs, samples = np.array([[1.0, 2, 6]]), ["a", "b", "c"]
    found = [
        discretize.control_levels(logs, control, samples, logged=False).item()
        for control in (["mean"], ["median"], ["16"], ["A,b"])
    ]
    assert found == [3, 2, 4, 1.5]


def test_levels_and_their_logs_are_cut_alike():
    logs = linear("AB BC", 80)
    by_logs, by_levels = (
        pathloom.learn(table, discretize="fold-change", resamples=0, show_samples=True)
        for table in (logs, 50 * 2**logs)
    )
    expected = 1 + np.sign(logs - logs.mean()) * ((logs - logs.mean()).abs() > 0.5)
    for found in (by_logs, by_levels):
        assert found.tables["values"].value.tolist() == expected.to_numpy().T.ravel().tolist()


def test_quantile_levels_are_equal_and_survive_ties(random):
    values = np.array([random.standard_normal(90), np.arange(90) > 9])
    levels = discretize.by_quantiles(Scaled(values, None), 3)[0]
    assert np.unique(levels[0], return_counts=True)[1].tolist() == [30, 30, 30]
    assert np.unique(levels[1], return_counts=True)[1].tolist() == [10, 80]


@pytest.mark.parametrize("method", ["order", "pc", "hill-climb", "sparse-candidate"])
def test_a_phase_is_a_root_that_explains_what_it_drives(method, random):
    phase = random.choice(["G1", "S", "G2", "M"], 240)
    table = noise(240, 3).assign(
        A=lambda t: t.m0 + 3 * (phase == "S"), B=lambda t: t.m1 + 3 * (phase == "S") - 2 * (phase == "M")
    )
    table = table[["A", "B", "m2"]].set_axis([f"s{number}" for number in range(240)])
    sheet = pd.DataFrame({"sample": table.index, "phase": phase})
    found = pathloom.learn(table, samples=sheet, roots="phase", method=method, resamples=20, transform="none")
    assert marked(found.edges) == {("phase", "A"), ("phase", "B")}


def test_a_text_column_of_several_levels_is_a_root_unasked(random):
    tissue = random.choice(["leaf", "root", "fruit"], 240)
    table = noise(240, 3).assign(m0=lambda t: t.m0 + 3 * (tissue == "leaf"), tissue=tissue)
    assert marked(pathloom.learn(table, resamples=20, transform="none").edges) == {("tissue", "m0")}


def test_modules_stand_in_for_their_members():
    base = linear("AB", 100, names="ABC")
    table = pd.concat(
        [(base + 0.15 * noise(100, 3, seed=copy + 1).to_numpy()).add_suffix(str(copy)) for copy in range(4)], axis=1
    )
    found = pathloom.learn(table.mask(noise(100, 12, seed=9).to_numpy() > 2), modules=0.9, resamples=20)
    members = found.tables["members"].groupby("module").member.agg(set)
    assert sorted(map(sorted, members)) == [[f"{letter}{copy}" for copy in range(4)] for letter in "ABC"]
    assert [{name[0] for name in pair} for pair in adjacencies(found.edges)] == [{"A", "B"}]
    assert "Merged 12 variables into 3 modules" in notes_of(found)
