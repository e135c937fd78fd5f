"""Linear Gaussian models: their joint distribution, exact conditioning, and fitting."""

from dataclasses import replace

import numpy as np

from pathloom.core.arrays import Floats
from pathloom.core.errors import InputError
from pathloom.core.models import GaussianModel

LEAST_VARIANCE = 1e-9  # of a variable's own; an exact linear relation must not make the joint singular


def joint(model: GaussianModel) -> tuple[Floats, Floats]:
    """Return the means and the covariance matrix."""
    count = len(model.names)
    means, covariance = np.zeros(count), np.zeros((count, count))
    for node in model.order:
        parents, slopes = model.parents[node], np.array(model.slopes[node])
        means[node] = model.intercepts[node] + slopes @ means[parents]
        covariance[node] = covariance[:, node] = slopes @ covariance[parents]
        covariance[node, node] = model.variances[node] + slopes @ covariance[parents, node]
    return means, covariance


def conditioned(means: Floats, covariance: Floats, findings: dict[int, float]) -> tuple[Floats, Floats]:
    """Return each variable's mean and standard deviation given the findings."""
    seen, values = list(findings), np.array(list(findings.values()))
    gains = (
        np.linalg.lstsq(covariance[np.ix_(seen, seen)], covariance[seen], rcond=1e-13)[0] if seen else covariance[:0]
    )
    centres = means + (values - means[seen]) @ gains
    if not np.allclose(centres[seen], values, rtol=1e-4, atol=1e-4):
        raise InputError("This evidence has probability zero in the model. Remove one of the findings.")
    spreads = np.sqrt(np.maximum(np.diag(covariance) - np.einsum("ij,ij->j", covariance[seen], gains), 0))
    centres[seen], spreads[seen] = values, 0
    return centres, spreads


def from_moments(model: GaussianModel, means: Floats, covariance: Floats) -> GaussianModel:
    """Regress each node on its parents."""
    slopes, intercepts, variances = [], [], []
    for node, parents in enumerate(model.parents):
        found = (
            np.linalg.lstsq(covariance[np.ix_(parents, parents)], covariance[parents, node])[0]
            if parents
            else np.zeros(0)
        )
        slopes.append(found.tolist())
        intercepts.append(float(means[node] - found @ means[parents]))
        variances.append(
            float(
                max(
                    covariance[node, node] - found @ covariance[parents, node],
                    LEAST_VARIANCE * covariance[node, node],
                    1e-300,
                )
            )
        )
    return replace(model, slopes=slopes, intercepts=intercepts, variances=variances)


def expected_moments(model: GaussianModel, values: Floats) -> tuple[Floats, Floats]:
    """EM's expectation step: the means and covariance of `values` (variables, samples) with their gaps filled in."""
    count = len(values)
    errors = np.eye(count)  # each row takes a sample to one node's standardised residual
    for node, parents in enumerate(model.parents):
        errors[node, parents] = np.negative(model.slopes[node])
    means = np.linalg.solve(errors, model.intercepts)
    errors /= np.sqrt(model.variances)[:, None]
    precision, filled, spread = errors.T @ errors, np.nan_to_num(values - means[:, None]), np.zeros((count, count))
    patterns, kinds = np.unique(np.isnan(values), axis=1, return_inverse=True)
    for kind, missing in enumerate(map(np.flatnonzero, patterns.T)):
        samples, block = np.flatnonzero(kinds == kind), np.ix_(missing, missing)
        uncertainty = np.linalg.inv(precision[block])
        filled[np.ix_(missing, samples)] = -uncertainty @ (precision[missing] @ filled[:, samples])
        spread[block] += len(samples) * uncertainty
    return means + filled.mean(axis=1), np.atleast_2d(np.cov(filled, bias=True)) + spread / values.shape[1]
