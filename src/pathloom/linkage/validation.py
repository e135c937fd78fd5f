"""How good the links are on groups that the model has not seen, and what each source is worth."""

import numpy as np
import pandas as pd

from pathloom.core.arrays import Flags, Floats
from pathloom.core.genes import GeneSets
from pathloom.core.parallel import Workers
from pathloom.linkage.channels import Channel
from pathloom.linkage.models import LinkModel, fit_links, likelihood_ratios
from pathloom.linkage.standard import Examples

FOLDS = 5
RECALLS = np.r_[0.002, 0.005, 0.01, 0.02, 0.03, np.arange(1, 21) / 20]
BANDS = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0001)


def held_out(
    examples: Examples, channels: list[Channel], standard: GeneSets, model: str, seed: int, workers: Workers
) -> pd.DataFrame:
    """Return each example's probability under a model fitted without its group, and each source's evidence."""
    random, folds = np.random.default_rng([seed, 1]), min(FOLDS, len(standard))
    group_fold, by_gene = random.permutation(len(standard)) % folds, standard.members.T.tocsr()
    related = np.flatnonzero(examples.related)
    shared = by_gene[examples.first[related]].multiply(by_gene[examples.second[related]]).tocsr()
    fold = random.integers(folds, size=len(examples.related))
    fold[related] = group_fold[shared.indices[shared.indptr[:-1]]]

    def test(number: int) -> pd.DataFrame:
        unseen = fold == number
        unseen[related] |= shared @ (group_fold == number)
        training, testing = examples.take(~unseen), examples.take(fold == number)
        # A fold takes its own share of the related pairs away, so restore the base rate.
        odds = [part.base_rate / (1 - part.base_rate) for part in (examples, training)]
        training.weights[training.related] *= odds[0] / max(odds[1], 1e-12)
        fitted = fit_links(training, channels, model)
        ratios = [
            likelihood_ratios(bins, training.related, training.weights, fitted.tables.shape[1])
            for bins in training.bins
        ]
        alone = {
            place: table.take(bins).astype(np.float32)
            for place, (table, bins) in enumerate(zip(ratios, testing.bins, strict=True))
        }
        return pd.DataFrame(
            alone
            | {
                "probability": fitted.probability(fitted.evidence(testing.bins)),
                "related": testing.related,
                "weight": testing.weights,
            }
        )

    return pd.concat(workers.map(test, range(folds)), ignore_index=True)


def precision_recall(scores: Floats, related: Flags, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return recall, precision and the score at each distinct score, highest first."""
    tier, levels = pd.factorize(-scores, sort=True)
    hits, totals = np.cumsum(np.bincount(tier, weights * related)), np.cumsum(np.bincount(tier, weights))
    return hits / hits[-1], hits / totals, -levels


def average_precision(scores: Floats, related: Flags, weights: Floats) -> float:
    recall, precision, _ = precision_recall(scores, related, weights)
    return float(np.diff(recall, prepend=0) @ precision)


def validation_tables(
    tested: pd.DataFrame, channels: list[Channel], model: LinkModel, examples: Examples
) -> tuple[dict[str, pd.DataFrame], float]:
    """Return the tables, and the average precision."""
    truth, chances = (tested.related.to_numpy(), tested.weight.to_numpy(float)), tested.probability.to_numpy(float)
    recall, precision, levels = precision_recall(chances, *truth)
    places = np.searchsorted(recall, RECALLS - 1e-9)
    curve = pd.DataFrame(
        {"recall": recall[places], "precision": precision[places], "probability": levels[places]}
    ).drop_duplicates()
    sums = (
        pd.DataFrame({"pairs": truth[1], "predicted": truth[1] * chances, "observed": truth[1] * truth[0]})
        .groupby(np.digitize(chances, BANDS))
        .sum()
    )
    calibration = sums.div(sums.pairs, axis=0).assign(pairs=sums.pairs.round().astype(int))
    related = examples.take(examples.related)
    lent = np.maximum(model.contributions(related.bins), 0) @ related.weights
    worth = pd.DataFrame(
        {
            "name": [channel.name for channel in channels],
            "type": [channel.type for channel in channels],
            "kind": [channel.kind for channel in channels],
            "genes": [int(channel.covered.sum()) for channel in channels],
            "average_precision_alone": [
                average_precision(tested[place].to_numpy(), *truth) for place in range(len(channels))
            ],
            "share_of_evidence": lent / max(lent.sum(), 1e-12),
            "strongest_log_odds": model.tables.max(axis=1).astype(float),
        }
    )
    tables = {"evidence": worth, "precision_recall": curve, "calibration": calibration}
    return {name: table.round(5).reset_index(drop=True) for name, table in tables.items()}, average_precision(
        chances, *truth
    )
