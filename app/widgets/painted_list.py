"""A list or grid whose items a function paints. Only those in view cost anything."""

from collections.abc import Callable

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from app.shell import theme
from app.widgets.basics import plain_tip
from engine.core.messages import Message

Index = QModelIndex | QPersistentModelIndex
Paint = Callable[[QPainter, QRect, int], None]

_SPOKEN = (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole)


class PaintedList(QListView):
    """A click or Enter picks an item. `describe` gives its tooltip and its accessible text."""

    picked = Signal(int)
    resized = Signal()

    def __init__(self, name: Message, paint: Paint, describe: Callable[[int], object]) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setAccessibleName(str(name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.describe, self.paint_item = describe, paint
        self.count = 0
        self._content: object = None
        self.marked: int | None = None
        self.item_size = QSize(1, 1)
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self))
        self.clicked.connect(lambda index: self.picked.emit(index.row()))

    def show_items(self, count: int, marked: int | None, size: QSize, content: object) -> None:
        """Repaints all if `content` differs from the last, and brings a new mark into view."""
        if count != self.count or size != self.item_size:
            self.count, self.item_size, self.marked = count, size, None
            self._rows.setStringList([])
            self._rows.insertRows(0, count)
        if marked != self.marked:
            for item in (self.marked, marked):
                if item is not None:
                    self.viewport().update(self.item_rect(item))
            self.marked = marked
            if marked is not None:
                self.setCurrentIndex(self._rows.index(marked))
                self.scrollTo(self._rows.index(marked))
        if content != self._content:
            self._content = content
            self.viewport().update()

    def size_of(self, item: int) -> QSize:
        return self.item_size

    def item_rect(self, item: int) -> QRect:
        return self.visualRect(self._rows.index(item))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours().panel))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self.picked.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
            event.setAccepted(event.key() != Qt.Key.Key_Tab)  # an arrow at the end is not a step


class _Rows(QStringListModel):
    """Of empty strings. The view asks for the count once a row, which is slow in Python."""

    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in _SPOKEN or index.row() >= self._view.count:
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self._view.describe(index.row()))
        return str(self._view.describe(index.row()))


class _Painter(QStyledItemDelegate):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.size_of(index.row())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, rect, state = theme.colours(), option.rect, option.state
        marked, focused = index.row() == self._view.marked, state & QStyle.StateFlag.State_HasFocus
        painter.save()
        if marked or focused or state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(
                    QColor(
                        colours.text if focused else colours.accent if marked else colours.inset
                    ),
                    1,
                )
            )
            painter.setBrush(QColor(colours.accent_wash if marked else colours.inset))
            painter.drawRoundedRect(
                rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), theme.TIGHT, theme.TIGHT
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self._view.paint_item(painter, rect, index.row())
        painter.restore()
