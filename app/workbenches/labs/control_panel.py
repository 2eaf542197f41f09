"""The controls that a lab asks for: columns to choose, words to type, cells to edit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from app.shell import theme
from app.widgets.basics import Chooser, column, label, titled
from app.widgets.column_choosers import ColumnsButton
from app.workbenches.labs.cells_editor import MOST_LETTERS, CellsEditor
from engine.labs.controls import Answer, Cells, Choice, Columns, Control


def _shape_of(control: Control) -> object:
    """What a widget cannot follow without being made again."""
    if isinstance(control, Cells):
        labels = [list(each[: control.fixed_columns]) for each in control.rows]
        return replace(
            control, rows=labels, options=dict.fromkeys(control.options, ()), new_row=None
        )
    return type(control), control.key, control.label


class ControlPanel(QWidget):
    def __init__(self, answer: Callable[[str, Answer | None], object]) -> None:
        super().__init__()
        self._answer = answer
        self.fields: dict[str, QWidget] = {}
        self._shapes: list[object] = []
        self._holder = QWidget()
        self._layout = column(self, self._holder)

    def show_controls(self, controls: Sequence[Control]) -> None:
        if (shapes := list(map(_shape_of, controls))) != self._shapes:
            self._shapes = shapes
            self._build(controls)
        for control in controls:
            _show(self.fields[control.key], control)
        self.setVisible(bool(controls))

    def _build(self, controls: Sequence[Control]) -> None:
        self._holder.hide()
        self._holder.deleteLater()
        self._holder, self.fields = QWidget(), {}
        lines = column(self._holder, spacing=theme.TIGHT)
        for control in controls:
            field = self.fields[control.key] = self._field_for(control)
            if isinstance(control, Choice):
                lines.addLayout(titled(control.label, field))
                continue
            if not isinstance(control, Cells):
                lines.addWidget(label(str(control.label), wrap=True))
            lines.addWidget(field)
        self._layout.addWidget(self._holder)

    def _field_for(self, control: Control) -> QWidget:
        answer = partial(self._answer, control.key)
        if isinstance(control, Cells):
            return CellsEditor(control, answer)
        if isinstance(control, Columns):
            return ColumnsButton(answer, may_be_none=True)
        if isinstance(control, Choice):
            chooser = Chooser(control.label)
            chooser.activated.connect(lambda: answer(chooser.currentData()))
            return chooser
        line = QLineEdit(maxLength=MOST_LETTERS)
        line.setAccessibleName(str(control.label))
        line.textEdited.connect(answer)
        return line


def _show(field: QWidget, control: Control) -> None:
    if isinstance(field, CellsEditor) and isinstance(control, Cells):
        field.show_cells(control)
    elif isinstance(field, ColumnsButton) and isinstance(control, Columns):
        field.show_columns(control.options, control.current, control.current)
    elif isinstance(field, Chooser) and isinstance(control, Choice):
        field.clear()
        for name in [""] * (control.none is not None) + list(control.options):
            field.addItem(name or str(control.none), name)
        field.setCurrentIndex(field.findData(control.current))
    elif (
        isinstance(field, QLineEdit)
        and not isinstance(control, Cells)
        and field.text() != control.current
    ):
        field.setText(str(control.current))
