"""Remembers a function's last result, so that one edit does not redo all the work before it."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from engine.core.language import language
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
            key = (*arguments, language().code)  # a result may hold words
            if self._last is None or self._last[0] != key:
                self._last = key, self._function(*arguments, progress)
            return self._last[1]


class Shelf:
    """Results for many items, such as files. Each job keeps only those that it asked for."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._asked: set[Hashable] = set()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        self._asked.add(key)
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]  # type: ignore[no-any-return]

    def clear_out(self) -> None:
        """Call it when a job is done."""
        self._kept = {key: each for key, each in self._kept.items() if key in self._asked}
        self._asked = set()
