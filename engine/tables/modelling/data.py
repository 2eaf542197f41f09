"""A table, or painted points, as a model's tab holds it."""

from dataclasses import dataclass

import polars as pl

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.planes import Point, plane_frame
from engine.tables.roles import Role, column_roles
from engine.tables.suspicions import gap_code_question, respellings, suspected_gap_codes

Painted = tuple[tuple[Point, ...], bool]  # the points, and whether they make a curve

_MOST_CLASSES_BY_DEFAULT = 20
_NAMES_OF_ANSWERS = {
    "class",
    "diagnosis",
    "label",
    "outcome",
    "response",
    "result",
    "survived",
    "target",
    "диагноз",
    "исход",
    "класс",
    "метка",
    "ответ",
    "результат",
    "цель",
}


@dataclass(frozen=True, eq=False)
class Data:
    frame: pl.DataFrame
    file_rows: pl.Series
    usable: list[str]  # numbers and categories
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[Message, ...] = ()
    is_painted: bool = False

    @property
    def usual_target(self) -> str:
        """A column named like an answer, else the last with a few labels, else the last of all."""
        columns = [self.frame[name] for name in self.usable]
        named = [each for each in columns if each.name.casefold() in _NAMES_OF_ANSWERS]
        few = [
            each
            for each in columns
            if not each.dtype.is_numeric() and 1 < each.n_unique() <= _MOST_CLASSES_BY_DEFAULT
        ]
        return (named or few or columns or [self.frame.to_series(-1)])[-1].name


def read_data(
    source: Source | Painted, _version: object, sheet: str | None, progress: Progress
) -> Data:
    if not isinstance(source, Source):
        frame = plane_frame(*source)
        return Data(
            frame, pl.int_range(1, frame.height + 1, eager=True), frame.columns, is_painted=True
        )
    table = read_table(source, sheet, progress=progress)
    roles = column_roles(table.frame)
    usable = [name for name, role in roles.items() if role in (Role.NUMBER, Role.CATEGORY)]
    doubts = [
        *table.questions,
        *filter(None, [gap_code_question(table, suspected_gap_codes(table))]),
    ]
    notes = [
        msg("Open question, for the Tables tab: {question}", question=each.message)
        for each in doubts
    ]
    spellings = (each for name in usable for each in respellings(table.frame[name]))
    if first := next(spellings, None):
        notes.append(msg("{doubt} The Tables tab can mend such spellings.", doubt=first.message))
    return Data(
        table.frame,
        table.rows,
        usable,
        table.sheets,
        table.grid.sheet,
        (*notes, *table.problems[:2]),
    )
