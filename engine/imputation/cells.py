"""Finding a column's gaps, and writing into them without disturbing its known cells."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.roles import unnamed

Rows = NDArray[np.int64]
Numbers = NDArray[np.float64]

_EXACT_IN_A_FLOAT = 2**53


class Cells(NamedTuple):
    """Some cells of one column."""

    rows: Rows  # ascending
    values: pl.Series

    def place_of(self, row: int) -> int | None:
        place = int(np.searchsorted(self.rows, row))
        return place if place < len(self.rows) and self.rows[place] == row else None


def column_named(frame: pl.DataFrame, name: str) -> pl.Series:
    """Without its name, so that any method of polars takes it."""
    if name not in frame:
        raise StepglassError(msg("The table has no column named “{name}”.", name=name))
    return unnamed(frame.get_column(name))


def is_gap(column: pl.Series) -> pl.Series:
    column = unnamed(column)
    return column.is_null() | column.is_nan() if column.dtype.is_float() else column.is_null()


def gap_rows(column: pl.Series) -> Rows:
    if not column.dtype.is_float() and not column.has_nulls():
        return np.empty(0, np.int64)
    return is_gap(column).to_numpy().nonzero()[0]


def with_cells(column: pl.Series, cells: Cells) -> pl.Series:
    """The column keeps its type if that can hold the new values, and is widened otherwise."""
    return _with_values(unnamed(column), cells.rows, unnamed(cells.values)).alias(column.name)


def _with_values(column: pl.Series, rows: Rows, values: pl.Series) -> pl.Series:
    if column.dtype.is_integer() and values.dtype.is_float() and _has_long_integers(column):
        values = values.round()  # making room for fractions would change the known cells
    if column.dtype != values.dtype:
        kind = next(each for each in _types_to_try(column, values) if _holds(each, values))
        column, values = column.cast(kind), values.cast(kind)
    if column.dtype in (pl.Float64, pl.Int64):  # far quicker, but not for every type
        return column.clone().scatter(rows, values)
    both = pl.concat([column, values], rechunk=True)
    order = np.arange(len(column), dtype=np.uint32)
    order[rows] = np.arange(len(column), len(both))
    return both.gather(order)


def with_all_cells(frame: pl.DataFrame, cells: dict[str, Cells]) -> pl.DataFrame:
    filled = frame.clone()
    for place, name in enumerate(frame.columns):
        if name in cells:
            filled.replace_column(place, with_cells(frame.to_series(place), cells[name]))
    return filled


def _has_long_integers(column: pl.Series) -> bool:
    return bool((column.cast(pl.Float64).abs() >= _EXACT_IN_A_FLOAT).any())


def _types_to_try(column: pl.Series, values: pl.Series) -> list[pl.DataType]:
    kind = column.dtype
    if kind == pl.Null:
        return [values.dtype]
    if isinstance(kind, pl.Decimal):
        return [kind, pl.Decimal(38, kind.scale), pl.Float64()]
    if kind.is_integer():
        wider = [each for each in (pl.Int64(), pl.Int128()) if _holds(each, column)]
        return [kind, *wider, pl.Float64()]
    return [kind, pl.Float64() if kind.is_float() else pl.String()]


def _holds(kind: pl.DataType, values: pl.Series) -> bool:
    if values.dtype == kind:
        return True
    if kind.is_integer() and values.dtype.is_float() and (values != values.round()).any():
        return False
    if kind == pl.Boolean and values.dtype != pl.Boolean:
        return False
    cast = values.cast(kind, strict=False)
    overflows = kind.is_float() and cast.is_infinite().any()
    return cast.null_count() == values.null_count() and not overflows
