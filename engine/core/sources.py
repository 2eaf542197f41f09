"""An input: a file on disk, or bytes that were pasted or came inside a workspace."""

import hashlib
import io
import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

from engine.core.errors import StepglassError, system_reason
from engine.core.messages import msg

_HASHED_END_BYTES = 2**14


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes = field(repr=False)
    expected_hash: str | None = None  # of a file that a workspace names but does not hold

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            if not stat.S_ISREG(self.content.stat().st_mode):
                raise StepglassError(msg("“{name}” is not a file. Choose a file.", name=self.name))
            stream = self.content.open("rb")
        except FileNotFoundError as error:
            raise StepglassError(
                msg("There is no file “{path}”. If it has moved, open it again.", path=self.content)
            ) from error
        except OSError as error:
            raise StepglassError(
                msg("“{path}” cannot be read: {why}.", path=self.content, why=system_reason(error))
            ) from error
        if self.expected_hash is not None and self.expected_hash != stream_hash(stream):
            stream.close()
            raise StepglassError(
                msg(
                    "“{path}” has changed since the workspace was saved. "
                    "Open it again to use it as it is now.",
                    path=self.content,
                )
            )
        return stream

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            if stream_size(stream) > limit:
                raise StepglassError(
                    msg(
                        "“{name}” is larger than the limit of {limit:,} MB for this kind of file.",
                        name=self.name,
                        limit=limit // 2**20,
                    )
                )
            return stream.read()

    def version(self) -> tuple[int, int] | None:
        """Changes when the file does, so that what was read from it can be cached."""
        try:
            status = None if self.path is None else self.path.stat()
        except OSError:
            return None
        return status and (status.st_mtime_ns, status.st_size)


def as_source(path: str | os.PathLike[str] | Source) -> Source:
    if isinstance(path, Source):
        return path
    return Source(Path(path).name, Path(path).absolute())


def typed_source(name: str, text: str) -> Source:
    """Its byte-order mark leaves no doubt about the encoding."""
    return Source(name, text.encode("utf-8-sig", errors="replace"))


def sample_source(file_name: str) -> Source:
    return Source(file_name, (files("resources") / "samples" / file_name).read_bytes())


def sources_in(value: object) -> Iterator[Source]:
    """At any depth of a document, or of its saved form."""
    waiting = [value]
    while waiting:
        each: Any = waiting.pop()
        if isinstance(each, Source):
            yield each
        elif isinstance(each, tuple | list):
            waiting += each
        elif isinstance(each, Mapping) or hasattr(each, "as_state"):
            waiting += dict(each).values()


def stream_size(stream: BinaryIO) -> int:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    return size


def stream_hash(stream: BinaryIO) -> str:
    # The size and both ends only: saving must stay quick with gigabytes of video or photos open.
    size = stream_size(stream)
    digest = hashlib.sha256(str(size).encode() + stream.read(_HASHED_END_BYTES))
    stream.seek(max(0, size - _HASHED_END_BYTES))
    digest.update(stream.read())
    stream.seek(0)
    return digest.hexdigest()
