"""A plot that reports where along its bottom axis it is pressed or dragged."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from app.widgets.plot import Plot


class ScrubPlot(Plot):
    scrubbed = Signal(float)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.SplitHCursor)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self.to_values(event.position())[0])
