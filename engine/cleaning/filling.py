"""Writes an imputation into a sheet."""

from dataclasses import replace

import numpy as np
import polars as pl

from engine.cleaning.actions import FillGaps
from engine.cleaning.numbering import with_file_rows
from engine.cleaning.sheet import Outcome, Sheet, among
from engine.core.messages import Message, counted
from engine.imputation import Imputation
from engine.imputation.cells import Cells
from engine.imputation.filling import Explanation
from engine.tables.edited import Change
from engine.tables.precision import decimals_of

_COMPUTED = ("mean", "median")  # the other rules copy a value, or are given one


def fill_outcome(action: FillGaps, sheet: Sheet, result: Imputation) -> Outcome:
    """A stray word is a gap to the method, but is never written over unasked."""
    cells, spared = {}, 0
    for name, places in result.filled.items():
        own = in_sheet(sheet, result, name, Cells(places, result.frame[name].gather(places)))
        spared += len(places) - len(own.rows)
        if len(own.rows):
            cells[name] = own
    alive, file_rows, why = sheet.alive, sheet.live_file_rows, result.explainer

    def explain(row: int, name: str) -> Explanation:
        found = why(int(np.searchsorted(alive, row)), name)
        donors = tuple(replace(each, row=int(alive[each.row])) for each in found.donors)
        return replace(found, reason=with_file_rows(found.reason, file_rows), donors=donors)

    notes = (*result.notes, *_left_notes(result, spared))
    return Outcome(action, Change.FILLED, cells, notes=notes, explain=explain)


def in_sheet(sheet: Sheet, result: Imputation, name: str, cells: Cells) -> Cells:
    """From the method's rows to the sheet's, and with no more decimals than the column has."""
    rows, values = sheet.alive[cells.rows], cells.values
    if values.dtype.is_float() and _is_rounded(result, name):
        decimals = decimals_of(sheet.table.frame[name])
        values = values if decimals is None else values.round(decimals)
    free = np.ones(len(rows), np.bool_)
    free[among(rows, sheet.stray_rows(name))[0]] = False
    return Cells(rows[free], values.filter(pl.Series(free)))


def _is_rounded(result: Imputation, name: str) -> bool:
    rule = dict(result.parameters).get("rules", {}).get(name, result.method)
    return result.parameters.fit_column and rule in (*_COMPUTED, "knn", "mice")


def _left_notes(result: Imputation, spared: int) -> list[Message]:
    notes = [
        counted(
            "{n:,} gap in “{name}” is left. {reason}",
            "{n:,} gaps in “{name}” are left. {reason}",
            len(each.rows),
            name=each.column,
            reason=each.reason,
        )
        for each in result.unfilled
    ]
    strays = counted(
        "{n:,} stray word is left as written. Blank it first to have it filled.",
        "{n:,} stray words are left as written. Blank them first to have them filled.",
        spared,
    )
    return [*notes, strays] if spared else notes
