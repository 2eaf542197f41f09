"""Where the parts of a workbench sit: input and settings, pictures, Why, and the player."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from app.shell import theme
from app.shell.page import Page
from app.widgets.basics import button, column, frame, label, row, scrolling, tab_bar
from app.widgets.icons import icon
from app.widgets.player import Player
from app.widgets.stack import Stack
from engine.core.messages import Message, msg, tr

_SIDEBAR_LETTERS, _WHY_LETTERS, _BARE_WHY_LETTERS = 32, 42, 37
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class BenchLayout:
    def __init__(
        self, bench: QWidget, page_titles: Sequence[Message], floating: Sequence[QWidget]
    ) -> None:
        self.page_tabs = tab_bar(tr("Pages"), [str(title) for title in page_titles], role="pills")
        self.page_tabs.setElideMode(Qt.TextElideMode.ElideRight)  # rather than widen the window
        self.export_menu = QMenu(tr("&Export"), bench)
        export = button(msg("Export"), icon=icon("tray-arrow-down"))
        export.setMenu(self.export_menu)
        self._pages, self._whys, self._players = Stack(), Stack(), Stack()
        self.inputs_title = label(tr("Input"), "heading")
        self._settings_title = label(tr("Settings"), "heading")
        self._page_parts = QWidget()
        self.inputs, self._forms = column(None), column(self._page_parts)
        self.buttons = column(None, export, margin=theme.SMALL)  # always in view
        self.below_pages = column(None)
        self.stale_note = label(tr("Out of date: the last good result"), "stale")
        self.stale_note.hide()
        self._is_bare = False

        contents = QWidget()
        column(
            contents,
            self.inputs_title,
            self.inputs,
            theme.TIGHT,
            self._settings_title,
            self._page_parts,
            margin=theme.MEDIUM,
        ).setStretch(4, 1)
        self.sidebar = sidebar = frame("card")
        column(sidebar, scrolling(contents), self.buttons, spacing=0)
        # Progress floats over the page, so that the pictures do not jump when it comes and goes.
        layers = QGridLayout()
        layers.addWidget(self._pages, 0, 0)
        notes = (row(None, ..., each, ...) for each in (self.stale_note, *floating))
        over = column(None, 2 * theme.WIDE, *notes, ...)
        layers.addLayout(over, 0, 0)
        centre = column(None, row(None, self.page_tabs, ...), layers, self.below_pages)
        centre.setStretch(1, 1)

        self._letter = letter = bench.fontMetrics().horizontalAdvance("0")
        sidebar.setFixedWidth(_SIDEBAR_LETTERS * letter)
        self._whys.setMinimumWidth(_WHY_LETTERS * letter)
        self._whys.setMaximumWidth(round(1.35 * _WHY_LETTERS * letter))
        body = row(None, sidebar, centre, self._whys, margin=theme.SMALL)
        body.setStretch(1, 3)
        body.setStretch(2, 1)
        column(bench, body, self._players, spacing=0).setStretch(0, 1)

    def set_bare(self, bare: bool, why: bool = True) -> None:
        """For an audience: the pictures and the caption, and perhaps the Why panel."""
        self._is_bare = bare
        self.sidebar.setHidden(bare)
        self.page_tabs.setHidden(bare)
        self._whys.setHidden(bare and not why)
        self._whys.setMinimumWidth((_BARE_WHY_LETTERS if bare else _WHY_LETTERS) * self._letter)
        for player in self._players.findChildren(Player):
            player.set_bare(bare)

    def show_staleness(self, is_stale: bool) -> None:
        self.stale_note.setVisible(is_stale)
        self.stale_note.raise_()

    def order_tab_stops(self) -> None:
        """Panel by panel, and in each as one reads. Qt's own order is that of creation."""
        bench = self._pages.parentWidget()
        assert bench is not None
        panels = (self.sidebar, self.page_tabs, self._pages, bench, self._whys, self._players)

        def place(widget: QWidget) -> tuple[int, int, int]:
            inside = [each for each in panels if each is widget or each.isAncestorOf(widget)]
            panel = next((each for each in inside if each is not bench), bench)
            centre = widget.mapTo(bench, widget.rect().center())
            return panels.index(panel), round(centre.y() / theme.MEDIUM), centre.x()

        stops = [
            each
            for each in bench.findChildren(QWidget)
            if each.isVisible()
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not each.focusProxy()
        ]
        for earlier, later in pairwise(sorted(stops, key=place)):
            QWidget.setTabOrder(earlier, later)

    def show_page(self, page: Page[Any, Any], form: QWidget | None) -> None:
        if self._players.indexOf(page.player) < 0:
            page.player.set_bare(self._is_bare)
        for stack, widget in (
            (self._pages, page),
            (self._whys, page.why),
            (self._players, page.player),
        ):
            if stack.indexOf(widget) < 0:
                stack.addWidget(widget)
            stack.setCurrentWidget(widget)
        if form is not None and self._forms.indexOf(form) < 0:
            self._forms.insertWidget(0, form)
        if self._forms.indexOf(page.side) < 0:
            self._forms.addWidget(page.side, 1)
        # Not by the layout's items: PySide keeps their wrappers after Qt has freed them.
        for each in self._page_parts.findChildren(QWidget, options=_DIRECT):
            each.setVisible(each in (form, page.side))
        self._settings_title.setVisible(form is not None)
        if not self.page_tabs.hasFocus():
            page.setFocus(Qt.FocusReason.OtherFocusReason)
