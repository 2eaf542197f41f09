"""The open lesson: its scenes, which of them is on show, and where the clicker leads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPixmap

from app.lectures.aside import Aside
from app.lectures.catalogue import BUILT_IN, BuiltIn
from app.lectures.look import Look
from app.shell.history import History
from app.shell.tasks import Task, TaskRunner
from engine.core.messages import Message, tr

if TYPE_CHECKING:
    from app.lectures.preparation import Preparation
    from app.lectures.scene import Lecture, Scene
    from app.shell.window import MainWindow


class Lecturer(QObject):
    edited = Signal()  # the lesson itself has changed
    moved = Signal()  # another scene, step or look is on show
    ended = Signal()  # the clicker was pressed at the very end

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.history: History[Lecture] | None = None
        self.place = 0
        self.look, self.aside = Look(), Aside(window)
        self.is_preparing = False
        self._window = window
        self._built_in: BuiltIn | None = None
        self._pictures: list[tuple[Scene, QPixmap]] = []
        self._runner = TaskRunner(self)
        self._runner.finished.connect(self.moved)
        self.moved.connect(self._confine_quiz)

    @property
    def lecture(self) -> "Lecture | None":
        return None if self.history is None else self.history.document

    @property
    def scenes(self) -> "tuple[Scene, ...]":
        return () if self.lecture is None else self.lecture.scenes

    @property
    def scene(self) -> "Scene | None":
        return self.scenes[self.place] if self.place < len(self.scenes) else None

    @property
    def settled(self) -> bool:
        return self._runner.task is None

    @property
    def file_stem(self) -> str:
        title = re.sub(r'[\\/:*?"<>|\0]+', " ", self.lecture.title if self.lecture else "")
        return " ".join(title.split())[:80] or tr("My lesson")

    @property
    def is_on_scene(self) -> bool:
        """Its page is on show, though perhaps with other settings."""
        scene, bench = self.scene, self._window.bench
        if scene is None or bench is None:
            return False
        return (scene.tab, scene.page) == (self._window.tab_name, bench.page.name)

    @property
    def has_strayed(self) -> bool:
        scene, bench = self.scene, self._window.bench
        if scene is None or not self.settled:
            return False
        if bench is None or not self.is_on_scene:
            return True
        return scene.document not in (bench.document, bench.document_on_show())

    def holds(self, document: object) -> bool:
        return self.is_preparing or any(document == scene.document for scene in self.scenes)

    def picture_of(self, scene: "Scene") -> QPixmap:
        """Empty until the scene has been on show."""
        same = (picture for own, picture in reversed(self._pictures) if scene.looks_like(own))
        return next(same, QPixmap())

    def remember_picture(self, scene: "Scene", picture: QPixmap) -> None:
        self._pictures.append((scene, picture))

    # Opening and editing.

    def open(self, lecture: "Lecture | None", keeps_tabs: bool = False) -> None:
        """Plays it through once out of sight, so that no scene will keep anyone waiting."""
        self.stop()
        self.aside.forget()
        self._built_in, self._pictures, self.place = None, [], 0
        self.history = None if lecture is None else History(lecture)
        for bench in self._window.benches().values():
            bench.shelf.kept.clear()
        if lecture is not None:
            from app.lectures.preparation import warm_up

            self._prepare(partial(warm_up, self._window, lecture), keeps_tabs)
        self.edited.emit()
        self.moved.emit()

    def open_built_in(self, name: str) -> None:
        self._window.workspace.new(partial(self._compose, BUILT_IN[name]))

    def take_over(self, other: "Lecturer", is_edited: bool) -> None:
        """From a window in another language. A built-in lesson changes its language too."""
        if other._built_in is not None and not is_edited and other.lecture is not None:
            self._compose(other._built_in, keeps_tabs=True)
        else:
            self.open(other.lecture, keeps_tabs=True)
            self.history = other.history
        self.place, self.aside.states = other.place, other.aside.states

    def edit(self, lecture: "Lecture", label: Message, gesture: object = None) -> None:
        if self.history is None:
            self.history = History(lecture.changed(scenes=()))
        self.history.push(lecture, label, gesture)
        self.catch_up()

    def edit_scene(self, label: Message, gesture: object = None, **changes: object) -> None:
        if self.lecture is not None and self.scene is not None:
            scene = self.scene.changed(**changes)
            self.edit(self.lecture.spliced(self.place, self.place + 1, scene), label, gesture)

    def catch_up(self) -> None:
        self.place = max(min(self.place, len(self.scenes) - 1), 0)
        self.edited.emit()
        self.moved.emit()

    def stop(self) -> None:
        self._runner.stop()

    # Moving.

    def show_scene(self, number: int, from_its_end: bool = False) -> None:
        if 0 <= number < len(self.scenes) and not self.is_preparing:
            self.place = number
            self._begin(self._visit(self.scenes[number], from_its_end))

    def return_to_scene(self) -> None:
        self.show_scene(self.place)

    def forward(self) -> None:
        """The clicker. On another page than the scene's, it steps that, and then comes back."""
        bench = self._window.bench
        if not self.settled:
            return
        if bench is None:
            self.return_to_scene()
            return
        player = bench.page.player
        steps = self._steps(player.length)
        later = bisect_right(steps, player.step)
        if player.is_asking:
            player.forward()
        elif later < len(steps):
            player.advance_to(steps[later])
        elif not self.is_on_scene:
            self.return_to_scene()
        elif self.place + 1 < len(self.scenes):
            self.show_scene(self.place + 1)
        else:
            self.ended.emit()
        self.moved.emit()

    def back(self) -> None:
        bench = self._window.bench
        if bench is None or self.is_preparing:
            return
        player = bench.page.player
        steps = self._steps(player.length)
        if player.is_asking:
            player.back()
        elif self.settled and (earlier := bisect_left(steps, player.step)):
            player.go_to(steps[earlier - 1])
        elif self.is_on_scene:
            self.show_scene(self.place - 1, from_its_end=True)
        self.moved.emit()

    def _steps(self, length: int) -> Sequence[int]:
        return self._stops(length) or range(length)

    def _confine_quiz(self) -> None:
        if (bench := self._window.bench) is not None and self.scene is not None:
            bench.page.player.quiz.stops = self._stops

    def _stops(self, length: int) -> Sequence[int] | None:
        """None away from the scene. A changed setting may have changed the trace's length."""
        if self.scene is None or not self.is_on_scene:
            return None
        stops = {min(step, length - 1) for step in self.scene.steps}
        runs_to_end = self.scene.last == self.scene.length - 1
        return sorted(stops | {length - 1} if runs_to_end else stops)

    def _visit(self, scene: "Scene", from_its_end: bool) -> Task:
        from app.lectures.moments import visit

        self.aside.make_way(scene.tab)
        yield from visit(self._window, scene, scene.last if from_its_end else scene.first)

    # Work that takes several turns of the event loop.

    def _compose(self, built_in: BuiltIn, keeps_tabs: bool = False) -> None:
        from app.lectures.preparation import compose

        def adopt(lecture: "Lecture") -> None:
            self.history, self._built_in = History(lecture), built_in
            self._window.workspace.take_lecture_as_saved()

        self._prepare(partial(compose, self._window, built_in, adopt), keeps_tabs)

    def _prepare(self, preparation: "Preparation", keeps_tabs: bool) -> None:
        from app.lectures.preparation import behind_curtain

        def run() -> Task:
            self.is_preparing = True
            try:
                yield from behind_curtain(self._window, preparation, keeps_tabs)
            finally:
                self.is_preparing = False
            self.catch_up()
            if self.scene is not None and not keeps_tabs:
                yield from self._visit(self.scene, False)

        self._begin(run())

    def _begin(self, task: Task) -> None:
        self._runner.start(task)
        self._runner.take_turn()
