"""A block of copied cells, pasted over cells of the table."""

import csv
import io
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from engine.cleaning.actions import PasteCells
from engine.cleaning.finding_again import Reader, find_rows
from engine.cleaning.fitting import own_names
from engine.cleaning.picks import Pick
from engine.cleaning.sheet import Outcome, Sheet
from engine.cleaning.treating import only_news
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.imputation.cells import Cells, Rows
from engine.tables import Table
from engine.tables.edited import Change
from engine.tables.typed import read_cell

MOST_CELLS = 5000


def paste_action(
    table: Table, rows: Rows, names: Sequence[str], text: str, progress: Progress
) -> PasteCells:
    """`rows` and `names` run from the first cell to the end of the view."""
    lines = [line or [""] for line in csv.reader(io.StringIO(text, newline=""), "excel-tab")]
    width = max(map(len, lines))
    if len(lines) > len(rows) or width > len(names) or len(lines) * width > MOST_CELLS:
        raise StepglassError(
            msg(
                "The {rows:,} by {columns:,} copied cells do not fit here, or are more than "
                "{most:,}. To open them as a new table, press Escape and paste again.",
                rows=len(lines),
                columns=width,
                most=MOST_CELLS,
            )
        )
    texts = tuple(zip(*(line + [""] * (width - len(line)) for line in lines), strict=True))
    for name, own in zip(names, texts, strict=False):
        _values(table, name, own, progress)  # refuses what does not fit
    pick = Pick.of(table, rows[: len(lines)], names[:width])
    return PasteCells(pick=pick, texts=texts, reading=table.parameters)


def paste(action: PasteCells, sheet: Sheet, read: Reader, progress: Progress) -> Outcome:
    rows, skipped = find_rows(action.pick, action.reading, sheet.table, read)
    places = (
        np.flatnonzero((rows >= 0) & ~sheet.dropped[rows.clip(min=0)]) if sheet.height else rows[:0]
    )
    places = places[np.argsort(rows[places])]
    cells = {
        name: Cells(
            rows[places], _values(sheet.table, name, [own[each] for each in places], progress)
        )
        for name, own in zip(own_names(action.pick.columns, sheet.names), action.texts, strict=True)
    }
    return Outcome(action, Change.EDITED, only_news(sheet, cells), skipped=tuple(skipped))


def _values(table: Table, name: str, texts: Sequence[str], progress: Progress) -> pl.Series:
    read, values = cache(partial(read_cell, table, name)), []
    for text in texts:
        progress.check()
        values.append(read(text))
    if all(each is None for each in values):
        return table.frame[name].clear(len(values))
    return pl.Series(values, strict=False)
