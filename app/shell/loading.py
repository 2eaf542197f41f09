"""Loads a workbench, and opens its pages, without stalling the window.

Its engine code and libraries load on a worker. The rest uses PySide, which can crash when two
threads are inside it, so that part is imported on the GUI thread, with pauses for events.
"""

import sys
import time
from functools import partial
from importlib import import_module
from importlib.abc import MetaPathFinder
from threading import Event, current_thread, main_thread
from types import ModuleType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from app.shell.jobs import Worker
from engine.core.progress import Progress

_SECONDS_BETWEEN_PAUSES = 0.02
_MS_A_TURN, _LONGEST_WAIT_SECONDS = 5, 0.3


def import_engine_code(name: str, _: Progress) -> None:
    import_module(name)


def import_with_pauses(name: str) -> ModuleType | None:
    """None if called from within a pause of another such import: try again later."""
    if any(isinstance(finder, _Pauser) for finder in sys.meta_path):
        return None
    pauser = _Pauser()
    sys.meta_path.insert(0, pauser)
    try:
        return import_module(name)
    finally:
        sys.meta_path.remove(pauser)


def paint_then_work(widget: QWidget, worker: Worker) -> None:
    """For a page that has just been built: painting it gets a turn of its own.

    The next job waits for that, since painting crawls while a job holds the GIL.
    """
    painted = Event()

    def paint() -> None:
        widget.setUpdatesEnabled(True)
        QTimer.singleShot(_MS_A_TURN, widget, lambda: painted.set())

    widget.setUpdatesEnabled(False)
    worker.afterwards(partial(painted.wait, _LONGEST_WAIT_SECONDS))
    QTimer.singleShot(_MS_A_TURN, widget, paint)


class _Pauser(MetaPathFinder):
    """Finds nothing, but is asked before each module is loaded."""

    def __init__(self) -> None:
        self._next_pause = time.monotonic() + _SECONDS_BETWEEN_PAUSES

    def find_spec(self, *_: object, **__: object) -> None:
        if current_thread() is main_thread() and time.monotonic() > self._next_pause:
            self._next_pause = float("inf")
            QApplication.processEvents()
            self._next_pause = time.monotonic() + _SECONDS_BETWEEN_PAUSES
