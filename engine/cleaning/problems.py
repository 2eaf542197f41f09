"""All that is still odd in a sheet, as one list. An entry is worded only when it is asked for."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

import numpy as np

from engine.cleaning.actions import Action, FillGaps, Respell, TreatOutliers, TreatStrays
from engine.cleaning.cell_story import text_at
from engine.cleaning.display import quoted
from engine.cleaning.review import Review
from engine.cleaning.rules import FillRule, OutlierRule
from engine.cleaning.sheet import NO_ROWS, Sheet, count_cells
from engine.core.messages import Message, counted, msg
from engine.imputation.cells import Rows
from engine.tables.suspicions import Respelling

Kind = Literal["stray", "odd", "spelling", "repeat", "gaps", "note"]


@dataclass(frozen=True)
class Problem:
    kind: Kind
    message: Message


@dataclass(frozen=True, eq=False)
class Problems:
    sheet: Sheet
    review: Review | Message | None  # a message says why there is none; None is "not yet"
    spellings: Sequence[Respelling] = ()
    repeats: Rows = field(default_factory=lambda: NO_ROWS)

    @property
    def is_complete(self) -> bool:
        return self.review is not None

    @property
    def outliers(self) -> Review | None:
        return self.review if isinstance(self.review, Review) else None

    @property
    def strays(self) -> int:
        return count_cells(self.sheet.open_strays)

    @property
    def odd_rows(self) -> int:
        return len(self.review.rows) if isinstance(self.review, Review) else 0

    @property
    def can_be_mended(self) -> bool:
        return bool(self.strays or self.odd_rows or self.spellings or self.sheet.gap_counts)

    def remedy(self, outliers: OutlierRule, fill: FillRule) -> list[Action]:
        """Every step, even one with nothing to do here: next month's file may need it."""
        checked = [TreatOutliers(rule=outliers, cautious=True)] if self.outliers else []
        return [Respell(), TreatStrays(cautious=True), *checked, FillGaps(rule=fill, cautious=True)]

    @cached_property
    def _notes(self) -> list[Message]:
        notes = self.sheet.table.other_problems
        if self.review is None:
            return [msg("Looking for outliers…"), *notes]
        if isinstance(self.review, Message):
            return [msg("Not checked for outliers. {why}", why=self.review), *notes]
        return notes

    @cached_property
    def _runs(self) -> list[tuple[Kind, str, int]]:
        """Each run of entries: its kind, its column if it has one, and its length."""
        runs: list[tuple[Kind, str, int]] = [("note", "", len(self._notes))]
        runs += [("stray", name, len(rows)) for name, rows in self.sheet.open_strays.items()]
        runs += [("odd", "", self.odd_rows), ("spelling", "", len(self.spellings))]
        runs += [("repeat", "", len(self.repeats))]
        return runs + [("gaps", name, 1) for name in self.sheet.gap_counts]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(length for *_, length in self._runs)]

    def __len__(self) -> int:
        return self._starts[-1]

    def _locate(self, place: int) -> tuple[Kind, str, int]:
        run = bisect_right(self._starts, place) - 1
        return *self._runs[run][:2], place - self._starts[run]

    def cell_of(self, place: int) -> tuple[int, str] | None:
        kind, name, index = self._locate(place)
        if kind == "stray":
            return int(self.sheet.open_strays[name][index]), name
        if kind == "repeat":
            return int(self.repeats[index]), self.sheet.names[0]
        if kind == "gaps":
            return int(np.argmax(self.sheet.gaps(name))), name
        if kind == "spelling":
            name, rarest = self.spellings[index].column, self.spellings[index].spellings[-1]
            rows = np.flatnonzero(
                (self.sheet.column(name) == rarest).fill_null(False).to_numpy()
                & ~self.sheet.dropped
            )
            return int(rows[0]), name
        if kind == "odd" and isinstance(self.review, Review):
            return self.review.cell_of(index)
        return None

    def __getitem__(self, place: int) -> Problem:
        kind, name, index = self._locate(place)
        if kind == "gaps":
            gaps = self.sheet.gap_counts[name]
            return Problem(
                kind,
                counted("“{name}” has {n:,} gap.", "“{name}” has {n:,} gaps.", gaps, name=name),
            )
        if kind == "spelling":
            return Problem(kind, self.spellings[index].message)
        if (cell := self.cell_of(place)) is None:
            return Problem(kind, self._notes[index])
        if kind == "odd" and isinstance(self.review, Review):
            what = self.review.reason(cell[0])
        elif kind == "repeat":
            what = msg("It repeats an earlier row.")
        else:
            what = msg(
                "{text} does not fit “{name}”.", text=quoted(text_at(self.sheet, *cell)), name=name
            )
        return Problem(
            kind, msg("Row {row:,}: {what}", row=self.sheet.file_row(cell[0]), what=what)
        )
