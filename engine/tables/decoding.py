"""Turns a table file's bytes into UTF-8, and asks when the encoding is uncertain."""

import codecs

from engine.core.decoding import Guess, decode, guess_encoding
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.findings import Findings

_ALWAYS_OFFERED = ("utf-8", "cp1252", "cp1251", "cp1250", "gb18030")
MARKED_ENCODINGS = {
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}


def byte_order_mark(content: bytes) -> bytes:
    return next((mark for mark in MARKED_ENCODINGS if content.startswith(mark)), b"")


def as_utf8(content: bytes, name: str, given: str | None, findings: Findings) -> tuple[bytes, str]:
    """The text without a byte order mark, and the encoding that it had."""
    guess = guess_encoding(content, given)
    if not guess.encodings:
        raise not_a_table(name)
    encoding = guess.encodings[0]
    findings.assume("encoding", encoding, msg("The encoding is {name}.", name=encoding))
    if not guess.is_sure:
        findings.ask(
            "encoding",
            msg("The encoding is uncertain. Which of these reads right?"),
            _previews(guess),
        )
    if not guess.is_ascii or encoding != "utf-8":
        blocks, complaint = decode(content, name, guess, str.encode)
        content = b"".join(blocks)
        if complaint:
            findings.problems.append(complaint)
    return content.removeprefix(codecs.BOM_UTF8), encoding


def not_a_table(name: str) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” is not a table, or has binary bytes among its text. Choose a CSV, TSV, "
            "TXT, XLSX, XLS, ODS, Parquet, ARFF or TAB file.",
            name=name,
        )
    )


def _previews(guess: Guess) -> dict[object, str]:
    start = max(0, next((at for at, byte in enumerate(guess.sample) if byte > 127), 0) - 12)
    previews: dict[object, str] = {}
    for encoding in (*guess.encodings, *_ALWAYS_OFFERED):
        preview = " ".join(guess.sample[start : start + 60].decode(encoding, "replace").split())
        if not previews or ("\ufffd" not in preview[:-1] and preview not in previews.values()):
            previews[encoding] = preview
    return previews
