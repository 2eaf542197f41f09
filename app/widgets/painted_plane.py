"""A scatter plot on which, while `painting` is on, a drag leaves a trail of points."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from app.widgets.scatter import Scatter
from engine.core.messages import Message

_SPACING = 14  # pixels between two dabs


class PaintedPlane(Scatter):
    painted = Signal(object, object)  # places in the axes' units, and the stroke they are part of

    def __init__(self, name: Message) -> None:
        super().__init__(name)
        self.painting = False
        self._stroke: object = None
        self._last = QPointF()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.painting and event.button() == Qt.MouseButton.LeftButton:
            self._stroke = object()
            self._dab(event.position())
        else:  # the right button still picks a point
            self._path = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (
            self._stroke is not None
            and (event.position() - self._last).manhattanLength() >= _SPACING
        ):
            self._dab(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None
        super().mouseReleaseEvent(event)

    def _dab(self, position: QPointF) -> None:
        self._last = position
        self.painted.emit([self.to_values(position)], self._stroke)
