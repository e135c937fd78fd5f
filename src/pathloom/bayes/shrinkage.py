"""Ridge estimates, which rank the pairs that a vote among sparse networks cannot tell apart."""

import numpy as np

from pathloom.core.arrays import Floats, Ints

RIDGE = 2.0


def regulator_weights(scaled: Floats, regulators: Ints) -> Floats:
    """Return (regulators, variables): each target's ridge coefficients on the other regulators, in size.

    A sparse network gives one of several correlated regulators all the credit; a ridge fit shares it out. Each
    target's weights are then brought halfway to the same length, so that well-predicted targets do not crowd
    out the rest.
    """
    correlations = scaled[regulators] @ scaled.T
    inverse = np.linalg.inv(correlations[:, regulators] + RIDGE * np.eye(len(regulators)))
    weights = inverse @ correlations
    weights[:, regulators] = np.eye(len(regulators)) - inverse / np.diag(inverse)  # a regulator leaves itself out
    weights = np.abs(weights)
    weights /= np.sqrt(np.linalg.norm(weights, axis=0)) + 1e-12
    return weights / max(weights.max(), 1e-12)


def shrunken_partials(scaled: Floats, source: Ints, target: Ints) -> Floats:
    """Return each pair's partial correlation given all other variables, with a ridge on the diagonal."""
    axes, lengths, _ = np.linalg.svd(scaled, full_matrices=False)
    # The inverse is the identity less loadings @ loadings.T, which never needs a variables-squared array.
    loadings = axes * (lengths / np.sqrt(lengths**2 + RIDGE))
    loadings /= np.sqrt(1 - (loadings**2).sum(axis=1, keepdims=True))
    parts = np.array_split(np.arange(len(source)), 1 + len(source) * len(lengths) // 2**20)
    return np.concatenate([np.einsum("ij,ij->i", loadings[source[part]], loadings[target[part]]) for part in parts])
