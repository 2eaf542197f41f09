"""The actions of the menu bar, read from the menus themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


@dataclass(frozen=True)
class MenuAction:
    menus: tuple[str, ...]  # the titles on the way to it, with their mnemonics
    action: QAction
    is_enabled: bool

    @property
    def title(self) -> str:
        return plain(self.action.text())

    @property
    def keys(self) -> tuple[str, ...]:
        native = QKeySequence.SequenceFormat.NativeText
        return tuple(each.toString(native) for each in self.action.shortcuts())


def plain(text: str) -> str:
    """A menu's text as it is shown."""
    return re.sub(r"&(.)", r"\1", text)


def menu_actions(owner: QWidget, menus: tuple[str, ...] = ()) -> Iterator[MenuAction]:
    for action in owner.actions():
        if (menu := QMenu.menuInAction(action)) is not None:
            if menu.isEnabled():
                menu.aboutToShow.emit()  # some are filled only then
            yield from menu_actions(menu, (*menus, action.text()))
        elif action.text() and action.isVisible():
            yield MenuAction(menus, action, action.isEnabled() and owner.isEnabled())
