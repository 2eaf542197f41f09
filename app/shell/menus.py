"""The menu bar, and the keys that work anywhere in the window."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from app.shell import preferences, theme
from app.shell.registry import TABS
from app.shell.tab_host import AnyBench
from app.widgets.basics import without_mnemonics
from engine.core.folders import state_folder
from engine.core.messages import tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._add_file_menu(window.menuBar().addMenu(tr("&File")))
        self._add_edit_menu(window.menuBar().addMenu(tr("&Edit")))
        self._add_view_menu(window.menuBar().addMenu(tr("&View")))
        self._add_help_menu(window.menuBar().addMenu(tr("&Help")))

    def update(self) -> None:
        bench = self._window.bench
        undo, redo = (bench.history.undo_label, bench.history.redo_label) if bench else (None, None)
        self.undo.setEnabled(undo is not None)
        self.redo.setEnabled(redo is not None)
        self.undo.setText(tr("&Undo {edit}", edit=without_mnemonics(undo or "")))
        self.redo.setText(tr("&Redo {edit}", edit=without_mnemonics(redo or "")))
        for action in self._need_a_bench:
            action.setEnabled(bench is not None)
        self._export.setEnabled(bench is not None)

    def _add_file_menu(self, menu: QMenu) -> None:
        window, workspace = self._window, self._window.workspace
        _add(menu, tr("&New workspace"), workspace.new, "Ctrl+N")
        _add(menu, tr("&Open…"), window.ask_files, "Ctrl+O")
        _add(menu, tr("Open &folder…"), window.ask_folder, "Ctrl+Shift+O")
        self.recent = menu.addMenu(tr("Open &recent"))
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        _add(menu, tr("&Save workspace"), workspace.save, "Ctrl+S")
        _add(menu, tr("Save workspace &as…"), workspace.save_as, "Ctrl+Shift+S")
        self._export = menu.addMenu(tr("&Export"))
        self._export.aboutToShow.connect(self._fill_export)
        menu.addSeparator()
        _add(menu, tr("&Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _add_edit_menu(self, menu: QMenu) -> None:
        self.undo = _add(menu, "", self._on_bench(lambda bench: bench.undo()), "Ctrl+Z")
        self.redo = _add(
            menu, "", self._on_bench(lambda bench: bench.redo()), "Ctrl+Shift+Z", "Ctrl+Y"
        )
        menu.addSeparator()
        _add(menu, tr("&Paste a picture, table, text or file"), self._window.paste, "Ctrl+V")

    def _add_view_menu(self, menu: QMenu) -> None:
        window = self._window
        tabs = [("start", tr("Start")), *((entry.name, str(entry.title)) for entry in TABS)]
        for number, (name, title) in enumerate(tabs, 1):
            _add(menu, title, partial(window.show_tab, name), f"Ctrl+{number}")
        menu.addSeparator()
        # A clicker sends PageDown and PageUp, and must work whatever has the focus.
        self._need_a_bench = [
            _add(
                menu,
                tr("Next step"),
                self._on_bench(lambda bench: bench.page.player.forward()),
                "PgDown",
            ),
            _add(
                menu,
                tr("Previous step"),
                self._on_bench(lambda bench: bench.page.player.back()),
                "PgUp",
            ),
            _add(
                menu,
                tr("Next page"),
                self._on_bench(lambda bench: bench.turn_by(1)),
                "Ctrl+PgDown",
            ),
            _add(
                menu,
                tr("Previous page"),
                self._on_bench(lambda bench: bench.turn_by(-1)),
                "Ctrl+PgUp",
            ),
        ]
        menu.addSeparator()
        themes, group = menu.addMenu(tr("&Theme")), QActionGroup(menu)
        self.themes = {}
        for choice, wording in theme.CHOICES.items():
            self.themes[choice] = action = _add(
                themes, str(wording), partial(window.choose_theme, choice)
            )
            action.setCheckable(True)
            action.setChecked(choice == preferences.recall("theme", "system"))
            group.addAction(action)

    def _add_help_menu(self, menu: QMenu) -> None:
        _add(menu, tr("Show the &log folder"), _show_log_folder)
        _add(menu, tr("&About Stepglass"), self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _on_bench(self, act: Callable[[AnyBench], object]) -> Callable[[], object]:
        return lambda: self._window.bench and act(self._window.bench)

    def _fill_recent(self) -> None:
        self.recent.clear()
        paths = preferences.recent_files()
        for path in paths:
            _add(
                self.recent, without_mnemonics(path.name), partial(self._window.open_paths, [path])
            )
        self.recent.addSeparator()
        _add(self.recent, tr("Clear this list"), self._clear_recent).setEnabled(bool(paths))

    def _clear_recent(self) -> None:
        preferences.clear_recent()
        self._window.start.show_recent()

    def _fill_export(self) -> None:
        if self._window.bench is not None:
            self._window.bench.fill_export_menu(self._export)

    def _about(self) -> None:
        from app.shell.about import About

        About(self._window).open()


def _add(menu: QMenu, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())  # without the `checked` that Qt would pass
    action.setShortcuts([QKeySequence(key) for key in keys])
    return action


def _show_log_folder() -> None:
    state_folder().mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(state_folder()))
