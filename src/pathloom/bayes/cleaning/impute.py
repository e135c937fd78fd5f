"""Multiple imputation by chained equations: each incomplete variable is redrawn from its Markov blanket."""

import math

import numpy as np
from scipy import special

from pathloom.bayes import models
from pathloom.bayes.cleaning.transform import Scaled, mean_below
from pathloom.bayes.kernels.families import select_predictors
from pathloom.bayes.kernels.local import Model
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.search import Problem
from pathloom.core.arrays import Floats, Ints

IMPUTATIONS = 10
WARM_UP = 6
RESELECTING = (0, 2, 4)  # the rounds that choose predictors afresh
MOST_PREDICTORS = 10


def impute_continuous(data: Scaled, efficiency: float, random: np.random.Generator) -> tuple[Floats, Ints, Floats]:
    """Return complete values, the flat indices of the gaps, and several draws for them."""
    assert data.ceilings is not None
    missing = np.isnan(data.values)
    gaps, rows = np.flatnonzero(missing), np.flatnonzero(missing.any(axis=1))
    centre, spread = np.nanmean(data.values, axis=1, keepdims=True), np.nanstd(data.values, axis=1, keepdims=True)
    spread[spread == 0] = 1
    ceilings = (data.ceilings - centre) / spread
    values = np.where(missing, mean_below(np.clip(ceilings, -30, 30)), (data.values - centre) / spread)
    samples, share = values.shape[1] * efficiency, 1 - missing.mean(axis=1)
    most = max(min(MOST_PREDICTORS, int(samples * share.min()) // 4), 1)
    draws = []
    for round_ in range(WARM_UP + IMPUTATIONS):
        if round_ in RESELECTING:
            model = models.gaussian_bic(models.correlations(values), samples, most, 1.0, guarded=True)
            predictors = _blankets(model, rows, share if round_ else np.ones(len(share)), samples, most)
            del model
        for row, chosen in zip(rows, predictors, strict=True):
            _redraw(values[row], values[chosen], missing[row], ceilings[row], random)
        if round_ >= WARM_UP:
            draws.append(values.flat[gaps])
    return values, gaps, np.array(draws)


def _redraw(target: Floats, predictors: Floats, missing: Ints, ceilings: Floats, random: np.random.Generator) -> None:
    design = np.ones((len(predictors) + 1, len(target)))
    design[1:] = predictors
    # Leaving censored samples out would bias the fit, so their last draws stand in for them.
    used = ~missing | (ceilings < math.inf)
    known, outcome = design[:, used], target[used]
    root = np.linalg.inv(np.linalg.cholesky(known @ known.T + 1e-6 * np.eye(len(design))))
    weights = root.T @ (root @ (known @ outcome))
    errors = outcome - weights @ known
    spread = math.sqrt(errors @ errors / max(len(errors) - len(design), 1)) + 1e-9
    means = (weights + spread * root.T @ random.standard_normal(len(design))) @ design[:, missing]
    log_shares = special.log_ndtr((ceilings[missing] - means) / spread) - random.standard_exponential(len(means))
    target[missing] = means + spread * special.ndtri_exp(log_shares)


def impute_levels(
    codes: Ints, arities: Ints, efficiency: float, random: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """As `impute_continuous`; -1 is missing. Each gap copies a sample that agrees with it on the predictors."""
    missing = codes < 0
    gaps, rows = np.flatnonzero(missing), np.flatnonzero(missing.any(axis=1))
    codes, samples, share = codes.copy(), codes.shape[1] * efficiency, 1 - missing.mean(axis=1)
    predictors, draws = [np.zeros(0, int)] * len(rows), []
    for round_ in range(-1, WARM_UP + IMPUTATIONS):
        if round_ in RESELECTING:
            model = models.discrete_bic(codes, arities, samples, MOST_PREDICTORS, 1.0)
            predictors = _blankets(model, rows, share if round_ else np.ones(len(share)), samples, MOST_PREDICTORS)
        for row, chosen in zip(rows, predictors, strict=True):
            keys = np.cumprod(np.r_[1, arities[chosen]])[:-1] @ codes[chosen]
            donors = np.flatnonzero(~missing[row])
            donors = donors[np.argsort(keys[donors], kind="stable")]
            low, high = (np.searchsorted(keys[donors], keys[missing[row]], side) for side in ("left", "right"))
            low, high = np.where(low < high, low, 0), np.where(low < high, high, len(donors))
            codes[row, missing[row]] = codes[row, donors[random.integers(low, high)]]
        if round_ >= WARM_UP:
            draws.append(codes.flat[gaps])
    return codes, gaps, np.array(draws)


def _blankets(model: Model, rows: Ints, share: Floats, samples: float, most: int) -> list[Ints]:
    """Choose more freely than the learners do: a link that imputation omits is weakened before they see it."""
    cost, unit = 0.2 * math.log(len(share)), math.log(samples) / 2
    free = Constraints.none(len(share))
    problem = Problem(model, free.rules(cost, share**-0.25, unit, most), free, unit)
    dag = problem.dag()
    select_predictors(model, problem.rules, problem.cache(), dag, rows, np.zeros(len(share), np.int32))
    return [dag.parents[row, : dag.sizes[row]] for row in rows]
