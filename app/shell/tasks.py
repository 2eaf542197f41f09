"""Work for the GUI thread that takes several turns of the event loop."""

from collections.abc import Generator
from inspect import GEN_RUNNING, getgeneratorstate

from PySide6.QtCore import QObject, Qt, QTimer, Signal

Task = Generator[None, None, None]
"""It gives the window a turn at each `yield`."""


def _is_running(task: Task) -> bool:
    """An import within it may pause to let events through."""
    return getgeneratorstate(task) == GEN_RUNNING


class TaskRunner(QObject):
    """Runs one task at a time, a turn for each round of the event loop."""

    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task: Task | None = None
        self._timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.take_turn)

    def start(self, task: Task) -> None:
        self.stop()
        self.task = task
        self._timer.start()

    def stop(self) -> None:
        task, self.task = self.task, None
        self._timer.stop()
        if task is not None and not _is_running(task):
            task.close()

    def take_turn(self) -> None:
        task = self.task
        if task is None or _is_running(task):
            return
        if next(task, self) is self and task is self.task:
            self.stop()
            self.finished.emit()
