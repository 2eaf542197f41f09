"""Writes a table as it came, with further columns after its own."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.tables.edited import Edited
from engine.tables.grid import Grid
from engine.tables.spelling import Spelling
from engine.tables.table import Table
from engine.tables.writing import write_table
from engine.tables.writing.notes import rows_left_out
from engine.tables.writing.plain_text import write_plain_text

SUFFIXES = (".csv", ".xlsx", ".parquet")


def check_table_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise StepglassError(
            msg(
                "Predictions cannot be saved as “{name}”. End the name in one of {suffixes}.",
                name=path.name,
                suffixes=", ".join(SUFFIXES),
            )
        )


def write_appended(
    table: Table, extra: list[pl.Series], path: Path, progress: Progress
) -> list[Message]:
    extra = [column.alias(_unused_name(table, column.name)) for column in extra]
    written, dialect = table.written(), table.grid.dialect
    if dialect and path.suffix.lower() == ".csv":
        # As text, so that every number and date keeps its spelling.
        has_commas = any(each.decimal == "comma" for each in table.spellings.values())
        texts = [_as_text(column, "," if has_commas else ".") for column in extra]
        edited = _joined(table, written, written, texts)
        separator = dialect.separator if dialect.separator in (";", "\t") else ","
        progress.begin(msg("Writing “{name}”", name=path.name))
        with replacing(path) as stream:
            notes = write_plain_text(edited, separator, stream, progress)
    else:
        notes = list(write_table(_joined(table, table.frame, written, extra), path, progress))
    return notes + rows_left_out(table)


def _unused_name(table: Table, wanted: str) -> str:
    taken, name, count = {each.casefold() for each in table.frame.columns}, wanted, 1
    while name.casefold() in taken:
        count += 1
        name = f"{wanted} ({count})"
    return name


def _as_text(column: pl.Series, decimal_mark: str) -> pl.Series:
    text = column.cast(pl.String)
    return text.str.replace(".", decimal_mark, literal=True) if column.dtype.is_float() else text


def _joined(
    table: Table, values: pl.DataFrame, written: pl.DataFrame, extra: list[pl.Series]
) -> Edited:
    """For the writers: as if the file had held one row of names, the data and the new columns."""
    frame, grid = values.hstack(extra), table.grid
    cells = pl.DataFrame([each.alias(str(place)) for place, each in enumerate([*written, *extra])])
    formats = {new: grid.number_formats.get(old) for new, old in enumerate(table.places)}
    joined = replace(
        table,
        frame=frame,
        grid=Grid(
            head=cells,
            dialect=grid.dialect,
            sheets=grid.sheets,
            sheet=grid.sheet,
            names=(*(grid.names or values.columns), *(each.name for each in extra)),
            number_formats={place: code for place, code in formats.items() if code},
        ),
        rows=pl.int_range(1, frame.height + 1, eager=True).cast(table.rows.dtype),
        places=tuple(range(frame.width)),
        spellings={**table.spellings, **{each.name: Spelling() for each in extra}},
        set_aside=(),
        name_rows=(),
    )
    return Edited(joined, frame, {}, np.zeros(frame.height, np.bool_))
