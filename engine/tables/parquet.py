"""Parquet files, read in growing slices: a small one can unpack to any size."""

import io

import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tables.grid import Declared, Grid
from engine.tables.limits import MOST_BYTES, check_size, check_unpacked

_FIRST_ROWS, _GROWTH = 64, 16


def parquet_grid(content: bytes, name: str, progress: Progress) -> Grid:
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        rows = scan.select(pl.len()).collect().item()
        check_size(rows, len(scan.collect_schema()))
        cells = _read_in_slices(scan, rows, name, progress)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise StepglassError(
            msg("“{name}” is a damaged Parquet file. Export it again.", name=name)
        ) from error
    names = tuple(cells.columns)
    cells.columns = [str(place) for place in range(cells.width)]
    declared: tuple[Declared, ...] = ("text",)
    return Grid(head=cells, names=names, declared=declared * cells.width)


def _read_in_slices(scan: pl.LazyFrame, rows: int, name: str, progress: Progress) -> pl.DataFrame:
    slices, done, size, length = [], 0, 0, _FIRST_ROWS
    while True:
        slices.append(scan.slice(done, length).collect())
        done, size = done + length, size + int(slices[-1].estimated_size())
        check_unpacked(size, name)
        if done >= rows:
            return pl.concat(slices)
        progress.advance(done, rows)
        rows_to_the_limit = (MOST_BYTES - size) * done // max(size, 1)
        length = min(_GROWTH * done, rows_to_the_limit + _FIRST_ROWS)
