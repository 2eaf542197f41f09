"""Finds a text file's encoding, and decodes it."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import chardet

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg

Block = TypeVar("Block")

_BLOCK_BYTES = 2**16
_SURE = 0.5


@dataclass(frozen=True)
class Guess:
    encodings: tuple[str, ...]  # the likeliest first; none for a binary file
    is_sure: bool
    is_given: bool
    is_ascii: bool
    sample: bytes  # what it was judged by


def guess_encoding(content: bytes, given: str | None) -> Guess:
    is_ascii = content.isascii()
    sample = content[:_BLOCK_BYTES] if is_ascii else _telling_part(content)
    if given:
        return Guess((codec_name(given),), True, True, is_ascii, sample)
    found = chardet.detect_all(sample, ignore_threshold=True)
    names = [each["encoding"] for each in found[:3] if each["encoding"] and found[0]["encoding"]]
    sure = found[0]["confidence"] >= _SURE
    return Guess(tuple(map(codec_name, names)), sure, False, is_ascii, sample)


def decode(
    content: bytes, name: str, guess: Guess, keep: Callable[[str], Block]
) -> tuple[list[Block], Message | None]:
    """`keep` of each block of text, and a complaint if some bytes had to be replaced."""
    encoding = guess.encodings[0]
    try:
        return [keep(text) for text in _blocks(content, encoding, "strict")], None
    except UnicodeError as error:
        texts = list(_blocks(content, encoding, "replace"))
        complaint = msg(
            "Line {line:,} of “{name}” is not valid {encoding}. Choose another encoding.",
            line="".join(texts).partition("\ufffd")[0].count("\n") + 1,
            name=name,
            encoding=encoding,
        )
        if guess.is_given:
            raise StepglassError(complaint) from error
        return [keep(text) for text in texts], complaint


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # unlike a look-up, refuses codecs that are not for text
    except (LookupError, ValueError) as error:
        raise StepglassError(
            msg("There is no encoding named “{name}”. Try utf-8 or cp1252.", name=encoding)
        ) from error
    name = codecs.lookup(encoding).name
    # The wider twins read the same letters, and also the euro sign and curly quotes.
    return {"ascii": "utf-8", "iso8859-1": "cp1252"}.get(name, name)


def _telling_part(content: bytes) -> bytes:
    """The first lines that are not all ASCII, which may come late in a large file."""
    blocks = range(0, len(content), _BLOCK_BYTES)
    start = next(at for at in blocks if not content[at : at + _BLOCK_BYTES].isascii())
    return content[content.rfind(b"\n", 0, start) + 1 : start + 2 * _BLOCK_BYTES]


def _blocks(content: bytes, encoding: str, errors: str) -> Iterator[str]:
    blocks = (content[at : at + _BLOCK_BYTES] for at in range(0, len(content), _BLOCK_BYTES))
    return codecs.iterdecode(blocks, encoding, errors)
