"""Telling logarithms from levels."""

import numpy as np

from pathloom.core.arrays import Floats


def looks_logged(values: Floats) -> bool:
    """Log ratios have negative values; log intensities are small, far from zero and hardly skewed."""
    low, middle, high = np.nanquantile(values, [0, 0.5, 1])
    return bool(low < 0 or (high <= 25 and middle >= 3 and high < 4 * middle))
