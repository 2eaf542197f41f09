"""One column at a glance: its histogram, with the filled and the odd values set apart."""

from dataclasses import dataclass

import polars as pl

from engine.cleaning.distribution import Bins, bins_for
from engine.cleaning.review import Review
from engine.cleaning.sheet import NO_ROWS, Sheet
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.imputation.cells import Rows
from engine.imputation.filling import shown
from engine.tables.edited import Change


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    summary: Message
    bins: Bins
    stacked: tuple[Rows, Rows, Rows]  # the counts of all; without the odd; without the filled too


def profile_of(sheet: Sheet, name: str, review: Review | None, _: Progress) -> Profile:
    column, wanted = sheet.column(name), ~sheet.dropped
    live = column.filter(wanted)
    bins = bins_for(live, pin_wild=True)
    wanted[review.cells.get(name, NO_ROWS) if review else NO_ROWS] = False
    usual = bins.counts(column.filter(wanted))
    known = bins.counts(column.filter(wanted & (sheet.changes(name) != Change.FILLED)))
    return Profile(name, _summary(live.drop_nulls()), bins, (bins.counts(live), usual, known))


def _summary(known: pl.Series) -> Message:
    if len(known) and (known.dtype.is_numeric() or known.dtype == pl.Date):
        return msg("From {low} to {high}", low=shown(known.min()), high=shown(known.max()))
    return counted("{n:,} distinct value", "{n:,} distinct values", known.n_unique())
