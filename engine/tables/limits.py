"""How large a table may be. Each is checked before the memory for it is asked for."""

from typing import NamedTuple

from engine.core.errors import StepglassError
from engine.core.messages import msg

MOST_BYTES = 2**30  # of a file, and of what it unpacks to
MOST_ROW_BYTES = 2**24
MOST_ROWS = 50_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 200_000_000
MOST_SHEET_CELLS = 50_000_000  # fastexcel spends some 80 bytes on each, even an empty one


class Extent(NamedTuple):
    """From a sheet's corner to its farthest cells."""

    rows: int
    columns: int
    text_bytes: int = 0  # with each use of a repeated or shared text counted


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise StepglassError(
            msg(
                "The table has {rows:,} or more rows of {columns:,} cells. The limits are "
                "{most_rows:,} rows, {most_columns:,} columns and {most_cells:,} cells. "
                "Open a part of it.",
                rows=rows,
                columns=columns,
                most_rows=MOST_ROWS,
                most_columns=MOST_COLUMNS,
                most_cells=MOST_CELLS,
            )
        )


def check_row_bytes(size: int) -> None:
    if size > MOST_ROW_BYTES:
        raise StepglassError(
            msg(
                "A line of the file is longer than the limit of {limit:,} MB. "
                "A table has one line for each row.",
                limit=MOST_ROW_BYTES // 2**20,
            )
        )


def check_extent(extent: Extent, name: str) -> None:
    if extent.columns > MOST_COLUMNS or extent.rows * extent.columns > MOST_SHEET_CELLS:
        raise StepglassError(
            msg(
                "The cells of “{name}” reach row {row:,} and column {column:,}. The limits are "
                "{most_columns:,} columns and {most_cells:,} cells, with the empty ones. Delete "
                "any cells far from the table, or save it as CSV.",
                name=name,
                row=extent.rows,
                column=extent.columns,
                most_columns=MOST_COLUMNS,
                most_cells=MOST_SHEET_CELLS,
            )
        )
    check_unpacked(extent.text_bytes, name)


def check_unpacked(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise StepglassError(
            msg(
                "“{name}” unpacks to more than the limit of {limit:,} MB. Open a part of it.",
                name=name,
                limit=MOST_BYTES // 2**20,
            )
        )
