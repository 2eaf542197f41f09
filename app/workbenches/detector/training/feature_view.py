"""The mean positive, large, with a feature on it. Dragging on it draws one."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from app.widgets.image_view import Drag, ImageView
from app.workbenches.detector.patch import Shapes, paint_shapes
from engine.core.messages import msg, tr
from engine.images import Picture
from engine.vision.annotations import Box
from engine.vision.training.features import FAMILIES, Family


def fitting(box: Box | None, family: Family, width: int, height: int) -> Box:
    """Inside the window, and large enough to give each part of the feature a pixel."""
    x, y, across, down = box or (width // 6, height // 4, width - width // 6 * 2, height // 3)
    least_down, least_across = FAMILIES[family]
    across, down = min(max(across, least_across), width), min(max(down, least_down), height)
    return min(max(x, 0), width - across), min(max(y, 0), height - down), across, down


class FeatureView(ImageView):
    drawn = Signal(tuple)

    def __init__(self) -> None:
        super().__init__(msg("The feature on the mean positive"))
        self.setAccessibleDescription(
            tr("Shift and the arrows move your feature; with Ctrl as well they resize it.")
        )
        self._shapes: Shapes = ()
        self._own: Box | None = None
        self.paint_marks, self.grab_at = self._paint, self._grab_at
        self.nudged.connect(lambda x, y: self._adjust(x, y, x, y))
        self.stretched.connect(lambda x, y: self._adjust(0, 0, 2 * x, 2 * y))

    def show_feature(self, mean: Picture, shapes: Shapes, own: Box | None = None) -> None:
        self._shapes, self._own = shapes, own
        self.set_picture([mean])

    def _paint(self, painter: QPainter) -> None:
        window = self.picture_rect
        paint_shapes(painter, self.to_screen().mapRect(window), window.size(), self._shapes)

    def _grab_at(self, start: QPointF) -> tuple[Drag, Qt.CursorShape]:
        own = self._own and QRectF(*self._own)
        if own and own.adjusted(0.7, 0.7, -0.7, -0.7).contains(start):
            return lambda to: self._draw(own.translated(to - start)), Qt.CursorShape.SizeAllCursor
        return (
            lambda to: self._draw(QRectF(start, to).normalized() & self.picture_rect),
            Qt.CursorShape.CrossCursor,
        )

    def _adjust(self, *sides: int) -> None:
        if self._own is not None:
            self._draw(QRectF(QRect(*self._own).adjusted(*sides)))

    def _draw(self, rect: QRectF) -> None:
        x, y, width, height = map(round, (rect.x(), rect.y(), rect.width(), rect.height()))
        self.drawn.emit((x, y, max(width, 1), max(height, 1)))
