"""The main window: a row of tabs, in a theme and a language."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from app.lectures.lecturer import Lecturer
from app.lectures.presenter import Presenter
from app.shell import preferences, theme
from app.shell.actions import late
from app.shell.doors import Doors
from app.shell.heir import Heir
from app.shell.menus import Menus
from app.shell.mishaps import MishapReporter
from app.shell.registry import TABS
from app.shell.start import StartPage
from app.shell.tab_host import AnyBench, Tab, TabHost
from app.shell.workspace import Workspace
from app.widgets.banner import Banner
from app.widgets.basics import column, frame, row, tab_bar
from app.widgets.stack import Stack
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.lectures.bar import LectureBar
    from app.lectures.editor import Editor

_USUAL_SIZE, _FRAME = QSize(1440, 900), QSize(0, 40)


class MainWindow(QMainWindow):
    status_changed = Signal()  # another tab, page or document is on show
    replaced = Signal(object)  # by a window in another language

    def __init__(self) -> None:
        super().__init__()
        self.lecturer, self.presenter = Lecturer(self), Presenter(self)
        self.lecture_bar: LectureBar | None = None
        self.editor: Editor | None = None
        self.follow_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self.follow_theme)
        self.start = StartPage()
        self.hosts = {entry.name: TabHost(entry) for entry in TABS}
        self._tabs: dict[str, Tab] = {"start": Tab(self.start), **self.hosts}
        self.tab_bar = tab_bar(
            tr("Workbenches"), [tr("Start"), *(str(entry.title) for entry in TABS)]
        )
        self.tabs = Stack()
        for tab in self._tabs.values():
            self.tabs.addWidget(tab)
        strip, self._header = frame("tabs"), QWidget()
        row(strip, theme.SMALL, self.tab_bar, ...)
        self._header_parts = column(self._header, strip, spacing=0)
        self.setCentralWidget(QWidget())
        self._parts = column(self.centralWidget(), self._header, spacing=0)
        self._parts.addWidget(self.tabs, 1)

        self.workspace = Workspace(self)
        self.doors = Doors(self)
        self.heir = Heir(self)
        self.menus = Menus(self)
        self.mishaps = MishapReporter(self)
        self._may_close = False
        self.mishaps.happened.connect(
            self._show_mishap, Qt.ConnectionType.QueuedConnection
        )  # not while painting
        for host in self.hosts.values():
            host.handed_over.connect(self.doors.open_in)
            host.turned.connect(self.status_changed)
        self.workspace.changed.connect(self._show_status)
        self.lecturer.edited.connect(self._show_lecture_bar)
        self.lecturer.ended.connect(self._say_end)
        self.start.lecture_chosen.connect(self.lecturer.open_built_in)
        self.tab_bar.currentChanged.connect(self._tab_changed)
        self.start.tab_chosen.connect(self.show_tab)
        self.start.open_requested.connect(self.doors.ask_files)
        self.start.path_chosen.connect(lambda path: self.open_paths([path]))
        self.setAcceptDrops(True)
        self._show_status()
        self.setFocus()
        if not self.restoreGeometry(QByteArray.fromHex(preferences.recall("geometry").encode())):
            self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _FRAME))

    def begin(self, paths: Sequence[Path]) -> None:
        """Once the window is up: open what the command line named, and look for a crash."""
        self.open_paths(paths)
        self.workspace.offer_recovery()

    @property
    def tab_name(self) -> str:
        return list(self._tabs)[self.tab_bar.currentIndex()]

    @property
    def banner(self) -> Banner:
        return self._tabs[self.tab_name].banner

    @property
    def bench(self) -> "AnyBench | None":
        return self.benches().get(self.tab_name)

    @property
    def page_title(self) -> str:
        if self.bench is None:
            return ""
        tab = self.hosts[self.tab_name].entry.title
        return tr("{tab}: {page}", tab=tab, page=self.bench.page.title)

    @property
    def settled(self) -> bool:
        """Nothing is being loaded, read, written, computed or animated."""
        is_loading = self.tab_name in self.hosts and self.bench is None
        is_ready = not is_loading and self.workspace.settled and self.lecturer.settled
        return is_ready and all(each.settled for each in self.benches().values())

    def benches(self) -> dict[str, AnyBench]:
        """Those that have been opened."""
        return {name: host.bench for name, host in self.hosts.items() if host.bench is not None}

    def show_tab(self, name: str) -> None:
        if name in self._tabs:
            self.tab_bar.setCurrentIndex(list(self._tabs).index(name))

    def show_error(self, error: StepglassError) -> None:
        self.banner.show_error(error.message)

    def click(self, way: int) -> None:
        """The clicker: forward if positive."""
        if self.presenter.show is None or not self.presenter.show.wakes():
            (self.lecturer.forward if way > 0 else self.lecturer.back)()

    def add_moment(self) -> None:
        from app.lectures.moments import add_moment

        if add_moment(self) and not self.presenter.is_on:
            self.edit_lecture(at_title=True)

    def edit_lecture(self, at_title: bool = False) -> None:
        from app.lectures.editor import Editor

        self._parts.activate()  # it opens under the lesson’s bar, which may be new
        self.editor = self.editor or Editor(self)
        self.editor.begin(at_title)

    def set_stage(self, stage: QWidget | None) -> None:
        """It holds the tabs for now, and takes the whole window. None brings them back."""
        self.menuBar().setVisible(stage is None)
        self._header.setVisible(stage is None)
        self._parts.addWidget(stage or self.tabs, 1)
        if self.editor is not None:
            self.editor.hide()
        self.tabs.show()
        for layout in filter(None, (self._parts, self.layout())):
            layout.activate()  # or the tabs' least width would outlast them
        (self.bench.page if self.bench else self).setFocus()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.doors.open_paths(paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.doors.welcome(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.doors.take_drop(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.bench is not None and not self.presenter.is_on:
            late("app.figures.commands", "offer_menu", self, event.globalPos())()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the focused widget has no use for drive the player."""
        if self.presenter.show is not None:
            self.presenter.show.take_key(event)
        elif self.bench is None or not self.bench.page.player.take_key(event):
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and (self.workspace.modified or not self.workspace.settled):
            event.ignore()
            QTimer.singleShot(0, self, lambda: self.workspace.once_safe(self.close_now))
            return
        self.presenter.stop()
        self.lecturer.stop()
        self.remember_geometry()
        for host in self.hosts.values():
            host.stop()
        self.workspace.stop()
        self.doors.paster.stop()
        self.mishaps.stop()
        self.heir.stop()

    def close_now(self) -> None:
        """Without asking about unsaved work."""
        self._may_close = True
        self.close()

    def _tab_changed(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        if self.tab_name in self.hosts:
            self.hosts[self.tab_name].load()
        if not self.tab_bar.hasFocus():
            (self.bench.page if self.bench else self).setFocus()
        self._show_status()

    def _show_status(self) -> None:
        path = self.workspace.lecture_path or self.workspace.path
        title = "Stepglass" if path is None else f"{path.stem} – Stepglass"
        self.setWindowTitle(
            ("• " if self.workspace.modified else "") + title.replace("[*]", "[*][*]")
        )
        self.menus.update()
        self.status_changed.emit()

    def _show_lecture_bar(self) -> None:
        if self.lecture_bar is None and self.lecturer.scenes:
            from app.lectures.bar import LectureBar

            self.lecture_bar = LectureBar(self)
            self._header_parts.addWidget(self.lecture_bar)
        if self.lecture_bar is not None:
            self.lecture_bar.setVisible(bool(self.lecturer.scenes))

    def _say_end(self) -> None:
        if not self.presenter.is_on:
            self.banner.show_notice(msg("That was the lesson’s last scene."))

    def remember_geometry(self) -> None:
        preferences.remember("geometry", bytes(self.saveGeometry().toHex().data()).decode())

    def _show_mishap(self, details: str) -> None:
        self.banner.show_error(
            msg(
                "Something went wrong inside Stepglass. Your work is still here; please report "
                "the details."
            ),
            [(msg("Copy details"), partial(QApplication.clipboard().setText, details))],
        )

    def choose_theme(self, choice: str) -> None:
        preferences.remember("theme", choice)
        # Restyling and repainting get a turn each; together they would be felt as a stall.
        self.setUpdatesEnabled(False)
        self.follow_theme()
        QTimer.singleShot(5, self, partial(self.setUpdatesEnabled, True))

    def follow_theme(self) -> None:
        if self.presenter.show is not None:
            self.presenter.show.apply_theme()
        else:
            theme.apply_theme(self, preferences.recall("theme", "system"))

    def choose_language(self, choice: str) -> None:
        preferences.remember("language", choice)
        self.heir.follow_preference()
