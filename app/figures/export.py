"""An export: the GUI thread paints in short turns, and a worker encodes and writes."""

import queue
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from app.shell.jobs import Job, Worker
from app.shell.tasks import Task, TaskRunner
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress

Piece = TypeVar("Piece")
Pieces = Generator[Piece | None, None, None]
"""What is to be written. A None only gives the window a turn."""

_SECONDS_A_TURN = 0.015
_SECONDS_BETWEEN_CHECKS = 0.02
_END = object()


@dataclass(frozen=True)
class Product(Generic[Piece]):
    make: Callable[[Progress], Pieces[Piece]]
    write: Callable[[Iterator[Piece], Progress], object]  # on the worker, so it holds no Qt object


def in_turns(work: Iterator[None]) -> Task:
    """For work that yields far more often than the window needs."""
    due = time.monotonic() + _SECONDS_A_TURN
    for _ in work:
        if time.monotonic() > due:
            yield
            due = time.monotonic() + _SECONDS_A_TURN


class Runner(TaskRunner):
    """Stops at a fault, and tells of it."""

    failed = Signal(object)  # a `StepglassError`

    def take_turn(self) -> None:
        try:
            super().take_turn()
        except StepglassError as error:
            self.stop()
            self.failed.emit(error)
        except Exception:
            self.stop()
            self.failed.emit(StepglassError(msg("Nothing was saved.")))
            raise  # a bug, which the window reports


class Exporter(QObject):
    done = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker, self._runner = Worker(self), Runner(self)
        self._runner.failed.connect(self._fail)
        self.worker.busy_changed.connect(self._follow_worker)

    def start(self, product: Product[Any]) -> None:
        belt: queue.Queue[object] = queue.Queue(2)  # so memory does not grow with the frames
        self.worker.submit(Job(_write, product.write, belt), lambda _: self.done.emit(), self._fail)
        assert self.worker.progress is not None
        self._runner.start(_feed(product.make(self.worker.progress), belt))

    def _follow_worker(self) -> None:
        if self.worker.progress is None:
            self._runner.stop()

    def _fail(self, error: StepglassError) -> None:
        self.worker.cancel()
        self.failed.emit(error)


def _feed(pieces: Pieces[object], belt: "queue.Queue[object]") -> Task:
    def put(piece: object) -> Task:
        while belt.full():
            yield
        belt.put(piece)

    try:
        for piece in pieces:
            if piece is not None:
                yield from put(piece)
            yield
    finally:
        pieces.close()
    yield from put(_END)


def _write(
    write: Callable[[Iterator[Any], Progress], object],
    belt: "queue.Queue[object]",
    progress: Progress,
) -> None:
    def take() -> object:
        while True:
            progress.check()
            try:
                return belt.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except queue.Empty:
                continue

    def pieces() -> Iterator[object]:
        while (piece := take()) is not _END:
            yield piece
        progress.begin(msg("Finishing the file"))

    write(pieces(), progress)
