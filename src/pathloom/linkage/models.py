"""From a pair's evidence to the probability that its genes share a group."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import special

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.linkage.channels import NOT_MEASURED, Channel
from pathloom.linkage.standard import Examples

HIDDEN_TYPES = ("physical", "genetic", "expression", "regulation", "co-regulation")  # as in bioPIXIE's network
SMOOTHING = 20.0  # pairs at the base rate that every bin starts with
KNOTS = 1 - np.r_[np.linspace(1, 0.1, 7)[:-1], np.geomspace(0.1, 2e-4, 14)]


@dataclass(frozen=True)
class LinkModel:
    """A pair's evidence is the sum over types of the sum of tables[channel, bin], bent where a type is hidden."""

    tables: Floats
    types: list[str]  # of each channel
    hidden: dict[str, list[float]] = field(default_factory=dict)  # the node's chance if unrelated, and if related
    knots: Floats = field(default_factory=lambda: np.zeros((2, 1)))  # evidence, and the log odds that it means

    def by_type(self, bins: Ints) -> dict[str, Floats]:
        """`bins` has a leading axis of channels."""
        sums: dict[str, Floats] = {}
        for table, kind, plane in zip(self.tables, self.types, bins, strict=True):
            if table.any():
                sums[kind] = table.take(plane) + sums.get(kind, np.float32(0))
        for kind in sums.keys() & self.hidden.keys():
            unrelated, related = (np.logaddexp(sums[kind] + np.log(on), np.log1p(-on)) for on in self.hidden[kind])
            sums[kind] = related - unrelated
        return sums

    def evidence(self, bins: Ints) -> Floats:
        return sum(self.by_type(bins).values(), np.zeros(bins.shape[1:], np.float32))

    def probability(self, evidence: Floats) -> Floats:
        # Past the last knot there are too few examples to say more, but the order still counts.
        odds = np.interp(evidence, *self.knots) + 0.1 * (evidence - np.clip(evidence, *self.knots[0, [0, -1]]))
        return special.expit(odds).astype(np.float32)

    def contributions(self, bins: Ints) -> Floats:
        """Return (channels, pairs): the evidence that would be lost had the channel not measured the pair."""
        parts = np.take_along_axis(self.tables, bins.astype(np.intp), axis=1)
        for channel in np.flatnonzero(np.isin(self.types, list(self.hidden))):
            without = bins.copy()
            without[channel] = NOT_MEASURED
            parts[channel] = self.evidence(bins) - self.evidence(without)
        return parts


def fit_links(
    examples: Examples, channels: list[Channel], model: str, types: frozenset[str] | None = None
) -> LinkModel:
    """With `types`, the other channels count for nothing."""
    size = max(channel.bin_count for channel in channels)
    used = np.array([types is None or channel.type in types for channel in channels])
    tables = (
        np.array([likelihood_ratios(bins, examples.related, examples.weights, size) for bins in examples.bins])
        * used[:, None]
    )
    fitted = LinkModel(tables.astype(np.float32), [channel.type for channel in channels])
    if model == "logistic":
        ratios = np.take_along_axis(fitted.tables[used], examples.bins[used].astype(np.intp), axis=1)
        fitted.tables[used] *= _source_weights(ratios, examples)[:, None]
    elif model == "hidden":
        for kind in HIDDEN_TYPES:
            rows = np.flatnonzero(used & (np.array(fitted.types) == kind))
            if len(rows) > 1:
                fitted.tables[rows], fitted.hidden[kind] = _hidden_node(
                    examples, rows, [channels[row].first_link for row in rows], size
                )
    return replace(fitted, knots=_calibration(fitted.evidence(examples.bins), examples))


def likelihood_ratios(bins: Ints, positive: Floats | Flags, weights: Floats, size: int) -> Floats:
    """Return each bin's log likelihood ratio among the measured pairs. Not measuring a pair says nothing."""
    hits, totals = np.bincount(bins, weights * positive, size), np.bincount(bins, weights, size)
    rate = (hits[1:].sum() + 1) / (totals[1:].sum() + 2)
    ratios = special.logit((hits + SMOOTHING * rate) / (totals + SMOOTHING)) - special.logit(rate)
    ratios[NOT_MEASURED] = 0
    return ratios


def _source_weights(ratios: Floats, examples: Examples) -> Floats:
    """Logistic regression on the sources' ratios: those that repeat each other share one weight between them.

    Weights stay at 0 or above, so that a finding never counts against a link only because it is a repeat.
    """
    design = np.vstack([ratios, np.ones(ratios.shape[1], np.float32)])
    signs, ridge = np.where(examples.related, 1, -1).astype(np.float32), np.diag(np.r_[np.ones(len(ratios)), 0])

    def loss(weights: Floats) -> float:
        return float(
            examples.weights @ np.logaddexp(0, -signs * (weights.astype(np.float32) @ design)).astype(float)
            + weights @ ridge @ weights / 2
        )

    weights = np.r_[np.full(len(ratios), 0.2), special.logit(examples.base_rate)]
    lower, current = np.r_[np.zeros(len(ratios)), -np.inf], loss(weights)
    for _ in range(30):  # Newton's method, projected onto the bounds
        chances = special.expit(weights.astype(np.float32) @ design)
        gradient = design @ (examples.weights * (chances - examples.related)) + ridge @ weights
        curvature = (design * (examples.weights * chances * (1 - chances))) @ design.T + ridge
        free, step = (weights > lower) | (gradient < 0), np.zeros(len(weights))
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        while (reached := loss(np.maximum(weights - step, lower))) > current and np.abs(step).max() > 1e-4:
            step /= 2
        weights, current = np.maximum(weights - step, lower), reached
        if np.abs(step).max() < 2e-3:
            break
    return weights[:-1]


def _hidden_node(examples: Examples, rows: Ints, first_links: list[int], size: int) -> tuple[Floats, list[float]]:
    """Fit by EM a hidden node, such as 'they truly bind', between 'related' and the sources of one type."""
    bins, related, weights = examples.bins[rows], examples.related, examples.weights
    belief = np.where((bins >= np.array(first_links)[:, None]).any(axis=0), 0.9, 0.02)
    for _ in range(25):
        chances = [
            float(np.average(belief[related == side], weights=weights[related == side]).clip(1e-6, 1 - 1e-6))
            for side in (False, True)
        ]
        tables = np.array([likelihood_ratios(plane, belief, weights, size) for plane in bins])
        belief = special.expit(sum(map(np.take, tables, bins)) + special.logit(chances)[related.astype(int)])
    return tables, chances


def _calibration(evidence: Floats, examples: Examples) -> Floats:
    """Return knots that map evidence to the observed log odds, and never downwards."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(evidence)
    shares = np.cumsum(examples.weights[order], dtype=float)
    cuts = np.unique(evidence[order][np.searchsorted(shares, KNOTS * shares[-1])])
    band = np.searchsorted(cuts, evidence, "right") - 1
    totals, hits, sums = (np.bincount(band, examples.weights * part) for part in (1, examples.related, evidence))
    rates = isotonic_regression((hits + examples.base_rate) / (totals + 1), weights=totals).x
    return np.array([sums / totals, special.logit(rates) + 1e-3 * sums / totals])
