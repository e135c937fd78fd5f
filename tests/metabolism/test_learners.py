import json

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from pathloom.api.pathway_options import LEARNERS as CHOICES
from pathloom.metabolism.learning.evaluation import measures
from pathloom.metabolism.learning.examples import Examples
from pathloom.metabolism.learning.learners import LEARNERS, Task
from pathloom.metabolism.learning.model import Model
from pathloom.metabolism.learning.scorers import logistic
from pathloom.metabolism.learning.training import Recipe, train_model


def simulated(count, seed):
    """Only the first two of five features matter. Return rows, labels and the true probabilities."""
    random = np.random.default_rng(seed)
    rows = random.standard_normal((count, 5)).astype(np.float32)
    truth = logistic(2 * rows[:, 0] - 1.5 * rows[:, 1] - 1)
    return rows, random.random(count) < truth, truth


def examples(rows, labels):
    ones = np.ones(len(rows), int)
    return Examples(rows, labels, ones * 1.0, ones, np.arange(len(rows)), ones > 0)


ROWS, LABELS, _ = simulated(600, 0)
TASK = Task(ROWS, LABELS, np.ones(len(ROWS)), [0] * 5, 0)
NEW = simulated(100, 1)[0]
ORIGINALS = {
    "boosting": ensemble.HistGradientBoostingClassifier,
    "logistic": LogisticRegression,
    "naive-bayes": BernoulliNB,
    "tree": DecisionTreeClassifier,
    "bagging": ensemble.BaggingClassifier,
    "forest": ensemble.RandomForestClassifier,
}


@pytest.mark.parametrize("method", ORIGINALS)
def test_stored_arrays_predict_as_scikit_learn_does(method, monkeypatch):
    fit, expected = ORIGINALS[method].fit, []

    def spy(self, rows, *arguments):
        expected.append(fit(self, rows, *arguments).predict_proba(rows)[:, 1])
        return self

    monkeypatch.setattr(ORIGINALS[method], "fit", spy)
    stored = json.dumps(Model(method, list("abcde"), [LEARNERS[method](TASK)]).plain())
    assert Model.from_plain(json.loads(stored), "").probability(ROWS) == pytest.approx(expected[0], abs=1.1e-3)


def test_neighbours_vote_as_scikit_learn_does():
    scorer = LEARNERS["neighbours"](TASK)
    rows, centre, scale = TASK.standardised()
    expected = KNeighborsClassifier(scorer.count).fit(rows.round(3), LABELS).predict_proba((NEW - centre) / scale)
    assert logistic(scorer.score(NEW)) == pytest.approx(expected[:, 1], abs=1.1e-3)


@pytest.mark.parametrize("method", CHOICES)
def test_contributions_add_up_and_fall_on_the_features_that_matter(method):
    model = Model(method, list("abcde"), [LEARNERS[method](TASK)], slope=0.8)
    parts = model.contributions(NEW)
    assert np.ptp(model.log_odds(NEW) - parts.sum(axis=1)) < 1e-4
    assert set(np.argsort(np.abs(parts).mean(axis=0))[-2:]) == {0, 1}


@pytest.mark.parametrize(("select", "most"), [("bic", 2), ("aic", 4), ("cv", 4)])
def test_hill_climbing_finds_the_features_that_matter(select, most):
    features = train_model(examples(ROWS, LABELS), Recipe(list("abcde"), "logistic", select)).features
    assert features[:2] == ["a", "b"] and len(features) <= most


def test_calibration_repairs_an_overconfident_classifier():
    (rows, labels, _), (new, _, truth) = simulated(3000, 2), simulated(3000, 3)
    model = train_model(examples(np.tile(rows, 4), labels), Recipe([f"f{n}" for n in range(20)], "naive-bayes", bags=2))
    stated = model.probability(np.tile(new, 4))
    assert model.slope < 0.5
    assert [stated[part].mean() - truth[part].mean() for part in (stated > 0.5, stated < 0.5)] == pytest.approx(
        [0, 0], abs=0.04
    )


def test_measures_of_a_worked_example():
    labels, probability = np.array([1, 1, 0, 0, 0], bool), np.array([0.9, 0.2, 0.6, 0.1, 0.1])
    found = measures(labels, probability > 0.5, probability)
    assert list(found.values())[:7] == pytest.approx([0.6, 0.5, 2 / 3, 0.5, 0.5, (1 + 2 / 3) / 2, 5 / 6])
