"""Two things that a plot draws and pyqtgraph has no light item for: bands, and many short texts."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsPathItem

from app.shell import theme
from engine.core.layers import Band, Tags


class BandItem(QGraphicsPathItem):
    def take(self, band: Band) -> None:
        across = np.concatenate([band.across, band.across[::-1]])
        self.setPath(pg.arrayToQPath(across, np.concatenate([band.lows, band.highs[::-1]])))
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(theme.faded(theme.colour(band.colour), band.opacity))


class TagsItem(pg.GraphicsObject):  # type: ignore[misc]
    """Texts are never markup. One that would cover an earlier one is left out."""

    def take(self, tags: Tags) -> None:
        self._tags = tags
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        tags, to_screen, taken = self._tags, painter.transform(), list[QRectF]()
        painter.resetTransform()
        painter.setFont(self.getViewWidget().font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        metrics = painter.fontMetrics()
        for point, words in zip(tags.points.tolist(), tags.texts, strict=True):
            text = " ".join(str(words).splitlines())
            plate = QRectF(
                0, 0, metrics.horizontalAdvance(text) + theme.SMALL, metrics.height() + 2
            )
            reach = QPointF(
                tags.side[0] * (plate.width() + 4), -tags.side[1] * (plate.height() + 6)
            )
            plate.moveCenter(to_screen.map(QPointF(*point)) + reach / 2)
            if any(map(plate.adjusted(2, 2, -2, -2).intersects, taken)):
                continue
            taken.append(plate)
            if tags.plate:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.colour(tags.plate)))
                painter.drawRoundedRect(plate, theme.TIGHT, theme.TIGHT)
            painter.setPen(QColor(theme.colour(tags.colour)))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
