"""One way of looking at a workbench's document: pictures, a Why panel and a player."""

from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.arrangement import Arrangement
from app.widgets.basics import column
from app.widgets.player import Player
from app.widgets.why import WhyPanel
from engine.core.messages import Message

if TYPE_CHECKING:
    from app.shell.workbench import Workbench

Bench = TypeVar("Bench", bound="Workbench[Any, Any]")
Result = TypeVar("Result")


class Page(QWidget, Generic[Bench, Result]):
    """A subclass says what to compute (`job`), and draws the result, a step and the selection."""

    name: ClassVar[str]
    title: ClassVar[Message]
    settings_field: ClassVar[str | None] = None  # the document's field that the form edits

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench
        self.result: Result | None = None
        self._colours = theme.colours()
        self.shown_job: Job[Result] | None = None
        self.arrangement = Arrangement()
        column(self, self.arrangement)
        self.why = WhyPanel()
        self.side = QWidget()  # the page's own part of the left panel, under the settings
        self.player = Player()
        self.player.stepped.connect(self.show_step)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._wake(False)

    def take_result(self, job: Job[Result], result: Result) -> None:
        self.shown_job, self.result = job, result
        self._wake(True)
        self.show_result(result)

    @property
    def is_enlarged(self) -> bool:
        return any(each.is_enlarged for each in self.findChildren(Arrangement))

    def enlarge(self, enlarged: bool) -> None:
        """The main picture then has the charts' room too."""
        for each in self.findChildren(Arrangement):
            each.enlarge(enlarged)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            QTimer.singleShot(0, self, self.follow_theme)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.follow_theme)

    def follow_theme(self) -> None:
        """Regions and other pictures are coloured when they are made, not when they are painted."""
        if self._colours is not theme.colours():
            self._colours = theme.colours()
            if self.result is not None and self.bench.worker.progress is None:
                step = self.player.step
                self.show_result(self.result)
                self.show_selection()
                self.player.seek(step)

    def _wake(self, awake: bool) -> None:
        """Until there is a result, the page's controls have nothing to act on."""
        for part in (self.arrangement, self.why):
            part.setEnabled(awake)

    def job(self) -> Job[Result]:
        """What the bench's document asks for. Pages whose jobs are equal share one result."""
        raise NotImplementedError

    def show_document(self) -> None:
        """Bring the page's own controls up to date, before its job has run."""

    def show_result(self, result: Result) -> None:
        """Draw a new result, and give its trace to the player."""
        raise NotImplementedError

    def show_step(self, step: int) -> None:
        raise NotImplementedError

    def show_selection(self) -> None:
        """Follow the bench's selection. Called only once there is a result."""
        raise NotImplementedError
