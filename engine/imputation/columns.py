"""A table's columns as the methods see them: numbers or codes, and what is known about each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from engine.core.progress import Progress
from engine.imputation.cells import Cells, Numbers, Rows, gap_rows, is_gap
from engine.tables.matrix import each_column, to_matrix
from engine.tables.roles import unnamed

_ROUNDING = 8 * np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    source: pl.Series  # unnamed
    values: Numbers  # NaN at a gap, and at an infinity, which no model can use
    labels: pl.Series | None  # behind a category's codes, the most common first
    teaching: int  # only so many rows, from the top, may be learnt from
    centre: float  # the mean; 0 for a category
    spread: float  # the standard deviation; 1 for a category or a constant
    low: float
    high: float
    whole: bool

    @property
    def is_category(self) -> bool:
        return self.labels is not None

    @cached_property
    def unknown(self) -> Rows:
        return np.isnan(self.values).nonzero()[0]

    @cached_property
    def gaps(self) -> Rows:
        """The unknown rows, less those that hold an infinity."""
        only_nulls = len(self.unknown) == self.source.null_count()
        return self.unknown.copy() if only_nulls else gap_rows(self.source)

    @property
    def has_infinities(self) -> bool:
        return len(self.unknown) > len(self.gaps)

    def known(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.values[: self.teaching]))

    def scaled(self, values: Numbers) -> Numbers:
        return values / self.spread - self.centre / self.spread

    def unscaled(self, values: Numbers) -> Numbers:
        return values * self.spread + self.centre

    def fitted(self, values: Numbers) -> Numbers:
        """Within the range of the known values, and whole if they are."""
        return np.clip(np.rint(values) if self.whole else values, self.low, self.high) + 0.0

    def as_series(self, values: Numbers) -> pl.Series:
        if self.labels is not None:
            return self.labels.gather(values.astype(np.int64))
        series = pl.Series(values)
        if self.source.dtype.is_temporal():
            return series.round().cast(pl.Int64).cast(self.source.dtype)
        return series

    def as_cells(self, guesses: Numbers) -> Cells:
        """From guesses for the first unknown rows, leave out failures and those for infinities."""
        rows, kept = self.unknown[: len(guesses)], np.isfinite(guesses)
        if self.has_infinities:
            kept &= is_gap(self.source.gather(rows)).to_numpy()
        return Cells(rows[kept], self.as_series(guesses[kept]))


def model_columns(
    frame: pl.DataFrame,
    names: Sequence[str] | None = None,
    teaching: int | None = None,
    progress: Progress | None = None,
) -> list[Column]:
    """The named columns, or every number and category, except those with nothing to learn from."""
    matrix = to_matrix(frame, None if names is None else list(dict.fromkeys(names)), progress)
    teaching = frame.height if teaching is None else teaching

    def learnt(place: int) -> Column | None:
        source, labels = frame.get_column(matrix.names[place]), matrix.categories[place]
        values = matrix.values[:, place]
        usable = np.isfinite(values)
        values[~usable] = np.nan
        known = values[:teaching][usable[:teaching]]
        if not len(known):
            return None
        if labels is None:
            return _number(source, values, known, teaching)
        return _category(source, values, known, labels, teaching)

    found = each_column(learnt, range(len(matrix.names)), frame.height, progress)
    return [each for each in found if each]


def side_by_side(columns: Sequence[Column], rows: Rows, scale: bool) -> Numbers:
    """(rows, columns), in standard deviations if `scale`."""
    picked = (each.scaled(each.values[rows]) if scale else each.values[rows] for each in columns)
    return np.stack(list(picked), axis=1)


def _number(source: pl.Series, values: Numbers, known: Numbers, teaching: int) -> Column:
    low, high = float(known.min()), float(known.max())
    # Dividing by a power of two is exact, and keeps the squares of huge numbers finite.
    unit = math.ldexp(0.5, math.frexp(max(-low, high))[1])
    small = known / unit
    mean = float(small.sum()) / len(small)
    small -= mean
    centre, spread = mean * unit, math.sqrt(np.square(small, out=small).sum() / len(small)) * unit
    if low == high:
        centre, spread = low, 1.0
    elif high - low <= _ROUNDING * abs(high):  # as 0.3 and 0.1 + 0.2: scaling must not blow it up
        centre, spread = min(max(centre, low), high), abs(high)
    whole = low.is_integer() and bool((known == np.rint(known)).all())
    return Column(
        source.name, unnamed(source), values, None, teaching, centre, spread, low, high, whole
    )


def _category(
    source: pl.Series, codes: Numbers, known: Numbers, labels: pl.Series, teaching: int
) -> Column:
    order = np.argsort(-np.bincount(known.astype(np.int64), minlength=len(labels)), kind="stable")
    present = ~np.isnan(codes)
    codes[present] = np.argsort(order)[codes[present].astype(np.int64)]
    labels, last = labels.gather(order), len(labels) - 1
    return Column(source.name, unnamed(source), codes, labels, teaching, 0, 1, 0, last, True)
