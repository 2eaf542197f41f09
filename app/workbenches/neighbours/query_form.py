"""The query's values that are not on the plane, to type over."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.shell import theme
from app.widgets.basics import ElidedLabel, column, row, take_spare_width

_MOST_FIELDS, _MOST_LETTERS = 12, 2000


class QueryForm(QWidget):
    typed = Signal(str, str)  # a column, and its text

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit] = {}
        self._lines: list[QWidget] = []
        self._layout = column(self, spacing=theme.TIGHT)

    def show_cells(self, cells: Mapping[str, str]) -> None:
        names = list(cells)[:_MOST_FIELDS]
        if names != list(self.fields):
            for line in self._lines:
                line.hide()
                line.deleteLater()
            self.fields, self._lines = {}, []
            for name in names:
                self._add_field(name)
        for name, field in self.fields.items():
            if field.text() != cells[name]:
                field.setText(cells[name])

    def _add_field(self, name: str) -> None:
        field, line = QLineEdit(maxLength=_MOST_LETTERS), QWidget()
        field.setAccessibleName(name)
        field.textEdited.connect(partial(self.typed.emit, name))
        row(line, ElidedLabel(name), field)
        take_spare_width(field)
        self.fields[name] = field
        self._lines.append(line)
        self._layout.addWidget(line)
