"""The whole table at a glance, with every gap marked. No gap is too small to show."""

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from app.shell import theme
from app.widgets.basics import plain_tip
from engine.cleaning.lessons.gap_survey import GapSurvey
from engine.core.messages import counted, numeral, tr
from engine.imputation.overview import GapMap

_THINNEST = 2  # pixels
_TICKS = 4


class GapMapView(QWidget):
    """Each column of the table is a strip, so that its name can be read."""

    picked = Signal(str, int)  # a column, and a live row

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Map of the gaps"))
        self.survey: GapSurvey | None = None
        self._lit: tuple[str, ...] = ()
        self._row: int | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(5 * theme.WIDE)

    def show_survey(self, survey: GapSurvey, lit: tuple[str, ...], live_row: int | None) -> None:
        self.survey, self._lit, self._row = survey, lit, live_row
        self.update()

    @property
    def area(self) -> QRect:
        assert self.survey is not None
        measure = self.fontMetrics().horizontalAdvance
        names = min(max(map(measure, self.survey.map.columns[:200])), self.width() // 4)
        counts = (
            measure(numeral(max(self.survey.sheet.gap_counts.values(), default=0), ","))
            + theme.LARGE
        )
        return self.rect().adjusted(
            names + theme.MEDIUM, 0, -counts, -2 * self.fontMetrics().height()
        )

    def strip(self, place: int) -> QRect:
        assert self.survey is not None
        area, strips = self.area, len(self.survey.map.columns)
        top, bottom = (each * area.height() // strips for each in (place, place + 1))
        return QRect(area.left(), top, area.width(), max(bottom - top, 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event):
            self.picked.emit(*cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.survey is not None and (cell := self._cell_at(event)):
            gaps = self.survey.sheet.gap_counts.get(cell[0], 0)
            tip = counted("“{name}” has {n:,} gap.", "“{name}” has {n:,} gaps.", gaps, name=cell[0])
            QToolTip.showText(event.globalPosition().toPoint(), plain_tip(tip), self)

    def _cell_at(self, event: QMouseEvent) -> tuple[str, int] | None:
        if self.survey is None or not (rows := len(self.survey.sheet.alive)):
            return None
        area, names, at = self.area, self.survey.map.columns, event.position()
        place = int(at.y() * len(names) / area.height())
        row = min(max(int((at.x() - area.left()) * rows / area.width()), 0), rows - 1)
        return (names[place], row) if 0 <= place < len(names) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.survey is None or self.area.isEmpty() or not self.survey.map.counts.size:
            return
        colours, area, gaps = theme.colours(), self.area, self.survey.map
        with QPainter(self) as painter:
            # Magnified for a projector, a gap would otherwise smear into the next column.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.fillRect(area, QColor(colours.inset))
            painter.drawImage(
                area, _picture(gaps.coarser(area.width() // _THINNEST, area.height() // _THINNEST))
            )
            if area.height() >= len(gaps.columns) * 0.7 * self.fontMetrics().height():
                for place, name in enumerate(gaps.columns):
                    self._paint_strip(painter, self.strip(place), name)
            else:
                for name in self._lit[:1]:
                    self._paint_strip(
                        painter, self.strip(gaps.columns.index(name)).adjusted(0, -1, 0, 1), name
                    )
            self._paint_rows(painter, area)

    def _paint_strip(self, painter: QPainter, strip: QRect, name: str) -> None:
        assert self.survey is not None
        colours, lit, metrics = theme.colours(), name in self._lit, self.fontMetrics()
        painter.fillRect(
            strip.left(),
            strip.bottom(),
            strip.width(),
            1 + (strip.height() > 12),
            QColor(colours.panel),
        )
        if lit:
            painter.setPen(QColor(colours.accent))
            painter.drawRect(strip.adjusted(-1, 0, 0, -1))
        count = self.survey.sheet.gap_counts.get(name, 0)
        painter.setPen(QColor(colours.accent if lit else colours.text if count else colours.muted))
        top = max(strip.center().y() - metrics.height() // 2, -2)
        right = Qt.AlignmentFlag.AlignRight
        room = strip.left() - theme.SMALL
        painter.drawText(
            QRect(0, top, room, metrics.height()),
            right,
            metrics.elidedText(name, Qt.TextElideMode.ElideRight, room),
        )
        painter.drawText(
            QRect(0, top, self.width() - theme.TIGHT, metrics.height()), right, numeral(count, ",")
        )

    def _paint_rows(self, painter: QPainter, area: QRect) -> None:
        assert self.survey is not None
        colours, numbers, line = (
            theme.colours(),
            self.survey.sheet.live_file_rows,
            self.fontMetrics().height(),
        )
        painter.setPen(QColor(colours.muted))
        for row in np.unique(np.linspace(0, len(numbers) - 1, _TICKS + 1).astype(int)).tolist():
            text, middle = (
                numeral(numbers[row], ","),
                area.left() + int((row + 0.5) * area.width() / len(numbers)),
            )
            width = self.fontMetrics().horizontalAdvance(text)
            painter.drawText(
                min(middle - width // 2, self.width() - width), area.bottom() + line - 2, text
            )
        below = QRect(area.left(), area.bottom() + line, area.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, tr("Row"))
        if self._row is not None:
            middle = area.left() + int((self._row + 0.5) * area.width() / len(numbers))
            painter.fillRect(middle - 1, 0, 2, area.height(), QColor(colours.chosen))


def _picture(gaps: GapMap) -> QImage:
    shades = gaps.shades.T
    pixels = np.empty((*shades.shape, 4), np.uint8)
    colour = QColor(theme.colours().gap)
    pixels[...] = colour.red(), colour.green(), colour.blue(), 0
    pixels[..., 3] = 255 * np.sqrt(shades)
    return QImage(
        pixels.data, shades.shape[1], shades.shape[0], QImage.Format.Format_RGBA8888
    ).copy()
