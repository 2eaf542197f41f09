"""The whole tree in a corner of a zoomed view, with a frame round the part that is seen."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from app.shell import theme
from app.workbenches.trees.tree_camera import Camera
from app.workbenches.trees.tree_drawing import Drawing, Placed
from app.workbenches.trees.tree_outlook import Outlook

_WIDTH, _HEIGHT, _INSET = 150, 70, 2
_MOST_EDGES = 3000


class Minimap:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera

    @property
    def box(self) -> QRectF:
        return QRectF(self._camera.size.width() - _WIDTH - _INSET, _INSET, _WIDTH, _HEIGHT)

    @property
    def is_shown(self) -> bool:
        return self._camera.zoom > 1

    def is_under(self, point: QPointF) -> bool:
        return self.is_shown and self.box.contains(point)

    def look_at(self, point: QPointF) -> None:
        within = point - self.box.topLeft()
        self._camera.centre_on(within.x() / _WIDTH, within.y() / _HEIGHT)

    def paint(self, painter: QPainter, outlook: Outlook, drawing: Drawing) -> None:
        colours, box, across = theme.colours(), self.box, outlook.layout.x
        painter.setPen(QColor(colours.line))
        painter.setBrush(QColor(colours.inset))
        painter.drawRect(box)
        x = box.left() + across / max(across.max(), 1) * _WIDTH
        y = box.top() + drawing.tree.depth / max(len(self._camera.heights), 1) * _HEIGHT
        nodes = np.flatnonzero(outlook.shown)[:_MOST_EDGES]
        drawing.hairlines(painter, Placed(x, y, x, y), nodes, QColor(colours.muted))
        painter.setPen(QPen(QColor(colours.accent), 2))
        painter.setBrush(theme.faded(colours.accent, 0.15))
        from_shares = QTransform(_WIDTH, 0, 0, _HEIGHT, box.left(), box.top())
        painter.drawRect(from_shares.mapRect(self._camera.in_view()))
