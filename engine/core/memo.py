"""Remembers a function's last result, so that one edit does not redo all the work before it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from engine.core.progress import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKS = 0.02


@contextmanager
def holding(lock: threading.Lock, progress: Progress) -> Iterator[None]:
    """The wait for it can be cancelled."""
    while not lock.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
        progress.check()
    try:
        yield
    finally:
        lock.release()


class Memo(Generic[Result]):
    """Calls `function(*arguments, progress)`. A second thread waits for the first one's result."""

    def __init__(self, function: Callable[..., Result]) -> None:
        self._function = function
        self._last: tuple[tuple[object, ...], Result] | None = None
        self._lock = threading.Lock()

    def __call__(self, *arguments: object, progress: Progress) -> Result:
        with holding(self._lock, progress):
            if self._last is None or self._last[0] != arguments:
                self._last = arguments, self._function(*arguments, progress)
            return self._last[1]
