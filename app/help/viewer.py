"""F1: a window with the list of topics, open at the method on show."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem

from app.help.article import Article
from app.help.contents import topics_of
from app.help.navigation import go_to_topic, topic_on_show
from app.help.placing import bring_up, centred, grown_font, magnification
from app.help.topics import title_of
from app.shell import theme
from app.shell.registry import TABS
from app.widgets.basics import button, column, frame, icon_button, plain_tip, row
from app.widgets.icons import icon
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_USUAL_SIZE, _LIST_LETTERS = QSize(980, 760), 35
_READING_GROWTH, _GROWTH_A_PRESS, _GROWTHS = 1.1, 1.12, (0.8, 2.6)
_REDRAWN_AFTER = (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange)


def show_help(window: "MainWindow") -> None:
    show_topic(window, window.tab_name, topic_on_show(window))


def show_topic(window: "MainWindow", tab: str, topic: str | None) -> None:
    viewer = window.findChild(Viewer) or Viewer(window)
    viewer.suit_the_window()
    viewer.turn_to(tab, topic)
    bring_up(viewer)
    viewer.article.setFocus()


class Viewer(QDialog):
    """While it is on the method on show, it follows the window to the next one."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._magnification: float | None = None
        self._growth = 1.0
        self._followed = topic_on_show(window)
        self._entries: dict[int, tuple[str, str | None]] = {0: ("", None)}  # by row of the list
        self.setWindowTitle(tr("Stepglass help"))
        self.topics, self.article = QListWidget(), Article()
        self._fill_list()
        self.topics.currentRowChanged.connect(self._draw)
        self.article.topic_chosen.connect(self.turn_to)
        self.try_it = button(msg("Show it at work"), self._show_at_work, icon("play"))
        smaller, larger = (partial(self._grow, _GROWTH_A_PRESS**way) for way in (-1, 1))
        for keys, run in (("Ctrl+-", smaller), ("Ctrl++", larger), ("Ctrl+=", larger)):
            QShortcut(QKeySequence(keys), self).activated.connect(run)
        close = button(msg("Close"), self.close)
        for each in (self.try_it, close):
            each.setAutoDefault(False)
        page = frame("card")
        column(page, self.article, margin=2)
        tools = row(
            None,
            icon_button(icon("format-font-size-decrease"), msg("Smaller type"), smaller),
            icon_button(icon("format-font-size-increase"), msg("Larger type"), larger),
            ...,
            self.try_it,
            close,
        )
        row(self, self.topics, column(None, page, tools), margin=theme.SMALL)
        self._redrawing = QTimer(self, singleShot=True, interval=0)
        self._redrawing.timeout.connect(self._redraw)
        window.status_changed.connect(self._follow)

    @property
    def topic(self) -> str | None:
        return self._entries.get(self.topics.currentRow(), ("", None))[1]

    def suit_the_window(self) -> None:
        """Its size is kept between visits, until presenting begins or ends."""
        wanted = magnification(self._window)
        if wanted != self._magnification:
            self._magnification = self._growth = wanted
            size = _USUAL_SIZE * wanted
            self.setGeometry(centred(size.boundedTo(self._window.size()), self._window))

    def turn_to(self, tab: str, topic: str | None) -> None:
        place = next((at for at, each in self._entries.items() if each == (tab, topic)), 0)
        with QSignalBlocker(self.topics):
            self.topics.setCurrentRow(place)
        self._draw()
        self.topics.scrollToItem(self.topics.item(place), self.topics.ScrollHint.PositionAtCenter)

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWN_AFTER and self.isVisible():
            self._redrawing.start()
        return super().event(event)

    def _fill_list(self) -> None:
        topics = self.topics
        topics.setAccessibleName(tr("Topics"))
        topics.setFixedWidth(_LIST_LETTERS * self.fontMetrics().horizontalAdvance("0"))
        topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        topics.addItem(tr("All topics"))
        bold = self.font()
        bold.setBold(True)
        for tab in TABS:
            heading = QListWidgetItem(str(tab.title), topics)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(bold)
            heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            heading.setSizeHint(QSize(0, 2 * self.fontMetrics().height() + theme.TIGHT))
            for topic in topics_of(tab):
                self._entries[topics.count()] = tab.name, topic
                QListWidgetItem(title_of(topic), topics).setToolTip(plain_tip(title_of(topic)))

    def _draw(self) -> None:
        self.article.show_topic(self.topic, grown_font(_READING_GROWTH * self._growth))
        self.try_it.setVisible(self.topic is not None)
        if self.topics.styleSheet() != (style := _list_style()):
            self.topics.setStyleSheet(style)

    def _redraw(self) -> None:
        bar = self.article.verticalScrollBar()
        share = bar.value() / max(bar.maximum(), 1)
        self._draw()
        bar.setValue(round(share * bar.maximum()))

    def _grow(self, factor: float) -> None:
        self._growth = min(max(self._growth * factor, _GROWTHS[0]), _GROWTHS[1])
        self._redraw()

    def _follow(self) -> None:
        before, self._followed = self._followed, topic_on_show(self._window)
        if self.isVisible() and self.topic == before and self._followed not in (before, None):
            self.turn_to(self._window.tab_name, self._followed)

    def _show_at_work(self) -> None:
        tab, topic = self._entries[self.topics.currentRow()]
        if topic is not None:
            self.close()
            go_to_topic(self._window, topic, tab)


def _list_style() -> str:
    colours = theme.colours()
    return f"""
        QListView {{ outline: none; }}
        QListView::item {{
            color: {colours.text}; padding: 3px 6px;
            border: 1px solid transparent; border-radius: 6px;
        }}
        QListView::item:hover:enabled {{ background: {colours.accent_wash}; }}
        QListView::item:selected {{ background: {colours.accent}; color: {colours.on_accent}; }}
        QListView::item:selected:hover {{ background: {colours.accent}; }}
        QListView::item:focus {{ border-color: {colours.text}; }}
        QListView::item:disabled {{ color: {colours.muted}; }}
    """
