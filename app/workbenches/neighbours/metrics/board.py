"""A grid of short texts, as large as its room allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.shell import theme
from engine.core.messages import Message

_LONGEST = 16
_CELL, _GAP = 1.7, 0.07  # in heights of a line
_MOST_GROWTH = 2.8


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    text: str
    colour: str = "inset"  # its name in `theme.Colours`; "" makes it a heading
    lit: bool = False
    hidden: bool = False  # its place is kept, so that nothing moves when it appears
    step: int | None = None  # where a click on it leads
    span: int = 1  # columns

    @property
    def shown(self) -> str:
        return self.text if len(self.text) <= _LONGEST else self.text[: _LONGEST - 1] + "…"


class Board(QWidget):
    chosen = Signal(int)  # a tile's step

    def __init__(self, name: Message) -> None:
        super().__init__(accessibleName=str(name), mouseTracking=True)
        self.tiles: Sequence[Tile] = ()
        self._edges, self._rows = [0.0], 0
        self.setMinimumSize(3 * theme.WIDE, 3 * theme.WIDE)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles, metrics = tiles, QFontMetricsF(self._font(1, bold=True))
        widths = [_CELL] * max((each.column + each.span for each in tiles), default=0)
        for tile in tiles:
            needed = (metrics.horizontalAdvance(tile.shown) / metrics.height() + 0.8) / tile.span
            for column in range(tile.column, tile.column + tile.span):
                widths[column] = max(widths[column], needed)
        self._edges = [0, *accumulate(widths)]
        self._rows = max((each.row + 1 for each in tiles), default=0)
        self.update()

    def rect_of(self, tile: Tile) -> QRectF:
        unit = self._unit()
        left, right = (self._edges[tile.column + each] for each in (0, tile.span))
        return QRectF(
            self.width() / 2 + (left + _GAP - self._edges[-1] / 2) * unit,
            self.height() / 2 + ((tile.row - self._rows / 2) * _CELL + _GAP) * unit,
            (right - left - 2 * _GAP) * unit,
            (_CELL - 2 * _GAP) * unit,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.tiles:
            return
        colours, unit = theme.colours(), self._unit()
        fonts = [self._font(unit / self.fontMetrics().height(), bold) for bold in (False, True)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for tile in self.tiles:
                rect, is_plain = self.rect_of(tile), tile.hidden or tile.colour == "inset"
                if tile.colour:
                    colour = colours.line if is_plain else theme.colour(tile.colour)
                    edge = QPen(QColor(colours.accent), max(unit / 9, 2))
                    painter.setPen(edge if tile.lit else Qt.PenStyle.NoPen)
                    painter.setBrush(theme.faded(colour, 0.2 if tile.hidden else 0.38))
                    painter.drawRoundedRect(rect, unit / 5, unit / 5)
                if not tile.hidden:
                    is_pointed_at = tile.lit and not tile.colour
                    painter.setFont(fonts[tile.lit or not tile.colour])
                    painter.setPen(QColor(colours.accent if is_pointed_at else colours.text))
                    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, tile.shown)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, leads = Qt.CursorShape, self._step_at(event.position()) is not None
        self.setCursor(shapes.PointingHandCursor if leads else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (step := self._step_at(event.position())) is not None:
            self.chosen.emit(step)

    def _step_at(self, position: QPointF) -> int | None:
        return next((t.step for t in self.tiles if self.rect_of(t).contains(position)), None)

    def _unit(self) -> float:
        """The height of a line of text, in pixels."""
        return min(
            (self.width() - theme.SMALL) / self._edges[-1],
            (self.height() - theme.SMALL) / (self._rows * _CELL),
            _MOST_GROWTH * self.fontMetrics().height(),
        )

    def _font(self, growth: float, bold: bool) -> QFont:
        font = self.font()
        font.setPointSizeF(max(font.pointSizeF() * growth, 1))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font
