"""Forecasts from cuts in the past, to be held against what came."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from engine.labs.forecast.models import Fit, fit_ridge
from engine.labs.forecast.rows import Cut, Design, Floats, History, carried_forward
from engine.labs.forecast.strategies import STRATEGIES


def forecast(
    history: History, time: int, design: Design, strategy: str, fit: Fit = fit_ridge
) -> Floats:
    """(series, steps) from `time` on. NaN for a series with fewer values than lags so far."""
    cut = Cut(history, time, design)
    answers = STRATEGIES[strategy](cut, fit) * cut.scale + cut.centre
    return np.where(np.isnan(cut.values[:, [-design.lags]]), np.nan, answers)


def seasonal_naive(history: History, time: int, design: Design) -> Floats:
    """The last season again, or the last value where there has been no whole season."""
    past = carried_forward(history.values[:, :time])
    season = design.season if design.season <= time else 1
    again = past[:, time - season + np.arange(design.horizon) % season]
    return np.where(np.isnan(again), past[:, -1:], again)


def rolling_cuts(length: int, horizon: int, count: int, season: int = 1) -> list[int]:
    """About a horizon apart, or closer if they would not fit into the later half."""
    last, first = length - horizon, (length + 1) // 2
    widest = max(1, (last - first) // max(count - 1, 1))
    # Cuts a week apart would make step 1 always a Monday, and pass its error off as the step's.
    strides = (each for each in range(1, widest + 1) if math.gcd(each, season) == 1)
    stride = min(strides, key=lambda each: (each < horizon, abs(each - horizon)))
    return list(range(last, min(first, last) - 1, -stride))[:count][::-1]


def backtest(
    history: History, cuts: Sequence[int], design: Design, strategy: str, fit: Fit = fit_ridge
) -> Floats:
    """(cuts, series, steps). The models are fitted anew at each cut, on all that came before."""
    return np.array([forecast(history, time, design, strategy, fit) for time in cuts])


def what_came(history: History, cuts: Sequence[int], horizon: int) -> Floats:
    return np.array([history.values[:, time : time + horizon] for time in cuts])


def mean_error(misses: Floats, axis: tuple[int, ...] | None = None) -> Floats:
    """The mean absolute error, gaps aside. NaN where there are only gaps."""
    count = (~np.isnan(misses)).sum(axis=axis)
    return np.asarray(np.nansum(np.abs(misses), axis=axis) / np.where(count, count, np.nan))


def margin_of_error(gains: Floats, overlap: float = 0) -> float:
    """Of the mean gain, at 95% (Student's t). Backtests that share values count for less."""
    from scipy.special import stdtrit

    if len(gains) < 2:
        return math.inf
    count = 1 + (len(gains) - 1) * (1 - overlap)
    return float(stdtrit(len(gains) - 1, 0.975) * gains.std(ddof=1) / count**0.5)


def with_false_future(history: History, time: int, horizon: int, seed: int) -> History:
    """Noise in place of all that is unknown at `time`."""
    random, values = np.random.default_rng(seed), history.values.copy()
    factors, known = history.factors.copy(), values[~np.isnan(values)]
    values[:, time:] = random.normal(known.mean(), 2 * known.std() or 1, values[:, time:].shape)
    factors[:, time + horizon :] = random.normal(size=factors[:, time + horizon :].shape)
    return History(values, factors)


def leak(
    forecaster: Callable[[History], Floats], history: History, time: int, horizon: int, seed: int
) -> float:
    """How far a forecast from `time` moves when the future is changed. It must be 0."""
    false = with_false_future(history, time, horizon, seed)
    return float(np.nan_to_num(np.abs(forecaster(false) - forecaster(history))).max())
