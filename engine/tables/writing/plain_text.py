"""Writes CSV for a table that came with no dialect: from a workbook, Parquet or ARFF."""

import codecs
from typing import BinaryIO

import polars as pl

from engine.core.messages import Message
from engine.core.progress import Progress
from engine.tables.edited import Edited
from engine.tables.writing.cells import as_it_came, plain_text
from engine.tables.writing.formulas import without_formulas
from engine.tables.writing.notes import escaped_formulas, other_sheets, rows_left_out

_CELLS_AT_A_TIME = 2**20


def write_plain_text(
    edited: Edited, separator: str, stream: BinaryIO, progress: Progress
) -> list[Message]:
    table, frame, escaped = edited.table, edited.frame, 0

    def write(columns: list[pl.Series]) -> int:
        safe = [without_formulas(c) if c.dtype == pl.String else c for c in columns]
        rows = pl.DataFrame([column.alias(str(place)) for place, column in enumerate(safe)])
        text = rows.write_csv(include_header=False, separator=separator, line_terminator="\r\n")
        stream.write(text.encode())
        return sum(int((a != b).sum()) for a, b in zip(columns, safe, strict=True) if a is not b)

    stream.write(codecs.BOM_UTF8)  # without it, Excel garbles every accent
    escaped += write([pl.Series([name]) for name in frame.columns])
    kept = pl.Series(~edited.dropped)
    originals = [as_it_came(edited, cells.name, cells) for cells in table.written()]
    step = max(1, _CELLS_AT_A_TIME // frame.width)
    for start in range(0, frame.height, step):
        progress.advance(start, frame.height)
        rows = slice(start, start + step)
        pairs = zip(frame[rows], originals, strict=True)
        escaped += write([_cells(values, came[rows]).filter(kept[rows]) for values, came in pairs])
    return escaped_formulas(escaped) + rows_left_out(table) + other_sheets(table)


def _cells(values: pl.Series, came: pl.Series) -> pl.Series:
    if values.dtype.is_numeric() and not came.count():
        return values
    return came.fill_null(plain_text(values))
