"""Mends what needs no guess: other spellings of a label or a number, and rows that come twice."""

import numpy as np
import polars as pl

from engine.cleaning.actions import Respell
from engine.cleaning.sheet import NO_ROWS, Chosen, Outcome, Sheet, among, nonempty
from engine.core.progress import Progress
from engine.imputation.cells import Cells, Rows
from engine.tables.edited import Change
from engine.tables.meant import meant_numbers, tells_of_a_value
from engine.tables.suspicions import Respelling, respellings


def respell(action: Respell, sheet: Sheet, progress: Progress) -> Outcome:
    cells = {}
    for name in sheet.names:
        progress.check()
        own = _numbers(sheet, name) if name in sheet.open_strays else _labels(sheet, name)
        if own is not None and len(own.rows):
            cells[name] = own
    return Outcome(action, Change.EDITED, cells)


def respellings_in(sheet: Sheet, name: str) -> list[Respelling]:
    column = sheet.column(name)
    return respellings(column.filter(~sheet.dropped) if sheet.dropped.any() else column)


def _labels(sheet: Sheet, name: str) -> Cells | None:
    found = respellings_in(sheet, name)
    usual = {other: each.spellings[0] for each in found for other in each.spellings[1:]}
    if not usual:
        return None
    rows = sheet.column(name).is_in(list(usual)).arg_true().to_numpy().astype(np.int64)
    rows = rows[~sheet.dropped[rows] & ~sheet.is_kept(name, rows)]
    return Cells(rows, sheet.take(name, rows).replace(usual))


def _numbers(sheet: Sheet, name: str) -> Cells | None:
    column, rows = sheet.table.frame[name], sheet.open_strays[name]
    if not column.dtype.is_numeric():
        return None
    largest = column.cast(pl.Float64).abs().top_k(1).fill_null(0)[0]
    values = meant_numbers(sheet.written(name, rows), sheet.table.spellings[name].decimal, largest)
    return Cells(rows[values.is_not_null().to_numpy()], values.drop_nulls())


def empty_strays(sheet: Sheet) -> Chosen:
    """Those that say nothing of the value, so that blanking them loses nothing."""
    return nonempty(
        {
            name: rows[~tells_of_a_value(sheet.written(name, rows)).to_numpy()]
            for name, rows in sheet.open_strays.items()
        }
    )


def repeated_rows(sheet: Sheet, progress: Progress) -> Rows:
    """Those that are the same as an earlier one, in every cell."""
    rows = sheet.alive
    prints = np.zeros(sheet.height, np.int64)
    for place, name in enumerate(sheet.names):
        progress.check()
        prints ^= sheet.column(name).hash(place).to_numpy().view(np.int64)
    ordered = np.sort(prints[rows])
    if not len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        return NO_ROWS
    rows = rows[among(prints[rows], twice)[0]]
    cells = pl.DataFrame(
        [sheet.written(name, rows).alias(str(at)) for at, name in enumerate(sheet.names)]
    )
    return np.asarray(rows[~cells.to_struct().is_first_distinct().to_numpy()])
