"""Call from Python the helpers that only kernels call."""

import numba
import numpy as np

from pathloom.bayes.kernels.local import find_additions, score_family

_score = numba.njit(lambda *arguments: score_family(*arguments))
_additions = numba.njit(lambda *arguments: find_additions(*arguments))


def family(model, child, parents):
    """Return the score, and the gain from removing each parent."""
    removals = np.empty(len(parents))
    return _score(model, child, np.array(parents, np.int32), removals), removals


def gains(model, child, parents, candidates, floor=-np.inf):
    found, values = np.empty(len(candidates), np.int32), np.empty(len(candidates))
    count = _additions(model, child, np.array(parents, np.int32), np.array(candidates, np.int32), floor, found, values)
    return dict(zip(found[:count].tolist(), values[:count], strict=True))
