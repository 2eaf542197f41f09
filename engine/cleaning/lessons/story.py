"""From the file to the cleaned table, as steps."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

from engine.cleaning.display import ROLE_NAMES, Looks
from engine.cleaning.review import Review
from engine.cleaning.sheet import Sheet, count_cells
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg, numeral
from engine.tables import Table

Stage = Literal["file", "body", "types", "action", "now"]

PSEUDOCODE = (
    (0, msg("split the file into cells")),
    (0, msg("set titles and notes aside")),
    (0, msg("read numbers, dates and gaps")),
    (0, msg("do each step of the history")),
    (0, msg("mark what is still odd")),
)
_STAGES: tuple[Stage, ...] = ("file", "body", "types", "action", "now")
OPENING_STEPS = 3
_CELLS_TO_PARSE_AGAIN = 200_000


@dataclass(frozen=True, eq=False)
class Scene(Chapter):
    stage: Stage
    actions: int  # how many have been done


def _scene(stage: Stage, actions: int, caption: Message, formula: tuple[Message, ...]) -> Scene:
    return Scene(caption, (_STAGES.index(stage),), formula, stage, actions)


def file_cells(table: Table) -> pl.DataFrame:
    """As they are written. Of a large file, only the first rows."""
    small = table.frame.height * table.frame.width <= _CELLS_TO_PARSE_AGAIN
    return table.grid.cells() if small else table.grid.head


@dataclass(frozen=True, eq=False)
class Story(Lesson[Scene]):
    sheet: Sheet
    looks: Looks
    review: Review | None  # None until it is ready, or if nothing can be checked

    def __len__(self) -> int:
        return OPENING_STEPS + len(self.sheet.outcomes) + 1

    def frame(self, step: int) -> Scene:
        if step < OPENING_STEPS:
            return self._opening[step]
        done = step - OPENING_STEPS + 1
        if done > len(self.sheet.outcomes):
            return self._now()
        outcome = self.sheet.outcomes[done - 1]
        caption = msg(
            "Step {number}. {title}: {summary}.",
            number=done,
            title=outcome.title,
            summary=outcome.summary,
        )
        columns = [
            msg("“{name}”: {count:,}", name=name, count=len(cells.rows))
            for name, cells in outcome.cells.items()
        ]
        return _scene("action", done, caption, (outcome.summary, *columns[:2]))

    @cached_property
    def _opening(self) -> tuple[Scene, ...]:
        table = self.sheet.table
        rows, aside = (
            table.frame.height,
            sum(1 + each.last - each.first for each in table.set_aside),
        )
        split = counted(
            "The file splits into {n:,} row of {cells:,} cells.",
            "The file splits into {n:,} rows of {cells:,} cells.",
            table.last_row_of_file,
            cells=table.grid.head.width,
        )
        body = msg("Rows of data: {rows:,}. Set aside: {aside:,}.", rows=rows, aside=aside)
        reasons = tuple(each.message for each in table.set_aside[:3])
        roles = Counter(self.looks.roles.values())
        kinds = ", ".join(
            f"{ROLE_NAMES[role]} × {numeral(count, ',')}" for role, count in roles.most_common()
        )
        types = counted(
            "{n:,} column: {kinds}.", "{n:,} columns: {kinds}.", roles.total(), kinds=kinds
        )
        return (
            _scene("file", 0, split, self._assumed("sheet", "encoding", "separator") or (split,)),
            _scene("body", 0, body, reasons or self._assumed("header_row", "last_row")),
            _scene(
                "types", 0, types, self._assumed("decimal", "date_order", "usual_gaps") or (types,)
            ),
        )

    def _assumed(self, *parameters: str) -> tuple[Message, ...]:
        assumptions = self.sheet.table.assumptions
        return tuple(each.message for each in assumptions if each.parameter in parameters)[:3]

    def _now(self) -> Scene:
        sheet = self.sheet
        odd = 0 if self.review is None else count_cells(self.review.cells)
        strays = count_cells(sheet.open_strays)
        found = [
            counted("{n:,} odd cell", "{n:,} odd cells", odd),
            counted("{n:,} stray word", "{n:,} stray words", strays),
            counted("{n:,} gap", "{n:,} gaps", sum(sheet.gap_counts.values())),
        ]
        left = msg("{first}, {second} and {third}", first=found[0], second=found[1], third=found[2])
        if self.review is None:
            left = msg("{first} and {second}", first=found[1], second=found[2])
        caption = counted(
            "The table has {n:,} row, with {left}.",
            "The table has {n:,} rows, with {left}.",
            len(sheet.alive),
            left=left,
        )
        sums = msg(
            "{read:,} rows read − {dropped:,} dropped = {rows:,}",
            read=sheet.height,
            dropped=sheet.height - len(sheet.alive),
            rows=len(sheet.alive),
        )
        return _scene("now", len(sheet.outcomes), caption, (sums, left))
