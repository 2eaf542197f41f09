"""The small samples in a legend, which look like the marks that they stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from app.shell import theme
from engine.core.layers import Bars, Dots, Layer, Line

_SIDE, _LENGTH = 10, 15


@dataclass(frozen=True)
class Swatch:
    form: str  # "square", "line", or the symbol of a dot
    is_open: bool = False  # a dashed line, or a hollow dot

    @property
    def width(self) -> int:
        return _LENGTH if self.form == "line" else _SIDE

    def paint(self, painter: QPainter, room: QRectF, colour: QColor) -> None:
        middle = room.center()
        if self.form == "square":
            painter.setPen(theme.faded(theme.colours().text, 0.25))
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(room.left(), middle.y() - _SIDE / 2, _SIDE, _SIDE), 2, 2)
        elif self.form == "line":
            pen = QPen(colour, 2 if self.is_open else 3, c=Qt.PenCapStyle.FlatCap)
            if self.is_open:
                pen.setDashPattern([1.9, 0.9])
            painter.setPen(pen)
            painter.drawLine(QLineF(room.left(), middle.y(), room.right(), middle.y()))
        else:
            # Late, since a page without charts should not wait for pyqtgraph.
            from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols

            place = QTransform(_SIDE, 0, 0, _SIDE, middle.x(), middle.y())
            painter.setPen(QPen(colour, 1.5) if self.is_open else Qt.PenStyle.NoPen)
            painter.setBrush(Qt.BrushStyle.NoBrush if self.is_open else colour)
            painter.drawPath(place.map(Symbols[self.form]))


SQUARE, DOT, RING, STROKE = Swatch("square"), Swatch("o"), Swatch("o", True), Swatch("line")


def swatches_of(layers: Sequence[Layer]) -> dict[str, Swatch]:
    """Where layers share a colour, bars speak for it, or else the one with the most points."""
    dots = [each for each in layers if isinstance(each, Dots)]
    lines = [each for each in layers if isinstance(each, Line) and len(each.points) > 1]
    strokes: list[Dots | Line] = [*lines, *dots]  # so that dots win a tie
    strokes.sort(key=lambda each: len(each.points))
    swatches = {
        each.colour: Swatch("line", each.dashed)
        if isinstance(each, Line)
        else Swatch(each.symbol, each.hollow)
        for each in strokes
    }
    return swatches | {each.colour: SQUARE for each in layers if isinstance(each, Bars)}
