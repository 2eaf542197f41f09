"""A small table that fills its room."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from engine.core.messages import tr
from engine.labs.panels import Sheet


class SheetView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Table"))
        self.sheet = Sheet("", (), ())

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, metrics, colours = self.sheet, self.fontMetrics(), theme.colours()
        room = max(self.height() // (metrics.height() + 1), 3)
        lines = [[str(cell) for cell in row] for row in (sheet.header, *sheet.rows[: room - 1])]
        if len(sheet.rows) >= room:
            lines[-1] = ["…"] * len(sheet.header)
        needs = [
            min(max(map(metrics.horizontalAdvance, cells)), self.width() / 2) + theme.SMALL
            for cells in zip(*lines, strict=True)
        ]
        height = min(self.height() / len(lines), 4 * metrics.height())
        with QPainter(self) as painter:
            for row, line in enumerate(lines, -1):
                cell = QRectF(0, (row + 1) * height, 0, height)
                for place, (text, need) in enumerate(zip(line, needs, strict=True)):
                    cell.setRect(cell.right(), cell.top(), need / sum(needs) * self.width(), height)
                    if wash := sheet.washes.get((row, place)):
                        fill = theme.faded(theme.colour(wash), 0.3)
                        painter.fillRect(cell.adjusted(0, 0, -1, -1), fill)
                    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(cell.width()))
                    painter.setPen(QColor(colours.muted if row < 0 else colours.text))
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, shown)
            painter.fillRect(QRectF(0, height - 1, self.width(), 1), QColor(colours.line))
