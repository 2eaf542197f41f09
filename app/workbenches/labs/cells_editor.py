"""A few rows of cells to type in or choose from."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from app.shell import theme
from app.widgets.basics import (
    Chooser,
    ElidedLabel,
    button,
    column,
    icon_button,
    label,
    row,
    take_spare_width,
)
from app.widgets.column_choosers import offer
from app.widgets.icons import icon
from engine.core.messages import msg
from engine.labs.controls import Cells

Rows = tuple[tuple[str, ...], ...]

MOST_LETTERS = 500


class CellsEditor(QWidget):
    def __init__(self, cells: Cells, answer: Callable[[Rows], object]) -> None:
        super().__init__()
        self._cells, self._answer = cells, answer
        self.fields: dict[tuple[int, int], QLineEdit | Chooser] = {}
        self._grid = grid = QGridLayout()
        grid.setSpacing(2)
        for place, title in enumerate(cells.header):
            grid.addWidget(ElidedLabel(str(title), "muted"), 0, place)
        for line, texts in enumerate(cells.rows):
            for place, text in enumerate(texts):
                grid.addWidget(self._cell(line, place, text), line + 1, place)
            if cells.new_row is not None and len(cells.rows) > 1:
                remove = icon_button(
                    icon("close"), msg("Remove this row"), partial(self._remove, line)
                )
                grid.addWidget(remove, line + 1, len(texts))
        layout = column(
            self, label(str(cells.label), "heading", wrap=True), grid, spacing=theme.TIGHT
        )
        if cells.new_row is not None and len(cells.rows) < cells.most_rows:
            layout.addLayout(
                row(None, button(msg("Add a row"), self._add, icon("plus"), "quiet"), ...)
            )

    def show_cells(self, cells: Cells) -> None:
        """Of the same shape."""
        self._cells = cells
        for place, texts in enumerate(zip(cells.header, *cells.rows, strict=True)):
            widest = max(self.fontMetrics().horizontalAdvance(str(text)) for text in texts)
            around = 2 * theme.WIDE if place in cells.options else theme.WIDE
            self._grid.setColumnStretch(place, min(widest, 5 * theme.WIDE) + around)
        for (line, place), field in self.fields.items():
            if isinstance(field, Chooser):
                offer(field, cells.options[place], cells.rows[line][place])
            elif not field.isModified():
                field.setText(cells.rows[line][place])
                field.setCursorPosition(0)

    def _cell(self, line: int, place: int, text: str) -> QWidget:
        cells = self._cells
        if place < cells.fixed_columns:
            return ElidedLabel(text)
        name = msg("{column}, row {row}", column=cells.header[place], row=line + 1)
        field: QLineEdit | Chooser
        if place in cells.options:
            field = Chooser(name, 2)
            field.activated.connect(lambda: self._answer(self._rows()))
        else:
            field = QLineEdit(maxLength=MOST_LETTERS)
            field.setAccessibleName(str(name))
            field.editingFinished.connect(partial(self._typed, field))
            field.returnPressed.connect(field.clearFocus)  # or it would keep Ctrl+Z to itself
        take_spare_width(field)
        self.fields[line, place] = field
        return field

    def _rows(self) -> Rows:
        def text(line: int, place: int) -> str:
            field = self.fields.get((line, place))
            if field is None:
                return self._cells.rows[line][place]
            return field.currentText() if isinstance(field, Chooser) else field.text()

        places = range(len(self._cells.header))
        return tuple(
            tuple(text(line, at) for at in places) for line in range(len(self._cells.rows))
        )

    def _typed(self, field: QLineEdit) -> None:
        if field.isModified():
            field.setModified(False)
            self._answer(self._rows())

    def _add(self) -> None:
        self._answer((*self._rows(), tuple(self._cells.new_row or ())))

    def _remove(self, line: int) -> None:
        rows = self._rows()
        self._answer((*rows[:line], *rows[line + 1 :]))
