"""A column's values counted into bins, so that two states of it can be compared."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.cleaning.sheet import as_text
from engine.core.messages import tr
from engine.imputation.cells import Numbers, Rows

_MOST_BINS, _MOST_LABELS = 40, 12
_FARTHEST = 1e300
_FEWEST_TO_PIN = 20
_ROWS_TO_JUDGE = 20_000


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Numbers
    labels: tuple[str, ...] = ()  # of a category, at 0, 1...; the last may stand for all the rest
    is_cut_short: bool = False  # some values lie beyond the ends

    def places(self, cells: pl.Series) -> Numbers:
        """Along the axis, without the gaps."""
        if not self.labels:
            return _numbers(cells)
        known, last = as_text(cells).drop_nulls(), len(self.labels) - 1
        codes = known.replace_strict(self.labels[:-1], range(last), default=last)
        return codes.cast(pl.Float64).to_numpy()

    def counts(self, cells: pl.Series) -> NDArray[np.int64]:
        """What lies beyond the ends is counted into the end bins."""
        low, high, bins = self.edges[0], self.edges[-1], len(self.edges) - 1
        shares = (self.places(cells).clip(low, high) - low) / (high - low)
        return np.bincount((shares * bins).astype(np.int64).clip(max=bins - 1), minlength=bins)


@dataclass(frozen=True, eq=False)
class Contrast:
    """One column in two sets of rows, each as percentages of its own set."""

    name: str
    bins: Bins
    first: Numbers
    second: Numbers


def contrast(column: pl.Series, first: Rows, second: Rows) -> Contrast:
    sides = [column.gather(rows[:: 1 + len(rows) // _ROWS_TO_JUDGE]) for rows in (first, second)]
    bins = bins_for(*sides, pin_wild=True, fewest=min(map(len, sides)))
    counts = [bins.counts(each) for each in sides]
    return Contrast(column.name, bins, *(100 * each / max(each.sum(), 1) for each in counts))


def bins_for(*columns: pl.Series, pin_wild: bool = False, fewest: int | None = None) -> Bins:
    """With `pin_wild`, values far from the rest do not stretch the axis. The bins are wide enough
    for `fewest` values, or else for the first column."""
    if not all(each.dtype.is_numeric() or each.dtype in (pl.Date, pl.Datetime) for each in columns):
        return _label_bins(pl.concat([as_text(each).alias("label") for each in columns]))
    values = np.concatenate([_numbers(each) for each in columns])
    values = values[np.abs(values) < _FARTHEST]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    whole = low, high
    if pin_wild and len(values) >= _FEWEST_TO_PIN:
        under, over = np.quantile(values[:: 1 + len(values) // _ROWS_TO_JUDGE], [0.05, 0.95])
        near = values[np.abs(values - (under + over) / 2) <= 1.5 * (over - under)]
        low, high = (float(near.min()), float(near.max())) if over > under else (low, high)
    facts = (), (low, high) != whole
    bins = int(np.clip(2 * np.sqrt(fewest or len(columns[0])), 8, _MOST_BINS))
    if high - low < 1e12 and np.array_equal(values[:1000], values[:1000].round()):
        width = np.ceil((high - low + 1) / bins)  # or some bins would hold one whole number more
        edges = low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
        if edges[-1] > edges[0]:
            return Bins(edges, *facts)
    margin = max(abs(low) / 2, 0.5) if low == high else 0
    return Bins(np.linspace(low - margin, high + margin, bins + 1), *facts)


def _label_bins(texts: pl.Series) -> Bins:
    counts = texts.drop_nulls().value_counts()
    labels = counts.top_k(_MOST_LABELS, by=["count", "label"], reverse=[False, True])
    named = labels.sort("count", "label", descending=[True, False])["label"].to_list() or [""]
    if counts.height > _MOST_LABELS:
        named[-1] = tr("others")
    return Bins(np.arange(len(named) + 1, dtype=np.float64) - 0.5, tuple(named))


def _numbers(cells: pl.Series) -> Numbers:
    known = cells.drop_nulls()
    if known.dtype.is_temporal():  # in years
        return np.asarray(1970 + known.dt.epoch("s").to_numpy() / (365.2425 * 86_400))
    return known.cast(pl.Float64).drop_nans().to_numpy()
