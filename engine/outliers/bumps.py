"""The kernel that adds up the heights of many bumps."""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, spread
from engine.outliers.model import Floats

_FAINTEST = np.float32(-24)  # the log of a bump too low to count beside one of height 1
_SQUARINGS = 5
_SHRINK = np.float32(2**-_SQUARINGS)
_SERIES = tuple(np.float32(1 / factorial) for factorial in (720, 120, 24, 6, 2, 1, 1))


@inlined
def _exp(log: np.float32) -> np.float32:
    """Of a log up to 0, to 5 digits. Unlike the library's, it runs on eight numbers at a time."""
    small, height = (log if log > _FAINTEST else _FAINTEST) * _SHRINK, _SERIES[0]
    for term in range(1, len(_SERIES)):
        height = height * small + _SERIES[term]
    for _ in range(_SQUARINGS):
        height *= height
    return height


@kernel
def relative_totals(logs: NDArray[np.floating], highest: NDArray[np.floating]) -> Floats:
    """For each row, the sum of exp(logs - highest)."""
    totals, bumps = np.zeros(len(logs)), logs.shape[1]
    heights = np.zeros(bumps + -bumps % LANES, np.float32)
    for row in range(len(logs)):
        own, top, sums = logs[row], highest[row], spread(np.float32(0))
        for bump in range(bumps):
            heights[bump] = _exp(np.float32(own[bump] - top))
        for start in range(0, bumps, LANES):
            sums += load(heights, start, None)
        for each in range(LANES):
            totals[row] += lane(sums, each)
    return totals
