"""Controls for what a method works on: columns, a reference table, and a plot's axes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from app.shell import dialogs, theme
from app.widgets.basics import Chooser, button, column, label, plain_tip, row, without_mnemonics
from engine.cleaning.display import Looks
from engine.core.messages import Message, counted, msg, tr
from engine.core.sources import as_source
from engine.core.suffixes import TABLES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

Columns = tuple[str, ...] | None

_LONGEST_NAME = 40
_PIXELS_A_LETTER = 90  # of the window, for each letter of an axis’s name


def offer(chooser: Chooser, names: Sequence[str], current: str | None) -> None:
    if [chooser.itemText(place) for place in range(chooser.count())] != list(names):
        chooser.clear()
        chooser.addItems(names)
    chooser.setCurrentIndex(names.index(current) if current in names else -1)


class ColumnsButton(QWidget):
    """None stands for all numbers and categories, whichever a table has."""

    def __init__(self, choose: Callable[[Columns], object]) -> None:
        super().__init__()
        self._choose = choose
        self._looks: Looks | None = None
        self._chosen: Sequence[str] = ()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.button = button(msg("Columns"), role="menu")
        self.button.setMenu(self.menu)
        column(self, self.button)

    def show_columns(self, looks: Looks, chosen: Columns) -> None:
        self._looks, self._chosen = looks, looks.modelled if chosen is None else chosen
        used = counted(
            "Uses {used:,} of {n:,} column",
            "Uses {used:,} of {n:,} columns",
            len(looks.roles),
            used=len(self._chosen),
        )
        self.button.setText(str(used))

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in self._looks.roles if self._looks else ():
            action = self.menu.addAction(
                without_mnemonics(name[:_LONGEST_NAME]), partial(self._toggle, name)
            )
            action.setCheckable(True)
            action.setChecked(name in self._chosen)
            action.setEnabled(list(self._chosen) != [name])

    def _toggle(self, toggled: str) -> None:
        assert self._looks is not None
        names = [name for name in self._looks.roles if (name in self._chosen) != (name == toggled)]
        self._choose(None if names == self._looks.modelled else tuple(names))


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
            self.columns.show_columns(self._bench.study.looks, rule.columns)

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


class AxisChoosers(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self.up, self.across = Chooser(msg("Up the plot"), 9), Chooser(msg("Across the plot"), 9)
        self._shown = ("", "")
        for each in (self.across, self.up):
            each.setToolTip(each.accessibleName())
            each.activated.connect(self._choose)
        row(self, self.up, label(tr("by"), "muted"), self.across, spacing=theme.TIGHT)

    def show_axes(self, names: Sequence[str], across: str, up: str) -> None:
        self._shown = across, up
        letters = min(max(map(len, names), default=0), self.window().width() // _PIXELS_A_LETTER)
        for each in (self.across, self.up):
            each.setMinimumContentsLength(letters)
        offer(self.across, names, across)
        offer(self.up, names, up)
        self.setVisible(len(names) > 1)

    def _choose(self) -> None:
        axes = self.across.currentText(), self.up.currentText()
        self._bench.edit(msg("Axes"), axes=self._shown[::-1] if axes[0] == axes[1] else axes)
