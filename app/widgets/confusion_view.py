"""True classes against predicted ones."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from engine.core.messages import tr

_CENTRE = Qt.AlignmentFlag.AlignCenter
_SMALLEST_TYPE = 0.7


class ConfusionView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Confusion matrix"))
        self.counts: NDArray[np.int64] = np.zeros((0, 0), np.int64)
        self._classes: tuple[str, ...] = ()
        self._title = ""

    def show_counts(self, counts: NDArray[np.int64], classes: tuple[str, ...], title: str) -> None:
        self.counts, self._classes, self._title = counts, classes, title
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts.size:
            return
        colours, metrics, classes = theme.colours(), self.fontMetrics(), len(self._classes)
        line, longest = metrics.height(), max(map(metrics.horizontalAdvance, self._classes))
        names = min(longest + theme.LARGE, self.width() // 3)
        wide, tall = (self.width() - names) / classes, (self.height() - 2 * line) / classes
        # All counts are shown or none: a matrix with only its small ones would mislead.
        widest, font = metrics.horizontalAdvance(str(self.counts.max())), self.font()
        shrink = min(1, (wide - 3) / widest, tall / (0.8 * line))
        font.setPointSizeF(font.pointSizeF() * max(shrink, _SMALLEST_TYPE))
        with QPainter(self) as painter:
            painter.setFont(font)
            for truth, guess in np.argwhere(
                np.ones_like(self.counts) if tall > 8 else self.counts
            ).tolist():
                count, cell = (
                    self.counts[truth, guess],
                    QRectF(names + guess * wide, line + truth * tall, wide, tall),
                )
                share = count / max(self.counts[truth].sum(), 1)
                fill = theme.faded(
                    colours.accepted if truth == guess else colours.rejected, 0.12 + 0.45 * share
                )
                painter.fillRect(
                    cell.adjusted(0, 0, -1, -1) if tall > 8 else cell,
                    fill if count else QColor(colours.inset),
                )
                if shrink >= _SMALLEST_TYPE:
                    painter.setPen(QColor(colours.text if count else colours.muted))
                    painter.drawText(cell, _CENTRE, str(count))
            painter.setFont(self.font())
            painter.setPen(QColor(colours.muted))
            numbered = wide < min(longest, 3 * line)  # the names would not fit on top
            for place, name in enumerate(self._classes if tall > 0.8 * line else ()):
                beside, above = (
                    (f"{place + 1} {name}", str(place + 1)) if numbered else (name, name)
                )
                for box, text, flags in (
                    (
                        QRectF(0, line + place * tall, names, tall),
                        beside,
                        Qt.AlignmentFlag.AlignVCenter,
                    ),
                    (QRectF(names + place * wide, 0, wide, line), above, _CENTRE),
                ):
                    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
                    painter.drawText(box, flags, shown)
            below = QRectF(0, self.height() - line, self.width(), line)
            painter.drawText(
                below,
                _CENTRE,
                metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, self.width()),
            )
