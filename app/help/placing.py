"""Where help appears, and how large its type is."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

if TYPE_CHECKING:
    from app.shell.window import MainWindow


def magnification(window: "MainWindow") -> float:
    """That of the slide, while presenting."""
    show = window.presenter.show
    return 1.0 if show is None else max(show.stage.magnification, 1.0)


def grown_font(growth: float) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * growth)
    return font


def own_window(window: "MainWindow") -> QWidget:
    """The lecturer's own screen if there is one, so that the audience sees no searching."""
    show = window.presenter.show
    return window if show is None or show.console is None else show.console


def centred(size: QSize, over: QWidget) -> QRect:
    """Never beyond the screen, with room for a title bar."""
    room = over.screen().availableGeometry().united(over.geometry()).adjusted(8, 32, -8, -8)
    place = QRect(over.pos(), size.boundedTo(room.size()))
    place.moveCenter(over.geometry().center())
    place.moveLeft(min(max(place.left(), room.left()), room.right() + 1 - place.width()))
    place.moveTop(min(max(place.top(), room.top()), room.bottom() + 1 - place.height()))
    return place


def bring_up(dialog: QWidget) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
