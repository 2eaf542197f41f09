"""Computes every scene of a lesson once, behind a curtain."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from app.lectures.catalogue import BuiltIn
from app.lectures.moments import hold_on_to, visit
from app.lectures.scene import Lecture, Scene
from app.shell import theme
from app.shell.history import History
from app.shell.loading import import_with_pauses
from app.shell.tasks import Task
from app.widgets.basics import button, column, label, row
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class Curtain(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, autoFillBackground=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.is_cancelled = False
        self.title, self.text = label(role="title", wrap=True), label(role="muted")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedWidth(16 * theme.WIDE)
        cancel = button(msg("Cancel"), self._cancel)
        centred = (row(None, ..., each, ...) for each in (self._bar, cancel))
        column(self, ..., self.title, self.text, *centred, ..., spacing=theme.LARGE)
        window.installEventFilter(self)
        self.setGeometry(window.rect())
        self.show()

    def tell(self, title: object, done: int, scenes: int) -> None:
        self.title.setText(str(title))
        self.text.setText(
            tr("Computing scene {scene} of {scenes}…", scene=done + 1, scenes=scenes)
            if scenes
            else tr("Preparing the lesson…")
        )
        self._bar.setMaximum(scenes)
        self._bar.setValue(done)

    def event(self, event: QEvent) -> bool:
        """No key reaches the pages behind it, which would put the scenes out of step."""
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        self.is_cancelled |= event.key() == Qt.Key.Key_Escape
        event.accept()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def _cancel(self) -> None:
        self.is_cancelled = True


Preparation = Callable[[Curtain], Task]


def behind_curtain(window: "MainWindow", preparation: Preparation, keeps_tabs: bool) -> Task:
    """The tabs get their undo history back, or all of their state if they are to be kept."""
    benches, tab = window.benches(), window.tab_name
    before = {name: (each.state(), each.history.copy()) for name, each in benches.items()}
    curtain = Curtain(window)
    try:
        for _ in preparation(curtain):
            if curtain.is_cancelled:
                break
            curtain.setFocus()
            yield
    finally:
        curtain.hide()
        curtain.deleteLater()
    puts_back = keeps_tabs or window.lecturer.scene is None
    for name, bench in window.benches().items():
        if puts_back:
            state, history = before.get(name, (None, History(bench.sample())))
            bench.restore(state)
            bench.history = history
        else:
            bench.history = History(bench.document)
    if puts_back:
        window.show_tab(tab)


def warm_up(window: "MainWindow", lecture: Lecture, curtain: Curtain) -> Task:
    """Last scene first, so that each tab is left at its first scene."""
    for done, scene in enumerate(reversed(lecture.scenes)):
        curtain.tell(lecture.title, done, len(lecture.scenes))
        yield from _rehearse(window, scene)


def compose(
    window: "MainWindow", built_in: BuiltIn, adopt: Callable[[Lecture], None], curtain: Curtain
) -> Task:
    curtain.tell(built_in.title, 0, 0)
    window.show_tab(built_in.tab)
    while (bench := window.hosts[built_in.tab].bench) is None:
        yield
    while (module := import_with_pauses(built_in.module)) is None:
        yield
    scenes: list[Scene] = []
    for cue in module.SCRIPT.cues:
        curtain.tell(built_in.title, len(scenes), len(module.SCRIPT.cues))
        selection = (cue.fields["selection"] or bench.selection_type()).changed()
        draft = Scene(tab=built_in.tab, **{**cue.fields, "selection": selection})
        yield from visit(window, draft, 0)
        yield
        is_posed = (bench.page.name, bench.document) == (draft.page, draft.document)
        if not is_posed or bench.page.shown_job != bench.page.job():
            return  # it failed, and the banner says why, or a dropped file has come between
        scenes.append(cue.tell(bench.page.result).fill(draft, bench.page.player.length))
        yield from _rehearse(window, scenes[-1])
    adopt(Lecture(title=str(built_in.title), scenes=tuple(scenes)))


def _rehearse(window: "MainWindow", scene: Scene) -> Task:
    yield from visit(window, scene, scene.pictured_step)
    yield  # for the layout
    bench = window.benches()[scene.tab]
    if not bench.out_of_date and bench.page.result is not None:
        hold_on_to(window, scene)
    yield
