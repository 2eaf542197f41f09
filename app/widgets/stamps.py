"""Drawings that are painted once and then copied, yet stay sharp when magnified or printed."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPixmap


def pixel_ratio(painter: QPainter) -> float:
    """Real pixels to one of the painter's. Unlike the widget's ratio, it counts magnification."""
    return abs(painter.deviceTransform().m11())


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def hairline(painter: QPainter, colour: QColor) -> QPen:
    """The thinnest and quickest pen, which still grows with the type."""
    return QPen(colour, 0 if pixel_ratio(painter) <= painter.device().devicePixelRatio() else 1)


class Stamp:
    def __init__(
        self, width: float, height: float, draw: Callable[[QPainter], None], ground: str = ""
    ) -> None:
        """With a `ground` colour it is opaque, and so quicker to copy."""
        self.width, self.height, self.draw, self._ground = width, height, draw, ground
        self._ratio, self._pixmap = 0.0, QPixmap()

    def pixmap(self, ratio: float) -> QPixmap:
        if ratio != self._ratio:
            size = (max(math.ceil(side * ratio), 1) for side in (self.width, self.height))
            self._ratio, self._pixmap = ratio, QPixmap(*size)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(QColor(self._ground or Qt.GlobalColor.transparent))
            with QPainter(self._pixmap) as painter:
                self.draw(painter)
        return self._pixmap


class Stamper:
    """Puts stamps down with one painter, for as long as that keeps its transform."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._is_vector = painter, is_vector(painter)
        self._ratio, to_device = pixel_ratio(painter), painter.deviceTransform()
        self._left, self._top = to_device.dx(), to_device.dy()

    def put(self, stamp: Stamp, x: float = 0, y: float = 0) -> None:
        painter, ratio = self._painter, self._ratio
        if self._is_vector:
            painter.save()
            painter.translate(x, y)
            stamp.draw(painter)
            painter.restore()
            return
        # On whole pixels of the device, or the copy would be blurred.
        x = (round(x * ratio + self._left) - self._left) / ratio
        y = (round(y * ratio + self._top) - self._top) / ratio
        painter.drawPixmap(QPointF(x, y), stamp.pixmap(ratio))
