"""Where the gaps are: a map of the whole table, and the patterns that its rows form."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.imputation.cells import Numbers, Rows, gap_rows, is_gap

FAINTEST_SHADE = 0.3


@dataclass(frozen=True, eq=False)
class GapMap:
    columns: tuple[str, ...]
    edges: Rows  # band b holds the rows from edges[b] up to edges[b + 1]
    counts: NDArray[np.int64]  # of gaps, as (bands, columns)

    @property
    def shades(self) -> Numbers:
        """0 for no gap and 1 for nothing else. A single gap is dark enough to see."""
        shares = self.counts / np.diff(self.edges)[:, None]
        return np.where(self.counts > 0, FAINTEST_SHADE + (1 - FAINTEST_SHADE) * shares, 0)

    def coarser(self, bands: int, columns: int) -> "GapMap":
        """For a picture with only so many pixels. Neighbours are joined, and no gap is lost."""
        down, across = (
            np.unique(np.arange(max(most, 1)) * count // max(most, 1))
            for most, count in zip((bands, columns), self.counts.shape, strict=True)
        )
        counts = np.maximum.reduceat(np.add.reduceat(self.counts, down), across, axis=1)
        names = tuple(self.columns[each] for each in across)
        return GapMap(names, np.append(self.edges[down], self.edges[-1]), counts)


@dataclass(frozen=True, eq=False)
class Pattern:
    missing: tuple[str, ...]  # empty for the complete rows
    rows: Rows


def gap_map(frame: pl.DataFrame, bands: int = 400) -> GapMap:
    """Every gap is counted into its band of rows. Nothing is sampled, so none is lost."""
    bands = min(max(bands, 1), frame.height)
    edges = np.arange(bands + 1) * frame.height // max(bands, 1)
    counts = np.zeros((bands, frame.width), np.int64)
    for place, column in enumerate(frame):
        counts[:, place] = np.diff(np.searchsorted(gap_rows(column), edges))
    return GapMap(tuple(frame.columns), edges, counts)


def gap_patterns(frame: pl.DataFrame, most: int = 50) -> tuple[Pattern, ...]:
    """The commonest sets of columns that are missing together, the commonest first."""
    if frame.is_empty():
        return ()
    gaps = pl.DataFrame([is_gap(column).alias(str(place)) for place, column in enumerate(frame)])
    groups = gaps.with_row_index("rows").group_by(gaps.columns, maintain_order=True).agg("rows")
    commonest = groups.sort(pl.col("rows").list.len(), descending=True, maintain_order=True)
    return tuple(
        Pattern(
            tuple(name for name, lacks in zip(frame.columns, flags, strict=True) if lacks),
            np.array(rows, np.int64),
        )
        for *flags, rows in commonest.head(most).iter_rows()
    )
