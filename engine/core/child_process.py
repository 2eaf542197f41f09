"""Runs a long library call in a process of its own, so that Cancel can end it.

The child is a fresh interpreter. `multiprocessing` would spawn one too, but would run the user's
script again in it. Pickle carries the call and its outcome over private pipes, never in a file.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress

Outcome = TypeVar("Outcome")

_SECONDS_BETWEEN_CHECKS = 0.02
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ISOLATION = ("-I", "-B") if sys.flags.isolated else ()  # as an installer starts the app


def run_in_child(function: Callable[..., Outcome], *arguments: Any, progress: Progress) -> Outcome:
    """Gives what the function returns, or raises what it raises. It must be importable."""
    progress.check()
    request, replies = pickle.dumps((function, arguments)), list[bytes]()
    child = subprocess.Popen(
        [sys.executable, *_ISOLATION, "-c", _START, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    talk = threading.Thread(target=lambda: replies.append(_ask(child, request)), daemon=True)
    try:
        run_watched(talk, progress)
    finally:
        child.kill()
        talk.join()
        end_child(child)
    try:
        outcome, error = pickle.loads(replies[0])
    except (EOFError, pickle.UnpicklingError):
        raise StepglassError(
            msg("The calculation stopped early, perhaps for lack of memory. Try fewer columns.")
        ) from None
    if error is not None:
        raise error
    return cast(Outcome, outcome)


def run_watched(talk: threading.Thread, progress: Progress) -> None:
    """Cancel ends the wait, though not the thread."""
    talk.start()
    while talk.is_alive():
        progress.check()
        talk.join(_SECONDS_BETWEEN_CHECKS)


def end_child(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(OSError), child:  # closes the pipes, though a request may be half sent
        pass
    child.wait()


def _ask(child: "subprocess.Popen[bytes]", request: bytes) -> bytes:
    assert child.stdin and child.stdout
    with suppress(OSError):  # the child has ended, which the empty reply shows
        child.stdin.write(request)
        child.stdin.flush()
    return child.stdout.read()


def serve() -> None:
    """The child's side."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)  # or a library's chatter would spoil the reply

    def end_with_parent() -> None:
        requests.read()  # the pipe closes however the parent ends
        os._exit(1)

    try:
        function, arguments = pickle.load(requests)
        threading.Thread(target=end_with_parent, daemon=True).start()
        reply = pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(traceback.format_exc())
        reply = pickle.dumps((None, error))
    with suppress(OSError):
        replies.write(reply)
        replies.flush()
    os._exit(0)
