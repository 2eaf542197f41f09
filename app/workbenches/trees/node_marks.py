"""A node as a disc or as a box. Each is painted once and then copied."""

from functools import lru_cache, partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from app.shell import theme
from app.widgets.stamps import Stamp

Slices = tuple[tuple[str, int], ...]  # each colour, and its share in `PARTS`

PARTS = 24
BAR = 5


class NodeMarks:
    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = font, QFontMetrics(font)
        self._box_height, self._colours = self.metrics.height() + BAR + 2, theme.colours()
        self.disc, self.box = lru_cache(3000)(self._disc), lru_cache(600)(self._box)

    def suits(self, font: QFont) -> bool:
        return font == self.font and theme.colours() is self._colours

    def _disc(self, side: int, slices: Slices, weakness: float | None, hollow: bool) -> Stamp:
        return Stamp(side, side, partial(self._draw_disc, side, slices, weakness, hollow))

    def _box(
        self, width: int, text: str, slices: Slices, tint: str | float | None, hollow: bool
    ) -> Stamp:
        """`tint` is a leaf's colour, or an inner node's weakness."""
        return Stamp(
            width, self._box_height, partial(self._draw_box, width, text, slices, tint, hollow)
        )

    def _draw_disc(
        self, side: int, slices: Slices, weakness: float | None, hollow: bool, painter: QPainter
    ) -> None:
        rect = QRectF(0, 0, side, side)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._colours.panel))
        if hollow:
            painter.setPen(QPen(QColor(max(slices, key=lambda each: each[1])[0]), 1.5))
            painter.drawEllipse(rect.adjusted(1, 1, -1, -1))
            return
        if weakness is not None:
            painter.drawEllipse(rect)
            painter.setBrush(self._shade(weakness))
            painter.drawEllipse(rect)
            rect.adjust(*(side * each / 4.5 for each in (1, 1, -1, -1)))
        start = 90 * 16
        for colour, share in slices:
            painter.setBrush(QColor(colour))
            painter.drawPie(rect, start, share * 360 * 16 // PARTS)
            start += share * 360 * 16 // PARTS

    def _draw_box(
        self,
        width: int,
        text: str,
        slices: Slices,
        tint: str | float | None,
        hollow: bool,
        painter: QPainter,
    ) -> None:
        colours, height = self._colours, self._box_height
        rect = QRectF(0.5, 0.5, width - 1, height - 1)
        fills = [QColor(colours.panel)]
        if tint is not None and not hollow:
            fills.append(theme.faded(tint, 0.22) if isinstance(tint, str) else self._shade(tint))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QPen(
                QColor(colours.faint),
                1,
                Qt.PenStyle.DashLine if hollow else Qt.PenStyle.SolidLine,
            )
        )
        for fill in fills:
            painter.setBrush(fill)
            painter.drawRoundedRect(rect, theme.TIGHT, theme.TIGHT)
        left, unit = 2.5, (width - 5) / PARTS
        for colour, share in slices:
            painter.fillRect(
                QRectF(left, height - BAR - 1.5, share * unit, BAR - 1), QColor(colour)
            )
            left += share * unit
        painter.setFont(self.font)
        painter.setPen(QColor(colours.muted if hollow else colours.text))
        painter.drawText(rect.adjusted(0, 0, 0, -BAR), Qt.AlignmentFlag.AlignCenter, text)

    def _shade(self, weakness: float) -> QColor:
        return theme.faded(self._colours.gap, 0.03 + 0.47 * weakness)
