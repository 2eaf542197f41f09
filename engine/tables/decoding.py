"""Turns a text file's bytes into UTF-8."""

import codecs

import chardet

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.findings import Findings

_BLOCK_BYTES = 2**16
_SURE = 0.5
_ALWAYS_OFFERED = ("utf-8", "cp1252", "cp1251", "cp1250", "gb18030")
MARKED_ENCODINGS = {
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}


def byte_order_mark(content: bytes) -> bytes:
    return next((mark for mark in MARKED_ENCODINGS if content.startswith(mark)), b"")


def as_utf8(content: bytes, name: str, given: str | None, findings: Findings) -> tuple[bytes, str]:
    """The text without a byte order mark, and the encoding that it had."""
    sample = _telling_part(content)
    guesses, sure = ([given], True) if given else _guesses(sample or content[:_BLOCK_BYTES], name)
    encoding = _codec_name(guesses[0])
    findings.assume("encoding", encoding, msg("The encoding is {name}.", name=encoding))
    if not sure:
        findings.ask(
            "encoding",
            msg("The encoding is uncertain. Which of these reads right?"),
            _previews(sample or content[:_BLOCK_BYTES], guesses),
        )
    if sample or encoding != "utf-8":
        try:
            content = _recoded(content, encoding, "strict")
        except UnicodeError as error:
            content = _recoded(content, encoding, "replace")
            complaint = msg(
                "Line {line:,} of “{name}” is not valid {encoding}. Choose another encoding.",
                line=content.count(b"\n", 0, content.find("\ufffd".encode())) + 1,
                name=name,
                encoding=encoding,
            )
            if given:
                raise StepglassError(complaint) from error
            findings.problems.append(complaint)
    return content.removeprefix(codecs.BOM_UTF8), encoding


def _telling_part(content: bytes) -> bytes:
    """The first lines that are not all ASCII, which may come late in a large file."""
    if content.isascii():
        return b""
    blocks = range(0, len(content), _BLOCK_BYTES)
    start = next(at for at in blocks if not content[at : at + _BLOCK_BYTES].isascii())
    return content[content.rfind(b"\n", 0, start) + 1 : start + 2 * _BLOCK_BYTES]


def _guesses(sample: bytes, name: str) -> tuple[list[str], bool]:
    found = chardet.detect_all(sample, ignore_threshold=True)
    if found[0]["encoding"] is None:
        raise not_a_table(name)
    names = [each["encoding"] for each in found[:3] if each["encoding"]]
    return names, found[0]["confidence"] >= _SURE


def not_a_table(name: str) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” is not a table, or has binary bytes among its text. Choose a CSV, TSV, "
            "TXT, XLSX, XLS, ODS, Parquet, ARFF or TAB file.",
            name=name,
        )
    )


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # unlike a look-up, refuses codecs that are not for text
    except (LookupError, ValueError) as error:
        raise StepglassError(
            msg("There is no encoding named “{name}”. Try utf-8 or cp1252.", name=encoding)
        ) from error
    name = codecs.lookup(encoding).name
    # The wider twins read the same letters, and also the euro sign and curly quotes.
    return {"ascii": "utf-8", "iso8859-1": "cp1252"}.get(name, name)


def _recoded(content: bytes, encoding: str, errors: str) -> bytes:
    blocks = (content[at : at + _BLOCK_BYTES] for at in range(0, len(content), _BLOCK_BYTES))
    return b"".join(text.encode() for text in codecs.iterdecode(blocks, encoding, errors))


def _previews(sample: bytes, guesses: list[str]) -> dict[object, str]:
    start = max(0, next((at for at, byte in enumerate(sample) if byte > 127), 0) - 12)
    previews: dict[object, str] = {}
    for encoding in map(_codec_name, [*guesses, *_ALWAYS_OFFERED]):
        preview = " ".join(sample[start : start + 60].decode(encoding, "replace").split())
        if not previews or "\ufffd" not in preview[:-1]:
            previews[encoding] = preview
    return previews
