"""The Input panel: which table."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import Chooser, ElidedLabel, button, column, plain_tip
from app.widgets.icons import icon
from app.workbenches.tables.document import SAMPLES, sample
from engine.cleaning.sheet import Sheet
from engine.core.messages import counted, msg, tr
from engine.core.suffixes import TABLES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


class InputPanel(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self._shown: object = None
        self.tables = Chooser(msg("Table"))
        self.tables.activated.connect(self._choose_sample)
        self.open_button = button(msg("Open…"), self._ask_file, icon("table-large"))
        self.open_button.setToolTip(
            plain_tip(tr("Open a spreadsheet. You can also drop it here, or paste its cells."))
        )
        self.facts = ElidedLabel(role="muted")
        column(self, self.tables, self.open_button, self.facts, spacing=theme.TIGHT)

    def show_document(self) -> None:
        source = self._bench.document.source
        if source is self._shown:
            return
        self._shown = source
        self.tables.clear()
        is_sample = source.name in SAMPLES and source == sample(source.name)
        if not is_sample:
            self.tables.addItem(source.name, None)
        for name, title in SAMPLES.items():
            self.tables.addItem(str(title), name)
        self.tables.setCurrentIndex(self.tables.findData(source.name) if is_sample else 0)

    def show_sheet(self, sheet: Sheet) -> None:
        rows = counted("{n:,} row", "{n:,} rows", len(sheet.alive))
        columns = counted("{n:,} column", "{n:,} columns", len(sheet.names))
        self.facts.show_text(tr("{rows}, {columns}", rows=rows, columns=columns))

    def _choose_sample(self) -> None:
        name = self.tables.currentData()
        if name is not None and sample(name) != self._bench.document.source:
            self._bench.open_source(sample(name))

    def _ask_file(self) -> None:
        self._bench.open_paths(dialogs.ask_files(self, msg("Open a table"), {tr("Tables"): TABLES}))
