"""What a column of the table becomes in a sheet."""

from dataclasses import replace
from typing import Any

import polars as pl

from engine.tables.number_style import number_style
from engine.tables.numbers import MOST_DIGITS, read_numbers
from engine.tables.parameters import listed
from engine.tables.table import Table
from engine.tables.writing.cells import mixes_units

_STORED_NUMBER = r"^-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]*[1-9])?$"
_STORED_TRUTHS = {"true": True, "false": False}


def number_format(table: Table, name: str) -> str | None:
    place = table.places[table.frame.get_column_index(name)]
    dtype, code = table.frame[name].dtype, table.grid.number_formats.get(place)
    if dtype.is_numeric():
        return code or _format_of_text(table, name)
    return code if dtype.is_temporal() and "yy" in (code or "").lower() else None


def _format_of_text(table: Table, name: str) -> str | None:
    """A workbook's true numbers come with a point, which must not pass for a thousands mark."""
    spelling = table.spellings[name]
    if table.grid.dialect is None:
        examples = pl.Series(spelling.examples, dtype=pl.String)
        typed = examples.filter(examples.cast(pl.Float64, strict=False).is_null())
        if 2 * len(typed) <= len(examples):
            return None
        spelling = replace(spelling, examples=tuple(typed))
    return number_style(spelling).excel_format()


def loose_values(table: Table, name: str | None, texts: pl.Series) -> list[Any]:
    """Cells that were not read as values, such as totals and gap markers. Numbers stay numbers."""
    if name is None or mixes_units(table, name) or name in listed(table.parameters.text_columns):
        return texts.to_list()
    if table.frame[name].dtype.is_numeric():
        numbers = read_numbers(texts.str.strip_chars(), stored_with_point=not table.grid.dialect)
        values = numbers.preferring(table.spellings[name].decimal)
        values = values.set((values.abs() >= 10**MOST_DIGITS).fill_null(False), None)
    elif (
        table.sheets and table.frame[name].dtype == pl.String and not table.spellings[name].is_code
    ):
        stored = texts.str.contains(_STORED_NUMBER).fill_null(False)
        values = texts.set(~stored, None).cast(pl.Float64)
    else:
        return texts.to_list()
    truths = _STORED_TRUTHS if table.sheets else {}
    return [truths.get(t, t) if v is None else v for t, v in zip(texts, values, strict=True)]
