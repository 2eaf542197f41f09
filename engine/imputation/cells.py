"""Finding a column's gaps, and writing into them without disturbing its known cells."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg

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
    if name not in frame.schema:
        raise StepglassError(msg("The table has no column named “{name}”.", name=name))
    return frame[name]


def is_gap(column: pl.Series) -> pl.Series:
    return column.is_null() | column.is_nan() if column.dtype.is_float() else column.is_null()


def gap_rows(column: pl.Series) -> Rows:
    if not column.dtype.is_float() and not column.has_nulls():
        return np.empty(0, np.int64)
    return is_gap(column).to_numpy().nonzero()[0]


def with_cells(column: pl.Series, cells: Cells) -> pl.Series:
    """The column keeps its type if that can hold the new values, and is widened otherwise."""
    values = cells.values
    if column.dtype.is_integer() and values.dtype.is_float() and _has_long_integers(column):
        values = values.round()  # making room for fractions would change the known cells
    kind = next(each for each in _types_to_try(column, values) if _holds(each, values))
    if kind in (pl.Float64, pl.Int64):  # far quicker, but polars cannot do it for every type
        return column.cast(kind).clone().scatter(cells.rows, values.cast(kind))
    both = pl.concat([column.cast(kind), values.cast(kind)], rechunk=True)
    order = np.arange(len(column), dtype=np.uint32)
    order[cells.rows] = np.arange(len(column), len(both))
    return both.gather(order)


def with_all_cells(frame: pl.DataFrame, cells: dict[str, Cells]) -> pl.DataFrame:
    filled = {name: with_cells(frame[name], each) for name, each in cells.items()}
    return pl.DataFrame(frame.to_dict() | filled)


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
