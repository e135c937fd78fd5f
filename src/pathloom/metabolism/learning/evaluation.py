"""How well a method recovers known pathways. No model is scored on anything that it was trained or tuned on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics

from pathloom.core.arrays import Flags, Floats
from pathloom.core.parallel import Workers
from pathloom.metabolism import rules
from pathloom.metabolism.evidence import Evidence
from pathloom.metabolism.features import Feature
from pathloom.metabolism.learning.examples import Examples, Labelled, examples_of, without_enzymes
from pathloom.metabolism.learning.model import Model
from pathloom.metabolism.learning.training import Recipe, train_model
from pathloom.metabolism.predictors import ByModel, ByRules, Calls, Predictor
from pathloom.metabolism.reference import Reference

BASELINES = {"rules": ByRules(rules.WITH_TAXONOMY), "rules without taxonomy": ByRules(rules.TESTS)}
TRAINING_SHARES = (0.1, 0.2, 0.4, 0.8)
Record = dict[str, Any]


def measures(labels: Flags, called: Flags, probability: Floats) -> dict[str, float]:
    def ratio(part: float, whole: float) -> float:
        return float(part / whole) if whole else np.nan

    hits, ranked = (labels & called).sum(), not np.isnan(probability).any() and 0 < labels.sum() < len(labels)
    return {
        "accuracy": float((labels == called).mean()),
        "sensitivity": ratio(hits, labels.sum()),
        "specificity": ratio((~labels & ~called).sum(), (~labels).sum()),
        "precision": ratio(hits, called.sum()),
        "f1": ratio(2 * hits, labels.sum() + called.sum()),
        "average_precision": metrics.average_precision_score(labels, probability) if ranked else np.nan,
        "roc_area": metrics.roc_auc_score(labels, probability) if ranked else np.nan,
        "brier": float(np.mean((probability - labels) ** 2)),
    }


@dataclass
class Evaluation:
    reference: Reference
    genomes: Sequence[Labelled]
    features: Mapping[str, Feature]
    recipe: Recipe
    repeats: int
    workers: Workers

    @cached_property
    def examples(self) -> Examples:
        return examples_of(self.reference, self.genomes, list(self.features.values()), self.recipe.seed)

    def left_out(self, removed: Sequence[float]) -> tuple[list[Record], pd.DataFrame]:
        """Score each genome, whole and with enzymes removed, by a model of the others."""
        examples, records, predictions = self.examples, [], []
        models = self._train([examples.genome != number for number in range(len(self.genomes))])
        for genome, model in zip(self.genomes, models, strict=True):
            predictors, known = self._predictors(model), ~np.isnan(genome.labels)
            for share, evidence in self._damaged(genome, removed):
                for name, predictor in predictors.items():
                    calls = predictor.calls(evidence)
                    scores = measures(genome.labels[known] == 1, calls.present[known], calls.probability[known])
                    records.append(
                        {"check": "left-out", "predictor": name, "genome": genome.name, "removed": share} | scores
                    )
                    if not share and name == self.recipe.method:
                        predictions.append(self._predictions(genome, calls, known))
        return records, pd.concat(predictions, ignore_index=True)

    def splits(self, check: str, training_share: float, test_share: float) -> tuple[list[Record], pd.DataFrame]:
        """Split the (genome, pathway) pairs at random. Return the measures, and the model's predictions."""
        case, records, predictions = self.examples.case, [], []
        draws = [
            np.random.default_rng([self.recipe.seed, repeat]).permutation(case.max() + 1) / (case.max() + 1)
            for repeat in range(self.repeats)
        ]
        models = self._train([draw[case] < training_share for draw in draws])
        wholes = [self.reference.evidence(genome.genes, genome.lineage) for genome in self.genomes]
        for draw, model in zip(draws, models, strict=True):
            test = self.examples[self.examples.real & (draw[case] >= 1 - test_share)]
            for name, predictor in self._predictors(model).items():
                calls = [predictor.calls(evidence) for evidence in wholes]
                probability, present = (
                    np.array([call[part] for call in calls])[test.genome, test.pathway] for part in (0, 1)
                )
                scores = measures(test.labels, present, probability)
                records.append({"check": check, "predictor": name, "training_share": training_share} | scores)
                if name == self.recipe.method:
                    predictions.append(pd.DataFrame({"label": test.labels, "probability": probability}))
        return records, pd.concat(predictions, ignore_index=True)

    def _train(self, parts: list[Flags]) -> list[Model]:
        examples, recipe = self.examples, self.recipe
        return self.workers.map(lambda part: train_model(examples[part], recipe), parts)

    def _predictors(self, model: Model) -> dict[str, Predictor]:
        return {self.recipe.method: ByModel(model, self.features), **BASELINES}

    def _damaged(self, genome: Labelled, removed: Sequence[float]) -> Iterator[tuple[float, Evidence]]:
        for share in sorted({0.0, *removed}):
            for repeat in range(self.repeats if share else 1):
                genes = without_enzymes(genome.genes, share, genome.random(self.recipe.seed, repeat + 1))
                yield share, self.reference.evidence(genes, genome.lineage)

    def _predictions(self, genome: Labelled, calls: Calls, known: Flags) -> pd.DataFrame:
        ids = [pathway.id for pathway in self.reference.catalog.pathways]
        columns = {"label": genome.labels == 1, "probability": calls.probability, "present": calls.present}
        return pd.DataFrame({"genome": genome.name, "pathway": ids} | columns)[known]


def curves(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the points of the ROC and precision-recall curves."""
    labels, probability = predictions["label"].to_numpy(), predictions["probability"].to_numpy()
    cuts = np.arange(201) / 200
    rows = [{"threshold": cut} | measures(labels, probability >= cut, np.array([np.nan])) for cut in cuts]
    return pd.DataFrame(rows)[["threshold", "sensitivity", "specificity", "precision", "f1"]]


def calibration(predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare the stated probability with the share that is present, in ten bins."""
    bins = predictions.groupby((predictions["probability"] * 10).astype(int).clip(upper=9))
    table = bins.agg(probability=("probability", "mean"), observed=("label", "mean"), pathways=("label", "size"))
    return table.reset_index(drop=True)
