"""The sheet that lists each changed cell and each dropped row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.tables.edited import CHANGE_NAMES, Change, Edited
from engine.tables.writing.cells import plain_text
from engine.tables.writing.sheet_cells import MOST_ROWS, CellWriter, cell_values
from engine.tables.writing.sheet_columns import number_format

_CELLS_AT_A_TIME = 50_000
_FIRST_ROW = 3  # under the key, a blank row and the names
_LONGEST_SUMMARY = 1_000

Entry = tuple[int, str | None, Any, Any, int]  # row in the file, column, before, after, kind


def write_change_list(
    edited: Edited, written: pl.DataFrame, writer: CellWriter, progress: Progress
) -> list[Message]:
    words = {Change.NONE: tr("Row dropped")} | {k: str(name) for k, name in CHANGE_NAMES.items()}
    codes = {name: number_format(edited.table, name) for name in edited.changes}
    sheet, row, sheets = _new_sheet(writer, tr("Changes")), _FIRST_ROW, 1
    for number, name, before, after, kind in _entries(edited, written, progress):
        if row == MOST_ROWS:
            sheets += 1
            sheet, row = _new_sheet(writer, f"{tr('Changes')} {sheets}"), _FIRST_ROW
        code = codes.get(name or "")
        writer.put(sheet, row, 0, number)
        writer.put(sheet, row, 1, name)
        writer.put(sheet, row, 2, before, code)
        writer.put(sheet, row, 3, after, code)
        writer.put(sheet, row, 4, words[Change(kind)], None, kind)
        row += 1
    note = msg("The list of changes is so long that it takes {count} sheets.", count=sheets)
    return [note] if sheets > 1 else []


def _new_sheet(writer: CellWriter, name: str) -> Any:
    sheet = writer.book.add_worksheet(name)
    sheet.set_column(0, 4, 22)
    sheet.freeze_panes(_FIRST_ROW, 0)
    writer.put_text(sheet, 0, 0, tr("Key to the colours"), writer.bold)
    for place, (kind, word) in enumerate(CHANGE_NAMES.items(), 1):
        writer.put(sheet, 0, place, str(word), None, kind)
    titles = (tr("Row in your file"), tr("Column"), tr("Before"), tr("After"), tr("Change"))
    for place, title in enumerate(titles):
        writer.put_text(sheet, _FIRST_ROW - 1, place, title, writer.bold)
    return sheet


def _entries(edited: Edited, written: pl.DataFrame, progress: Progress) -> Iterator[Entry]:
    """In the order of the file."""
    table, height = edited.table, edited.frame.height
    step = max(1, _CELLS_AT_A_TIME // edited.frame.width)
    names = [name for name in edited.frame.columns if name in edited.changes]
    for start in range(0, height, step):
        progress.advance(start, height)
        dropped = edited.dropped[start : start + step]
        entries = _dropped_rows(table.rows, written, start + np.flatnonzero(dropped))
        for name in names:
            kinds = edited.changes[name]
            at = start + np.flatnonzero((kinds[start : start + step] != Change.NONE) & ~dropped)
            read, texts = cell_values(table.frame[name][at]), plain_text(written[name][at])
            before = [t if v is None else v for v, t in zip(read, texts, strict=True)]
            after, column = cell_values(edited.frame[name][at]), [name] * len(at)
            entries += zip(table.rows[at], column, before, after, kinds[at].tolist(), strict=True)
        yield from sorted(entries, key=lambda entry: entry[0])


def _dropped_rows(rows: pl.Series, written: pl.DataFrame, at: Any) -> list[Entry]:
    if not len(at):
        return []
    cells = [plain_text(column[at]).fill_null("") for column in written]
    summaries = (" | ".join(row) for row in zip(*cells, strict=True))
    return [
        (row, None, text[:_LONGEST_SUMMARY] + "…" * (len(text) > _LONGEST_SUMMARY), None, 0)
        for row, text in zip(rows[at], summaries, strict=True)
    ]
