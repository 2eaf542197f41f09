"""The Start tab: a picture card for each workbench, and ways to bring one's own files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QPushButton, QWidget

from app.lectures.catalogue import LAB_LECTURES, MAIN_LECTURES
from app.lectures.menu import add_built_in
from app.shell import preferences, theme
from app.shell.paths import resource_path
from app.shell.registry import TABS
from app.widgets.basics import ElidedLabel, button, column, frame, label, plain_tip, row, scrolling
from app.widgets.picture_card import PictureCard
from engine.core.messages import msg, tr

_CARDS_A_ROW = 3
_RECENT_SHOWN = 3


class StartPage(QWidget):
    tab_chosen = Signal(str)
    lecture_chosen = Signal(str)
    open_requested = Signal()
    path_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(
            QIcon(resource_path("icons", "stepglass.svg")).pixmap(
                QSize(64, 64), self.devicePixelRatio()
            )
        )
        words = column(
            None,
            label("Stepglass", "hero"),
            label(
                tr("Classic machine learning on your own data, one visible step at a time."),
                "caption",
            ),
            spacing=0,
        )
        cards = QGridLayout()
        cards.setSpacing(theme.LARGE)
        self.cards = [PictureCard(entry.name, entry.title, entry.summary) for entry in TABS]
        for number, card in enumerate(self.cards):
            card.clicked.connect(partial(self.tab_chosen.emit, TABS[number].name))
            cards.addWidget(card, *divmod(number, _CARDS_A_ROW))

        side = column(None, self._own_files(), self._lectures(), spacing=theme.LARGE)
        side.setStretch(1, 1)
        body = row(None, cards, side, spacing=theme.LARGE)
        body.setStretch(0, 3)
        body.setStretch(1, 1)
        middle = QWidget()
        middle.setMaximumWidth(150 * self.fontMetrics().horizontalAdvance("0"))
        column(middle, row(None, logo, words, ..., spacing=theme.LARGE), body, spacing=theme.WIDE)
        contents = QWidget()
        across = row(None, ..., middle, ...)
        across.setStretch(1, 100)
        column(contents, ..., across, ..., margin=theme.WIDE)
        self._contents = contents
        column(self, scrolling(contents))

    def minimumSizeHint(self) -> QSize:
        """It scrolls up and down only."""
        return QSize(self._contents.minimumSizeHint().width() + theme.MEDIUM, 0)

    def _own_files(self) -> QWidget:
        self.open_button = button(msg("Open a file…"), self.open_requested.emit, role="primary")
        self._recent_title = label(tr("Recent"), "heading")
        self.recent_buttons = [_RecentButton() for _ in range(_RECENT_SHOWN)]
        for recent in self.recent_buttons:
            recent.chosen.connect(self.path_chosen)
        panel = frame("card")
        column(
            panel,
            label(tr("Use your own files"), "title"),
            label(
                tr(
                    "Drop a spreadsheet, a text, a photo or a video anywhere on this window, or "
                    "paste "
                    "cells or a picture. Nothing leaves your computer."
                ),
                "muted",
                wrap=True,
            ),
            row(None, self.open_button, ...),
            self._recent_title,
            column(None, *self.recent_buttons, spacing=theme.TIGHT),
            margin=theme.LARGE,
        )
        return panel

    def _lectures(self) -> QWidget:
        buttons = [
            button(each.title, partial(self.lecture_chosen.emit, each.name), role="link")
            for each in MAIN_LECTURES
        ]
        labs = button(msg("Lessons on the labs"), role="link")
        labs.setMenu(menu := QMenu(labs))
        add_built_in(menu, self.lecture_chosen.emit, LAB_LECTURES)
        panel = frame("card")
        column(
            panel,
            label(tr("Take a lesson"), "title"),
            column(None, *buttons, labs, spacing=0),
            ...,
            margin=theme.LARGE,
        )
        return panel

    def showEvent(self, event: QShowEvent) -> None:
        self.show_recent()

    def show_recent(self) -> None:
        paths = preferences.recent_files()
        self._recent_title.setVisible(bool(paths))
        for number, recent in enumerate(self.recent_buttons):
            recent.show_path(paths[number] if number < len(paths) else None)


class _RecentButton(QPushButton):
    chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self._path: Path | None = None
        self._name = ElidedLabel()
        row(self, theme.SMALL, self._name, theme.SMALL)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.chosen.emit(self._path))

    def show_path(self, path: Path | None) -> None:
        self._path = path
        self.setVisible(path is not None)
        if path is not None:
            self._name.show_text(path.name)
            self._name.setToolTip(plain_tip(path))
            self.setAccessibleName(path.name)
