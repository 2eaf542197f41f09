"""Writing files so that a crash or a full disk never leaves half of one."""

import errno
import math
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import BinaryIO

from engine.core.errors import StepglassError, system_reason
from engine.core.messages import Message, msg

_PROBE_BYTES = 2**16
_DRAFT = ".stepglass-{}.tmp"
_SECONDS_UNTIL_ABANDONED = 24 * 3600


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only once they are all on disk."""
    temporary = path.parent / _DRAFT.format(secrets.token_hex(6))
    try:
        if path.parent.is_file():
            raise StepglassError(
                msg("“{path}” is a file, not a folder. Choose a folder.", path=path.parent)
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as stream:
            with suppress(FileNotFoundError):
                temporary.chmod(path.stat().st_mode)
            try:
                yield stream
            except Exception:
                # Libraries wrap a full disk in errors of their own, so ask the disk itself.
                with suppress(ValueError):  # it has been closed
                    stream.write(bytes(_PROBE_BYTES))
                raise
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(path)
        _tidy_once(path.parent)
    except OSError as error:
        raise StepglassError(
            msg(
                "“{path}” could not be written: {why}. {remedy}",
                path=path,
                why=system_reason(error),
                remedy=_remedy(error, path),
            )
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _remedy(error: OSError, path: Path) -> Message:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return msg("Free some space or choose another place.")
    if isinstance(error, PermissionError) and os.path.lexists(path):  # as when Excel has it open
        return msg("Close it in other programs, or choose another place.")
    return msg("Choose another place.")


def remove_drafts(folder: Path, older_than_seconds: float = -math.inf) -> None:
    """Those that a killed process left. Without an age, nobody may be writing in the folder."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("*")):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > older_than_seconds:
                    draft.unlink()


@lru_cache  # a batch writes thousands of files to one folder
def _tidy_once(folder: Path) -> None:
    remove_drafts(folder, _SECONDS_UNTIL_ABANDONED)


def unused_path(path: Path) -> Path:
    """`path`, or "name (2)", "name (3)" and so on if it is taken."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return (
        path if not os.path.lexists(path) else next(p for p in numbered if not os.path.lexists(p))
    )


def refuse_to_overwrite(path: Path, inputs: Iterable[Path | None]) -> None:
    if os.path.lexists(path) and any(each and _is_same_file(path, each) for each in inputs):
        raise StepglassError(
            msg("“{name}” is one of your inputs, and is kept. Choose another name.", name=path.name)
        )


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # missing, or in a folder that may not be entered
        return False


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, marked so that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
