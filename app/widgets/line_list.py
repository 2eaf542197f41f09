"""A list whose items are a line of text, perhaps with a figure, a bar or a second line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from app.shell import theme
from app.widgets.painted_list import PaintedList
from engine.core.messages import Message

_BAR, _MARK = 4, 10
_MEASURED, _MOST_LINES = 12, 5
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
    """Items are asked for only when they come into view.

    With `wraps`, an item's last line runs on below, and the first few are asked for at once.
    """

    def __init__(
        self, name: Message, lines: int = 1, bars: bool = False, wraps: bool = False
    ) -> None:
        super().__init__(name, self._paint, lambda place: self.item(place))
        self.item: Callable[[int], Item] = lambda _: Item("")
        self.when_empty: object = ""
        self._lines, self._bars, self._wraps = lines, bars, wraps
        self._growth, self._most_growth, self._expected = 1.0, 1.0, 1
        self._more_lines: list[int] = []  # for each item, or one figure for all
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.resized.connect(self._follow_size)

    @property
    def item_height(self) -> int:
        """Of one that is neither wrapped nor spaced out."""
        return self._lines * self.fontMetrics().height() + theme.TIGHT + self._bars * (_BAR + 2)

    def set_items(self, items: Sequence[Item], marked: int | None = None) -> None:
        self.set_lazy_items(len(items), items.__getitem__, marked)

    def set_lazy_items(
        self, count: int, item: Callable[[int], Item], marked: int | None = None
    ) -> None:
        self.item = cache(item)
        self._lay_out(count, marked)

    def fill_height(self, expected: int = 1, most_growth: float = 1.7) -> None:
        """From now on, a few items are spaced out and their bars thickened to fill the room."""
        self._expected, self._most_growth = expected, most_growth

    def mark(self, place: int | None) -> None:
        self._lay_out(self.count, place)

    def size_of(self, item: int) -> QSize:
        more = self._more_lines_of(item) * self.fontMetrics().height()
        return self.item_size + QSize(0, more)

    def _more_lines_of(self, place: int) -> int:
        return self._more_lines[place % len(self._more_lines)] if self._more_lines else 0

    def _follow_size(self) -> None:
        if self._wraps or self._most_growth > 1:
            self.mark(self.marked)

    def _lay_out(self, count: int, marked: int | None) -> None:
        even = (self.height() - 2) // max(count, self._expected) / self.item_height
        self._growth = min(max(even, 1), self._most_growth)
        if self._wraps:
            self._measure(count)
        self.show_items(count, marked, QSize(1, int(self.item_height * self._growth)), self.item)

    def _measure(self, count: int) -> None:
        """A long list has one height for all, or Qt would ask for every item."""
        width = self.width() - theme.MEDIUM  # a scroll bar may come
        first = map(self.item, range(min(count, _MEASURED)))
        more = [len(self._wrapped(each, width, _MOST_LINES)) - 1 for each in first]
        more = more if count <= _MEASURED else [min(max(more), 1)]
        if more != self._more_lines:
            self._more_lines = more
            self.setUniformItemSizes(len(more) < 2)
            self.scheduleDelayedItemsLayout()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours().muted))
                room = self.viewport().rect().adjusted(theme.SMALL, 0, -theme.SMALL, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(room, flags, str(self.when_empty))

    def _paint(self, painter: QPainter, rect: QRect, place: int) -> None:
        item, colours, height = self.item(place), theme.colours(), self.fontMetrics().height()
        last = self._wrapped(item, rect.width(), 1 + self._more_lines_of(place))
        room = self._room(item, rect.width(), beside_figure=True)
        first = [self._cut(item.text, room)] if self._lines > 1 else []
        lines, bar = [*first, *last], round(self._bars * _BAR * self._growth**2)
        spare = rect.height() - len(lines) * height - bar
        line = rect.adjusted(theme.SMALL, spare // 2 - self._bars, -theme.SMALL, 0)
        line.setHeight(height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colour(item.colour or "faint")))
        if item.share is not None:
            track = QRectF(line.left(), line.top() + len(lines) * height + 1, line.width(), bar)
            painter.fillRect(track, theme.faded(colours.faint, 0.15))
            if item.share > 0:
                track.setWidth(max(track.width() * min(item.share, 1), 2))
                painter.drawRoundedRect(track, 2, 2)
        elif item.colour:
            painter.drawRoundedRect(QRectF(line.left(), line.center().y() - 4, _MARK, _MARK), 2, 2)
            line.setLeft(line.left() + _MARK + theme.SMALL)
        painter.setPen(QColor(colours.muted))
        painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, str(item.figure))
        for number, text in enumerate(lines):
            is_muted = item.muted or (bool(first) and number > 0)
            painter.setPen(QColor(colours.muted if is_muted else colours.text))
            painter.drawText(line.translated(0, number * height), _MIDDLE, text)

    def _room(self, item: Item, width: int, beside_figure: bool) -> int:
        figure = str(item.figure) * beside_figure
        mark = (_MARK + theme.SMALL) * bool(item.colour and item.share is None)
        taken = self.fontMetrics().horizontalAdvance(figure) + theme.SMALL * bool(figure)
        return width - 2 * theme.SMALL - mark - taken

    def _wrapped(self, item: Item, width: int, most: int) -> list[str]:
        """Its last line as up to so many, broken between words."""
        room, measure = (
            self._room(item, width, self._lines == 1),
            self.fontMetrics().horizontalAdvance,
        )
        text = str(item.below if self._lines > 1 else item.text)
        words, lines = " ".join(text.splitlines()).split(" "), list[str]()
        while len(lines) < most - 1:
            ends = range(1, len(words))
            end = next((n for n in ends if measure(" ".join(words[: n + 1])) > room), None)
            if end is None:
                break
            lines.append(" ".join(words[:end]))
            words = words[end:]
        return [self._cut(each, room) for each in (*lines, " ".join(words))]

    def _cut(self, text: object, room: int) -> str:
        one_line = " ".join(str(text).splitlines())
        return self.fontMetrics().elidedText(one_line, Qt.TextElideMode.ElideRight, room + 1)
