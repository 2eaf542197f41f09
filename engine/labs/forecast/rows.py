"""How series become rows for a model. A row's origin is the first time that it does not know."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.tables.modelling.scaler import mean_and_deviation

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

_MOST_WAVES = 4
MOST_TARGETS = 100_000  # training rows times steps; beyond it, the oldest rows are left out


@dataclass(frozen=True, eq=False)
class History:
    """Series on one clock. NaN is a gap."""

    values: Floats  # (series, times)
    factors: Floats  # (series, times, outside factors)


@dataclass(frozen=True)
class Design:
    lags: int
    horizon: int
    season: int = 1  # in steps; 1 is none


@dataclass(frozen=True, eq=False)
class Rows:
    lags: Floats  # (rows, lags), the oldest first
    calendar: Floats  # (rows, steps, waves)
    factors: Floats  # (rows, steps, outside factors)

    @property
    def horizon(self) -> int:
        return int(self.calendar.shape[1])

    def inputs(self, step: int) -> Floats:
        """The lags, and what is known in advance about one step, counted from 0."""
        return np.hstack([self.lags, self.calendar[:, step], self.factors[:, step]])


@dataclass(frozen=True, eq=False)
class Training(Rows):
    targets: Floats  # (rows, steps); a gap holds the value before it
    is_known: NDArray[np.bool_]  # which targets are no gaps
    series: Places
    origins: Places


def carried_forward(values: Floats) -> Floats:
    """Gaps take the last value before them: interpolating would leak the one after."""
    if not (is_gap := np.isnan(values)).any():
        return values
    times = np.arange(values.shape[1]).reshape(1, -1, *[1] * (values.ndim - 2))
    return np.take_along_axis(values, np.maximum.accumulate(~is_gap * times, axis=1), axis=1)


def season_waves(times: Places, season: int) -> Floats:
    """The place in the season as sines and cosines, so that its end lies beside its start."""
    turns = times[..., None] * np.arange(1, min(season // 2, _MOST_WAVES) + 1) / season
    return np.concatenate([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)], axis=-1)


def centre_and_scale(past: Floats) -> tuple[Floats, Floats]:
    """Mean and standard deviation over time, gaps aside. A constant has the scale 1."""
    centre, scale = (each[:, None] for each in mean_and_deviation(past.swapaxes(0, 1)))
    return centre, np.where(scale > 1e-12 * np.abs(centre), scale, 1.0)


class Cut:
    """A history as it stood at one time, each series scaled by its own past."""

    def __init__(self, history: History, time: int, design: Design) -> None:
        self.time, self.design = time, design
        past, end = history.values[:, :time], time + design.horizon
        self.centre, self.scale = centre_and_scale(past)
        self.is_known = ~np.isnan(past)
        self.values = (carried_forward(past) - self.centre) / self.scale
        centre, scale = centre_and_scale(history.factors[:, :time])
        # Beyond their end, the factors stay as they last were.
        factors = history.factors.take(np.arange(end), axis=1, mode="clip")
        self.factors = np.nan_to_num((carried_forward(factors) - centre) / scale)
        self.calendar = season_waves(np.arange(end), design.season)

    def training(self, steps: int) -> Training:
        """A row for each origin whose targets all lie before the cut, in order of time."""
        lags, (count, time) = self.design.lags, self.values.shape
        last = time - steps
        first = max(lags, last - max(MOST_TARGETS // (steps * count), 2 * steps))
        origins, series = np.divmod(np.arange(first * count, (last + 1) * count), count)
        ahead = origins[:, None] + np.arange(steps)
        is_known = self.is_known[series[:, None], ahead]
        kept = is_known.any(axis=1) & ~np.isnan(self.values[series, origins - lags])
        series, origins, ahead = series[kept], origins[kept], ahead[kept]
        targets = self.values[series[:, None], ahead]
        columns = self._columns(series, origins, steps)
        return Training(*columns, targets, is_known[kept], series, origins)

    def asked(self) -> Rows:
        """The row of each series whose origin is the cut."""
        series = np.arange(len(self.values))
        lags, *ahead = self._columns(series, np.full_like(series, self.time), self.design.horizon)
        return Rows(np.nan_to_num(lags), *ahead)

    def _columns(
        self, series: Places, origins: Places, steps: int
    ) -> tuple[Floats, Floats, Floats]:
        lags, ahead = self.design.lags, origins[:, None] + np.arange(steps)
        windows = np.lib.stride_tricks.sliding_window_view(self.values, lags, axis=1)
        calendar = self.calendar.take(ahead, axis=0)
        return windows[series, origins - lags], calendar, self.factors[series[:, None], ahead]
