"""Writes a workbook: the table with its changes coloured, and a list of them."""

import re
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.tables.edited import Edited
from engine.tables.table import Table
from engine.tables.writing.cells import as_it_came, change_kinds, plain_text
from engine.tables.writing.change_list import write_change_list
from engine.tables.writing.notes import other_sheets, stale_totals
from engine.tables.writing.sheet_cells import MOST_ROWS, CellWriter, cell_values
from engine.tables.writing.sheet_columns import loose_values, number_format

_CELLS_AT_A_TIME = 10_000
_NARROWEST, _WIDEST = 9, 50
_ROWS_TO_MEASURE = 200


def write_xlsx(edited: Edited, stream: BinaryIO, progress: Progress) -> list[Message]:
    import xlsxwriter  # late: it takes as long to import as a small export takes

    table = edited.table
    rows = table.last_row_of_file + bool(table.grid.names) - int(edited.dropped.sum())
    if rows > MOST_ROWS:
        raise StepglassError(
            msg(
                "The table has {rows:,} rows, and Excel holds {most:,}. Export to CSV or Parquet.",
                rows=rows,
                most=MOST_ROWS,
            )
        )
    cells = pl.concat(table.grid.pieces({}, progress), how="diagonal")
    written = table.body_of(cells)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(stream, options)
        try:
            writer = CellWriter(book)
            _write_table(edited, cells, written, writer, progress)
            progress.begin(msg("Listing the changes"))
            notes = write_change_list(edited, written, writer, progress)
            progress.begin(msg("Packing the workbook"))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error  # the OSError, for `replacing` to explain
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    if table.sheets:
        notes.append(
            msg(
                "Only values and each column’s number format come from your workbook. Formulas "
                "are replaced by their results; fonts, colours, comments and charts are left out."
            )
            if table.grid.number_formats
            else msg(
                "Only values come from your workbook. Formulas are replaced by their results; "
                "formats, comments and charts are left out."
            )
        )
    return stale_totals(edited) + other_sheets(table) + notes


def _write_table(
    edited: Edited,
    cells: pl.DataFrame,
    written: pl.DataFrame,
    writer: CellWriter,
    progress: Progress,
) -> None:
    table, names = edited.table, edited.frame.columns
    sheet = writer.book.add_worksheet(_sheet_name(table))
    codes = {place: number_format(table, n) for n, place in zip(names, table.places, strict=True)}
    for place, column in zip(table.places, edited.frame.head(_ROWS_TO_MEASURE), strict=True):
        sheet.set_column(place, place, _width(column, codes[place]))
    row, top = 0, max(table.name_rows, default=0)
    if table.grid.names:
        for place, name in zip(table.places, names, strict=True):
            writer.put_text(sheet, 0, place, name, writer.bold)
        row = 1
    sheet.freeze_panes(row or top, 0)
    body, aside = _body_rows(edited, written, progress), _other_rows(table, cells)
    in_body = np.isin(np.arange(1, cells.height + 1), table.rows.to_numpy())
    dropped = set(table.rows.filter(edited.dropped))
    for number, is_data in enumerate(in_body.tolist(), 1):
        if is_data:
            values, kinds = next(body)
            if number in dropped:
                continue
            for place, value, kind in zip(table.places, values, kinds, strict=True):
                writer.put(sheet, row, place, value, codes[place], kind)
        else:
            for place, (text, value) in enumerate(next(aside)):
                if text is not None and number in table.name_rows:
                    writer.put_text(sheet, row, place, text, writer.bold)
                else:
                    writer.put(sheet, row, place, value, codes.get(place) if number > top else None)
        row += 1


def _body_rows(
    edited: Edited, written: pl.DataFrame, progress: Progress
) -> Iterator[tuple[tuple[Any, ...], list[int]]]:
    frame, names = edited.frame, edited.frame.columns
    originals = [as_it_came(edited, name, written[name]) for name in names]
    kinds = [change_kinds(edited, name) for name in names]
    step = max(1, _CELLS_AT_A_TIME // frame.width)
    for start in range(0, frame.height, step):
        progress.advance(start, frame.height)
        rows, columns = slice(start, start + step), []
        for values, came in zip(frame[rows], originals, strict=True):
            column = cell_values(values)
            if came[rows].count():
                kept = loose_values(edited.table, values.name, came[rows])
                column = [a if b is None else b for a, b in zip(column, kept, strict=True)]
            columns.append(column)
        changes = np.column_stack([each[rows] for each in kinds]).tolist()
        yield from zip(zip(*columns, strict=True), changes, strict=True)


def _other_rows(table: Table, cells: pl.DataFrame) -> Iterator[tuple[tuple[Any, Any], ...]]:
    """Names, titles and totals: each cell's text, and its value."""
    numbers = pl.int_range(1, cells.height + 1, dtype=pl.UInt32, eager=True)
    others = cells.filter(~numbers.is_in(table.rows.implode()))
    names = dict(zip(table.places, table.frame.columns, strict=True))
    columns = [
        zip(texts, loose_values(table, names.get(place), texts), strict=True)
        for place, texts in enumerate(map(plain_text, others))
    ]
    return zip(*columns, strict=True)


def _width(column: pl.Series, code: str | None) -> int:
    shown = column.round(2) if column.dtype.is_float() else column
    lengths = plain_text(shown).str.len_chars().drop_nulls()
    longest = max(len(column.name), max(lengths, default=0) + len(code or "") // 2)
    return min(_WIDEST, max(_NARROWEST, longest + 2))


def _sheet_name(table: Table) -> str:
    """One that Excel allows, and that the list of changes does not need."""
    name = re.sub(r"[\[\]:*?/\\]", " ", table.grid.sheet or "")[:31].strip("' ")
    return name if name and not name.lower().startswith(tr("Changes").lower()) else "Data"
