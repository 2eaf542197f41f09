"""The Input panel: a table and its target, or points to paint."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import Chooser, button, column, label, plain_tip, titled
from app.widgets.column_choosers import ColumnsButton, offer
from app.widgets.icons import icon
from engine.core.messages import msg, tr
from engine.core.sources import sample_source
from engine.core.suffixes import TABLES
from engine.tables.modelling.data import Data
from engine.tables.planes import CLASSES, READY_SETS, SIDE, ready_set

if TYPE_CHECKING:
    from app.shell.table_bench import TableBench

sample = cache(sample_source)

_BLANK, _PAINTING = "blank", "painting"
# Enough to hold some out, so that every page has something to show.
_FIRST_POINTS = tuple(
    (SIDE * (0.25 + 0.4 * label + across / 20), SIDE * (0.35 + 0.2 * label + up / 10), label)
    for label in range(2)
    for across in range(3)
    for up in range(2)
)


class TableInput(QWidget):
    def __init__(self, bench: "TableBench[Any, Any]") -> None:
        super().__init__()
        self._bench = bench
        self.sources, self.sheets = Chooser(msg("Data")), Chooser(msg("Sheet"))
        self.target, self.brush = Chooser(msg("Column to predict")), Chooser(msg("Brush"))
        self.columns = ColumnsButton(lambda names: bench.try_edit(msg("Columns"), columns=names))
        self.open_button = button(msg("Open…"), self._ask_file, icon("table-large"))
        self.open_button.setToolTip(
            plain_tip(
                tr(
                    "Open a spreadsheet. To clean it first, or to change how it is read, use the "
                    "Tables tab."
                )
            )
        )
        self.sources.activated.connect(self._choose_source)
        self.sheets.activated.connect(
            lambda: bench.open_data(msg("Sheet"), sheet=self.sheets.currentText())
        )
        self.target.activated.connect(lambda: bench.choose_target(self.target.currentText()))
        self._table_part, self._paint_part = QWidget(), QWidget()
        self.guess_note = label(tr("That is a guess: check it."), "warning")
        column(
            self._table_part,
            self.sheets,
            titled(tr("Predict"), self.target),
            self.guess_note,
            self.columns,
            spacing=theme.TIGHT,
        )
        column(self._paint_part, titled(tr("Brush"), self.brush))
        self.sheets.hide()
        column(
            self,
            self.sources,
            self.open_button,
            self._table_part,
            self._paint_part,
            spacing=theme.TIGHT,
        )

    def show_document(self) -> None:
        document = self._bench.document
        source, points, samples = document.source, document.points, self._bench.samples
        if points is None:
            current = (
                source.name if source.name in samples and source == sample(source.name) else None
            )
        else:
            current = next((name for name in READY_SETS if points == ready_set(name)), None)
            current = current or (_BLANK if points == _FIRST_POINTS else _PAINTING)
        self.sources.clear()
        if current is None:
            self.sources.addItem(source.name, None)
        if document.painting is not None:
            self.sources.addItem(tr("My points"), _PAINTING)
        for name, title in {**samples, **READY_SETS, _BLANK: msg("Paint my own points")}.items():
            self.sources.addItem(str(title), name)
        self.sources.setCurrentIndex(self.sources.findData(current) if current else 0)
        self._table_part.setVisible(points is None)
        self.guess_note.setVisible(current is None and document.target is None)
        self._paint_part.setVisible(points is not None)
        brushes = (
            [tr("Points")]
            if document.is_curve
            else [tr("Class {name}", name=each) for each in CLASSES]
        )
        if self.brush.count() != len(brushes) + 1:
            self.brush.clear()
            for place, name in enumerate(brushes):
                self.brush.addItem(name, place)
            self.brush.addItem(tr("Rubber"), None)

    def show_data(
        self, data: Data, targets: Sequence[str], target: str, used: Sequence[str]
    ) -> None:
        offer(self.target, targets, target)
        offer(self.sheets, data.sheets, data.sheet)
        self.sheets.setVisible(len(data.sheets) > 1)
        names, usual = (
            [name for name in each if name != target] for each in (data.frame.columns, data.usable)
        )
        self.columns.show_columns(names, usual, used)

    def _choose_source(self) -> None:
        name, bench = self.sources.currentData(), self._bench
        if name in bench.samples:
            bench.open_sample(name)
        elif name == _PAINTING and (painting := bench.document.painting):
            bench.open_data(msg("Points"), points=painting[0], is_curve=painting[1])
        elif name is not None:
            points = _FIRST_POINTS if name == _BLANK else ready_set(name)
            bench.open_data(msg("Points"), points=points, is_curve=name == "curve")

    def _ask_file(self) -> None:
        self._bench.open_paths(dialogs.ask_files(self, msg("Open a table"), {tr("Tables"): TABLES}))
