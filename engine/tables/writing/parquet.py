"""Writes the typed table as Parquet."""

from typing import BinaryIO

import polars as pl

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.tables.edited import Edited
from engine.tables.findings import some
from engine.tables.writing.cells import change_kinds, is_touched, like_column, mixes_units
from engine.tables.writing.notes import other_sheets, rows_left_out


def write_parquet(edited: Edited, stream: BinaryIO, progress: Progress) -> list[Message]:
    table, names = edited.table, edited.frame.columns
    own_names = table.grid.names
    as_text = [name for name in names if _has_strays(edited, name) or mixes_units(table, name)]
    written = table.written() if as_text or own_names else table.frame
    columns, widened = [], []
    for done, name in enumerate(names):
        progress.advance(done, len(names) + 1)
        values = edited.frame[name]
        if name in as_text:
            values = _merged(edited, written[name], like_column(table, name, values))
        elif own_names:
            before = written[name] if values.dtype == pl.String else table.frame[name]
            values = _in_old_type(edited, before, values)
            widened += [name] * (values.dtype != before.dtype)
        columns.append(values.alias(name))
    frame = pl.DataFrame(columns)
    if own_names and len(set(own_names)) == frame.width:
        frame.columns = list(own_names)
    (frame.filter(~edited.dropped) if edited.dropped.any() else frame).write_parquet(stream)
    notes = rows_left_out(table) + other_sheets(table)
    if as_text:
        notes.append(
            msg(
                "Written as text, to keep their stray words or mixed currencies: {names}. "
                "Mend those cells to get numbers or dates.",
                names=some(as_text),
            )
        )
    if widened:
        notes.append(msg("The new values need a wider type in {names}.", names=some(widened)))
    return notes


def _has_strays(edited: Edited, name: str) -> bool:
    strays = edited.table.strays
    at = strays["index"].filter(strays["column"] == name).to_numpy()
    return bool(((change_kinds(edited, name)[at] == 0) & ~edited.dropped[at]).any())


def _merged(edited: Edited, before: pl.Series, values: pl.Series) -> pl.Series:
    return values.zip_with(is_touched(edited, before.name), before)


def _in_old_type(edited: Edited, before: pl.Series, values: pl.Series) -> pl.Series:
    """Unless a changed cell would lose something by it."""
    if before.name not in edited.changes:
        return before
    narrow = values.cast(before.dtype, strict=False)
    if values.dtype != before.dtype and not before.dtype.is_float():
        differs = narrow.cast(values.dtype).ne_missing(values) & is_touched(edited, before.name)
        if differs.filter(~edited.dropped).any():
            return values
    return _merged(edited, before, narrow)
