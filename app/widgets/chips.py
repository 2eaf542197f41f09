"""How a token is drawn. Each chip is painted once and then copied, since a page holds thousands."""

import zlib
from functools import lru_cache, partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from app.shell import theme
from app.widgets.stamps import Stamp

# "plain" is grey, "own" has a colour that follows from the text, and "bare" is text alone.
STYLES = ("plain", "own", "lit", "unknown", "bare")

_HUES = (205, 150, 35, 320, 265, 175, 10, 70)
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_LONGEST = 28
END_MARK = "▪"  # drawn as a faint square, or a page of words would be a page of marks


class ChipPainter:
    def __init__(self, font: QFont) -> None:
        self.font, self._colours = QFont(font), theme.colours()
        self._metrics = QFontMetrics(font)
        self.height = self._metrics.height() + 2 * (self._metrics.height() // 12)
        self._padding = max(self._metrics.height() // 7, 2)
        self._dot = self._metrics.height() // 3
        self.width = lru_cache(maxsize=6000)(self._width)
        self.stamp = lru_cache(maxsize=6000)(self._stamp)

    def suits(self, font: QFont) -> bool:
        return font == self.font and theme.colours() is self._colours

    def _width(self, text: str) -> int:
        letters, dot = text.removesuffix(END_MARK), self._dot * text.endswith(END_MARK)
        return self._metrics.horizontalAdvance(_shortened(letters)) + dot + 2 * self._padding

    def _stamp(self, text: str, style: str) -> Stamp:
        return Stamp(self.width(text), self.height, partial(self._draw, text, style))

    def _draw(self, text: str, style: str, painter: QPainter) -> None:
        colours, width = self._colours, self.width(text)
        rect = QRectF(0.5, 0.5, width - 1, self.height - 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill, outline = (
            self.fill(text, style),
            {"unknown": colours.rejected, "plain": colours.line}.get(style),
        )
        painter.setPen(QPen(QColor(outline), 1) if outline else Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(rect, self._padding + 1, self._padding + 1)
        painter.setFont(self.font)
        painter.setPen(
            QColor({"lit": colours.on_accent, "bare": colours.muted}.get(style, colours.text))
        )
        if text.endswith(END_MARK):
            rect.setRight(rect.right() - self._dot)
            side = 0.7 * self._dot
            corner = (
                rect.right() - self._padding + self._dot - side - (text == END_MARK),
                rect.center().y() - side / 4,
            )
            painter.fillRect(
                QRectF(*corner, side, side), theme.faded(painter.pen().color().name(), 0.45)
            )
        painter.drawText(rect, _CENTRE, _shortened(text.removesuffix(END_MARK)))

    def fill(self, text: str, style: str) -> QColor:
        colours = self._colours
        if style != "own":
            fills = {"plain": colours.inset, "lit": colours.accent, "unknown": colours.error_wash}
            return QColor(fills.get(style, "transparent"))
        hue = _HUES[zlib.crc32(text.encode(errors="replace")) % len(_HUES)]
        is_dark = QColor(colours.panel).lightnessF() < 0.5
        return QColor.fromHsl(hue, 110, 72) if is_dark else QColor.fromHsl(hue, 190, 218)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def scaled_font(font: QFont, growth: float) -> QFont:
    result = QFont(font)
    result.setPointSizeF(round(font.pointSizeF() * growth))
    return result


class HasChips:
    """For a widget: a painter that is kept as long as its font and the theme last."""

    _chip_painter: ChipPainter | None = None

    def chips_for(self, font: QFont) -> ChipPainter:
        if self._chip_painter is None or not self._chip_painter.suits(font):
            self._chip_painter = ChipPainter(font)
        return self._chip_painter
