"""The `tokenizers` library, whose every failure here is a `ValueError`.

`guard.py` also runs this file as a program. It imports nothing of ours, so that it starts at once.
"""

import faulthandler
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import tokenizers
from numpy.typing import NDArray

MOST_GROWTH = 100  # bytes of words for each character of a text; Unicode's own forms give 33


class Library:
    """A tokenizer.json, compiled."""

    def __init__(self, text: str) -> None:
        with _panics_as_errors():
            self._specification = tokenizers.Tokenizer.from_str(text)
            self._compiled = self._specification.compile()

    def spelling(self) -> str:
        """The library's own has one form for each part, whatever the file's age."""
        with _panics_as_errors():
            return self._specification.to_str()

    def added_ids(self) -> dict[str, int]:
        return {token.content: number for number, token in self._compiled.added_tokens.items()}

    def encode(self, text: str) -> NDArray[np.int32] | None:
        """None if the text grows past all reason."""
        with _panics_as_errors():
            encoding = self._compiled.encode(text, add_special_tokens=False)
        ids = np.from_dlpack(encoding.ids_dlpack)
        return ids.astype(np.int32) if len(ids) <= MOST_GROWTH * (len(text) + 10) else None

    def decode(self, ids: list[int]) -> str:
        with _panics_as_errors():
            return self._compiled.decode(ids, skip_special_tokens=False)


@contextmanager
def _panics_as_errors() -> Iterator[None]:
    """A damaged table makes Rust panic. That is no `Exception`, and its class has no module."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise ValueError(str(error)) from error


def _serve() -> None:
    """Answers calls until the pipe closes, and ends itself if one takes too long or too much."""
    library = None
    while True:
        try:
            method, arguments, seconds, memory = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(seconds, exit=True)  # its thread needs no GIL
        _cap_memory(memory)
        try:
            if library is None:
                library, reply = Library(*arguments), None
            else:
                reply = getattr(library, method)(*arguments)
        except ValueError as error:
            reply = ValueError(str(error))
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _cap_memory(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower cap is in force already
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(resource.RLIMIT_DATA, (memory, hard))


if __name__ == "__main__":
    _serve()
    os._exit(0)
