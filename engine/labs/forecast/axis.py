"""What the steps of a series are called: in captions, and under a chart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.messages import numeral

_MOST_TICKS, _MOST_LETTERS = 6, 60
_EDGE = 0.05  # of the width; a label any nearer to the edge would be cut off
_DATE = "%Y-%m-%d"
_PERIODS = (  # the longest first, with the layout of their labels
    ("%Y", "1000y 500y 200y 100y 50y 20y 10y 5y 2y 1y"),
    ("%Y-%m", "6mo 3mo 2mo 1mo"),
    (_DATE, "2w 1w 3d 2d 1d"),
    ("%m-%d %H:%M", "12h 6h 3h 1h"),
    ("%H:%M", "30m 10m 5m 2m 1m"),
    ("%H:%M:%S", "30s 10s 5s 2s 1s"),
)


@dataclass(frozen=True, eq=False)
class TimeAxis:
    title: object
    first: int  # the step that `times` starts at
    times: pl.Series  # dates or numbers, one for each step, as far as they are known

    def name(self, step: int) -> str:
        """A date is given as finely as it takes."""
        time = self.times.slice(step - self.first, 1)
        if time.dtype.is_numeric():
            return numeral(time.item(), ".12g")
        if time.dtype == pl.Date:
            return str(time.dt.to_string(_DATE).item())
        in_full = str(time.dt.to_string(f"{_DATE} %H:%M:%S%.f").item())
        return in_full.removesuffix(" 00:00:00").removesuffix(":00")

    def ticks(self, start: int, end: int) -> list[tuple[float, str]]:
        """At the steps that begin a round period: the shortest of which few enough are in view."""
        start, edge = max(start, self.first), _EDGE * (end - start)
        times = self.times[start - self.first : end - self.first]
        few_enough = []
        for periods, layout in _numbered(times) if times.dtype.is_numeric() else _dated(times):
            places = np.flatnonzero(np.diff(periods)) + 1
            places = places[(edge < places) & (places < end - start - edge)]
            if len(places) > _MOST_TICKS:
                break
            few_enough.append((places, layout))
        for places, layout in sorted(few_enough, key=lambda each: -len(each[0])):
            labels = _labels(times[places], layout)
            if sum(map(len, labels)) <= _MOST_LETTERS:
                return list(zip(map(float, start + places), labels, strict=True))
        return []


def _labels(times: pl.Series, layout: str) -> list[str]:
    if times.dtype.is_numeric():
        return [numeral(each, ".12g") for each in times]
    return times.dt.to_string(layout).to_list()


def _dated(times: pl.Series) -> Iterator[tuple[np.ndarray, str]]:
    # By the clock on the wall, on which no midnight is missing or doubled.
    moments = pl.first().cast(pl.Datetime("ms")) if times.dtype == pl.Date else pl.first()
    moments = moments.dt.replace_time_zone(None)
    for layout, periods in _PERIODS:
        # In one call: after each, the window has to win the GIL back from a running job.
        starts = {each: moments.dt.truncate(each).to_physical() for each in periods.split()}
        for column in times.to_frame().select_seq(**starts).to_numpy().T:
            yield column, layout


def _numbered(times: pl.Series) -> Iterator[tuple[np.ndarray, str]]:
    values = times.to_numpy()
    widest = math.ceil(math.log10(np.ptp(values) or 1))
    for power in range(widest, widest - 3, -1):
        for factor in (5, 2, 1):
            yield np.floor(values / (factor * 10.0**power) + 1e-9), ""
