"""A list whose items are a line of text, perhaps with a figure, a bar or a second line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from app.shell import theme
from app.widgets.painted_list import PaintedList
from engine.core.messages import Message

_BAR = 4
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Item:
    text: object
    figure: object = ""  # at the right end
    colour: str = ""  # of its bar, or else of a mark in front; a name in `theme.Colours`
    share: float | None = None  # the bar's length
    below: object = ""
    muted: bool = False

    def __str__(self) -> str:
        return "  ".join(str(part) for part in (self.text, self.figure, self.below) if part)


class LineList(PaintedList):
    """Items are asked for only when they come into view."""

    def __init__(self, name: Message, lines: int = 1, bars: bool = False) -> None:
        super().__init__(name, self._paint, lambda place: self.item(place))
        self.item: Callable[[int], Item] = lambda _: Item("")
        self.when_empty: object = ""
        self.growth = 1.0
        self._lines, self._bars = lines, bars
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def item_height(self) -> int:
        text = self._lines * self.fontMetrics().height()
        return round((text + theme.TIGHT + self._bars * (_BAR + 2)) * self.growth)

    def set_items(self, items: Sequence[Item], marked: int | None = None) -> None:
        self.set_lazy_items(len(items), items.__getitem__, marked)

    def set_lazy_items(
        self, count: int, item: Callable[[int], Item], marked: int | None = None
    ) -> None:
        self.item = cache(item)
        self.show_items(count, marked, QSize(1, self.item_height), self.item)

    def fill_height(self, room: int, items: int) -> None:
        """Spaces the items out, and thickens their bars, so that so many fill the room."""
        self.growth = min(max(room / items / (self.item_height / self.growth), 1), 2.6)
        self.mark(self.marked)

    def mark(self, place: int | None) -> None:
        self.show_items(self.count, place, QSize(1, self.item_height), self.item)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                room = self.viewport().rect().adjusted(theme.SMALL, 0, -theme.SMALL, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, str(self.when_empty))

    def _paint(self, painter: QPainter, rect: QRect, place: int) -> None:
        item, colours, metrics = self.item(place), theme.colours(), self.fontMetrics()
        bar = round(self._bars * _BAR * self.growth**2)
        spare = rect.height() - self._lines * metrics.height() - bar
        line = rect.adjusted(theme.SMALL, spare // 2 - self._bars, -theme.SMALL, 0)
        line.setHeight(metrics.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colour(item.colour or "faint")))
        if item.share is not None:
            top = line.top() + self._lines * metrics.height() + 1
            length = max(line.width() * min(item.share, 1), 2)
            painter.drawRoundedRect(QRectF(line.left(), top, length, bar), 2, 2)
        elif item.colour:
            painter.drawRoundedRect(QRectF(line.left(), line.center().y() - 4, 10, 10), 2, 2)
            line.setLeft(line.left() + 10 + theme.SMALL)
        figure = str(item.figure)
        painter.setPen(QColor(colours.muted))
        painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, figure)
        self._write(painter, line.translated(0, metrics.height()), item.below)
        painter.setPen(QColor(colours.muted if item.muted else colours.text))
        room = metrics.horizontalAdvance(figure) + theme.SMALL * bool(figure)
        self._write(painter, line.adjusted(0, 0, -room, 0), item.text)

    def _write(self, painter: QPainter, rect: QRect, text: object) -> None:
        one_line = " ".join(str(text).splitlines())
        shown = self.fontMetrics().elidedText(one_line, Qt.TextElideMode.ElideRight, rect.width())
        painter.drawText(rect, _MIDDLE, shown)
