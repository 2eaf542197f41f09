"""Controls that choose among a table's columns."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app.shell import theme
from app.widgets.basics import Chooser, button, column, label, row, without_mnemonics
from engine.core.messages import Message, counted, msg, tr

Columns = tuple[str, ...] | None

_LONGEST_NAME = 40
_NARROWEST = 1280  # the stage is narrower, but has no side panels
_PIXELS_A_LETTER = 90  # of the window, for each letter of an axis’s name


def offer(chooser: Chooser, names: Sequence[str], current: str | None) -> None:
    if [chooser.itemText(place) for place in range(chooser.count())] != list(names):
        chooser.clear()
        chooser.addItems(names)
    chooser.setCurrentIndex(names.index(current) if current in names else -1)


class ColumnsButton(QWidget):
    """None stands for all numbers and categories, whichever a table has."""

    def __init__(self, choose: Callable[[Columns], object], may_be_none: bool = False) -> None:
        super().__init__()
        self._choose, self._may_be_none = choose, may_be_none
        self._names: Sequence[str] = ()
        self._usual: list[str] = []
        self._chosen: Sequence[str] = ()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.button = button(msg("Columns"), role="menu")
        self.button.setMenu(self.menu)
        column(self, self.button)

    def show_columns(
        self, names: Sequence[str], usual: Sequence[str], chosen: Sequence[str] | None
    ) -> None:
        self._names, self._usual, self._chosen = (
            names,
            list(usual),
            usual if chosen is None else chosen,
        )
        used = counted(
            "Uses {used:,} of {n:,} column",
            "Uses {used:,} of {n:,} columns",
            len(names),
            used=len(self._chosen),
        )
        self.button.setText(str(used))

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in self._names:
            action = self.menu.addAction(
                without_mnemonics(name[:_LONGEST_NAME]), partial(self._toggle, name)
            )
            action.setCheckable(True)
            action.setChecked(name in self._chosen)
            action.setEnabled(self._may_be_none or list(self._chosen) != [name])

    def _toggle(self, toggled: str) -> None:
        names = [name for name in self._names if (name in self._chosen) != (name == toggled)]
        self._choose(None if names == self._usual else tuple(names))


class AxisChoosers(QWidget):
    def __init__(
        self, choose: Callable[[tuple[str, str]], object], title: Message | None = None
    ) -> None:
        """With a title they stand one above the other; without, long names widen them."""
        super().__init__()
        self._take, self._grows = choose, title is None
        self.up, self.across = Chooser(msg("Up the plot"), 5), Chooser(msg("Across the plot"), 5)
        self._shown = ("", "")
        for each in (self.across, self.up):
            each.setToolTip(each.accessibleName())
            each.activated.connect(self._choose)
        if title is None:
            row(self, self.up, label(tr("by"), "muted"), self.across, spacing=theme.TIGHT)
        else:
            column(self, label(str(title)), self.up, self.across, spacing=theme.TIGHT)

    def show_axes(self, names: Sequence[str], across: str, up: str) -> None:
        self._shown = across, up
        letters = min(
            max(map(len, names), default=0),
            max(self.window().width(), _NARROWEST) // _PIXELS_A_LETTER,
        )
        for each in (self.across, self.up) if self._grows else ():
            each.setMinimumContentsLength(letters)
        offer(self.across, names, across)
        offer(self.up, names, up)
        self.setVisible(len(names) > 1)

    def _choose(self) -> None:
        axes = self.across.currentText(), self.up.currentText()
        self._take(self._shown[::-1] if axes[0] == axes[1] else axes)
