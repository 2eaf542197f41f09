"""How high a score must be before chance is an unlikely cause."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from engine.outliers.model import Floats
from engine.outliers.ordered import quantile_at

FALSE_ALARMS = 0.02  # rows flagged in a whole table of normal data, whatever its size
_FEWEST_FOR_A_TAIL = 30
_MIDDLE, _SHOULDER = 0.5, 0.15  # the shares of rows above the two scores that describe a tail


def student_cutoff(rate: float, others: int) -> float:
    """The z that a share `rate` of normal values pass, given the mean and spread of `others`."""
    return float(-special.stdtrit(others - 1, rate / 2) * math.sqrt(1 + 1 / others))


def hotelling_cutoff(rate: float, others: float, columns: int) -> float:
    """The same for a squared Mahalanobis distance."""
    freedom = others - columns if has_rows_for_covariance(others, columns) else max(others - 1, 1)
    share = special.betaincinv(freedom / 2, columns / 2, rate)
    return float((1 / share - 1) * max(others - 1, 1) * (1 + 1 / others))


def has_rows_for_covariance(others: float, columns: int) -> bool:
    return others >= columns + 2


def tail_cutoff(scores: Floats, rate: float) -> float:
    """The score that a share `rate` would pass, if they went on thinning out as in their bulk."""
    if len(scores) < _FEWEST_FOR_A_TAIL:
        return -math.inf
    ordered = np.sort(scores)
    return _extended(lambda share: quantile_at(ordered, 1 - share), rate)


def tail_excess(squared_distances: Floats, rate: float, columns: int) -> float:
    """How many times further out these distances reach than those of normal data; at least 1."""
    normal = _extended(lambda share: special.chdtri(columns, share), rate)
    return max(1.0, tail_cutoff(squared_distances, rate) / normal)


def _extended(score_passed_by: Callable[[float], float], rate: float) -> float:
    middle, shoulder = score_passed_by(_MIDDLE), score_passed_by(_SHOULDER)
    slope = (shoulder - middle) / math.log(_MIDDLE / _SHOULDER)
    return float(shoulder + slope * math.log(_SHOULDER / rate))


def simulated_cutoff(rate: float, low: Floats, high: Floats, spread: Floats) -> float:
    """The factor at which fences drawn from many normal samples let out a share `rate`."""
    below, above = 0.0, 1e4
    for _ in range(32):
        factor = (below + above) / 2
        outside = special.ndtr(low - factor * spread) + special.ndtr(-high - factor * spread)
        below, above = (factor, above) if outside.mean() > rate else (below, factor)
    return above
