"""A plot whose points can be clicked or lassoed, and which zooms under the wheel."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from app.widgets.plot import Extent, Layer, Line, Plot, Points
from engine.core.messages import Message

_REACH = 14  # pixels from a point within which a click picks it
_ZOOM_A_NOTCH = 1.3
_CLOSEST_ZOOM = 1e-6


class Scatter(Plot):
    picked = Signal(int)  # a place among `points`, or -1 for none
    lassoed = Signal(object)  # the polygon, in the axes' units

    def __init__(self, name: Message) -> None:
        super().__init__(name)
        self.points: Points = np.empty((0, 2))
        self.whole: Extent = self.extent
        self._names: Sequence[Sequence[str] | None] = ((), ())
        self._scene: Sequence[Layer] = ()
        self._path: list[QPointF] = []
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_scene(
        self,
        points: Points,
        layers: Sequence[Layer],
        whole: Extent,
        names: Sequence[Sequence[str] | None] = ((), ()),
    ) -> None:
        """A zoom lasts until `whole` changes."""
        self.points, self._scene = points, layers
        if (whole, names) != (self.whole, self._names):
            self.whole, self._names = whole, names
            self.show_all()
        self.draw(layers)

    def show_all(self) -> None:
        self.set_extent(self.whole, self._names)

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_A_NOTCH ** (-event.angleDelta().y() / 120)
        centre = np.repeat(self.to_values(event.position()), 2)
        left, right, bottom, top = centre + (np.array(self.extent) - centre) * factor
        share = (right - left) / (self.whole[1] - self.whole[0])
        if share >= 1:
            self.show_all()
        elif share > _CLOSEST_ZOOM:
            self.set_extent((left, right, bottom, top), self._names)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._path = [event.position()] if event.button() == Qt.MouseButton.LeftButton else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._path:
            self._path.append(event.position())
            if self._is_lasso():
                self.draw([*self._scene, Line(self._polygon(), "chosen", dashed=True)])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._path:
            return
        polygon, is_lasso = self._polygon(), self._is_lasso()
        self._path = []
        if is_lasso:
            self.draw(self._scene)
            self.lassoed.emit(polygon)
        else:
            self.picked.emit(self._nearest(event.position()))

    def _is_lasso(self) -> bool:
        return any((each - self._path[0]).manhattanLength() > _REACH for each in self._path)

    def _polygon(self) -> Points:
        return np.array([self.to_values(each) for each in (*self._path, self._path[0])])

    def _nearest(self, position: QPointF) -> int:
        here = np.array(self.to_values(position))
        reach = np.abs(self.to_values(position + QPointF(_REACH, _REACH)) - here)
        distances = np.hypot(*((self.points - here) / reach).T)
        return int(distances.argmin()) if len(distances) and distances.min() <= 1 else -1
