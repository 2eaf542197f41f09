"""Paints a chart's layers in the widget's pixels, so that lines and dots grow with the type.

pyqtgraph's own items measure them in the device's pixels, and copy dots from a bitmap.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from app.shell import theme
from app.widgets.stamps import Stamp, Stamper, is_vector, pixel_ratio
from engine.core.layers import Band, Bars, Dots, Layer, Line, Picture, Points, Tags

_WORTH_KEEPING = 200  # points in a layer
_FAR = 1e7  # pixels; Qt fails on much more
_RING = 2


class LayersItem(pg.GraphicsObject):  # type: ignore[misc]
    """Later layers lie on top. A heavy one that stays from step to step is painted once."""

    def __init__(self) -> None:
        super().__init__()
        self._layers: Sequence[Layer] = ()
        self._kept: list[tuple[Layer, Stamp]] = []
        self._kept_for: object = None

    def take(self, layers: Sequence[Layer]) -> None:
        self._layers = layers
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        room = painter.transform().mapRect(self.boundingRect()).toAlignedRect()
        to_room = painter.transform() * QTransform.fromTranslate(-room.x(), -room.y())
        painter.setTransform(QTransform.fromTranslate(room.x(), room.y()))
        painter.setFont(self.getViewWidget().font())
        canvas = _Canvas(to_room, room.width(), room.height())
        view = (room.size(), to_room, theme.colours())
        earlier = self._kept if view == self._kept_for else []
        self._kept, self._kept_for = [], view
        for layer in self._layers:
            if not _is_heavy(layer):
                canvas.paint(layer, painter)
                continue
            stamp = next((each for old, each in earlier if _is_same(layer, old)), None)
            stamp = stamp or Stamp(room.width(), room.height(), partial(canvas.paint, layer))
            self._kept.append((layer, stamp))
            Stamper(painter).put(stamp)


def _is_heavy(layer: Layer) -> bool:
    if isinstance(layer, Dots | Line):
        return len(layer.points) > _WORTH_KEEPING
    return isinstance(layer, Picture)


def _is_same(new: Layer, old: Layer) -> bool:
    if new is old or not (isinstance(new, Dots | Line) and isinstance(old, type(new))):
        return new is old
    looks = [{**vars(each), "points": None} for each in (new, old)]
    return looks[0] == looks[1] and np.array_equal(new.points, old.points, equal_nan=True)


class _Canvas:
    def __init__(self, to_room: QTransform, width: int, height: int) -> None:
        self._to_room, self._size = to_room, np.array([width, height])

    def paint(self, layer: Layer, painter: QPainter) -> None:
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, not isinstance(layer, Bars | Picture)
        )
        if isinstance(layer, Picture):
            self._picture(painter, layer)
        elif isinstance(layer, Tags):
            self._tags(painter, layer)
        else:
            colour = theme.faded(theme.colour(layer.colour), layer.opacity)
            if isinstance(layer, Dots):
                self._dots(painter, layer, colour)
            elif isinstance(layer, Line):
                self._line(painter, layer, colour)
            elif isinstance(layer, Bars):
                self._bars(painter, layer, colour)
            else:
                self._band(painter, layer, colour)

    def _placed(self, points: Points) -> Points:
        to_room = self._to_room
        placed = points * (to_room.m11(), to_room.m22()) + (to_room.dx(), to_room.dy())
        return np.where(np.isfinite(placed), placed.clip(-_FAR, _FAR), np.nan)

    def _picture(self, painter: QPainter, picture: Picture) -> None:
        left, right, bottom, top = picture.extent
        pixels = np.ascontiguousarray(picture.pixels[::-1])
        height, width = pixels.shape[:2]
        painter.drawImage(
            self._to_room.mapRect(QRectF(left, bottom, right - left, top - bottom)),
            QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888),
        )

    def _line(self, painter: QPainter, line: Line, colour: QColor) -> None:
        if np.isfinite(line.points).all(axis=1).any():
            style = Qt.PenStyle.DashLine if line.dashed else Qt.PenStyle.SolidLine
            path = pg.arrayToQPath(*self._placed(line.points).T, connect="finite")
            painter.strokePath(path, QPen(colour, line.width, style))

    def _band(self, painter: QPainter, band: Band, colour: QColor) -> None:
        across = np.concatenate([band.across, band.across[::-1]])
        outline = np.column_stack([across, np.concatenate([band.lows, band.highs[::-1]])])
        painter.fillPath(pg.arrayToQPath(*self._placed(outline).T), colour)

    def _bars(self, painter: QPainter, bars: Bars, colour: QColor) -> None:
        bottoms = np.broadcast_to(bars.bottoms, len(bars.tops))
        shown, gap = bars.tops > bottoms, 0.06 * np.diff(bars.edges)
        corners = self._placed(np.column_stack([bars.edges[:-1] + gap, bars.tops])[shown])
        opposite = self._placed(np.column_stack([bars.edges[1:] - gap, bottoms])[shown])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        rects = np.hstack([corners, opposite - corners]).tolist()
        painter.drawRects([QRectF(*each) for each in rects])

    def _dots(self, painter: QPainter, dots: Dots, colour: QColor) -> None:
        side, centres = dots.size + _RING + 2, self._placed(dots.points.reshape(-1, 2))
        centres = centres[((centres > -side) & (centres < self._size + side)).all(axis=1)]
        shape = QTransform.fromScale(dots.size, dots.size).map(Symbols[dots.symbol])

        def draw(painter: QPainter, centres: Sequence[Sequence[float]]) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour, _RING) if dots.hollow else Qt.PenStyle.NoPen)
            painter.setBrush(Qt.BrushStyle.NoBrush if dots.hollow else colour)
            for x, y in centres:
                painter.drawPath(shape.translated(x, y))

        if len(centres) < 4 or is_vector(painter):
            draw(painter, centres.tolist())
            return
        ratio = pixel_ratio(painter)
        middle = math.ceil(side * ratio) / ratio / 2
        dot = Stamp(side, side, partial(draw, centres=[(middle, middle)])).pixmap(ratio)
        copies = PrimitiveArray(QPainter.PixmapFragment, 10)
        copies.resize(len(centres))
        copies.ndarray()[:, :2] = centres
        copies.ndarray()[:, 2:] = 0, 0, dot.width(), dot.height(), 1 / ratio, 1 / ratio, 0, 1
        painter.drawPixmapFragments(*copies.drawargs(), dot)  # type: ignore[call-arg]

    def _tags(self, painter: QPainter, tags: Tags) -> None:
        """Texts are never markup. One that would cover an earlier one is left out."""
        metrics, taken = painter.fontMetrics(), list[QRectF]()
        for point, words in zip(tags.points.tolist(), tags.texts, strict=True):
            text = " ".join(str(words).splitlines())
            plate = QRectF(
                0, 0, metrics.horizontalAdvance(text) + theme.SMALL, metrics.height() + 2
            )
            reach = QPointF(
                tags.side[0] * (plate.width() + 4), -tags.side[1] * (plate.height() + 6)
            )
            anchor, width = self._to_room.map(QPointF(*point)), float(self._size[0])
            plate.moveCenter(anchor + reach / 2)
            if 0 <= anchor.x() <= width:  # one at the edge moves in
                plate.moveLeft(max(min(plate.left(), width - plate.width()), 0))
            if any(map(plate.adjusted(2, 2, -2, -2).intersects, taken)):
                continue
            taken.append(plate)
            if tags.plate:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.colour(tags.plate)))
                painter.drawRoundedRect(plate, theme.TIGHT, theme.TIGHT)
            painter.setPen(QColor(theme.colour(tags.colour)))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
