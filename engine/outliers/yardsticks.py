"""The centre, the spread and the cut-off of each column rule."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from engine.core.kernels import inlined, kernel
from engine.outliers.cutoffs import simulated_cutoff, student_cutoff
from engine.outliers.measuring import (
    MEAN_DEVIATION,
    MEDIAN_DEVIATION,
    NO_SLOT,
    QUANTILE_RANGE,
    ROUNDING,
    STANDARD_DEVIATION,
    Gauge,
    measure_whole,
)
from engine.outliers.model import FARTHEST, FEWEST_VALUES, Floats, Indices, Mask
from engine.outliers.parameters import IqrParameters, RobustZScoreParameters, ZScoreParameters

Rule = ZScoreParameters | IqrParameters

_SIMULATED_VALUES = 100_000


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


@inlined
def _raise_all(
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


@kernel
def _raise_scores(
    scores: Floats, values: Floats, lows: Floats, highs: Floats, spreads: Floats, weight: float
) -> None:
    _raise_all(scores, values, lows, highs, spreads, weight)


@kernel
def worst_cells(
    columns: Floats,
    start: int,
    stop: int,
    places: Indices,
    weights: Floats,
    wholes: Floats,
    slots: Indices,
    without_each: Floats,
) -> Floats:
    """Each row's highest score. A column with a slot in `without_each` is measured by that."""
    scores = np.zeros(min(stop, columns.shape[1]) - start)
    for at in range(len(places)):
        if slots[at] == NO_SLOT:
            own = wholes[at]
            lows, highs, spreads = own[0:1], own[1:2], own[2:3]
        else:
            each = without_each[slots[at]]
            lows, highs, spreads = each[0][start:stop], each[1][start:stop], each[2][start:stop]
        _raise_all(scores, columns[places[at]][start:stop], lows, highs, spreads, weights[at])
    return scores


@kernel
def checkable(basis: Floats, table: Floats, is_category: Mask) -> Indices:
    """The columns with enough numbers, and not only 0 and 1. A few cells mostly settle it."""
    usable = ~is_category
    for place in range(len(basis)):
        usable[place] &= _has_enough(basis[place]) and not (
            _is_yes_or_no(basis[place]) and _is_yes_or_no(table[place])
        )
    return np.flatnonzero(usable)


@inlined
def _has_enough(values: Floats) -> bool:
    count = 0
    for value in values:
        count += abs(value) < np.inf
        if count == FEWEST_VALUES:
            break
    return count == FEWEST_VALUES


@inlined
def _is_yes_or_no(values: Floats) -> bool:
    for value in values:  # noqa: SIM110, as numba has no generators
        if value < 0 or 0 < value < 1 or value > 1:
            return False
    return True


def gauge_of(rule: Rule) -> Gauge:
    if isinstance(rule, IqrParameters):
        low, high = _normal_quantiles(rule)
        sigmas = max(high - low, ROUNDING)
        levels = float(rule.lower_quantile), float(rule.upper_quantile)
        return Gauge(QUANTILE_RANGE, *levels, rule.measured_from == "median", sigmas)
    if isinstance(rule, RobustZScoreParameters):
        return Gauge(MEDIAN_DEVIATION if rule.deviation == "median" else MEAN_DEVIATION)
    return Gauge(STANDARD_DEVIATION)


def _normal_quantiles(rule: IqrParameters) -> list[float]:
    levels = rule.lower_quantile, rule.upper_quantile
    return [float(special.ndtri(min(max(each, 1e-3), 1 - 1e-3))) for each in levels]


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
    parts = measure_whole(samples, np.arange(len(samples)), gauge_of(rule))[0].T
    return max(nominal_cutoff(rule), simulated_cutoff(_normal_rate(rule), *parts))
