"""What the audience sees: a title, the pinned settings, and the tab on show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QToolButton, QWidget

from app.lectures.keys import TOOLS
from app.lectures.pins import PinStrip
from app.shell import theme
from app.widgets.basics import column, frame, icon_button, label, row
from app.widgets.icons import icon
from engine.core.messages import msg, tr

_LEAST_HEIGHT = 450


def tool_buttons(use: Callable[[str], None]) -> dict[str, QToolButton]:
    buttons = {}
    for tool in TOOLS:
        name = msg("{action} ({key})", action=tool.title, key=tool.key)
        buttons[tool.name] = icon_button(icon(tool.icon), name, partial(use, tool.name))
        buttons[tool.name].setProperty("is_tool", True)
    return buttons


class Slide(QWidget):
    key_pressed = Signal(QKeyEvent)  # one that no control had a use for
    needs_changed = Signal()

    def __init__(self, use: Callable[[str], None], pin_menu: QMenu) -> None:
        super().__init__(autoFillBackground=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setProperty("role", "edge")
        self.title, self.where = label(role="title", wrap=True), label(role="muted")
        self.notes, self.pins = label(role="caption", wrap=True), PinStrip()
        self.quiz_card: QWidget | None = None  # of the page on show
        heading = row(None, self.title, self.where)
        heading.setStretch(0, 1)
        words = column(None, heading, self.notes, spacing=theme.TIGHT)
        words.setContentsMargins(theme.LARGE, theme.TIGHT, theme.LARGE, 0)
        self._layout = column(self, self.progress, words, self.pins, spacing=0)
        # The stage gives it a size, and magnifies less if it needs more.
        self._layout.setSizeConstraint(self._layout.SizeConstraint.SetNoConstraint)

        self.buttons, self.pin_menu = tool_buttons(use), pin_menu
        pin = icon_button(icon("pin-outline"), msg("Pin settings"), self._offer_pins)
        pin.setProperty("is_tool", True)
        *others, leave = self.buttons.values()
        self.tools = frame("notice")
        self.tools.setParent(self)
        row(self.tools, *others, pin, leave, spacing=0, margin=theme.TIGHT)
        self.tools.hide()

    def hold(self, tabs: QWidget) -> None:
        self._layout.addWidget(tabs, 1)

    def least_room(self, width: int) -> QSize:
        """Notes, pins and a question must not crush the pictures."""
        parts = filter(None, (self.pins, self.quiz_card))
        extras = [each.sizeHint().height() for each in parts if each.isVisible()]
        notes = self.notes.heightForWidth(width) if self.notes.isVisible() else 0
        tall = _LEAST_HEIGHT + sum(extras) + notes
        return self.minimumSizeHint().expandedTo(QSize(1, tall))

    def show_tools(self, shown: bool) -> None:
        if shown != self.tools.isVisible() and (shown or not self.tools.underMouse()):
            self.tools.setVisible(shown)
            self._place_tools()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.needs_changed.emit()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.key_pressed.emit(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_tools()

    def _place_tools(self) -> None:
        self.tools.adjustSize()
        self.tools.move(self.width() - self.tools.width() - theme.SMALL, theme.TIGHT)
        self.tools.raise_()

    def _offer_pins(self) -> None:
        self.pin_menu.popup(QCursor.pos())
