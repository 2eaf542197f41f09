"""A small scatter plot for each outlier method, side by side on the same axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.plot import Extent, Points
from app.widgets.stamps import Stamp, Stamper
from engine.core.messages import tr

_FEW_POINTS = 600  # more are drawn as plain pixels


@dataclass(frozen=True, eq=False)
class Tile:
    title: str
    figure: str
    points: Points
    flagged: NDArray[np.bool_]
    cutoff: Sequence[Points]


class MethodTiles(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The methods side by side"))
        self.tiles: Sequence[Tile] = ()
        self._extent: Extent = (0, 1, 0, 1)
        self._shown, self._lit = 0, -1
        self._chosen: Points = np.empty((0, 2))
        self._pictures: dict[int, Stamp] = {}
        self._drawn_for: object = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(6 * theme.WIDE)

    def set_tiles(self, tiles: Sequence[Tile], extent: Extent) -> None:
        self.tiles, self._extent, self._pictures = tiles, extent, {}

    def show_step(self, shown: int, lit: int, chosen: Points) -> None:
        """The first `shown` tiles are drawn, and the rest wait their turn."""
        self._shown, self._lit, self._chosen = shown, lit, chosen
        self.update()

    def tile_rect(self, place: int) -> QRectF:
        across = max(math.ceil(len(self.tiles) / 2), 1)
        width, height = self.width() // across, self.height() // 2
        down, along = divmod(place, across)
        return QRectF(along * width, down * height, width, height).adjusted(2, 2, -2, -2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place in range(len(self.tiles)):
            if self.tile_rect(place).contains(event.position()):
                self.picked.emit(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        if self._drawn_for != (self.size(), colours):
            self._drawn_for, self._pictures = (self.size(), colours), {}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, tile in enumerate(self.tiles):
                rect, lit = self.tile_rect(place), place == self._lit
                painter.setPen(QPen(QColor(colours.accent if lit else colours.inset), 2))
                painter.setBrush(QColor(colours.inset))
                painter.drawRoundedRect(rect, theme.TIGHT, theme.TIGHT)
                inside = rect.adjusted(theme.TIGHT, 2, -theme.TIGHT, -theme.TIGHT)
                painter.setPen(QColor(colours.text if place < self._shown else colours.muted))
                title = self.fontMetrics().elidedText(
                    tile.title, Qt.TextElideMode.ElideRight, int(inside.width())
                )
                painter.drawText(inside, title)
                if place < self._shown:
                    self._paint_tile(painter, place, inside)

    def _paint_tile(self, painter: QPainter, place: int, inside: QRectF) -> None:
        colours, line = theme.colours(), self.fontMetrics().height()
        painter.setPen(
            QColor(colours.rejected if self.tiles[place].flagged.any() else colours.muted)
        )
        painter.drawText(inside.adjusted(0, line, 0, 0), self.tiles[place].figure)
        room = inside.adjusted(0, 2 * line, 0, 0)
        if place not in self._pictures:
            draw = partial(self._draw_points, self.tiles[place], room)
            self._pictures[place] = Stamp(room.width(), room.height(), draw)
        Stamper(painter).put(self._pictures[place], room.x(), room.y())
        painter.setPen(QPen(QColor(colours.chosen), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in zip(*self._placed(self._chosen, room), strict=True):
            painter.drawEllipse(room.topLeft() + QPointF(x, y), 7, 7)

    def _placed(self, points: Points, room: QRectF) -> tuple[Points, Points]:
        left, right, bottom, top = self._extent
        x, y = (points[:, 0] - left) / (right - left), (top - points[:, 1]) / (top - bottom)
        return (x * room.width()).clip(-1e5, 1e5), (y * room.height()).clip(-1e5, 1e5)

    def _draw_points(self, tile: Tile, room: QRectF, painter: QPainter) -> None:
        colours = theme.colours()
        painter.setClipRect(QRectF(QPointF(), room.size()))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        size = max(3, room.height() / 45) + 3 * (len(tile.points) < 30)
        self._paint_dots(
            painter,
            tile.points[~tile.flagged],
            room,
            theme.faded(colours.candidate, 0.65),
            size,
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.rejected), 1, Qt.PenStyle.DashLine))
        for curve in tile.cutoff:
            painter.drawPath(pg.arrayToQPath(*self._placed(curve, room), connect="finite"))
        self._paint_dots(
            painter, tile.points[tile.flagged], room, QColor(colours.rejected), size + 3
        )

    def _paint_dots(
        self, painter: QPainter, points: Points, room: QRectF, colour: QColor, size: float
    ) -> None:
        few = len(points) < _FEW_POINTS
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap) if few else QPen(colour, 1))
        if len(points):
            painter.drawPointsNp(*self._placed(points, room))  # type: ignore[arg-type]
