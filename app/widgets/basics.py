"""Labels, buttons and layouts, made the same way everywhere."""

import html
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyleOptionComboBox,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.shell import theme
from engine.core.messages import Message

Part = QWidget | QLayout | int | EllipsisType
"""In a row or column, a number is a fixed gap and `...` takes the spare room."""

_TYPE_STYLES = {
    "heading": (1, QFont.Weight.DemiBold),
    "caption": (1.2, QFont.Weight.Normal),
    "title": (1.6, QFont.Weight.DemiBold),
    "hero": (2.8, QFont.Weight.Bold),
}

_TITLE_LETTERS, _ROW_LETTERS = 9, 23

Box = TypeVar("Box", bound=QBoxLayout)


def row(
    owner: QWidget | None, *parts: Part, spacing: int = theme.SMALL, margin: int = 0
) -> QHBoxLayout:
    return _filled(QHBoxLayout(), owner, parts, spacing, margin)


def column(
    owner: QWidget | None, *parts: Part, spacing: int = theme.SMALL, margin: int = 0
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), owner, parts, spacing, margin)


def _filled(
    box: Box, owner: QWidget | None, parts: Sequence[Part], spacing: int, margin: int
) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    if owner is not None:
        owner.setLayout(box)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif isinstance(part, int):
            box.addSpacing(part)
        else:
            box.addStretch(1)
    return box


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Never reads its text as markup. Roles are styled in resources/style.qss."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    _cast(result, role)
    return result


def _cast(widget: QLabel, role: str) -> None:
    widget.setProperty("role", role)
    if role in _TYPE_STYLES:  # here, not in the style sheet, so that it can be measured at once
        font, (growth, weight) = widget.font(), _TYPE_STYLES[role]
        font.setPointSizeF(font.pointSizeF() * growth)
        font.setWeight(weight)
        widget.setFont(font)


def plain_tip(text: object) -> str:
    """A tooltip that wraps, and shows angle brackets as they are."""
    return f"<qt>{html.escape(str(text))}</qt>"


def without_mnemonics(text: object) -> str:
    return str(text).replace("&", "&&").replace("\t", " ")


def take_spare_width(widget: QWidget) -> None:
    """It never widens its row, and gets what its neighbours leave."""
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHorizontalStretch(1)
    widget.setSizePolicy(policy)


def titled(title: object, control: QWidget, longest: str = "") -> QHBoxLayout:
    """A row of a side panel. Its control lines up with the others, if its `longest` text allows."""
    words, measure = label(str(title)), control.fontMetrics().horizontalAdvance
    left_over = _ROW_LETTERS * measure("0") - measure(longest)
    words.setMinimumWidth(max(min(_TITLE_LETTERS * measure("0"), left_over), measure(words.text())))
    result = row(None, words, control)
    result.setStretch(1, 1)
    return result


def frame(role: str) -> QFrame:
    result = QFrame()
    result.setProperty("role", role)
    return result


def card(header: Sequence[Part], *body: Part) -> QFrame:
    """A panel with a header row. The first part of the body takes the spare height."""
    result = frame("card")
    layout = column(
        result,
        row(None, theme.TIGHT, *header, spacing=theme.TIGHT),
        *body,
        spacing=theme.TIGHT,
        margin=theme.SMALL,
    )
    layout.setStretch(1, 1)
    return result


def scrolling(contents: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    contents.setProperty("role", "clear")
    area.setWidget(contents)
    return area


# Controls take the focus from the Tab key only, so that after a click the player's keys still work.


def button(
    text: Message,
    run: Callable[[], object] | None = None,
    icon: QIcon | None = None,
    role: str = "",
) -> QPushButton:
    result = QPushButton(icon or QIcon(), str(text))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", role)
    if run is not None:
        result.clicked.connect(lambda: run())
    return result


def icon_button(
    icon: QIcon, name: Message, run: Callable[[], object], role: str = ""
) -> QToolButton:
    result = QToolButton()
    result.setIconSize(QSize(20, 20))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", role)
    relabel(result, icon, name)
    result.clicked.connect(lambda: run())
    return result


def switch(text: Message, tip: Message, set_to: Callable[[bool], object]) -> QCheckBox:
    result = QCheckBox(str(text))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setToolTip(plain_tip(tip))
    result.clicked.connect(lambda: set_to(result.isChecked()))
    return result


def relabel(target: QToolButton, icon: QIcon, name: Message) -> None:
    target.setIcon(icon)
    target.setToolTip(str(name))
    target.setAccessibleName(str(name))


def tab_bar(name: str, titles: Sequence[str], role: str = "") -> QTabBar:
    bar = QTabBar(expanding=False, usesScrollButtons=False)
    bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    bar.setProperty("role", role)
    bar.setAccessibleName(name)
    for title in titles:
        bar.addTab(title)
    return bar


class Chooser(QComboBox):
    """A drop-down list that long entries do not widen and a passing wheel does not change."""

    def __init__(self, name: Message, letters: int = 6) -> None:
        super().__init__(maxVisibleItems=24)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(str(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setIconSize(QSize(0, 0))
        self.setMinimumContentsLength(letters)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        room = self.width() - theme.WIDE - theme.MEDIUM
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideMiddle, room
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + theme.WIDE)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ElidedLabel(QLabel):
    """One line of plain text that loses its middle where there is no room."""

    def __init__(
        self, text: str = "", role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        _cast(self, role)
        take_spare_width(self)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(" ".join(text.splitlines()))
            self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self._cut, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)
