"""Ctrl+/: every key on one sheet."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFrame, QLabel, QWidget

from app.help.menu_actions import menu_actions, plain
from app.help.placing import bring_up, centred, own_window
from app.lectures.keys import PRESENTER_KEYS
from app.shell import theme
from app.widgets.basics import column, frame, label, row, scrolling
from engine.core.messages import tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

Line = tuple[str, tuple[str, ...]]  # what is done, and the keys that each do it
Group = tuple[str, list[Line]]

_COLUMNS, _COLUMN_LETTERS = 3, 50
_KEY_STYLE = (
    "QLabel[role='key'] { background: palette(alternate-base); padding: 0 4px;"
    " border: 1px solid palette(window); border-radius: 4px; }"
)


def show_shortcuts(window: "MainWindow") -> None:
    for earlier in window.findChildren(Sheet):
        earlier.close()
    bring_up(Sheet(window))


class Sheet(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(own_window(window))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        self.setStyleSheet(_KEY_STYLE)
        QShortcut(QKeySequence("Ctrl+/"), self).activated.connect(self.close)
        contents = QWidget()
        columns = row(contents, margin=theme.SMALL)
        for groups in _in_columns([*_of_menus(window), *_of_views()]):
            columns.addLayout(column(None, *map(_card, groups)), 1)
        self.area = scrolling(contents)  # for screens smaller than 1280 x 720
        column(self, self.area)
        letter = self.fontMetrics().horizontalAdvance("0")
        owner = own_window(window)
        width = centred(QSize(_COLUMNS * _COLUMN_LETTERS * letter, 1), owner).width()
        contents.ensurePolished()
        self.setGeometry(centred(QSize(width, contents.heightForWidth(width)), owner))


def _of_menus(window: "MainWindow") -> list[Group]:
    groups: dict[str, list[Line]] = {}
    for each in menu_actions(window.menuBar()):
        if each.keys:
            title = each.title.removesuffix("…").partition(":")[0]  # Undo names an edit
            groups.setdefault(plain(each.menus[0]), []).append((title, each.keys))
    return list(groups.items())


def _of_views() -> list[Group]:
    """Keys that widgets take for themselves, and which no action therefore names."""
    control, shift = (_modifier(each) for each in ("Ctrl", "Shift"))
    arrows = tr("arrows")
    player: list[Line] = [
        (tr("Play or pause"), (tr("Space"),)),
        (tr("Next step"), ("→", "↓")),
        (tr("Previous step"), ("←", "↑")),
        (tr("First and last step"), ("Home", "End")),
        (tr("Answer a question"), ("1", "2", "3", "4")),
    ]
    pictures: list[Line] = [
        (tr("Zoom in and out"), ("+", "−")),
        (tr("Fit the picture"), ("0",)),
        (tr("Move the view"), (control + arrows,)),
        (tr("Move the selected window"), (shift + arrows,)),
        (tr("Resize it"), (control + shift + arrows,)),
    ]
    return [
        (tr("Player"), player),
        (tr("On a picture, after a click on it"), pictures),
        (tr("While presenting"), [(str(title), (key,)) for key, title in PRESENTER_KEYS]),
    ]


def _modifier(name: str) -> str:
    """As this system writes it before a key: Ctrl+, or ⌘."""
    return QKeySequence(f"{name}+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1]


def _in_columns(groups: Sequence[Group]) -> list[Sequence[Group]]:
    """In their order, and so that the longest column is as short as it can be."""

    def cut_at(cuts: tuple[int, ...]) -> list[Sequence[Group]]:
        return [groups[start:end] for start, end in pairwise((0, *cuts, len(groups)))]

    def height(columns: list[Sequence[Group]]) -> int:
        return max(sum(len(lines) + 2 for _, lines in each) for each in columns)

    return min(map(cut_at, combinations(range(1, len(groups)), _COLUMNS - 1)), key=height)


def _card(group: Group) -> QFrame:
    title, lines = group
    card = frame("card")
    layout = column(card, label(title, "heading"), spacing=3, margin=theme.SMALL)
    for text, keys in lines:
        line = row(None, label(text, wrap=True), spacing=theme.TIGHT)
        line.setStretch(0, 1)
        for key in keys:
            line.addWidget(_key_cap(key), 0, Qt.AlignmentFlag.AlignVCenter)
        layout.addLayout(line)
    layout.addStretch(1)
    return card


def _key_cap(key: str) -> QLabel:
    cap = label(key, "key")
    cap.setAlignment(Qt.AlignmentFlag.AlignCenter)
    cap.setMinimumWidth(cap.fontMetrics().height() + theme.SMALL)
    return cap
