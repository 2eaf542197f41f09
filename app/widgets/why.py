"""The Why panel: pseudocode with the current line lit, a formula, and the clicked thing."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from app.shell import theme
from app.widgets.basics import column, label, scrolling
from engine.core.messages import Message, tr

Line = tuple[int, Message]  # how far it is indented, and its text


class WhyPanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.code = Pseudocode()
        self.formula = label(role="formula", wrap=True)
        self.formula.setAccessibleName(tr("Formula"))
        # Room for three lines from the start, so that what is below stays still while stepping.
        self.formula.setMinimumHeight(
            3 * self.formula.fontMetrics().lineSpacing() + 2 * theme.SMALL + 2
        )
        contents = QWidget()
        self._layout = column(
            contents, label(tr("Why"), "heading"), self.code, self.formula, margin=theme.MEDIUM
        )
        column(self, scrolling(contents))

    def set_detail(self, widget: QWidget) -> None:
        self._layout.addWidget(widget, 1000)
        self._layout.addStretch(1)  # takes the room while the detail is hidden

    def explain(self, lit_lines: Sequence[int], *formula: Message) -> None:
        self.code.light(lit_lines)
        self.formula.setText("\n".join(map(str, formula)))


class Pseudocode(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Pseudocode"))
        self.lines: list[tuple[int, str]] = []
        self.lit: Sequence[int] = ()
        self._known_places: dict[int, list[QRect]] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_lines(self, lines: Sequence[Line]) -> None:
        texts = [(indent, str(text)) for indent, text in lines]
        if texts != self.lines:
            self.lines, self._known_places = texts, {}
            self.updateGeometry()
            self.update()

    def light(self, lines: Sequence[int]) -> None:
        if lines != self.lit:
            self.lit = lines
            self.setAccessibleDescription("; ".join(self.lines[line][1] for line in lines))
            self.update()

    def heightForWidth(self, width: int) -> int:
        return sum(place.height() for place in self._places(width))

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()  # its fixed height follows its width

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            for number, place in enumerate(self._places(self.width())):
                if number in self.lit:
                    painter.fillRect(
                        0, place.top(), self.width(), place.height(), QColor(colours.accent_wash)
                    )
                    painter.fillRect(0, place.top(), 3, place.height(), QColor(colours.accent))
                painter.setPen(QColor(colours.text if number in self.lit else colours.muted))
                painter.drawText(place, Qt.TextFlag.TextWordWrap, self.lines[number][1])

    def _places(self, width: int) -> list[QRect]:
        if width in self._known_places:
            return self._known_places[width]
        places = self._known_places[width] = []
        top = 0
        for indent, text in self.lines:
            left = theme.SMALL + indent * theme.MEDIUM
            room = QRect(left, top, width - left, 0)
            room.setHeight(
                self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
            )
            places.append(room)
            top += room.height()
        return places
