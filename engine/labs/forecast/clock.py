"""A table's times as evenly spaced steps, and the length of their season."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.messages import Message, msg
from engine.labs.forecast.rows import Floats, Places, carried_forward, season_waves

_DAY = 86_400
_ANY_SEASON = (*range(2, 32), 48, 52)
_MOST_SKIPPED = 0.25  # with more, as on working days only, the times are simply counted
_LEAST_EXPLAINED, _LEAST_F, _NEARLY = 0.2, 3, 0.05


@dataclass(frozen=True, eq=False)
class Clock:
    places: Places  # of each row
    axis: Message
    seasons: Sequence[int] = _ANY_SEASON  # that are plausible at this pace
    origin: pl.Series | None = None  # the first time, unless the steps are uneven
    stride: tuple[float, str] = (1, "")  # of a step: an amount, and polars' name for its unit

    def times_at(self, steps: Places) -> pl.Series | None:
        if self.origin is None:
            return None
        (amount, unit), origins = self.stride, self.origin.gather(0 * steps)
        if not unit:
            return origins + pl.Series(steps * amount)
        return origins.dt.offset_by(pl.Series([f"{round(each * amount)}{unit}" for each in steps]))


def as_times(column: pl.Series) -> pl.Series | None:
    """Dates or numbers. Reads 1949-01 and 1949 Q1, which a table keeps as text."""
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64)
        return numbers.set(~numbers.is_finite().fill_null(False), None)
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
    is_date, start = times.dtype.is_temporal(), str(times.min()).removesuffix(".0")
    ticks = (times.dt.epoch("ms") / 1000 if is_date else times).to_numpy()
    pace = _pace(ticks)
    axis, seasons = msg("Steps since {start}", start=start), tuple(_ANY_SEASON)
    in_months = is_date and pace >= 28 * _DAY
    if in_months:
        ticks = (times.dt.year() * 12 + times.dt.month()).to_numpy()
        pace = _pace(ticks)
        seasons = (round(12 / pace),)
        axis = msg("Months since {start}", start=start[:7]) if pace == 1 else axis
    elif is_date:
        seasons = tuple(round(days * _DAY / pace) for days in (1, 7, 365.25))
        axis = msg("Days since {start}", start=start[:10]) if pace == _DAY else axis
    elif pace >= 1 and 1500 <= ticks.min() <= ticks.max() <= 2200:
        seasons, axis = (), msg("Years since {start}", start=start) if pace == 1 else axis
    distinct, ranks = np.unique(ticks, return_inverse=True)
    steps = np.round((ticks - distinct[0]) / pace)
    if len(distinct) < (1 - _MOST_SKIPPED) * steps.max() or len(np.unique(steps)) < len(distinct):
        return Clock(ranks, msg("Steps since {start}", start=start))
    stride = (pace, "mo") if in_months else (1000 * pace, "ms") if is_date else (pace, "")
    return Clock(steps.astype(np.intp), axis, seasons, times.sort().head(1), stride)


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
