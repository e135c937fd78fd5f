import json

import numpy as np
import pandas as pd
import pytest
from support.genomes import simulated_gold

import pathloom
from pathloom import InputError
from pathloom.api.evaluate_pathways import evaluate_pathways
from pathloom.cli.main import main
from pathloom.formats.reference import DATA

GENOMES, LABELS = simulated_gold(3)
ONE = {"sim0": GENOMES["sim0"]}


def test_a_saved_model_predicts_a_new_genome(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    GENOMES["sim0"].to_csv("sim0.csv", index=False)
    LABELS.to_csv("labels.csv", index=False)
    assert main(["train", "sim0.csv", "--labels", "labels.csv", "--method", "logistic", "-o", "model"]) == 0
    calls = [
        pathloom.predict({"sim2": GENOMES["sim2"]}, model=model).pathways for model in ("model", pathloom.load("model"))
    ]
    pd.testing.assert_frame_equal(*calls)
    both = calls[0].merge(LABELS, on=["genome", "pathway"])
    assert (both.present_x == both.present_y).mean() > 0.75


def test_a_users_feature_is_learned_and_then_required():
    truth = LABELS[LABELS.genome == "sim0"].present.to_numpy()

    def oracle(evidence):
        """Known from elsewhere."""
        return truth

    trained = pathloom.train(ONE, labels=LABELS, features=[oracle], method="logistic", select="bic")
    assert trained.features.meaning[0] == "Known from elsewhere"
    assert "Known from elsewhere" in set(pathloom.predict(ONE, model=trained, features=[oracle]).contributions.feature)
    with pytest.raises(InputError, match="needs the features oracle"):
        pathloom.predict(ONE, model=trained)


def test_corrections_overturn_earlier_calls():
    earlier = pathloom.predict(ONE)
    doubted = earlier.pathways.query("present and found < steps").head(3)[["genome", "pathway"]]
    trained = pathloom.train(ONE, corrections=doubted.assign(present="no"))
    assert len(doubted) == 3 and not pathloom.predict(ONE, model=trained).pathways.merge(doubted).present.any()
    assert any("follows 3 of the 3" in note.text for note in trained.notes)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "give a table"),
        ({"labels": LABELS.assign(genome="other").head()}, "names the genomes other"),
        ({"labels": LABELS.assign(pathway="PWY-X").head(1)}, "none of PWY-X"),
        ({"labels": LABELS.assign(present="maybe")}, "line 1: 'maybe'"),
        ({"labels": LABELS.assign(present=1)}, "too few"),
        ({"corrections": LABELS.head(1).assign(pathway="glycolisis")}, "Did you mean 'glycolysis'"),
    ],
)
def test_bad_labels_are_explained(keywords, message):
    with pytest.raises(InputError, match=message):
        pathloom.train(ONE, **keywords)


def test_a_left_out_genomes_labels_change_nothing_in_its_fold():
    flipped = LABELS.assign(present=np.where(LABELS.genome == "sim0", 1 - LABELS.present, LABELS.present))
    two = {name: GENOMES[name] for name in ("sim0", "sim1")}
    one, other = (
        evaluate_pathways(two, labels=labels, checks="left-out", method="logistic", removed=0)
        .tables["predictions"]
        .drop(columns="label")
        for labels in (LABELS, flipped)
    )
    pd.testing.assert_frame_equal(one[one.genome == "sim0"], other[other.genome == "sim0"])
    assert not one[one.genome == "sim1"].equals(other[other.genome == "sim1"])


def test_random_labels_cannot_be_predicted_across_a_split():
    shuffled = LABELS.assign(present=np.random.default_rng(0).permutation(LABELS.present))
    measures = evaluate_pathways(ONE, labels=shuffled, checks="splits", method="tree", repeats=3).measures
    assert measures.roc_area[0] == pytest.approx(0.5, abs=0.12)


def test_the_built_in_core_model_is_what_its_command_builds(real_data):
    gold = real_data / "genomes/gold"
    rebuilt = pathloom.train(gold / "enzymes.tsv", labels=gold / "pathway_labels.tsv", taxa=gold / "organisms.tsv")
    shipped = json.loads((DATA / "model_core.json").read_text())
    assert rebuilt.model.features == shipped["features"]
    ours, theirs = (pathloom.predict(ONE, model=model).matrix.to_numpy() for model in (rebuilt, None))
    assert np.abs(ours - theirs).mean() < 0.03  # scikit-learn's versions may grow other trees
