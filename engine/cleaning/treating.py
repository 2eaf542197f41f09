"""Keeping, editing, clipping, blanking or dropping chosen cells."""

from collections.abc import Callable

import numpy as np
import polars as pl

from engine.cleaning.actions import HandEdit, TreatOutliers, TreatStrays
from engine.cleaning.review import Review
from engine.cleaning.sheet import Chosen, Outcome, Sheet, among, count_cells, nonempty, rows_of
from engine.core.messages import counted
from engine.core.progress import Progress
from engine.imputation.cells import Cells, with_cells
from engine.tables.edited import Change
from engine.tables.typed import read_cell


def treat(
    action: TreatOutliers | TreatStrays | HandEdit,
    sheet: Sheet,
    chosen: Chosen,
    review: Callable[[], Review],
    progress: Progress,
) -> Outcome:
    """`review` is called only for clipping, which needs a rule's cut-off."""
    chosen = nonempty({name: rows[~sheet.dropped[rows]] for name, rows in chosen.items()})
    if action.treatment == "keep":
        return Outcome(action, kept=chosen)
    if action.treatment == "drop":
        return Outcome(action, dropped=rows_of(chosen))
    if action.treatment == "clip":
        cells = only_news(sheet, _clipped(review(), chosen, progress)) if chosen else {}
        left = count_cells(chosen) - sum(len(each.rows) for each in cells.values())
        note = counted(
            "{n:,} cell was left as it is: only a number past the cut-off can be clipped.",
            "{n:,} cells were left as they are: only a number past the cut-off can be clipped.",
            left,
        )
        return Outcome(action, Change.CLIPPED, cells, notes=(note,) if left else ())
    text = action.text if action.treatment == "edit" else ""
    cells = {
        name: Cells(rows, _repeated(sheet, name, text, len(rows))) for name, rows in chosen.items()
    }
    return Outcome(
        action, Change.EDITED if text.strip() else Change.BLANKED, only_news(sheet, cells)
    )


def _repeated(sheet: Sheet, name: str, text: str, times: int) -> pl.Series:
    value = read_cell(sheet.table, name, text) if text else None
    if value is None:
        return sheet.table.frame[name].clear(times)
    return pl.Series([value]).new_from_index(0, times)


def _clipped(review: Review, chosen: Chosen, progress: Progress) -> dict[str, Cells]:
    odd, sheet, rows = review.odd, review.sheet, rows_of(chosen)
    marked = np.zeros((len(rows), len(odd.columns)), np.bool_)
    for place, name in enumerate(odd.columns):
        if name in chosen and sheet.table.frame[name].dtype.is_numeric():
            marked[among(rows, chosen[name])[0], place] = True
    values = odd.clipped(among(rows, sheet.alive)[1], marked, progress)
    marked &= ~np.isnan(values)
    return {
        name: Cells(rows[own], pl.Series(values[own, place]))
        for place, name in enumerate(odd.columns)
        if (own := marked[:, place]).any()
    }


def only_news(sheet: Sheet, cells: dict[str, Cells]) -> dict[str, Cells]:
    """Without those that would stay as they are, and which so come back exactly as written."""
    found = {}
    for name, (rows, values) in cells.items():
        before = sheet.take(name, rows)
        after = with_cells(before, Cells(np.arange(len(rows)), values))
        differs = before.cast(after.dtype).ne_missing(after).to_numpy(writable=True)
        differs[among(rows, sheet.stray_rows(name))[0]] = True
        if differs.any():
            found[name] = Cells(rows[differs], after.filter(differs))
    return found
