"""Puts values into the cells of an XLSX sheet, never as formulas or links."""

import math
from datetime import date, datetime, time
from typing import Any

import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.edited import Change
from engine.tables.numbers import MOST_DIGITS
from engine.tables.writing.cells import plain_text

MOST_ROWS = 1_048_576
_MOST_LETTERS = 32_767
_FIRST_DAY = date(1900, 3, 1)  # Excel has no earlier years, and a wrong leap day in this one
_MOMENT_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
# Tints of the Okabe-Ito colours.
_FILLS = {
    Change.EDITED: "#FAF3A5",
    Change.CLIPPED: "#F2BE96",
    Change.BLANKED: "#D9D9D9",
    Change.FILLED: "#B5DEF5",
}


class CellWriter:
    def __init__(self, book: Any) -> None:
        self.book = book
        self.bold = book.add_format({"bold": True})
        self._formats: dict[tuple[str | None, int], Any] = {(None, Change.NONE): None}

    def put(
        self,
        sheet: Any,
        row: int,
        place: int,
        value: Any,
        code: str | None = None,
        kind: int = Change.NONE,
    ) -> None:
        """`code` is the number format."""
        held = type(value)
        if (held is float and math.isfinite(value)) or (held is int and _fits(value)):
            sheet.write_number(row, place, value, self._format(code, kind))
        elif value is None:
            sheet.write_blank(row, place, None, self._format(code, kind) if kind else None)
        elif held is bool:
            sheet.write_boolean(row, place, value, self._format(None, kind))
        elif held is time or (held in _MOMENT_FORMATS and _is_in_calendar(value)):
            sheet.write_datetime(
                row, place, value, self._format(code or _MOMENT_FORMATS[held], kind)
            )
        else:
            # The text format keeps a later edit from turning 007 into 7.
            self.put_text(sheet, row, place, str(value), self._format("@", kind))

    def put_text(self, sheet: Any, row: int, place: int, text: str, style: Any) -> None:
        if len(text) > _MOST_LETTERS:
            raise StepglassError(
                msg(
                    "The cell that begins “{text}” has {count:,} characters, and Excel holds "
                    "{most:,}. Shorten it, or export to CSV or Parquet.",
                    text=text[:40],
                    count=len(text),
                    most=_MOST_LETTERS,
                )
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for XML
            sheet.write_rich_string(row, place, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, place, text, style)

    def _format(self, code: str | None, kind: int) -> Any:
        if (code, kind) not in self._formats:
            fill = {"bg_color": _FILLS[Change(kind)]} if kind else {}
            self._formats[code, kind] = self.book.add_format({"num_format": code or 0, **fill})
        return self._formats[code, kind]


def cell_values(values: pl.Series) -> list[Any]:
    """As those types of Python that a sheet can hold."""
    dtype = values.dtype
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return plain_text(values).to_list()  # Excel knows no zones
    if dtype == pl.Float32:
        return values.cast(pl.String).cast(pl.Float64).to_list()  # 0.1, not 0.10000000149
    if isinstance(dtype, pl.Decimal):
        return [
            float(each) if each is not None and _fits(int(each.scaleb(dtype.scale))) else each
            for each in values
        ]
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Date, pl.Datetime, pl.Time):
        return values.to_list()
    return plain_text(values).to_list()


def _fits(number: int) -> bool:
    return bool(abs(number) < 10**MOST_DIGITS)


def _is_in_calendar(moment: date) -> bool:
    return moment.toordinal() >= _FIRST_DAY.toordinal()
