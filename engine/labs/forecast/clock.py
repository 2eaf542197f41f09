"""A table's times as evenly spaced steps, and the length of their season."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.labs.forecast.rows import Floats, Places, carried_forward, season_waves
from engine.labs.numbers import LARGEST

_DAY = 86_400
_ANY_SEASON = (*range(2, 32), 48, 52)
_MOST_SKIPPED = 0.25  # with more, as on working days only, the times are simply counted
_LEAST_EXPLAINED, _LEAST_F, _NEARLY = 0.2, 3, 0.05


@dataclass(frozen=True, eq=False)
class Clock:
    places: Places  # of each row
    seasons: Sequence[int] = _ANY_SEASON  # that are plausible at this pace
    origin: pl.Series | None = None  # the first time, unless the steps are uneven
    stride: tuple[float, str] = (1, "")  # of a step: an amount, and polars' name for its unit
    ends_month: bool = False  # counting on from 30 April would give 30 May
    counted: pl.Series | None = None  # the time of each step, if they are uneven

    def times_at(self, steps: Places) -> pl.Series | None:
        if self.origin is None:
            return None
        (amount, unit), origins = self.stride, self.origin.gather(0 * steps)
        if not unit:
            return origins + pl.Series(steps * amount)
        offsets = pl.Series(np.round(steps * amount).astype(np.int64)).cast(pl.String) + unit
        times = origins.dt.offset_by(offsets)
        return times.dt.month_end() if self.ends_month else times

    def times_between(self, start: int, end: int) -> pl.Series:
        """Uneven times end with the table. Where it has none, the steps stand for them."""
        if self.counted is not None:
            return self.counted[start:end]
        steps = np.arange(start, end)
        return pl.Series(steps) if (times := self.times_at(steps)) is None else times


def as_times(column: pl.Series) -> pl.Series | None:
    """Dates or numbers. Reads 1949-01 and 1949 Q1, which a table keeps as text."""
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64)
        return numbers.set(~(numbers.abs() < LARGEST).fill_null(False), None)
    if column.dtype in (pl.Date, pl.Datetime):
        return column
    if column.dtype != pl.String:
        return None
    text = column.str.replace_many(["Q1", "Q2", "Q3", "Q4"], ["-01", "-04", "-07", "-10"])
    text = text.str.replace(r"^(\d{4})[-/ .M]+(\d\d?)$", "${1}-${2}-01")
    dates = text.str.to_date("%Y-%m-%d", strict=False)
    return dates if dates.count() > 0.9 * column.count() else None


def clock_of(times: pl.Series) -> Clock:
    """`times` has no gaps."""
    if times.dtype == pl.Datetime and _pace(_ticks(times)) > _DAY / 2:
        times = times.dt.replace_time_zone(None)  # days are even only by the clock on the wall
    is_date, ticks = times.dtype.is_temporal(), _ticks(times)
    pace = _pace(ticks)
    seasons = tuple(_ANY_SEASON)
    # Months differ in length. Periods of exactly four weeks do not, and two may share a month.
    is_exact = not (np.diff(np.unique(ticks)) % pace).any()
    in_months = is_date and pace >= 28 * _DAY and not is_exact
    if in_months:
        ticks = (times.dt.year() * 12 + times.dt.month()).to_numpy()
        pace = _pace(ticks)
        seasons = (round(12 / pace),)
    elif is_date:
        seasons = tuple(round(days * _DAY / pace) for days in (1, 7, 365.25))
    elif pace >= 1 and 1500 <= ticks.min() <= ticks.max() <= 2200:
        seasons = ()
    distinct, firsts, ranks = np.unique(ticks, return_index=True, return_inverse=True)
    steps = np.round((ticks - distinct[0]) / pace)
    if len(distinct) < (1 - _MOST_SKIPPED) * steps.max() or len(np.unique(steps)) < len(distinct):
        return Clock(ranks, counted=times.gather(firsts))
    stride = (pace, "mo") if in_months else (1000 * pace, "ms") if is_date else (pace, "")
    ends_month = in_months and bool((times.dt.day() == times.dt.month_end().dt.day()).all())
    return Clock(steps.astype(np.intp), seasons, times.sort().head(1), stride, ends_month)


def _ticks(times: pl.Series) -> Floats:
    """A date's are seconds."""
    return (times.dt.epoch("ms") / 1000 if times.dtype.is_temporal() else times).to_numpy()


def _pace(ticks: Floats) -> float:
    gaps = np.diff(np.unique(ticks))
    return float(np.quantile(gaps, 0.5, method="lower")) if len(gaps) else 1.0


def guess_season(values: Floats, candidates: Sequence[int] = _ANY_SEASON) -> int:
    """The length that best explains one series; 1 if none does."""
    filled = carried_forward(values[None])[0]
    filled = filled[~np.isnan(filled)]
    shares = {
        each: _explained(filled, each) for each in candidates if 2 <= each <= len(filled) / 2.5
    }
    # Two seasons explain as much as one, so of the nearly best the shortest wins.
    enough = max(max(shares.values(), default=0) - _NEARLY, _LEAST_EXPLAINED)
    return min((season for season, share in shares.items() if share >= enough), default=1)


def _explained(values: Floats, season: int) -> float:
    """The share of the variance about the moving average; 0 if chance would explain as much."""
    sums = np.cumsum(np.append(0, values))
    trend = (sums[season:] - sums[:-season]) / season
    rest = values[season // 2 :][: len(trend)] - trend
    rest -= rest.mean()
    if rest.std() <= 1e-9 * np.abs(values).max():
        return 0
    times = np.arange(len(rest))
    # A long season comes round too seldom for a mean at each of its places.
    shapes = np.eye(season)[times % season] if season <= 60 else season_waves(times, season)
    weights, _, terms, _ = np.linalg.lstsq(shapes, rest, rcond=1e-8)
    left, free = float(np.var(rest - shapes @ weights) / rest.var()), len(rest) - int(terms)
    is_real = (1 - left) * free > _LEAST_F * left * terms
    return 1 - left * len(rest) / free if is_real else 0
