"""The Lessons menu."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from app.lectures.catalogue import LAB_LECTURES, MAIN_LECTURES, BuiltIn
from app.shell.actions import add_action, late
from app.widgets import quiz_switch
from app.widgets.basics import without_mnemonics
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class LectureMenu:
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        self._window, self.menu = window, menu
        lecturer, workspace = window.lecturer, window.workspace
        self.present = add_action(menu, tr("&Present"), window.presenter.toggle, "F5", "Shift+F5")
        self.pins = menu.addMenu(tr("P&in settings"))
        self.pins.aboutToShow.connect(late("app.lectures.pins", "fill_pin_menu", window, self.pins))
        self.quiz = add_action(menu, tr("Predict the next &step"), self._switch_quiz, "Ctrl+G")
        self.quiz.setCheckable(True)
        menu.aboutToShow.connect(lambda: self.quiz.setChecked(quiz_switch.is_on()))
        menu.addSeparator()
        self._add = add_action(menu, tr("&Add this moment"), window.add_moment, "Ctrl+M")
        figures = "app.figures.commands"
        self._need_scenes = [
            add_action(menu, text, run, *keys)
            for text, run, *keys in (
                (tr("List and &edit the scenes…"), window.edit_lecture, "Ctrl+L"),
                (tr("&Return to the scene"), lecturer.return_to_scene, "Ctrl+R"),
                (
                    tr("&Next scene"),
                    lambda: lecturer.show_scene(lecturer.place + 1),
                    "Shift+PgDown",
                ),
                (
                    tr("Pre&vious scene"),
                    lambda: lecturer.show_scene(lecturer.place - 1),
                    "Shift+PgUp",
                ),
                (tr("Save &lesson as…"), workspace.save_lecture_as),
                (tr("Save as a PDF &handout…"), late(figures, "save_handout", window)),
                (tr("Save as a &web page…"), late(figures, "save_web_page", window)),
                (tr("&Close the lesson"), workspace.close_lecture),
            )
        ]
        menu.addSeparator()
        add_built_in(menu, lecturer.open_built_in, MAIN_LECTURES)
        add_built_in(menu.addMenu(tr("Lessons on the la&bs")), lecturer.open_built_in, LAB_LECTURES)

    def _switch_quiz(self) -> None:
        quiz_switch.turn(not quiz_switch.is_on())
        bench = self._window.bench
        if quiz_switch.is_on() and (bench is None or bench.page.player.quiz.offered is None):
            self._window.banner.show_notice(
                msg(
                    "This page has no questions. They will come where windows are tested, pairs "
                    "are merged, branches are cut and hypotheses are dropped."
                )
            )

    def update(self) -> None:
        self._add.setEnabled(self._window.bench is not None)
        for action in self._need_scenes:
            action.setEnabled(bool(self._window.lecturer.scenes))


def add_built_in(
    menu: QMenu, open_it: Callable[[str], object], lectures: Sequence[BuiltIn]
) -> None:
    for each in lectures:
        add_action(menu, without_mnemonics(each.title), partial(open_it, each.name))
