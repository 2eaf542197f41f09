"""A file's cells before they mean anything. Columns are named by their place: "0", "1"..."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

import polars as pl

from engine.core.progress import Progress
from engine.tables.limits import check_size
from engine.tables.plain import Plain

ROWS_TO_JUDGE = 300

Declared = Literal["number", "text", "date"]


@dataclass(frozen=True)
class Dialect:
    encoding: str
    byte_order_mark: bytes
    separator: str  # empty if there is one column
    quote: str
    escape: str
    line_end: str
    end_mark: bytes = b""  # what old programs end a file with


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid:
    head: pl.DataFrame  # the first rows; all of them unless a subclass holds more
    dialect: Dialect | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    names: tuple[str, ...] | None = None  # if the format keeps them apart from the cells
    declared: tuple[Declared, ...] = ()
    typed_as_text: frozenset[int] = frozenset()  # a sheet's columns with 1.234 in a text cell
    number_formats: Mapping[int, str] = field(default_factory=dict)  # an XLSX sheet's, by place
    short_rows: tuple[int, ...] = ()  # those of `head` with fewer cells than most

    def pieces(self, plain: Mapping[int, Plain], progress: Progress) -> list[pl.DataFrame]:
        """Every row. In each piece, a plain column is either text or already numbers."""
        return [self.head]

    def cells(self) -> pl.DataFrame:
        return pl.concat(self.pieces({}, Progress()), how="diagonal")


def frame_of_rows(rows: Sequence[Sequence[str]]) -> pl.DataFrame:
    check_size(len(rows), max(map(len, rows), default=0))
    columns = list(zip_longest(*rows)) or [(None,) * len(rows)]
    # A list: polars takes a generator a thousand items at a time, as if they were rows.
    return pl.DataFrame(
        [
            pl.Series(str(place), [cell or None for cell in cells], pl.String)
            for place, cells in enumerate(columns)
        ]
    )


def trimmed_rows(cells: pl.DataFrame) -> list[list[str]]:
    return [["" if cell is None else str(cell).strip() for cell in row] for row in cells.rows()]
