"""An LBP feature's learned set: a cell for each of the 256 patterns."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.shell import theme
from app.widgets.basics import plain_tip
from app.workbenches.detector.patch import fitted
from engine.core.messages import tr

_SIDE = 16  # cells; a pattern's first four bits give its row


class PatternSetView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The learned set of patterns"), mouseTracking=True)
        self.members: Sequence[bool] = ()
        self.code = 0
        self.setMinimumSize(3 * theme.WIDE, 3 * theme.WIDE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_set(self, members: Sequence[bool], code: int) -> None:
        self.members, self.code = members, code
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        codes = (n for n in range(len(self.members)) if self._cell(n).contains(event.position()))
        if (code := next(codes, None)) is None:
            self.setToolTip("")
        elif self.members[code]:
            self.setToolTip(plain_tip(tr("pattern {code:08b} is in its set", code=code)))
        else:
            self.setToolTip(plain_tip(tr("pattern {code:08b} is not in its set", code=code)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for code, is_member in enumerate(self.members):
                cell = self._cell(code).adjusted(0.5, 0.5, -0.5, -0.5)
                painter.fillRect(cell, QColor(colours.accent if is_member else colours.line))
            if self.members:
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.drawEllipse(self._cell(self.code).adjusted(-3, -3, 3, 3))

    def _cell(self, code: int) -> QRectF:
        grid = fitted(QSizeF(1, 1), QRectF(self.rect().adjusted(4, 4, -4, -4)))
        (row, column), side = divmod(code, _SIDE), grid.width() / _SIDE
        return QRectF(grid.x() + column * side, grid.y() + row * side, side, side)
