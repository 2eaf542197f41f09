"""Runs a file's rules. Unless they are known to be quick, that is done in a process of its own.

A regular expression can take hours, and a chain of replacements can fill the memory. The library
cannot be interrupted, and ends the whole process when it runs out of memory.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from engine.core.child_process import end_child, run_watched
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.files import json_text, library
from engine.tokens.files.plain_rules import are_plain
from engine.tokens.shapes import Ids

SECONDS, SECONDS_A_CHARACTER = 3.0, 5e-6  # far more than a real tokenizer needs
MEMORY, MEMORY_A_CHARACTER = 2**30, 200

_LONGEST_REASON = 120
_START = "import runpy, sys; _, f, *sys.path[:] = sys.argv; runpy.run_path(f, None, '__main__')"


class Rules:
    """A `ValueError` that is no `StepglassError` carries the library's own words."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        # Written anew, so that the library reads just what was judged, even if a key came twice.
        text = json_text.written(document)
        self._library = library.Library(text) if are_plain(document) else _Apart(text)
        ids = self._call("added_ids")
        added = document.get("added_tokens") or ()
        # To these the library, silently, gives other ids than the document does.
        self.misnumbered = [
            each["content"] for each in added if ids.get(each["content"]) != each["id"]
        ]

    def document(self) -> dict[str, Any]:
        return dict(json_text.parsed(self._call("spelling")))

    def encode(self, text: str, progress: Progress | None = None) -> Ids:
        ids: Ids | None = self._call("encode", text, progress=progress)
        if ids is None:
            raise _too_costly()
        return ids

    def decode(self, ids: list[int]) -> str:
        return str(self._call("decode", ids))

    def _call(self, method: str, *arguments: Any, progress: Progress | None = None) -> Any:
        if isinstance(self._library, _Apart):
            return self._library.call(method, arguments, progress or Progress())
        return getattr(self._library, method)(*arguments)


def first_clause(error: Exception) -> str:
    """What follows it is advice for programmers."""
    reason = str(error).partition(". ")[0].partition(": either")[0]
    return reason.replace("the slim JSON reader", "the reader")[:_LONGEST_REASON]


class _Apart:
    """The process stays for the next call, since each step of a page makes one."""

    def __init__(self, text: str) -> None:
        self._text, self._turn = text, threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def call(self, method: str, arguments: tuple[Any, ...], progress: Progress) -> Any:
        with self._turn:
            if self._child is None:
                self._child = _started()
                self._stop = weakref.finalize(self, end_child, self._child)
                self._ask(self._child, "open", (self._text,), progress)
            return self._ask(self._child, method, arguments, progress)

    def _ask(
        self,
        child: "subprocess.Popen[bytes]",
        method: str,
        arguments: tuple[Any, ...],
        progress: Progress,
    ) -> Any:
        size, replies = sum(map(len, arguments)), list[Any]()
        memory = MEMORY + MEMORY_A_CHARACTER * size + 20 * len(self._text)
        request = method, arguments, SECONDS + SECONDS_A_CHARACTER * size, memory
        talk = threading.Thread(target=_talk, args=(child, request, replies), daemon=True)
        try:
            run_watched(talk, progress)
        finally:
            if not replies or isinstance(replies[0], ValueError):
                child.kill()
                talk.join()
                self._stop()
                self._child = None
        if not replies:
            raise _too_costly()
        if isinstance(replies[0], ValueError):
            raise replies[0]
        return replies[0]


def _started() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-B", "-c", _START, library.__file__, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ
        | {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"},  # each takes memory
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _talk(child: "subprocess.Popen[bytes]", request: object, replies: list[Any]) -> None:
    assert child.stdin and child.stdout
    with suppress(OSError, EOFError, pickle.UnpicklingError):  # the child has ended
        pickle.dump(request, child.stdin)
        child.stdin.flush()
        replies.append(pickle.load(child.stdout))


def _too_costly() -> StepglassError:
    return StepglassError(
        msg(
            "This tokenizer’s rules for the text take too much time or memory, and were stopped. "
            "Choose another tokenizer."
        )
    )
