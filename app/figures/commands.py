"""What the menus call."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from app.figures.dialog import recalled_style, theme_on_show
from app.figures.lecture_dialogs import HandoutDialog, WebPageDialog
from app.figures.page_dialogs import FigureDialog, StepsDialog
from app.figures.settings import Style
from app.figures.studio import Studio
from app.figures.views import views_of
from app.lectures.scene import Lecture
from app.shell.page import Page
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow


def copy_view(window: "MainWindow", view: str = "main") -> None:
    """At the size and type size of the last figure that was saved, in the window's theme."""
    if _page_of(window) is None:
        return
    style = recalled_style(FigureDialog.name, Style())
    style = style.changed(view=view, theme=theme_on_show(), why=False, caption=view == "page")
    studio = Studio(window)
    try:
        for _ in studio.pose(style):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        QApplication.clipboard().setImage(studio.easel.picture())
    finally:
        studio.close()
    window.banner.show_notice(msg("Copied. Paste it into a slide or a document."))


def save_figure(window: "MainWindow", view: str = "page") -> None:
    if page := _page_of(window):
        FigureDialog(window, page, view).open()


def save_steps(window: "MainWindow", view: str = "page") -> None:
    if page := _page_of(window):
        StepsDialog(window, page, view).open()


def save_handout(window: "MainWindow") -> None:
    if lecture := _lecture_of(window):
        HandoutDialog(window, lecture).open()


def save_web_page(window: "MainWindow") -> None:
    if lecture := _lecture_of(window):
        WebPageDialog(window, lecture).open()


def offer_menu(window: "MainWindow", position: QPoint) -> None:
    if window.bench is None or window.bench.page.result is None:
        return
    under = [
        name
        for name, view in views_of(window.bench.page).items()
        if view.rect().contains(view.mapFromGlobal(position))
    ]
    if not under:
        return
    view, menu = under[-1], QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if view != "page":
        menu.addAction(tr("&Copy this picture"), partial(copy_view, window, view))
    menu.addAction(tr("Copy the whole &page"), partial(copy_view, window, "page"))
    menu.addSeparator()
    menu.addAction(tr("Save as a &figure…"), partial(save_figure, window, view))
    menu.addAction(tr("Save &steps as GIF, video or PDF…"), partial(save_steps, window, view))
    menu.popup(position)


def _page_of(window: "MainWindow") -> Page[Any, Any] | None:
    bench = window.bench
    if bench is not None and bench.page.result is not None and window.lecturer.settled:
        return bench.page
    window.banner.show_notice(msg("There is no finished picture on show to make a figure of."))
    return None


def _lecture_of(window: "MainWindow") -> Lecture | None:
    if window.lecturer.scenes and not window.lecturer.is_preparing:
        return window.lecturer.lecture
    window.banner.show_notice(msg("Open a lesson first, or add a moment to one."))
    return None
