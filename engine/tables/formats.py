"""Picks the reader by what a file holds, since its name may mislead."""

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables.arff import arff_grid, is_arff
from engine.tables.decoding import as_utf8, byte_order_mark, not_a_table
from engine.tables.delimited import END_BYTES, text_grid
from engine.tables.findings import Findings
from engine.tables.grid import Grid
from engine.tables.limits import MOST_BYTES
from engine.tables.parameters import ReadParameters
from engine.tables.parquet import parquet_grid
from engine.tables.stored import stored_text
from engine.tables.workbook import workbook_grid

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_DOCUMENTS = (b"<!doctype", b"<html", b"<?xml", b"<table", b"%pdf", b'{"', b"[{", b"{\\rtf")


def open_grid(
    source: Source, parameters: ReadParameters, findings: Findings, progress: Progress
) -> Grid:
    name, stored = source.name, stored_text(source, MOST_BYTES, progress)
    content = stored[:END_BYTES] if stored else source.read(MOST_BYTES)
    if content.startswith(_WORKBOOKS):
        return workbook_grid(content, name, parameters.sheet, findings, progress)
    if parameters.sheet is not None:
        raise StepglassError(msg("“{name}” has no sheets. Leave the sheet out.", name=name))
    if content.startswith(b"PAR1") and b"\0" in content[:END_BYTES]:
        return parquet_grid(content, name, progress)
    text, encoding = as_utf8(content, name, parameters.encoding, findings)
    if stored and (encoding != "utf-8" or is_arff(text)):
        text, _ = as_utf8(stored[:], name, encoding, Findings())
        stored = None
    whole, text = text, text.rstrip(b"\x1a\0")
    opening = text[:END_BYTES].translate(None, b" \t\r\n").lower()
    if not opening:
        raise no_cells(name)
    if opening.startswith(_OTHER_DOCUMENTS):
        raise not_a_table(name)
    if b"\0" in opening:
        raise StepglassError(
            msg(
                "Line {line:,} of “{name}” holds a zero byte, which text never does. "
                "Choose another encoding, or export the table again.",
                line=text.count(b"\n", 0, text.find(b"\0")) + 1,
                name=name,
            )
        )
    if is_arff(text):
        return arff_grid(text)
    ends = (byte_order_mark(content) if encoding.startswith("utf") else b"", whole[len(text) :])
    return text_grid(stored or text, name, encoding, ends, parameters, findings)


def no_cells(name: str) -> StepglassError:
    return StepglassError(msg("“{name}” holds no table. Choose another file or sheet.", name=name))
