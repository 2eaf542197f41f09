"""Writes an imputation into a sheet."""

from dataclasses import replace

import numpy as np
import polars as pl

from engine.cleaning.actions import FillGaps
from engine.cleaning.numbering import with_file_rows
from engine.cleaning.sheet import Mask, Outcome, Sheet, among
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.imputation import Imputation
from engine.imputation.cells import Cells
from engine.imputation.filling import Explanation
from engine.tables.edited import Change
from engine.tables.precision import decimals_of
from engine.tables.roles import Role, column_roles

_ROWS_TO_JUDGE = 20_000
_COMPUTED = ("mean", "median")  # the other rules copy a value, or are given one


def fill_outcome(action: FillGaps, sheet: Sheet, result: Imputation, progress: Progress) -> Outcome:
    """A stray word is a gap to the method, but is never written over unasked."""
    cells, spared, unsafe = {}, 0, 0
    sparse_rows = _sparse_rows(sheet) if action.cautious else None
    for name, places in result.filled.items():
        progress.check()
        own = in_sheet(sheet, result, name, result.cells(name))
        spared += len(places) - len(own.rows)
        if sparse_rows is not None:
            safe = ~sparse_rows[own.rows] & (2 * sheet.gap_counts.get(name, 0) <= len(sheet.alive))
            unsafe += int(np.count_nonzero(~safe))
            own = Cells(own.rows[safe], own.values.filter(safe))
        if len(own.rows):
            cells[name] = own
    alive, file_rows, why = sheet.alive, sheet.live_file_rows, result.explainer

    def explain(row: int, name: str) -> Explanation:
        found = why(int(np.searchsorted(alive, row)), name)
        donors = tuple(replace(each, row=int(alive[each.row])) for each in found.donors)
        return replace(found, reason=with_file_rows(found.reason, file_rows), donors=donors)

    notes = (*result.notes, *_left_notes(result, spared, unsafe))
    return Outcome(action, Change.FILLED, cells, notes=notes, explain=explain)


def _sparse_rows(sheet: Sheet) -> Mask:
    """Among the columns that are at least half full, they lack more than half."""
    counts, roles = sheet.gap_counts, column_roles(sheet.table.frame.head(_ROWS_TO_JUDGE))
    used = [name for name, role in roles.items() if role in (Role.NUMBER, Role.CATEGORY)]
    full = [name for name in used if 2 * counts.get(name, 0) <= len(sheet.alive)]
    lacking = np.zeros(sheet.height, np.int16)
    for name in counts.keys() & full:
        lacking += sheet.gaps(name)
    return np.asarray(lacking > max(len(full) / 2, 1))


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


def _left_notes(result: Imputation, spared: int, unsafe: int) -> list[Message]:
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
    sparse = counted(
        "{n:,} gap is left, as its row or column is more than half empty. The Fill page can fill "
        "it.",
        "{n:,} gaps are left, as their rows or columns are more than half empty. The Fill page "
        "can fill them.",
        unsafe,
    )
    return [*[sparse] * bool(unsafe), *notes, *[strays] * bool(spared)]
