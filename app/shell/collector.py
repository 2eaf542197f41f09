"""Runs Python's cycle collector on the GUI thread only: elsewhere it could destroy Qt objects."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_YOUNG_OBJECTS, _YOUNG_PASSES, _MIDDLE_PASSES = 2000, 10, 10
_MODULES_OF_A_LIBRARY = 5

_modules = 0


def collect_on_gui_thread(parent: QObject) -> None:
    gc.disable()
    timer = QTimer(parent, interval=100)
    timer.timeout.connect(_collect_if_due)
    timer.start()


def exempt_what_exists() -> None:
    """For when libraries have loaded: looking through their objects would stall the window."""
    gc.freeze()


def collect_everything() -> None:
    """For when a whole window has gone: much of it was exempt."""
    gc.unfreeze()
    gc.collect()
    exempt_what_exists()


def _collect_if_due() -> None:
    young, young_passes, middle_passes = gc.get_count()
    global _modules
    modules_before, _modules = _modules, len(sys.modules)
    is_importing = _modules > modules_before + _MODULES_OF_A_LIBRARY
    if is_importing or young > 10 * _YOUNG_OBJECTS * _YOUNG_PASSES:
        exempt_what_exists()  # only an import or the compiler makes so many at once
    elif young > _YOUNG_OBJECTS:
        gc.collect(2 if middle_passes > _MIDDLE_PASSES else int(young_passes > _YOUNG_PASSES))
