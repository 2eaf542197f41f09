"""Finds text files, and reads them as one text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.core.decoding import decode, guess_encoding
from engine.core.errors import StepglassError, system_reason
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source, stream_size

MOST_BYTES = 256 * 2**20  # of all files together
MOST_FILES = 10_000
TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst", ".tex", ".srt")  # what a folder is searched for

_NAMED = 3


@dataclass(frozen=True, eq=False)
class Texts:
    text: str
    encodings: tuple[str, ...]  # one a source
    notes: tuple[Message, ...]


def gather_texts(
    paths: Iterable[str | os.PathLike[str]], progress: Progress | None = None
) -> tuple[list[Source], list[Message]]:
    """Each file once: those named, whatever their names end in, and the text files in folders."""
    progress = progress or Progress()
    progress.begin(msg("Looking for texts"))
    found: dict[str, Path] = {}
    notes: list[Message] = []
    for path in map(Path, paths):
        for file in _texts_in(path, notes, progress) if os.path.isdir(path) else [path]:  # noqa: PTH112
            found.setdefault(os.path.realpath(file), file)
            if len(found) > MOST_FILES:
                raise StepglassError(
                    msg("There are more than {most:,} text files. Choose fewer.", most=MOST_FILES)
                )
    return [as_source(path) for path in found.values()], notes


def read_texts(
    sources: Sequence[Source], encoding: str | None = None, progress: Progress | None = None
) -> Texts:
    """A line end is put between two files. Byte order marks are dropped, and nothing else."""
    progress = progress or Progress()
    progress.begin(msg("Reading the text"))
    _refuse_too_much(sources)
    blocks: list[str] = []
    encodings: list[str] = []
    notes: list[Message] = []
    for done, source in enumerate(sources):
        progress.advance(done, len(sources))
        own_blocks, own_encoding = _read(source, encoding, notes)
        blocks += ["\n", *own_blocks] if done else own_blocks
        encodings.append(own_encoding)
    return Texts("".join(blocks), tuple(encodings), tuple(notes))


def _texts_in(top: Path, notes: list[Message], progress: Progress) -> Iterator[Path]:
    def note_unreadable(error: OSError) -> None:
        notes.append(
            msg("“{path}” is left out: {why}.", path=error.filename, why=system_reason(error))
        )

    others, has_texts = [], False
    for folder, inner, names in os.walk(top, onerror=note_unreadable):
        progress.check()
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in TEXT_SUFFIXES and path.is_file():
                has_texts = True
                yield path
            else:
                others.append(path.name)
    suffixes = ", ".join(TEXT_SUFFIXES)
    if not has_texts:
        notes.append(msg("“{path}” holds no text files ({suffixes}).", path=top, suffixes=suffixes))
    elif others:
        notes.append(
            counted(
                "Left out {n} file that is not one of {suffixes}: {names}",
                "Left out {n:,} files that are not one of {suffixes}: {names}",
                len(others),
                suffixes=suffixes,
                names=", ".join(others[:_NAMED]) + "…" * (len(others) > _NAMED),
            )
        )


def _refuse_too_much(sources: Sequence[Source]) -> None:
    size = 0
    for source in sources:
        with source.open() as stream:
            size += stream_size(stream)
    if size > MOST_BYTES:
        raise StepglassError(
            msg(
                "The text is {size:,} MB, and the limit is {most} MB. Choose less of it.",
                size=-(-size // 2**20),
                most=MOST_BYTES // 2**20,
            )
        )


def _read(source: Source, given: str | None, notes: list[Message]) -> tuple[list[str], str]:
    content = source.read(MOST_BYTES)
    if not content:
        return [], "utf-8"
    guess = guess_encoding(content, given)
    if not guess.encodings:
        raise _binary(source)
    blocks, complaint = decode(content, source.name, guess, str)
    if any("\0" in block for block in blocks):
        raise _binary(source)
    if not guess.is_sure:
        notes.append(
            msg(
                "“{name}” was read as {encoding}, which is a guess. If its letters look wrong, "
                "choose another encoding.",
                name=source.name,
                encoding=guess.encodings[0],
            )
        )
    if complaint:
        notes.append(complaint)
    return [first.removeprefix("\ufeff") for first in blocks[:1]] + blocks[1:], guess.encodings[0]


def _binary(source: Source) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” is not plain text: it holds binary bytes. Open it in its own program, and "
            "save it as plain text.",
            name=source.name,
        )
    )
