"""Searching, filtering and sorting the grid."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QTimer

from app.shell import theme
from app.widgets.basics import Chooser, ElidedLabel, button, label, row
from app.widgets.fields import TextBox
from app.widgets.icons import icon
from app.widgets.popover import Popover
from app.widgets.table_view import TableView
from engine.cleaning.view import SHOWN, View
from engine.core.messages import Message, msg, tr

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_TYPING_PAUSE_MS = 200


class ViewControls(QObject):
    def __init__(self, bench: "TablesBench", grid: TableView) -> None:
        super().__init__(grid)
        self._bench, self._grid = bench, grid
        self.search = TextBox(msg("Search"), msg("Search"))
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(16 * grid.fontMetrics().horizontalAdvance("0"))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._search)
        self.search.textEdited.connect(self._pause.start)
        self.search.returnPressed.connect(self._search)
        self.shown = Chooser(msg("Rows to show"), letters=13)
        for kind, title in SHOWN.items():
            self.shown.addItem(str(title), kind)
        self.shown.activated.connect(
            lambda: self._change(msg("Filter"), show=self.shown.currentData())
        )
        self.reset = button(
            msg("Show all"), lambda: bench.edit(msg("Show all"), view=View()), role="chip"
        )

    def show_document(self) -> None:
        view = self._bench.document.view
        if not self._pause.isActive():
            self.search.show_text(view.search)
        self.shown.setCurrentIndex(self.shown.findData(view.show))
        self.reset.setVisible(view != View())

    def open_column(self, column: int) -> None:
        if not self._grid.columns.has_menus:
            return
        heading, view = self._grid.grid.headings[column], self._bench.document.view
        name = heading.name
        box = TextBox(msg("Filter"), tr("> 5, or 2..8") if heading.is_number else tr("Some text"))
        box.setText(view.filters.get(name, ""))
        orders = {
            False: button(msg("Sort rising"), icon=icon("sort-ascending")),
            True: button(msg("Sort falling"), icon=icon("sort-descending")),
        }
        popover = Popover(
            self._grid,
            ElidedLabel(name, "heading"),
            row(None, *orders.values(), spacing=theme.TIGHT),
            label(tr("Show only rows with this, then Enter")),
            box,
            label(tr("Exports keep all rows, in the file’s order."), "muted", wrap=True),
        )
        for descending, each in orders.items():
            each.setCheckable(True)
            each.setChecked((view.sort, view.descending) == (name, descending))
            each.clicked.connect(partial(self._sort, name, descending))
            each.clicked.connect(popover.close)
        box.returnPressed.connect(popover.close)
        box.returnPressed.connect(lambda: self._filter(name, box.text()))
        header = self._grid.columns
        popover.open_at(
            header, QPoint(max(header.sectionViewportPosition(column), 0), header.height())
        )
        box.setFocus()

    def _sort(self, name: str, descending: bool) -> None:
        view = self._bench.document.view
        on = (view.sort, view.descending) != (name, descending)  # a second press takes it back
        self._change(msg("Sort"), sort=name if on else None, descending=descending and on)

    def _filter(self, name: str, condition: str) -> None:
        filters = {**self._bench.document.view.filters, name: condition.strip()}
        view = self._bench.document.view.changed(
            filters={key: text for key, text in filters.items() if text}
        )
        self._bench.try_edit(msg("Filter"), view=view)

    def _search(self) -> None:
        self._pause.stop()
        self._change(msg("Search"), "searching", search=self.search.text())

    def _change(self, what: Message, gesture: object = None, **changes: object) -> None:
        self._bench.edit(what, gesture, view=self._bench.document.view.changed(**changes))
