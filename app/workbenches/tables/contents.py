"""What the grids show: a sheet, or a file's cells as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from app.widgets.table_content import Cell, Heading, RowLabel
from app.widgets.table_view import TableView
from engine.cleaning.cell_story import text_at
from engine.cleaning.display import ROLE_NAMES, Display
from engine.cleaning.sheet import as_text
from engine.cleaning.view import View
from engine.core.messages import tr
from engine.imputation.cells import Rows
from engine.tables import Table
from engine.tables.roles import Role


@dataclass(frozen=True, eq=False)
class SheetContent:
    display: Display
    rows: Rows  # of the sheet, in the order of the view
    view: View = field(default_factory=View)
    lit: str | None = None  # a column

    @cached_property
    def names(self) -> list[str]:
        return self.display.sheet.names

    @property
    def headings(self) -> Sequence[Heading]:
        view = self.view
        return [
            Heading(
                name,
                str(ROLE_NAMES[role]),
                role is Role.NUMBER,
                (-1 if view.descending else 1) * (name == view.sort),
                name in view.filters,
                name == self.lit,
            )
            for name, role in self.display.looks.roles.items()
        ]

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, column: int, rows: slice) -> Sequence[Cell]:
        return self.display.cells(self.names[column], self.rows[rows])

    def labels(self, rows: slice) -> Sequence[RowLabel]:
        sheet, own = self.display.sheet, self.rows[rows]
        numbers = map(str, sheet.table.rows.gather(own).to_list())
        return list(zip(numbers, sheet.dropped[own].tolist(), strict=True))

    def in_full(self, row: int, column: int) -> str:
        return text_at(self.display.sheet, int(self.rows[row]), self.names[column])

    def show_in(self, grid: TableView) -> None:
        grid.show_content(self, len(str(self.display.sheet.table.rows.max() or 0)))

    def place_of(self, row: int) -> int | None:
        places = np.flatnonzero(self.rows == row)
        return int(places[0]) if len(places) else None

    def point_out(self, grid: TableView, cell: tuple[int, str] | None) -> None:
        """Leaves a wider selection alone if the cell is already the current one."""
        wanted = None if cell is None else self.place_of(cell[0])
        current = grid.currentIndex()
        if cell is None or wanted is None:
            grid.choose_cell(None)
        elif (current.row(), current.column()) != (
            wanted,
            self.names.index(cell[1]),
        ) or not grid.blocks:
            grid.choose_cell(wanted, self.names.index(cell[1]))

    def current_cell(self, grid: TableView) -> tuple[int, str] | None:
        index = grid.currentIndex()
        return (
            (int(self.rows[index.row()]), self.names[index.column()]) if index.isValid() else None
        )

    def selected(self, grid: TableView) -> dict[str, Rows]:
        masks: dict[str, list[range]] = {}
        for rows, columns in grid.blocks:
            for column in columns:
                masks.setdefault(self.names[column], []).append(rows)
        sorted_rows: dict[tuple[range, ...], Rows] = {}  # columns of one block share their rows
        for spans in map(tuple, masks.values()):
            if spans not in sorted_rows:
                wanted = np.zeros(self.display.sheet.height, np.bool_)
                for span in spans:
                    wanted[self.rows[span.start : span.stop]] = True
                sorted_rows[spans] = np.flatnonzero(wanted)
        return {name: sorted_rows[tuple(spans)] for name, spans in masks.items()}


@dataclass(frozen=True, eq=False)
class FileContent:
    table: Table
    written: pl.DataFrame
    marked: bool  # the names are lit, and the rows that were set aside are struck out

    @property
    def headings(self) -> Sequence[Heading]:
        return [Heading(tr("Cell {number}", number=each + 1)) for each in range(self.written.width)]

    def __len__(self) -> int:
        return self.written.height

    @cached_property
    def _names_row(self) -> object:
        found = (each.value for each in self.table.assumptions if each.parameter == "header_row")
        return next(found, None) if self.marked else None

    def cells(self, column: int, rows: slice) -> Sequence[Cell]:
        texts = as_text(self.written.to_series(column)[rows]).str.head(200).to_list()
        return [
            (" ".join((text or "").split()), "lit" * (number == self._names_row))
            for number, text in enumerate(texts, rows.start + 1)
        ]

    def labels(self, rows: slice) -> Sequence[RowLabel]:
        numbers = range(1, len(self) + 1)[rows]
        near = [
            each
            for each in self.table.set_aside
            if self.marked and each.first <= numbers[-1] and each.last >= numbers[0]
        ]
        return [(str(row), any(each.first <= row <= each.last for each in near)) for row in numbers]

    def in_full(self, row: int, column: int) -> str:
        return as_text(self.written.to_series(column)[row : row + 1])[0] or ""
