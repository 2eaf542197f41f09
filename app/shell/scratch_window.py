"""A window for a command that nobody sits at."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

from app.shell import preferences
from app.shell.window import MainWindow
from engine.core.errors import StepglassError

_CALM_ROUNDS = 3  # one piece of work may start the next, and a layout takes several rounds


@contextmanager
def scratch_window() -> Iterator[MainWindow]:
    """The user's preferences and autosaves stay out of it, and its bugs are printed."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        window = MainWindow()
        window.mishaps.happened.connect(lambda details: print(details, file=sys.stderr))
        try:
            yield window
        finally:
            window.close_now()
            preferences.finish_writing()  # Windows removes no folder with an open file in it


def wait_until(window: MainWindow, done: Callable[[], bool], check: Callable[[], None]) -> None:
    """An error that the window shows is raised. `check` may end the wait by raising another."""
    calm_rounds = 0
    while calm_rounds < _CALM_ROUNDS:
        QApplication.processEvents()
        check()
        if window.banner.error is not None:
            raise StepglassError(window.banner.error)
        calm_rounds = calm_rounds + 1 if done() else 0
        time.sleep(0.001)
