"""A small panel under a button. The page behind it stays live, and a click outside closes it."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QWidget

from app.shell import theme
from app.widgets.basics import Part, column

_LETTERS = 40


class Popover(QFrame):
    closed = Signal()

    def __init__(self, owner: QWidget, *parts: Part) -> None:
        super().__init__(owner, Qt.WindowType.Popup)
        self.setProperty("role", "popover")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        column(self, *parts, margin=theme.MEDIUM)
        self.setFixedWidth(_LETTERS * self.fontMetrics().horizontalAdvance("0"))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def open_at(self, anchor: QWidget, place: QPoint | None = None) -> None:
        self.adjustSize()
        corner = anchor.mapToGlobal(anchor.rect().bottomLeft() if place is None else place)
        room = anchor.window().geometry()
        self.move(
            max(min(corner.x(), room.right() - self.width()), room.left()),
            max(min(corner.y() + theme.TIGHT, room.bottom() - self.height()), room.top()),
        )
        self.show()
        self.focusNextChild()
