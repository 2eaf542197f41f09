"""Keys to colours: swatches with names, and a scale."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import plain_tip, take_spare_width
from app.widgets.swatches import SQUARE, Swatch, swatches_of
from engine.core.layers import Layer
from engine.core.messages import Message, tr

Entry = tuple[str, Message]  # a colour's name in `theme.Colours`, or ""; and what it stands for


class _Key(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Legend"))
        take_spare_width(self)
        self.setFixedHeight(self.fontMetrics().height())

    def _write(self, painter: QPainter, left: int, text: str, top: int = 0) -> int:
        """Returns where the text ends."""
        shown = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, self.width() - left
        )
        painter.setPen(QColor(theme.colours().muted))
        line = QRect(left, top, self.width(), self.fontMetrics().height())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
        return left + self.fontMetrics().horizontalAdvance(text)


class Legend(_Key):
    """Entries for which there is no room are counted at its end, and named in its tooltip."""

    def __init__(
        self,
        entries: Sequence[Entry] = (),
        on_pictures: bool = False,
        at_the_end: bool = True,
        most_lines: int = 1,
    ) -> None:
        super().__init__()
        self._on_pictures, self._at_the_end = on_pictures, at_the_end and not on_pictures
        self._most_lines = most_lines
        self.entries: Sequence[Entry] = ()
        self.swatches: dict[str, Swatch] = {}  # by colour; they overrule those of a chart
        self._imitated: dict[str, Swatch] = {}
        self.set_entries(entries)

    def set_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleDescription(", ".join(str(text) for _, text in entries))
            self.setToolTip(plain_tip(self.accessibleDescription()))
            self._make_room()

    def imitate(self, layers: Sequence[Layer]) -> None:
        """Each swatch takes the form that its colour has in a chart: a line, a ring, a cross."""
        if (swatches := swatches_of(layers)) != self._imitated:
            self._imitated = swatches
            self._make_room()

    def swatch_of(self, colour: str) -> Swatch:
        return self.swatches.get(colour) or self._imitated.get(colour, SQUARE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, places = (
            theme.ON_PICTURES if self._on_pictures else theme.colours(),
            self._places(),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            end = top = 0
            for (colour, text), (left, top) in zip(self.entries, places, strict=False):
                if colour:
                    swatch = self.swatch_of(colour)
                    room = QRectF(left, top, swatch.width, self.fontMetrics().height())
                    swatch.paint(painter, room, QColor(getattr(colours, colour, colour)))
                end = self._write(painter, left + self._indent(colour), str(text), top)
            if left_out := len(self.entries) - len(places):
                self._write(painter, end + theme.TIGHT, f"…+{left_out}", top)

    def _indent(self, colour: str) -> int:
        return self.swatch_of(colour).width + theme.TIGHT if colour else 0

    def _places(self) -> list[tuple[int, int]]:
        """The left and top of each entry that fits."""
        metrics, places = self.fontMetrics(), list[tuple[int, int]]()
        widths = [self._indent(c) + metrics.horizontalAdvance(str(t)) for c, t in self.entries]
        spare = self.width() - sum(widths) - theme.MEDIUM * len(widths) + theme.SMALL
        # A chart's legend may stand at the end of its header.
        left, line = max(theme.TIGHT, spare * self._at_the_end), 1
        for number, width in enumerate(widths, 1):
            if places and left + width > self.width() and line < self._most_lines:
                left, line = theme.TIGHT, line + 1
            may_be_last = number < len(widths) and line == self._most_lines
            if (
                places
                and left + width + may_be_last * metrics.horizontalAdvance(" …+0") > self.width()
            ):
                break
            places.append((left, (line - 1) * metrics.height()))
            left += width + theme.MEDIUM
        return places

    def _make_room(self) -> None:
        lowest = max((top for _, top in self._places()), default=0)
        self.setFixedHeight(lowest + self.fontMetrics().height())
        self.update()


class HeatScale(_Key):
    def __init__(self) -> None:
        super().__init__()
        self._low = self._high = ""

    def set_ends(self, low: str, high: str) -> None:
        self._low, self._high = low, high
        self.setAccessibleDescription(f"{low} – {high}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            left = self._write(painter, theme.TIGHT, self._low) + theme.SMALL
            room = (
                self.width() - left - self.fontMetrics().horizontalAdvance(self._high) - theme.LARGE
            )
            right = left + min(max(room, theme.WIDE), 8 * theme.WIDE)
            ramp = QLinearGradient(left, 0, right, 0)
            for stop in range(17):
                ramp.setColorAt(stop / 16, theme.heat_colour(stop / 16))
            painter.fillRect(
                QRect(left, (self.height() - SQUARE.width) // 2, right - left, SQUARE.width), ramp
            )
            self._write(painter, right + theme.SMALL, self._high)
