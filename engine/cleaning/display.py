"""A sheet's cells as a grid shows them: short text, and what is special about each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from engine.cleaning.sheet import UNTOUCHED, Chosen, Sheet, among, as_text
from engine.core.language import language
from engine.core.messages import Message, msg
from engine.imputation.cells import Cells, Rows
from engine.tables import Table
from engine.tables.edited import Change
from engine.tables.precision import decimals_of
from engine.tables.roles import Role, role_of

Mark = Literal["", "gap", "stray", "odd", "changed", "filled"]

ROLE_NAMES = {
    Role.NUMBER: msg("number"),
    Role.CATEGORY: msg("category"),
    Role.DATE: msg("date"),
    Role.IDENTIFIER: msg("text"),
    Role.EMPTY: msg("empty"),
}
_LONGEST_TEXT = 200
_ROWS_TO_JUDGE_ROLES = 20_000


@dataclass(frozen=True, eq=False)
class Looks:
    """Of a table's columns. It takes a moment, so it is made once, on a worker."""

    table: Table
    roles: Mapping[str, Role]
    decimals: Mapping[str, int | None]

    @property
    def modelled(self) -> list[str]:
        """The columns that methods use unless told otherwise."""
        return [name for name, role in self.roles.items() if role in (Role.NUMBER, Role.CATEGORY)]

    def texts(self, name: str, cells: pl.Series) -> list[str]:
        if cells.dtype.is_float():
            spell = language().number
            return [spell(_number(each, self.decimals[name])) for each in cells.to_list()]
        return [" ".join((each or "")[:_LONGEST_TEXT].split()) for each in as_text(cells).to_list()]


def looks_of(table: Table) -> Looks:
    frame = table.frame
    start = frame.head(_ROWS_TO_JUDGE_ROLES)
    roles = {
        each.name: role_of(each if 2 * each.count() > len(each) else frame[each.name])
        for each in start
    }
    return Looks(table, roles, {each.name: decimals_of(each) for each in frame})


def _number(value: float | None, decimals: int | None) -> str:
    if value is None or value != value:
        return ""
    if decimals is not None and abs(value) < 1e15:
        fixed = f"{value:.{decimals}f}"
        if abs(float(fixed) - value) <= 1e-7 * abs(value):
            return fixed
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"


@dataclass(frozen=True, eq=False)
class Display:
    sheet: Sheet
    looks: Looks
    odd: Chosen = field(default_factory=dict)
    guesses: Mapping[str, Cells] = field(default_factory=dict)  # a fill that is under way

    def cells(self, name: str, rows: Rows) -> list[tuple[str, Mark]]:
        texts = self.looks.texts(name, self.sheet.take(name, rows))
        marks: list[Mark] = [
            self._step_marks[step] if step != UNTOUCHED else "" if text else "gap"
            for step, text in zip(self.sheet.steps_of(name, rows).tolist(), texts, strict=True)
        ]
        overlays: list[tuple[Mapping[str, Cells], Mark]] = [
            (self.guesses, "filled"),
            (self.sheet.strays, "stray"),
        ]
        for overlay, mark in overlays:
            if name in overlay:
                hits, places = among(rows, overlay[name].rows)
                words = self.looks.texts(name, overlay[name].values.gather(places))
                for hit, word in zip(hits, words, strict=True):
                    texts[hit], marks[hit] = word, mark
        if name in self.sheet.strays:
            for hit in np.flatnonzero(self.sheet.is_kept(name, rows)):
                marks[hit] = "" if marks[hit] == "stray" else marks[hit]
        if name in self.odd:
            for hit in among(rows, self.odd[name])[0]:
                marks[hit] = "odd"
        return list(zip(texts, marks, strict=True))

    @cached_property
    def _step_marks(self) -> list[Mark]:
        return [
            "filled" if each.change is Change.FILLED else "changed" for each in self.sheet.outcomes
        ]


def quoted(text: str | None) -> Message:
    """A cell in a sentence."""
    return msg("“{text}”", text=text[:_LONGEST_TEXT]) if text else msg("empty")
