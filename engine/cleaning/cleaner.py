"""Reads a file and plays a history on it. Steps before the first changed one are not redone."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from engine.cleaning.actions import (
    Action,
    DropRepeats,
    FillGaps,
    HandEdit,
    PasteCells,
    PunchGaps,
    Respell,
    TreatOutliers,
    TreatStrays,
)
from engine.cleaning.filling import fill_outcome
from engine.cleaning.finding_again import Reader, find_picks
from engine.cleaning.fitting import Fitter
from engine.cleaning.pasting import paste
from engine.cleaning.review import Review
from engine.cleaning.rules import OutlierRule
from engine.cleaning.sheet import Chosen, Outcome, Sheet, count_cells
from engine.cleaning.tidying import empty_strays, repeated_rows, respell
from engine.cleaning.treating import treat
from engine.core.errors import StepglassError
from engine.core.memo import Memo, holding
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.imputation import punch_gaps
from engine.imputation.cells import Cells
from engine.imputation.filling import Explanation
from engine.tables import Table, read_table
from engine.tables.edited import Change
from engine.tables.parameters import ReadParameters

_REASONS_AT_ONCE = 300


class Cleaner:
    def __init__(self) -> None:
        self.fitter = Fitter()
        self._tables, self._other_readings = Memo(_read), Memo(_read)
        self._longest: Sheet | None = None
        self._version: object = None
        self._lock = threading.Lock()

    def read(self, source: Source, reading: ReadParameters, progress: Progress) -> Table:
        """A file that has changed is read again. One that has gone need not stop the work."""
        self._version = source.version() or self._version
        return self._tables(source, self._version, reading, progress=progress)

    def clean(
        self, source: Source, reading: ReadParameters, actions: Sequence[Action], progress: Progress
    ) -> Sheet:
        """An action that cannot be done is skipped, and its outcome says why."""
        with holding(self._lock, progress):
            sheet = self._done_already(source, self.read(source, reading, progress), actions)
            reread = partial(self._other_readings, source, source.version(), progress=progress)
            for action in actions[len(sheet.outcomes) :]:
                progress.check()
                try:
                    outcome = self._perform(action, sheet, reread, progress)
                except StepglassError as error:
                    outcome = Outcome(action, skipped=(error.message,))
                self._longest = sheet = sheet.then(outcome, progress)
            return sheet

    def _done_already(self, source: Source, table: Table, actions: Sequence[Action]) -> Sheet:
        if self._longest is None or self._longest.table is not table:
            self._longest = Sheet(source, table)
        pairs = zip(self._longest.outcomes, actions, strict=False)
        same = takewhile(lambda pair: pair[0].action is pair[1] or pair[0].action == pair[1], pairs)
        return self._longest.after(len(list(same)))

    def _perform(self, action: Action, sheet: Sheet, reread: Reader, progress: Progress) -> Outcome:
        if not action.enabled:
            return Outcome(action)
        if isinstance(action, FillGaps):
            return fill_outcome(
                action, sheet, self.fitter.fill(sheet, action.rule, progress), progress
            )
        if isinstance(action, PunchGaps):
            return _punched(action, sheet)
        if isinstance(action, PasteCells):
            return paste(action, sheet, reread, progress)
        if isinstance(action, Respell):
            return respell(action, sheet, progress)
        if isinstance(action, DropRepeats):
            return Outcome(action, dropped=repeated_rows(sheet, progress))
        rule = OutlierRule() if isinstance(action, TreatStrays) else action.rule
        review = partial(self.fitter.review, sheet, rule, progress)
        if isinstance(action, HandEdit):
            chosen, skipped = find_picks(action, sheet.table, reread)
            first = next((sheet.file_row(rows[0]) for rows in chosen.values() if len(rows)), None)
            outcome = treat(action, sheet, chosen, review, progress)
            return replace(outcome, skipped=skipped, file_row=first)
        if isinstance(action, TreatOutliers):
            found = review().cells
            chosen = _numbers_among(found, sheet) if action.cautious else found
            outcome = _with_reasons(treat(action, sheet, chosen, review, progress), review())
        else:
            found = sheet.open_strays
            chosen = empty_strays(sheet) if action.cautious else found
            outcome = treat(action, sheet, chosen, review, progress)
        if left := count_cells(found) - count_cells(chosen):
            return replace(outcome, notes=(*outcome.notes, _left_alone(action, left)))
        return outcome


def _numbers_among(cells: Chosen, sheet: Sheet) -> Chosen:
    return {
        name: rows for name, rows in cells.items() if sheet.table.frame[name].dtype.is_numeric()
    }


def _left_alone(action: TreatOutliers | TreatStrays, count: int) -> Message:
    if isinstance(action, TreatOutliers):
        return counted(
            "{n:,} odd label is left as written, for you to mend.",
            "{n:,} odd labels are left as written, for you to mend.",
            count,
        )
    return counted(
        "{n:,} stray cell with digits is left as written, for you to mend.",
        "{n:,} stray cells with digits are left as written, for you to mend.",
        count,
    )


def _read(source: Source, _version: object, reading: ReadParameters, progress: Progress) -> Table:
    return read_table(source, progress=progress, **dict(reading))


def _punched(action: PunchGaps, sheet: Sheet) -> Outcome:
    hidden = punch_gaps(sheet.live, **dict(action.rule)).hidden
    cells = {
        name: Cells(sheet.alive[rows], sheet.table.frame[name].clear(len(rows)))
        for name, rows in hidden.items()
    }
    return Outcome(action, Change.BLANKED, cells)


def _with_reasons(outcome: Outcome, review: Review) -> Outcome:
    """A few are worded at once, so that the history need not hold a copy of the table for them."""
    reason: Callable[[int], Message] = review.reason
    if len(review.rows) <= _REASONS_AT_ONCE:
        reason = {row: review.reason(row) for row in review.rows.tolist()}.__getitem__
    return replace(
        outcome, method_notes=review.odd.notes, explain=lambda row, _: Explanation(reason(row))
    )
