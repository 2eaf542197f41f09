"""Small tables with changes, for the tests of the writers."""

import numpy as np
import polars as pl

from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.edited import Change, Edited


def read(text, **settings):
    content = text if isinstance(text, bytes) else text.encode()
    return read_table(Source("table.txt", content), **settings)


def edit(table, cells=None, dropped=(), kind=Change.EDITED):
    """`cells` maps (column, index) to the new value."""
    frame, changes = table.frame, {}
    for (name, index), value in (cells or {}).items():
        column = frame[name].clone()
        if isinstance(value, float) and column.dtype.is_integer():
            column = column.cast(pl.Float64)
        frame = frame.with_columns(column.scatter(index, value))
        kinds = changes.setdefault(name, np.zeros(frame.height, np.uint8))
        kinds[index] = Change.BLANKED if value is None else kind
    return Edited(table, frame, changes, np.isin(np.arange(frame.height), dropped))


def told(notes):
    return " ".join(map(str, notes))
