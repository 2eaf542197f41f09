"""The centre, the spread and the cut-off of each column rule."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from engine.core.kernels import inlined, kernel
from engine.outliers.cutoffs import simulated_cutoff, student_cutoff
from engine.outliers.model import (
    FARTHEST,
    Floats,
    quantiles,
)
from engine.outliers.parameters import IqrParameters, RobustZScoreParameters, ZScoreParameters

Rule = ZScoreParameters | IqrParameters

MEDIAN_DEVIATION_TO_SIGMA = 1.4826
MEAN_DEVIATION_TO_SIGMA = 1.2533
_SIMULATED_VALUES = 100_000
_WORTH_SELECTING = 5000
ROUNDING = 1e-12  # a smaller share of a value is the arithmetic's error, not a spread


class Yardstick(NamedTuple):
    """A value scores by how many spreads it lies below `low` or above `high`."""

    low: Floats
    high: Floats
    spread: Floats

    def score(self, values: Floats) -> Floats:
        scores = np.zeros(len(values))
        self.raise_scores(scores, values)
        return scores

    def raise_scores(self, scores: Floats, values: Floats, weight: float = 1.0) -> None:
        """Each to its value's, if that is higher. So a row's worst cell costs no table of cells."""
        low, high, spread = map(np.ascontiguousarray, self)
        _raise_scores(scores, np.ascontiguousarray(values), low, high, spread, weight)


@inlined
def _raised(
    score: float, value: float, low: float, high: float, steep: float, weight: float
) -> float:
    beyond = max(low - value, value - high) * steep
    own = (FARTHEST if beyond > FARTHEST else beyond) * weight
    return own if own > score else score  # never so for a gap


@kernel
def _raise_scores(
    scores: Floats, values: Floats, lows: Floats, highs: Floats, spreads: Floats, weight: float
) -> None:
    if len(lows) == 1:
        low, high, steep = lows[0], highs[0], 1 / spreads[0]
        for row in range(len(values)):
            scores[row] = _raised(scores[row], values[row], low, high, steep, weight)
    else:
        for row in range(len(values)):
            steep = 1 / spreads[row]
            scores[row] = _raised(scores[row], values[row], lows[row], highs[row], steep, weight)


def measure(samples: Floats, rule: Rule) -> Yardstick:
    """One yardstick for each row of `samples`."""
    if isinstance(rule, IqrParameters):
        levels = [rule.lower_quantile, 0.5, rule.upper_quantile]
        low, median, high = _selected(samples, levels)
        spread = high - low
        if not spread.all():
            sigmas = max(float(np.ptp(_normal_quantiles(rule))), ROUNDING)
            spread = np.where(spread > 0, spread, sigmas * _mean_deviation(samples, median))
        if rule.measured_from == "median":
            low = high = median
    elif isinstance(rule, RobustZScoreParameters):
        low = high = _median(samples)
        spread = np.zeros(len(samples))
        if rule.deviation == "median":
            spread = MEDIAN_DEVIATION_TO_SIGMA * _median(np.abs(samples - low[:, None]))
        if not spread.all():  # also when most values are equal, which makes the median distance 0
            spread = np.where(spread > 0, spread, _mean_deviation(samples, low))
    else:
        low = high = samples.mean(axis=1)
        offsets = samples - low[:, None]
        spread = np.sqrt(np.vecdot(offsets, offsets) / (samples.shape[1] - 1))
    return Yardstick(low, high, np.maximum(spread, np.abs(low) * ROUNDING + 1e-300))


def _selected(samples: Floats, levels: list[float]) -> Floats:
    """Quantiles. In a long column, only the values that they are read from are put in place."""
    count = samples.shape[1]
    if count < _WORTH_SELECTING:
        return quantiles(np.sort(samples), levels)
    partly = samples.copy()

    def settle(start: int, stop: int, places: list[int]) -> None:
        if places:
            middle = len(places) // 2
            place = places[middle]
            partly[:, start:stop].partition(place - start)
            settle(start, place, places[:middle])
            settle(place + 1, stop, places[middle + 1 :])

    places = sorted({int(level * (count - 1)) for level in levels})
    settle(0, count, places)
    for place, stop in zip(places, [*places[1:], count], strict=True):
        if place + 1 < stop:
            partly[:, place + 1] = partly[:, place + 1 : stop].min(axis=1)
    return quantiles(partly, levels)


def _median(samples: Floats) -> Floats:
    return np.asarray(_selected(samples, [0.5])[0])


def _mean_deviation(samples: Floats, median: Floats) -> Floats:
    deviation: Floats = np.abs(samples - median[:, None]).mean(axis=1)
    return MEAN_DEVIATION_TO_SIGMA * deviation


def _normal_quantiles(rule: IqrParameters) -> Floats:
    levels = np.clip([rule.lower_quantile, rule.upper_quantile], 1e-3, 1 - 1e-3)
    return np.asarray(special.ndtri(levels))


def nominal_cutoff(rule: Rule) -> float:
    return rule.factor if isinstance(rule, IqrParameters) else rule.threshold


def _normal_rate(rule: Rule) -> float:
    """The share of a large normal sample that the rule flags."""
    if not isinstance(rule, IqrParameters):
        return float(2 * special.ndtr(-rule.threshold))
    low, high = _normal_quantiles(rule)
    reach = rule.factor * (high - low)
    if rule.measured_from == "median":
        low = high = 0
    return float(special.ndtr(low - reach) + special.ndtr(-high - reach))


@lru_cache(maxsize=256)
def small_sample_cutoff(rule: Rule, others: int) -> float:
    """Keeps the rule's rate of false alarms when the yardstick comes from few values."""
    if type(rule) is ZScoreParameters:
        return min(student_cutoff(_normal_rate(rule), others), FARTHEST / 2)
    samples = np.random.default_rng(rule.seed).normal(size=(_SIMULATED_VALUES // others, others))
    return max(nominal_cutoff(rule), simulated_cutoff(_normal_rate(rule), *measure(samples, rule)))
