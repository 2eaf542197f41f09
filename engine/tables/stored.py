"""Leaves a large file on disk, since copying it into memory costs a third as much as parsing it."""

from dataclasses import dataclass

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source

SMALLEST_BYTES = 2**25
_BLOCK_BYTES = 2**18


@dataclass(frozen=True)
class StoredText:
    """An ASCII file, with those methods of `bytes` that splitting it needs."""

    source: Source
    version: tuple[int, int]
    has_quotes: bool

    def __len__(self) -> int:
        return self.version[1]

    def __getitem__(self, span: slice) -> bytes:
        start, end, _ = span.indices(len(self))
        with self.source.open() as stream:
            stream.seek(start)
            text = stream.read(end - start)
        if self.source.version() != self.version:
            raise StepglassError(
                msg(
                    "“{name}” has changed since it was opened. Open it again.",
                    name=self.source.name,
                )
            )
        return text

    def find(self, byte: bytes, start: int, end: int | None = None) -> int:
        if byte == b'"' and not self.has_quotes:
            return -1
        end, step = min(end or len(self), len(self)), 2**12
        while start < end:
            if (found := self[start : min(start + step, end)].find(byte)) >= 0:
                return start + found
            start, step = start + step, min(2 * step, _BLOCK_BYTES)
        return -1


def stored_text(source: Source, most_bytes: int, progress: Progress) -> StoredText | None:
    """None unless the file is large, and can be parsed just as it lies."""
    version = source.version()
    if version is None or not SMALLEST_BYTES <= version[1] <= most_bytes:
        return None
    has_quotes, last = False, b""
    with source.open() as stream:
        while block := stream.read(_BLOCK_BYTES):
            progress.check()
            if not block.isascii():
                return None
            has_quotes, last = has_quotes or b'"' in block, block
    return StoredText(source, version, has_quotes) if last.endswith(b"\n") else None
