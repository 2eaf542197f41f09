"""The steps of a history. A rule is fitted anew to each table; a hand edit names its rows."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from engine.cleaning.picks import Pick
from engine.cleaning.rules import FillRule, OutlierRule
from engine.core.messages import Message, counted, msg
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.imputation.cells import Rows
from engine.imputation.punching import PunchParameters
from engine.tables import Table
from engine.tables.parameters import ReadParameters
from engine.tables.typed import as_meant, read_cell

Treatment = Literal["keep", "edit", "clip", "blank", "drop"]

TREATMENTS: dict[Treatment, Message] = {
    "keep": msg("Keep"),
    "edit": msg("Edit"),
    "clip": msg("Clip"),
    "blank": msg("Blank"),
    "drop": msg("Drop row"),
}
MOST_ACTIONS = 10_000


class _Action(Parameters):
    enabled: bool = True


class Treating(_Action):
    treatment: Treatment = "blank"
    text: str = ""  # what an edit writes, as it was typed


class TreatOutliers(Treating):
    kind: Literal["outliers"] = "outliers"
    rule: OutlierRule = OutlierRule()
    cautious: bool = False  # leaves rare labels: a guess would lose what “Nrth” or “Y” says

    @property
    def title(self) -> Message:
        return _treating(self, msg("outliers"), msg("rows with outliers"))


class TreatStrays(Treating):
    kind: Literal["strays"] = "strays"
    cautious: bool = False  # leaves those with digits, which tell something of the value

    @property
    def title(self) -> Message:
        return _treating(self, msg("stray words"), msg("rows with stray words"))


class Respell(_Action):
    kind: Literal["respell"] = "respell"

    @property
    def title(self) -> Message:
        return msg("Mend spellings")


class DropRepeats(_Action):
    kind: Literal["repeats"] = "repeats"

    @property
    def title(self) -> Message:
        return msg("Drop repeated rows")


class HandEdit(Treating):
    kind: Literal["hand"] = "hand"
    picks: Annotated[tuple[Pick, ...], Field(min_length=1)]
    reading: ReadParameters = ReadParameters()  # under which the picks were made
    rule: OutlierRule = OutlierRule()  # says how far to clip

    @property
    def title(self) -> Message:
        return self.title_at(int(self.picks[0].file_rows[0]))

    def title_at(self, file_row: int) -> Message:
        first, rows = self.picks[0], sum(map(len, self.picks))
        cells = sum(len(each) * len(each.columns) for each in self.picks)
        if rows > 1:
            many = counted("{n:,} cell", "{n:,} cells", cells)
            return _treating(self, many, counted("{n:,} row", "{n:,} rows", rows))
        row = msg("row {row:,}", row=file_row)
        one = msg("“{name}” in {place}", name=first.columns[0], place=row) if cells == 1 else row
        return _treating(self, one, row)


class PasteCells(_Action):
    kind: Literal["paste"] = "paste"
    pick: Pick
    texts: tuple[tuple[str, ...], ...]  # for each of the pick's columns, one a row
    reading: ReadParameters = ReadParameters()

    @model_validator(mode="after")
    def _has_a_text_a_cell(self) -> Self:
        if list(map(len, self.texts)) != [len(self.pick)] * len(self.pick.columns):
            raise ValueError("texts")
        return self

    @property
    def title(self) -> Message:
        return counted("Paste {n:,} cell", "Paste {n:,} cells", sum(map(len, self.texts)))


class FillGaps(_Action):
    kind: Literal["fill"] = "fill"
    rule: FillRule = FillRule()
    cautious: bool = False  # leaves rows and columns that are more than half empty

    @property
    def title(self) -> Message:
        return msg("Fill gaps: {method}", method=self.rule.title)


class PunchGaps(_Action):
    kind: Literal["punch"] = "punch"
    rule: PunchParameters = PunchParameters()

    @property
    def title(self) -> Message:
        return msg("Punch gaps: {share:.0%}", share=self.rule.share)


Action = (
    TreatOutliers
    | TreatStrays
    | Respell
    | DropRepeats
    | HandEdit
    | PasteCells
    | FillGaps
    | PunchGaps
)
Actions = Annotated[
    tuple[Annotated[Action, Field(discriminator="kind")], ...], Field(max_length=MOST_ACTIONS)
]


def reference_of(action: Action) -> Source | None:
    return action.rule.reference if isinstance(action, TreatOutliers | HandEdit) else None


def may_open_gaps(action: Action) -> bool:
    if isinstance(action, Treating):
        return action.treatment == "blank" or (action.treatment == "edit" and not action.text)
    return isinstance(action, PunchGaps | PasteCells)


def last_fill(actions: tuple[Action, ...]) -> int | None:
    """The place of the fill that a new one would replace: no gaps have been opened since."""
    for place, action in reversed(list(enumerate(actions))):
        if action.enabled and isinstance(action, FillGaps):
            return place
        if action.enabled and may_open_gaps(action):
            break
    return None


def with_fill(actions: tuple[Action, ...], fill: FillGaps) -> tuple[Action, ...]:
    place = last_fill(actions)
    return (*actions, fill) if place is None else (*actions[:place], fill, *actions[place + 1 :])


def hand_edit(
    table: Table,
    chosen: Mapping[str, Rows],
    treatment: Treatment,
    text: str,
    rule: OutlierRule,
    progress: Progress,
) -> HandEdit:
    """Refuses a text that does not fit one of the columns."""
    text = as_meant(table, chosen, text)
    alike: dict[bytes, list[str]] = {}
    for name, rows in chosen.items():
        progress.check()
        if text:
            read_cell(table, name, text)
        alike.setdefault(rows.tobytes(), []).append(name)
    groups = [(chosen[names[0]], names) for names in alike.values()]
    if treatment == "drop":  # each row once, however many of its cells were chosen
        groups = [(np.unique(np.concatenate([rows for rows, _ in groups])), list(chosen))]
    return HandEdit(
        treatment=treatment,
        text=text,
        picks=tuple(Pick.of(table, rows, names) for rows, names in groups),
        reading=table.parameters,
        rule=rule if treatment == "clip" else OutlierRule(),
    )


def _treating(action: Treating, cells: Message, rows: Message) -> Message:
    return {
        "keep": msg("Keep {cells}", cells=cells),
        "edit": msg("Set {cells} to {text}", cells=cells, text=action.text or msg("nothing")),
        "clip": msg("Clip {cells}", cells=cells),
        "blank": msg("Blank {cells}", cells=cells),
        "drop": msg("Drop {rows}", rows=rows),
    }[action.treatment]
