"""The menu bar, and the keys that work anywhere in the window."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QMenu

from app.lectures.menu import LectureMenu
from app.shell import language, preferences, theme
from app.shell.actions import add_action, late
from app.shell.registry import TABS
from app.shell.tab_host import AnyBench
from app.widgets.basics import without_mnemonics
from engine.core.folders import state_folder
from engine.core.messages import Message, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._add_file_menu(window.menuBar().addMenu(tr("&File")))
        self._add_edit_menu(window.menuBar().addMenu(tr("&Edit")))
        self._add_view_menu(window.menuBar().addMenu(tr("&View")))
        self.lectures = LectureMenu(window, window.menuBar().addMenu(tr("&Lessons")))
        self._add_help_menu(window.menuBar().addMenu(tr("&Help")))
        # Presenting hides the menu bar, and a hidden bar's keys do nothing.
        for menu in window.menuBar().findChildren(QMenu):
            window.addActions([each for each in menu.actions() if each.shortcuts()])

    def update(self) -> None:
        bench = self._window.bench
        undo, redo = (bench.history.undo_label, bench.history.redo_label) if bench else (None, None)
        self.undo.setEnabled(undo is not None)
        self.redo.setEnabled(redo is not None)
        self.undo.setText(
            tr("&Undo: {edit}", edit=without_mnemonics(undo)) if undo else tr("&Undo")
        )
        self.redo.setText(
            tr("&Redo: {edit}", edit=without_mnemonics(redo)) if redo else tr("&Redo")
        )
        for action in self._need_a_bench:
            action.setEnabled(bench is not None)
        for menu in (self._export, self.figures):
            menu.setEnabled(bench is not None)
        saves_lecture = self._window.workspace.saves_lecture
        self._save.setText(tr("&Save lesson") if saves_lecture else tr("&Save workspace"))
        self.lectures.update()

    def _add_file_menu(self, menu: QMenu) -> None:
        window, workspace = self._window, self._window.workspace
        add_action(menu, tr("&New workspace"), workspace.new, "Ctrl+N")
        add_action(menu, tr("&Open…"), window.doors.ask_files, "Ctrl+O")
        add_action(menu, tr("Open &folder…"), window.doors.ask_folder, "Ctrl+Shift+O")
        self.recent = menu.addMenu(tr("Open &recent"))
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self._save = add_action(menu, "", workspace.save, "Ctrl+S")
        add_action(menu, tr("Save workspace &as…"), workspace.save_as, "Ctrl+Shift+S")
        self._export = menu.addMenu(tr("&Export"))
        self._export.aboutToShow.connect(self._fill_export)
        self.figures = menu.addMenu(tr("F&igures"))
        for text, command, keys in (
            (tr("&Copy the view"), "copy_view", "Ctrl+Shift+C"),
            (tr("Save as a &figure…"), "save_figure", "Ctrl+E"),
            (tr("Save &steps as GIF, video or PDF…"), "save_steps", "Ctrl+Shift+E"),
        ):
            add_action(self.figures, text, late("app.figures.commands", command, window), keys)
        menu.addSeparator()
        add_action(menu, tr("&Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _add_edit_menu(self, menu: QMenu) -> None:
        self.undo = add_action(menu, "", self._on_bench(lambda bench: bench.undo()), "Ctrl+Z")
        self.redo = add_action(
            menu, "", self._on_bench(lambda bench: bench.redo()), "Ctrl+Shift+Z", "Ctrl+Y"
        )
        menu.addSeparator()
        add_action(
            menu, tr("&Paste a picture, table, text or file"), self._window.doors.paste, "Ctrl+V"
        )

    def _add_view_menu(self, menu: QMenu) -> None:
        window = self._window
        tabs = [("start", tr("Start")), *((entry.name, str(entry.title)) for entry in TABS)]
        for number, (name, title) in enumerate(tabs, 1):
            add_action(menu, title, partial(window.show_tab, name), f"Ctrl+{number}")
        menu.addSeparator()
        # A clicker sends PageDown and PageUp, and must work whatever has the focus.
        add_action(menu, tr("Next step"), partial(window.click, 1), "PgDown")
        add_action(menu, tr("Previous step"), partial(window.click, -1), "PgUp")
        self._need_a_bench = [
            add_action(
                menu,
                tr("Next page"),
                self._on_bench(lambda bench: bench.turn_by(1)),
                "Ctrl+PgDown",
            ),
            add_action(
                menu,
                tr("Previous page"),
                self._on_bench(lambda bench: bench.turn_by(-1)),
                "Ctrl+PgUp",
            ),
        ]
        menu.addSeparator()
        themes, languages = menu.addMenu(tr("&Theme")), menu.addMenu(tr("&Language (Язык)"))
        self.themes = _add_choices(themes, "theme", theme.CHOICES, window.choose_theme)
        self.languages = _add_choices(
            languages, "language", language.CHOICES, window.choose_language
        )

    def _add_help_menu(self, menu: QMenu) -> None:
        for text, module, function, keys in (
            (tr("About this &method"), "viewer", "show_help", "F1"),
            (tr("&Find a page, method or action…"), "palette", "show_palette", "Ctrl+K"),
            (tr("&Keyboard shortcuts"), "shortcuts", "show_shortcuts", "Ctrl+/"),
        ):
            add_action(menu, text, late(f"app.help.{module}", function, self._window), keys)
        menu.addSeparator()
        add_action(menu, tr("Show the &log folder"), _show_log_folder)
        add_action(menu, tr("&About Stepglass"), self._about).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def _on_bench(self, act: Callable[[AnyBench], object]) -> Callable[[], object]:
        return lambda: self._window.bench and act(self._window.bench)

    def _fill_recent(self) -> None:
        self.recent.clear()
        paths = preferences.recent_files()
        for path in paths:
            add_action(
                self.recent, without_mnemonics(path.name), partial(self._window.open_paths, [path])
            )
        self.recent.addSeparator()
        add_action(self.recent, tr("Clear this list"), self._clear_recent).setEnabled(bool(paths))

    def _clear_recent(self) -> None:
        preferences.clear_recent()
        self._window.start.show_recent()

    def _fill_export(self) -> None:
        if self._window.bench is not None:
            self._window.bench.fill_export_menu(self._export)

    def _about(self) -> None:
        from app.shell.about import About

        About(self._window).open()


def _add_choices(
    menu: QMenu, preference: str, choices: Mapping[str, Message], choose: Callable[[str], None]
) -> dict[str, QAction]:
    actions, group = {}, QActionGroup(menu)
    for choice, wording in choices.items():
        actions[choice] = action = add_action(menu, str(wording), partial(choose, choice))
        action.setCheckable(True)
        action.setChecked(choice == preferences.recall(preference, "system"))
        group.addAction(action)
    return actions


def _show_log_folder() -> None:
    state_folder().mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(state_folder()))
