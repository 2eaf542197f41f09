"""A grid for tables of any length. Only the cells in view cost anything."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygon,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from app.shell import theme
from app.widgets.table_content import MARK_COLOURS, Content, TableModel
from app.widgets.table_headers import ColumnHeader, RowHeader, alignment, rows_between
from engine.core.messages import Message

Block = tuple[range, range]  # rows, columns

_WIDEST_LETTERS = 28
_ROWS_TO_MEASURE = 24
_COLUMNS_TO_MEASURE = 60
_MOST_GROWTH = 1.6
_CORNER = 7
_WASH = 0.2
_FLAGGED = ("odd", "stray", "filled", "changed")  # a corner too, so that colour is not all


class TableView(QTableView):
    chose = Signal()  # a person changed the selection
    typed = Signal(int, int, str)
    filled = Signal(str)  # a text for all the selected cells
    pasted = Signal(str)  # several cells, to go from the first selected one
    column_asked = Signal(int)
    copy_asked = Signal()

    def __init__(self, name: Message, editable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(str(name))
        self.grid = TableModel(self)
        self.columns, self.rows = ColumnHeader(self, self.grid), RowHeader(self, self.grid)
        self.setHorizontalHeader(self.columns)
        self.setVerticalHeader(self.rows)
        self.setModel(self.grid)
        # Not by overriding the view's slots: PySide frees such a method while it is still in use.
        self.selectionModel().selectionChanged.connect(self._selection_changed)
        self.grid.typed.connect(self.typed)
        self.columns.clicked_at.connect(self.column_asked)
        self.when_empty: object = ""
        self._quiet = False
        self._widths: list[int] = []  # as they were fitted, before any was dragged
        self.set_editable(editable)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_editable(self, editable: bool) -> None:
        """Then a click takes the keys from the player, as a spreadsheet's user expects."""
        self.editable, triggers = editable, QAbstractItemView.EditTrigger
        ways = triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        self.setEditTriggers(ways if editable else triggers.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if editable else Qt.FocusPolicy.TabFocus)

    def show_content(self, content: Content, digits: int) -> None:
        """`digits` is the length of the longest row label."""
        names = [each.name for each in self.grid.headings]
        across = self.horizontalScrollBar().value()
        widths = [self.columnWidth(column) for column in range(len(names))]
        self._quietly(lambda: self.grid.show(content))
        self.rows.digits = max(digits, 2)
        same = names == [each.name for each in self.grid.headings]
        for column, width in enumerate(widths if same else self._spread(self._fitting_widths())):
            self.setColumnWidth(column, width)
        self.updateGeometries()
        self.horizontalScrollBar().setValue(across if same else 0)
        for part in (self, self.columns, self.rows):
            part.viewport().update()

    @property
    def blocks(self) -> list[Block]:
        """The selection, as ranges: a list of its cells could take minutes."""
        return [
            (range(each.top(), each.bottom() + 1), range(each.left(), each.right() + 1))
            for each in self.selectionModel().selection().toList()
        ]

    def choose_cell(self, row: int | None, column: int = 0) -> None:
        """Selects it alone and brings it into view, without emitting `chose`."""
        index = self.grid.index(-1 if row is None else row, column)
        flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self._quietly(lambda: self.selectionModel().setCurrentIndex(index, flag))
        if row is None:
            self._quietly(self.clearSelection)
        elif not self.viewport().rect().contains(self.visualRect(index)):
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)

    def _selection_changed(self) -> None:
        self.viewport().update()
        self.rows.viewport().update()
        if not self._quiet:
            self.chose.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.editable:
            assert isinstance(event, QKeyEvent)
            paging = event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
            pasting = (
                event.matches(QKeySequence.StandardKey.Paste) and self.blocks and _text_to_paste()
            )
            if pasting or (paging and not event.modifiers() & Qt.KeyboardModifier.ControlModifier):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, editing = event.key(), self.state() == QAbstractItemView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        elif self.editable and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.filled.emit("")
        elif self.editable and event.matches(QKeySequence.StandardKey.Paste) and _text_to_paste():
            text = _text_to_paste()
            one_cell = text.strip("\r\n")
            if one_cell.isprintable():
                self.filled.emit(one_cell.strip())
            else:
                self.pasted.emit(text)
        elif key == Qt.Key.Key_Down and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.column_asked.emit(max(self.currentIndex().column(), 0))
        elif self.editable and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            if self.currentIndex().isValid():
                self.edit(self.currentIndex())
        elif key == Qt.Key.Key_Escape:
            self.window().setFocus()  # hand the keys back to the player
        else:
            super().keyPressEvent(event)
            event.setAccepted(key != Qt.Key.Key_Tab)  # an arrow at the end is not a step

    def keyboardSearch(self, search: str) -> None:
        """Qt's would ask for every cell of the column."""

    def sizeHintForColumn(self, column: int) -> int:
        texts = (
            self.grid.cell(row, column)[0] for row in rows_between(self.rows, 0, self.height())
        )
        return self._width_for(column, list(texts), 4 * _WIDEST_LETTERS)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), event.rect()
        rows, height = (
            rows_between(self.rows, area.top(), area.bottom()),
            self.rows.defaultSectionSize(),
        )
        with QPainter(self.viewport()) as painter:
            painter.setClipRect(area)  # on the stage, Qt lets long lines past the edge
            painter.fillRect(area, QColor(colours.panel))
            if not self.grid.rowCount():
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, str(self.when_empty)
                )
                return
            for block in self.blocks:
                if len(block[0]) * len(block[1]) > 1 or len(self.blocks) > 1:
                    painter.fillRect(self._outline(block), theme.faded(colours.chosen, 0.14))
            right, line = (
                self.columns.length() - self.columns.offset(),
                theme.faded(colours.line, 0.7),
            )
            for row in rows:
                painter.fillRect(0, (row + 1) * height - self.rows.offset() - 1, right, 1, line)
            for column in range(max(self.columnAt(area.left()), 0), len(self.grid.headings)):
                if self.columnViewportPosition(column) > area.right():
                    break
                self._paint_column(painter, column, rows)
            for row in (each for each in rows if self.grid.label(each)[1]):
                middle = row * height - self.rows.offset() + height // 2
                painter.fillRect(0, middle, right, 1, QColor(colours.muted))
            if self.currentIndex().isValid():
                painter.setPen(QPen(QColor(colours.chosen), 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _paint_column(self, painter: QPainter, column: int, rows: range) -> None:
        colours, height = theme.colours(), self.rows.defaultSectionSize()
        left, width = self.columnViewportPosition(column), self.columnWidth(column)
        first, room = rows.start * height - self.rows.offset(), width - 2 * theme.SMALL
        painter.fillRect(
            left + width - 1, first, 1, len(rows) * height, theme.faded(colours.line, 0.7)
        )
        flags, metrics = alignment(self.grid.headings[column]).value, self.fontMetrics()
        surely_fits, inks = (
            room // metrics.horizontalAdvance("0"),
            (QColor(colours.text), QColor(colours.muted)),
        )
        is_number = self.grid.headings[column].is_number
        for top, row in zip(range(first, first + len(rows) * height, height), rows, strict=True):
            text, mark = self.grid.cell(row, column)
            struck = self.grid.label(row)[1]
            if mark and not struck:
                _paint_mark(painter, QRect(left, top, width - 1, height - 1), mark)
            if text:
                if len(text) > surely_fits or mark == "stray" or not is_number:
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 1)
                painter.setPen(inks[struck])
                painter.drawText(left + theme.SMALL, top, room + 1, height - 1, flags, text)

    def _outline(self, block: Block) -> QRect:
        rows, columns = block
        first = self.visualRect(self.grid.index(rows[0], columns[0]))
        last = self.visualRect(self.grid.index(rows[-1], columns[-1]))
        return first.united(last).intersected(self.viewport().rect())

    def _spread(self, widths: list[int]) -> list[int]:
        """Columns that leave room to spare are widened a little."""
        room = self.width() - self.rows.sizeHint().width() - theme.LARGE
        growth = min(max(room / max(sum(widths), 1), 1), _MOST_GROWTH)
        self._widths = [int(width * growth) for width in widths]
        return self._widths

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        columns = range(len(self.grid.headings))
        untouched = self._widths == [self.columnWidth(column) for column in columns]
        if untouched and abs(event.size().width() - event.oldSize().width()) > theme.LARGE:
            for column, width in enumerate(self._spread(self._fitting_widths())):
                self.setColumnWidth(column, width)

    def _fitting_widths(self) -> list[int]:
        rows = range(min(self.grid.rowCount(), _ROWS_TO_MEASURE))
        return [
            self._width_for(
                column,
                [self.grid.cell(row, column)[0] for row in rows if column < _COLUMNS_TO_MEASURE],
                _WIDEST_LETTERS,
            )
            for column in range(len(self.grid.headings))
        ]

    def _width_for(self, column: int, texts: Sequence[str], most_letters: int) -> int:
        measure = self.fontMetrics().horizontalAdvance
        needed = max(
            self.columns.width_for(self.grid.headings[column]),
            measure(max(texts, key=len, default="") + "0"),
        )
        return min(max(needed, measure("0" * 5)), measure("0" * most_letters)) + 2 * theme.SMALL + 1

    def _quietly(self, act: Callable[[], object]) -> None:
        self._quiet = True
        self.setAutoScroll(False)
        try:
            act()
        finally:
            self._quiet = False
            self.setAutoScroll(True)


def _text_to_paste() -> str:
    """A file or a picture is for the window, which opens it."""
    mime = QApplication.clipboard().mimeData()
    return "" if mime is None or mime.hasUrls() else mime.text()


def _paint_mark(painter: QPainter, rect: QRect, mark: str) -> None:
    colour = getattr(theme.colours(), MARK_COLOURS[mark])
    painter.fillRect(rect, theme.faded(colour, _WASH))
    if mark in _FLAGGED:
        corner = (
            rect.bottomLeft() + QPoint(0, 1) if mark in ("filled", "changed") else rect.topLeft()
        )
        down = QPoint(0, -_CORNER if mark in ("filled", "changed") else _CORNER)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon(QPolygon([corner, corner + QPoint(_CORNER, 0), corner + down]))
