"""Scores from their definitions."""

import math
from collections import Counter

import numpy as np


def gaussian_loglik(values, child, parents):
    design = np.column_stack([np.ones(values.shape[1]), *values[list(parents)]])
    errors = values[child] - design @ np.linalg.lstsq(design, values[child])[0]
    return -values.shape[1] / 2 * math.log(errors.var() / values[child].var())


def gaussian_bic(values, child, parents, penalty=1):
    return gaussian_loglik(values, child, parents) - penalty * len(parents) * math.log(values.shape[1]) / 2


def _tallies(codes, child, parents):
    return Counter(map(tuple, codes[[*parents, child]].T.tolist())), Counter(
        map(tuple, codes[list(parents)].T.tolist())
    )


def discrete_bic(codes, arities, child, parents):
    cells, configurations = _tallies(codes, child, parents)
    fit = sum(count * math.log(count / configurations[cell[:-1]]) for cell, count in cells.items())
    return fit - math.log(codes.shape[1]) / 2 * (arities[child] - 1) * math.prod(arities[list(parents)])


def bdeu(codes, arities, child, parents, ess=1):
    cells, configurations = _tallies(codes, child, parents)
    prior = ess / math.prod(arities[list(parents)])
    rising = lambda start, count: math.lgamma(start + count) - math.lgamma(start)  # noqa: E731
    return sum(rising(prior / arities[child], count) for count in cells.values()) - sum(
        rising(prior, count) for count in configurations.values()
    )


def network_score(family_score, count, arcs):
    return sum(family_score(child, sorted(a for a, b in arcs if b == child)) for child in range(count))
