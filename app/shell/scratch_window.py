"""A window for a command that nobody sits at."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from app.shell import preferences
from app.shell.window import MainWindow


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
