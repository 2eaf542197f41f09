"""The doors through which files come in: the dialogs, a drop and the clipboard."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from app.shell import arrivals, dialogs
from app.shell.jobs import Worker
from app.shell.registry import FOLDER, TABS
from app.shell.tab_host import AnyBench
from engine.core.messages import msg, tr
from engine.core.sources import Source
from engine.core.workspace import SUFFIX

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class Doors:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self.paster = window, Worker(window)

    def ask_files(self) -> None:
        suffixes = {SUFFIX}.union(*(entry.opens for entry in TABS)) - {FOLDER}
        kinds = {tr("All that Stepglass opens"): suffixes}
        self.open_paths(dialogs.ask_files(self._window, msg("Open"), kinds))

    def ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self._window, msg("Open a folder")):
            self.open_paths([folder])

    def open_paths(self, paths: Sequence[Path]) -> None:
        window, paths = self._window, [path.absolute() for path in paths]
        if workspace := next((path for path in paths if arrivals.kind_of(path) == SUFFIX), None):
            window.workspace.open(workspace)
            return
        by_tab, complaint = arrivals.sort_by_tab(paths, window.tab_name)
        for name, own in by_tab.items():
            self._enter(name, partial(_open_paths, own))
        if complaint is not None:
            window.show_error(complaint)

    def open_in(self, tab: str, source: Source) -> None:
        self._enter(tab, lambda bench: bench.open_pasted(source))

    def paste(self) -> None:
        self._receive(QApplication.clipboard().mimeData() or QMimeData())

    def welcome(self, event: QDropEvent) -> None:
        """A drag that has come over the window."""
        mime = event.mimeData()
        if mime.hasUrls() or mime.hasImage():
            _accept_as_copy(event)
            for name in arrivals.sort_by_tab(arrivals.paths_in(mime)[:1], self._window.tab_name)[0]:
                self._window.hosts[name].load()  # a head start while the file is still in the air

    def take_drop(self, event: QDropEvent) -> None:
        _accept_as_copy(event)
        self._receive(event.mimeData())

    def _enter(self, tab: str, open_it: Callable[[AnyBench], object]) -> None:
        self._window.lecturer.stop()  # a scene that is on its way would replace the file
        self._window.show_tab(tab)
        self._window.hosts[tab].when_ready(open_it)

    def _receive(self, mime: QMimeData) -> None:
        window = self._window
        if paths := arrivals.paths_in(mime):
            QTimer.singleShot(0, window, partial(self.open_paths, paths))  # let the drag end first
        elif not mime.hasUrls() and (text := arrivals.text_in(mime, window.tab_name)):
            self._open_pasted(text)  # before a picture, as a spreadsheet copies its cells as both
        elif picture := arrivals.picture_in(mime):
            self.paster.submit(picture, self._open_pasted, window.show_error)
        elif mime.hasUrls():
            window.banner.show_error(
                msg(
                    "That is a link, and Stepglass never uses the network. Save the picture, or "
                    "copy the picture itself."
                )
            )
        else:
            window.banner.show_error(
                msg(
                    "There is nothing to paste. Copy a picture, a text, some cells or a file first."
                )
            )

    def _open_pasted(self, source: Source) -> None:
        name = arrivals.tab_for_source(source, self._window.tab_name)
        assert name is not None
        self.open_in(name, source)


def _accept_as_copy(event: QDropEvent) -> None:
    # Accepting a proposed move would tell the file manager to delete the original.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _open_paths(paths: list[Path], bench: AnyBench) -> None:
    bench.open_paths(paths)
