"""A table view's headers. They paint themselves: Qt's own ask about every selected cell."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from app.shell import theme
from app.widgets.icons import icon
from app.widgets.table_content import Heading, TableModel

ICON = 16
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


def alignment(heading: Heading) -> Qt.AlignmentFlag:
    return _MIDDLE | (
        Qt.AlignmentFlag.AlignRight if heading.is_number else Qt.AlignmentFlag.AlignLeft
    )


class ColumnHeader(QHeaderView):
    clicked_at = Signal(int)

    def __init__(self, view: QTableView, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._model = model
        self.has_menus = False
        self.setHighlightSections(False)

    @property
    def name_font(self) -> QFont:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def width_for(self, heading: Heading) -> int:
        name = QFontMetrics(self.name_font).horizontalAdvance(heading.name)
        return max(
            name,
            self.fontMetrics().horizontalAdvance(heading.detail)
            + (ICON - theme.SMALL) * self.has_menus,
        )

    def sizeHint(self) -> QSize:
        lines = 2 if any(each.detail for each in self._model.headings[:1]) else 1
        return QSize(0, lines * self.fontMetrics().height() + theme.TIGHT)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        resizing = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        super().mouseReleaseEvent(event)
        if not resizing and (column := self.logicalIndexAt(event.position().toPoint())) >= 0:
            self.clicked_at.emit(column)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), QColor(colours.inset))
            for column in range(max(self.logicalIndexAt(0), 0), len(self._model.headings)):
                left = self.sectionViewportPosition(column)
                if left > self.width():
                    break
                self._paint(
                    painter, QRect(left, 0, self.sectionSize(column), self.height()), column
                )
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(colours.line))

    def _paint(self, painter: QPainter, rect: QRect, column: int) -> None:
        colours, heading = theme.colours(), self._model.headings[column]
        if heading.lit:
            painter.fillRect(rect, QColor(colours.accent_wash))
        painter.fillRect(rect.right(), 0, 1, rect.height(), QColor(colours.line))
        line = rect.adjusted(theme.SMALL, theme.TIGHT // 2, -theme.SMALL, 0)
        line.setHeight(self.fontMetrics().height())
        active = heading.sorted or heading.filtered or heading.lit
        painter.setFont(self.name_font)
        painter.setPen(QColor(colours.accent if active else colours.text))
        name = painter.fontMetrics().elidedText(
            " ".join(heading.name.split()), Qt.TextElideMode.ElideRight, line.width() + 1
        )
        painter.drawText(line, alignment(heading), name)
        line.translate(0, line.height())
        painter.setFont(self.font())
        painter.setPen(QColor(colours.muted))
        painter.drawText(line, alignment(heading), heading.detail)
        if self.has_menus:
            shape = {1: "sort-ascending", -1: "sort-descending"}.get(heading.sorted, "chevron-down")
            left = (
                line.left() - theme.TIGHT
                if heading.is_number
                else line.right() - ICON + theme.TIGHT
            )
            place = QRect(left, line.center().y() - ICON // 2 + 1, ICON, ICON)
            icon("filter" if heading.filtered else shape, "accent" if active else "muted").paint(
                painter, place
            )


class RowHeader(QHeaderView):
    def __init__(self, view: QTableView, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self._model, self._view = model, view
        self.digits = 3
        self.setHighlightSections(False)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setDefaultSectionSize(self.fontMetrics().height() + theme.TIGHT + 1)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * self.digits) + theme.LARGE, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, height = theme.colours(), self.defaultSectionSize()
        flags, current = _MIDDLE | Qt.AlignmentFlag.AlignRight, self._view.currentIndex().row()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), QColor(colours.inset))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), QColor(colours.line))
            for row in rows_between(self, 0, self.height()):
                painter.setPen(QColor(colours.text if row == current else colours.muted))
                place = QRect(0, row * height - self.offset(), self.width() - theme.SMALL, height)
                painter.drawText(place, flags, self._model.label(row)[0])


def rows_between(header: QHeaderView, top: int, bottom: int) -> range:
    height, offset = header.defaultSectionSize(), header.offset()
    return range((top + offset) // height, min((bottom + offset) // height + 1, header.count()))
