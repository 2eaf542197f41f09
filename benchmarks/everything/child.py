"""A process to measure in, so that a crash or a hang costs one figure and not the run."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

PATIENCE_SECONDS = 60


class Failed(Exception):
    pass


class Child:
    """Starts at the first call, and again after a failure."""

    def __init__(self) -> None:
        self._process = self._pipe = None

    def call(self, function: Callable[..., Any], *arguments: Any, seconds: float = 0) -> Any:
        if self._process is None:
            context = get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end,))
            self._process.start()
            far_end.close()
        seconds = seconds or PATIENCE_SECONDS
        try:
            self._pipe.send((function, arguments))
            answer = self._pipe.recv() if self._pipe.poll(seconds) else None
        except (EOFError, OSError):
            answer = False, "The process died."
        if answer is not None and answer[0]:
            return answer[1]
        self.close()
        raise Failed(answer[1]) if answer else TimeoutError(f"No answer in {seconds} s.")

    def close(self) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.join()
            self._process = None


def _serve(pipe: Connection) -> None:
    os.setsid()  # so that what it starts is killed with it
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's chatter stays out of the table
    with suppress(EOFError):
        while True:
            function, arguments = pipe.recv()
            try:
                pipe.send((True, function(*arguments)))
            except Exception:
                pipe.send((False, traceback.format_exc()))
    os._exit(0)
