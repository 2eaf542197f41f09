"""Ctrl+K: type a few letters to reach any page, method, lesson, topic or action."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QLineEdit

from app.help.commands import Command, commands
from app.help.matching import ranked
from app.help.placing import centred, grown_font, magnification, own_window
from app.shell import theme
from app.widgets.basics import column, label
from app.widgets.painted_list import PaintedList
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_LETTERS, _ROWS = 80, 11
_MOVES = {
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: _ROWS,
    Qt.Key.Key_PageUp: -_ROWS,
}


def show_palette(window: "MainWindow") -> None:
    palette = Palette(window)
    palette.show()
    palette.query.setFocus()


class Palette(QFrame):
    def __init__(self, window: "MainWindow") -> None:
        owner = own_window(window)
        super().__init__(owner, Qt.WindowType.Popup)
        self.setProperty("role", "popover")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._commands = window, commands(window)
        self.found: list[Command] = []
        growth = magnification(window) if owner is window else 1
        self._font = grown_font(growth)
        metrics = QFontMetrics(self._font)
        self._row_size = QSize(1, 2 * metrics.height())

        self.query = QLineEdit(placeholderText=tr("A page, method, lesson, topic or action"))
        self.query.setAccessibleName(tr("What to find"))
        self.query.setFont(grown_font(1.25 * growth))
        self.query.textChanged.connect(self._search)
        self.results = PaintedList(msg("What was found"), self._paint, self._describe)
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.results.picked.connect(self._choose)
        self.note = label(role="muted")
        self.note.setFont(self._font)
        self._parts = column(self, self.query, self.results, self.note, margin=theme.MEDIUM)
        self._search("")
        size = QSize(_LETTERS * metrics.horizontalAdvance("0"), self.sizeHint().height())
        self.setGeometry(centred(size, owner))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that the query has no use for."""
        key, marked = Qt.Key(event.key()), self.results.marked
        if marked is not None and key in _MOVES:
            self._mark(min(max(marked + _MOVES[key], 0), len(self.found) - 1))
        elif marked is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(marked)
        else:
            super().keyPressEvent(event)

    def _search(self, query: str) -> None:
        order = ranked(query, [each.words for each in self._commands])
        self.found = [self._commands[place] for place in order]
        self._mark(0 if self.found else None)
        self.results.scrollToTop()
        self.results.setFixedHeight(min(len(self.found), _ROWS) * self._row_size.height())
        self._parts.activate()
        self.resize(self.width(), self.sizeHint().height())

    def _mark(self, place: int | None) -> None:
        self.results.show_items(len(self.found), place, self._row_size, self.query.text())
        if place is None:
            self.note.setText(tr("Nothing is called that. Try another word."))
        elif self.found[place].is_enabled:
            self.note.setText(tr("Up and Down choose, Enter goes, Esc closes."))
        else:
            self.note.setText(tr("This action is not available now."))

    def _choose(self, place: int) -> None:
        self._mark(place)
        if (command := self.found[place]).is_enabled:
            self.close()
            # Once the popup has let go of the keyboard, as the command may open a dialog.
            QTimer.singleShot(0, self._window, lambda: command.run())

    def _describe(self, place: int) -> str:
        command = self.found[place]
        return " · ".join(filter(None, (command.title, command.where, command.tag)))

    def _paint(self, painter: QPainter, rect: QRect, place: int) -> None:
        command, colours = self.found[place], theme.colours()
        painter.setFont(self._font)
        metrics, room = painter.fontMetrics(), rect.adjusted(theme.SMALL, 0, -theme.SMALL, 0)
        if command.tag:
            width = metrics.horizontalAdvance(command.tag) + theme.MEDIUM
            tag = QRect(room.right() - width, 0, width, metrics.height() + theme.TIGHT)
            tag.moveTop(rect.center().y() - tag.height() // 2 + 1)
            if command.is_action:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(colours.line))
                painter.setBrush(QColor(colours.inset))
                painter.drawRoundedRect(tag.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            painter.setPen(QColor(colours.muted if command.is_action else colours.accent))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, command.tag)
            room.setRight(tag.left() - theme.SMALL)
        for text, colour in ((command.title, colours.text), (command.where, colours.muted)):
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, max(room.width(), 0))
            painter.setPen(QColor(colour if command.is_enabled else colours.faint))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)
            room.setLeft(room.left() + metrics.horizontalAdvance(shown) + theme.MEDIUM)
