"""Menu entries."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


def add_action(menu: QMenu, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())  # without the `checked` that Qt would pass
    action.setShortcuts([QKeySequence(key) for key in keys])
    return action


def late(module: str, function: str, *arguments: object) -> Callable[[], object]:
    """A call whose module is imported only then, so that the window opens sooner."""
    return lambda: getattr(import_module(module), function)(*arguments)
