"""Widgets keep the words that they were made with, so a new language takes a new window."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from app.shell import preferences
from app.shell.collector import collect_everything
from app.shell.language import apply_language, language_for
from engine.core.language import language
from engine.core.messages import msg

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_MS_BETWEEN_LOOKS = 200

_successors: set["MainWindow"] = set()  # nothing else holds them


class Heir(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._timer = QTimer(self, interval=_MS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._succeed_if_free)

    def follow_preference(self) -> None:
        if language_for(preferences.recall("language")) == language().code:
            self.stop()
            return
        self._timer.start()
        self._succeed_if_free()
        if self._timer.isActive():
            self._window.banner.show_notice(
                msg("The language will change when the work that is under way has finished.")
            )

    def stop(self) -> None:
        self._timer.stop()

    def _succeed_if_free(self) -> None:
        old = self._window
        is_in_use = old.presenter.is_on or QApplication.activeModalWidget() is not None
        is_at_work = any(each.is_at_long_work for each in old.benches().values())
        if is_in_use or is_at_work or not old.workspace.settled:
            return
        self.stop()
        apply_language(preferences.recall("language"))
        old.remember_geometry()
        old.setEnabled(False)  # an edit made now would be left behind
        old.mishaps.stop()
        new = type(old)()
        _successors.add(new)
        new.workspace.take_over(old.workspace, partial(_hand_over, old, new))


def _hand_over(old: "MainWindow", new: "MainWindow") -> None:
    new.setGeometry(old.geometry())
    new.show()
    old.replaced.emit(new)
    old.close_now()
    _successors.discard(old)
    old.destroyed.connect(lambda: QTimer.singleShot(0, new, collect_everything))
    old.deleteLater()
