"""Seeded data from a known network."""

import numpy as np

from pathloom.core.arrays import Floats, Ints


def random_dag(count: int, edges: int, random: np.random.Generator) -> tuple[Ints, Ints, Floats]:
    """Return the source, target and weight of each arrow. Arrows point from lower to higher numbers."""
    pairs = random.choice(count * (count - 1) // 2, edges, replace=False)
    target = ((1 + np.sqrt(1 + 8 * pairs)) // 2).astype(np.int64)
    return pairs - target * (target - 1) // 2, target, random.uniform(0.25, 1, edges) * random.choice([-1, 1], edges)


def linear_gaussian(
    count: int, samples: int, source: Ints, target: Ints, weight: Floats, random: np.random.Generator
) -> Floats:
    """Return standardised values (variables, samples) with unit noise. Each source must precede its target."""
    values = random.standard_normal((count, samples))
    for arrow in np.argsort(target, kind="stable"):
        values[target[arrow]] += weight[arrow] * values[source[arrow]]
    return (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)


def skewed(values: Floats, random: np.random.Generator) -> Floats:
    """Add measurement error, and make the levels log-normal."""
    return np.exp(values + 0.3 * random.standard_normal(values.shape))
