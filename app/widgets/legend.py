"""Keys to colours: swatches with names, and a scale."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import plain_tip, take_spare_width
from engine.core.messages import Message, tr

Entry = tuple[str, Message]  # a colour's name in `theme.Colours`, or ""; and what it stands for

_SWATCH = 10


class _Key(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Legend"))
        take_spare_width(self)
        self.setFixedHeight(self.fontMetrics().height())

    def _write(self, painter: QPainter, left: int, text: str) -> int:
        """Returns where the text ends."""
        shown = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, self.width() - left
        )
        painter.setPen(QColor(theme.colours().muted))
        painter.drawText(
            QRect(left, 0, self.width(), self.height()), Qt.AlignmentFlag.AlignVCenter, shown
        )
        return left + self.fontMetrics().horizontalAdvance(text)


class Legend(_Key):
    def __init__(
        self, entries: Sequence[Entry] = (), on_pictures: bool = False, at_the_end: bool = True
    ) -> None:
        super().__init__()
        self._on_pictures, self._at_the_end = on_pictures, at_the_end and not on_pictures
        self.entries: Sequence[Entry] = ()
        self.set_entries(entries)

    def set_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleDescription(", ".join(str(text) for _, text in entries))
            self.setToolTip(plain_tip(self.accessibleDescription()))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, left = theme.ON_PICTURES if self._on_pictures else theme.colours(), theme.TIGHT
        if self._at_the_end:  # a chart's legend stands at the end of its header
            extra = _SWATCH + theme.TIGHT + theme.MEDIUM
            needed = sum(
                self.fontMetrics().horizontalAdvance(str(text)) + extra for _, text in self.entries
            )
            left = max(left, self.width() - needed + theme.SMALL)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (colour, text) in enumerate(self.entries):
                to_come = len(self.entries) - place
                needed = self.fontMetrics().horizontalAdvance(f"{text}") + bool(colour) * (
                    _SWATCH + theme.TIGHT
                )
                if place and left + needed + (to_come > 1) * theme.WIDE > self.width():
                    self._write(painter, left - theme.SMALL, f"+{to_come}")
                    break
                if not colour:
                    left = self._write(painter, left, str(text)) + theme.MEDIUM
                    continue
                painter.setPen(theme.faded(theme.colours().text, 0.25))
                painter.setBrush(QColor(getattr(colours, colour, colour)))
                painter.drawRoundedRect(
                    QRectF(left, (self.height() - _SWATCH) / 2, _SWATCH, _SWATCH), 2, 2
                )
                left = self._write(painter, left + _SWATCH + theme.TIGHT, str(text)) + theme.MEDIUM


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
                QRect(left, (self.height() - _SWATCH) // 2, right - left, _SWATCH), ramp
            )
            self._write(painter, right + theme.SMALL, self._high)
