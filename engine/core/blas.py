"""Keeps numpy's own threads from competing with the pool."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_libraries = cache(ThreadpoolController)  # made on first use, once numpy has loaded its BLAS
_lock = threading.Lock()
_users: list[Any] = []  # the limit is the whole process's, so only the last to leave lifts it


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Idle BLAS threads spin on the cores that the pieces need, which doubles the time."""
    with _lock:
        _users.append(_users[0] if _users else _libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            limit = _users.pop()
            if not _users:
                limit.restore_original_limits()
