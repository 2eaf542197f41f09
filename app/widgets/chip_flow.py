"""Text as chips that run from line to line. Only what is in view is laid out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from app.shell import theme
from app.widgets.basics import plain_tip
from app.widgets.chips import ChipPainter, HasChips, scaled_font
from app.widgets.motion import Motion
from app.widgets.stamps import Stamper
from engine.core.messages import Message

_FUSING_MS = 240
_LINE_END = "↵"


@dataclass(frozen=True)
class Chips:
    texts: Sequence[str] = ()
    styles: Sequence[str] = ()  # as `chips.STYLES`; a bare chip cannot be clicked
    words: Sequence[int] = ()  # chips of one word stand close, and stay on one line if they can
    tip: Callable[[int], object] | None = None


class ChipFlow(QWidget, HasChips):
    picked = Signal(int)
    resized = Signal()

    def __init__(self, name: Message) -> None:
        super().__init__(accessibleName=str(name))
        self.chips = Chips()
        self.growth = 1.2
        self.is_whole = True  # so chips that do not fit must not go unnoticed
        self.when_empty: object = ""
        self.places: list[QRect] = []  # of the chips that were last painted
        self._chosen: str | None = None
        self._word: int | None = None
        self._halves: tuple[str, str] | None = None
        self._fusing = Motion(self, _FUSING_MS)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(theme.WIDE)

    @property
    def painter(self) -> ChipPainter:
        return self.chips_for(scaled_font(self.font(), self.growth))

    @property
    def capacity(self) -> int:
        """More letters than fit."""
        size = self.painter.height
        return int(self.width() / (0.3 * size) * (self.height() / size + 1))

    @property
    def shows_all(self) -> bool:
        return len(self._lay_out(self.painter)) == len(self.chips.texts)

    def grow_to_fill(self, letters: int, least: float, most: float) -> None:
        """As large as lets so many letters fit, even if each is a chip of its own."""
        side = math.sqrt(self.width() * self.height() / max(letters, 1) / 1.5)
        self.growth = min(max(side / self.fontMetrics().height(), least), most)

    def show_chips(self, chips: Chips, chosen: str | None = None, word: int | None = None) -> None:
        """Chips with the `chosen` text are ringed, and the `word` is underlined."""
        self.chips, self._chosen, self._word = chips, chosen, word
        self.setAccessibleDescription(" ".join(chips.texts[:100]))
        self.update()

    def fuse(self, halves: tuple[str, str] | None) -> None:
        """The lit chips come together from these two."""
        self._halves = halves
        self._fusing.play(halves is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(
            self._chip_at(event.position().toPoint().x(), event.position().toPoint().y())
        )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            place = self._chip_at(event.x(), event.y())
            tip = plain_tip(self.chips.tip(place)) if place >= 0 and self.chips.tip else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _chip_at(self, x: int, y: int) -> int:
        hits = (
            place
            for place, rect in enumerate(self.places[: len(self.chips.texts)])
            if rect.contains(x, y)
        )
        return next((place for place in hits if self.chips.styles[place] != "bare"), -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, own, chips = theme.colours(), self.painter, self.chips
        self.places = self._lay_out(own)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.panel))
            if not chips.texts:
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    self.rect(),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    str(self.when_empty),
                )
            fusing = self._halves if self._fusing.done < 1 else None
            marked, stamper = [], Stamper(painter)
            for place, rect in enumerate(self.places):
                text, style = chips.texts[place], chips.styles[place]
                if style != "lit" or not fusing:
                    stamper.put(own.stamp(text, style), rect.x(), rect.y())
                if (
                    text == self._chosen
                    or chips.words[place] == self._word
                    or (fusing and style == "lit")
                ):
                    marked.append(place)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place in marked:
                self._mark(painter, place, fusing)
            if self.is_whole and len(self.places) < len(chips.texts):
                painter.setPen(QColor(colours.text))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, "…"
                )

    def _mark(self, painter: QPainter, place: int, fusing: tuple[str, str] | None) -> None:
        colours, own, rect, chips = theme.colours(), self.painter, self.places[place], self.chips
        if fusing and chips.styles[place] == "lit":
            apart = round((1 - self._fusing.done**3) * own.height / 4)
            left, right = (own.stamp(half, "lit") for half in fusing)
            Stamper(painter).put(left, rect.left() - apart, rect.y())
            Stamper(painter).put(right, rect.right() + 1 - right.width + apart, rect.y())
        if chips.words[place] == self._word:
            painter.fillRect(
                rect.left() - 1, rect.bottom() + 3, rect.width() + 2, 3, QColor(colours.accent)
            )
        if chips.texts[place] == self._chosen and chips.styles[place] != "bare":
            painter.setPen(QPen(QColor(colours.chosen), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(rect), theme.TIGHT, theme.TIGHT)

    def _lay_out(self, own: ChipPainter) -> list[QRect]:
        chips, height, width_of = self.chips, own.height, own.width
        left, right, between, line = 2, self.width() - 2, height // 3 + 1, height + height // 4 + 1
        places: list[QRect] = []
        x, y, word, word_start = left, 2, None, 0
        for text, own_word in zip(chips.texts, chips.words, strict=True):
            width = width_of(text)
            if own_word != word:
                x, word, word_start = x + between * (x > left), own_word, len(places)
            if x + width > right and x > left:
                start = places[word_start].x() if word_start < len(places) else x
                y += line
                if start > right / 2:  # the word moves down whole
                    for rect in places[word_start:]:
                        rect.translate(left - start, line)
                    x += left - start
                else:
                    x, word_start = left, len(places)
            if y + height > self.height() and y > 2:
                return [rect for rect in places if rect.y() < y]
            places.append(QRect(x, y, width, height))
            x += width + 1
            if _LINE_END in text:
                x, y, word_start = left, y + line, len(places)
        return places
