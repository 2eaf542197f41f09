"""An edited table's cells as text: plainly, like their column, or as they came."""

import json

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.tables.edited import Change, Edited
from engine.tables.number_style import number_style
from engine.tables.table import Table
from engine.tables.writing.date_style import spell_dates


def change_kinds(edited: Edited, name: str) -> NDArray[np.uint8]:
    return edited.changes.get(name, np.zeros(edited.frame.height, np.uint8))


def is_touched(edited: Edited, name: str) -> pl.Series:
    return pl.Series(change_kinds(edited, name) != Change.NONE)


def mixes_units(table: Table, name: str) -> bool:
    """Without its sign, an amount in such a column would mean nothing."""
    return len(table.spellings[name].units) > 1


def plain_text(values: pl.Series) -> pl.Series:
    """Any type as text, with all its digits."""
    if values.dtype == pl.Binary:
        return values.bin.encode("hex")
    if values.dtype.is_nested():
        cells = [None if v is None else json.dumps(v, default=str) for v in values.to_list()]
        return pl.Series(values.name, cells, pl.String)
    if values.dtype == pl.Duration:
        return values.dt.to_string()
    if isinstance(values.dtype, pl.Datetime):
        return values.dt.to_string("%F %T%.f%:z" if values.dtype.time_zone else "%F %T%.f")
    if values.dtype == pl.Time:
        return values.dt.to_string("%T%.f")
    return values.cast(pl.String)


def like_column(table: Table, name: str, values: pl.Series) -> pl.Series:
    """Gaps stay null."""
    if values.dtype.is_numeric():
        return number_style(table.spellings[name]).spell(values)
    if values.dtype in (pl.Date, pl.Datetime):
        return spell_dates(values, table.spellings[name])
    return plain_text(values)


def as_it_came(edited: Edited, name: str, written: pl.Series) -> pl.Series:
    """The file's text for the cells that have no value to stand for them, or null."""
    values, untouched = edited.frame[name], ~is_touched(edited, name)
    if values.dtype != pl.String and not mixes_units(edited.table, name):
        untouched &= values.is_null()
    if not untouched.any():
        return pl.repeat(None, len(values), dtype=pl.String, eager=True)
    return plain_text(written).set(~untouched, None)
