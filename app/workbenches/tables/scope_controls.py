"""What the outlier methods work on: which columns, and any reference table."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import Chooser, column, label, plain_tip
from app.widgets.column_choosers import ColumnsButton
from engine.core.messages import Message, msg, tr
from engine.core.sources import as_source
from engine.core.suffixes import TABLES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


class OutlierScope(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self.columns = ColumnsButton(lambda names: self._change(msg("Columns"), columns=names))
        self.basis = Chooser(msg("Learn what is usual from"))
        self.basis.setToolTip(
            plain_tip(
                tr(
                    "A clean table with the same columns (reference) sets the standard for this "
                    "one."
                )
            )
        )
        self.basis.activated.connect(self._choose_basis)
        column(
            self,
            label(tr("Learn what is usual from")),
            self.basis,
            self.columns,
            spacing=theme.TIGHT,
        )

    def show_document(self) -> None:
        rule = self._bench.document.outliers
        own = [] if rule.reference is None else [rule.reference.name]
        self.basis.clear()
        self.basis.addItems([tr("This table"), *own, tr("A clean table…")])
        self.basis.setCurrentIndex(len(own))
        if self._bench.study is not None:
            self.columns.show_columns(
                list(self._bench.study.looks.roles), self._bench.study.looks.modelled, rule.columns
            )

    def _choose_basis(self, place: int) -> None:
        if place == 0:
            self._change(msg("Reference table"), reference=None)
        elif place == self.basis.count() - 1:
            self.show_document()
            if paths := dialogs.ask_files(
                self, msg("Open a clean reference table"), {tr("Tables"): TABLES}
            ):
                self._change(msg("Reference table"), reference=as_source(paths[0]))

    def _change(self, what: Message, **changes: object) -> None:
        self._bench.try_edit(
            what, outliers=self._bench.document.outliers.changed(cutoff=None, **changes)
        )
