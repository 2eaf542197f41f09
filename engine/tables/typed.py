"""Reads what a person typed into one cell, by the rules that read its column."""

from collections.abc import Iterable
from datetime import time

import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, numeral
from engine.tables.dates import has_zone, read_dates
from engine.tables.gaps import is_gap, markers_among_words
from engine.tables.numbers import number_as_meant, read_numbers
from engine.tables.parameters import listed
from engine.tables.table import Table
from engine.tables.values import without_own_gaps

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "да", "истина", "1"), True),
    **dict.fromkeys(("false", "no", "нет", "ложь", "0"), False),
}


def read_cell(table: Table, column: str, text: str) -> object:
    """None for a gap. An int only in a column of whole numbers, and a date only if timeless."""
    text, dtype = text.strip(), table.frame[column].dtype
    if not text or text in listed(table.parameters.gaps):
        return None
    if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Null):
        return None if _is_gap_among_words(table, column, text) else text
    if table.parameters.usual_gaps and is_gap(text):
        return None
    if dtype.is_numeric():
        return _number(table, column, text)
    if dtype in (pl.Date, pl.Datetime):
        return _moment(table, column, text)
    if dtype == pl.Boolean:
        if text.lower() not in _TRUTHS:
            raise _misfit(column, text, msg("true or false"))
        return _TRUTHS[text.lower()]
    if dtype == pl.Time:
        try:
            return time.fromisoformat(text)
        except ValueError as error:
            raise _misfit(column, text, msg("a time such as 09:30")) from error
    raise StepglassError(
        msg("The cells of “{name}” cannot be typed in. They can only be blanked.", name=column)
    )


def as_meant(table: Table, columns: Iterable[str], text: str) -> str:
    """What to keep of text that was just typed for these columns. Words are left alone."""
    kinds = (table.frame.schema.get(name, pl.String()) for name in columns)
    return number_as_meant(text) if all(kind.is_numeric() for kind in kinds) else text


def _is_gap_among_words(table: Table, column: str, text: str) -> bool:
    given = table.parameters
    if text == table.spellings[column].gap:
        return True
    if not given.usual_gaps or table.grid.names or column in listed(given.text_columns):
        return False
    is_marker = bool(markers_among_words(pl.Series([text])))
    return is_marker and not (table.frame[column].cast(pl.String) == text).any()


def _number(table: Table, column: str, text: str) -> int | float | None:
    cell = pl.Series([text])
    numbers = read_numbers(cell, stored_with_point=False)
    value = numbers.preferring(table.spellings[column].decimal)
    if value.has_nulls():
        raise _misfit(column, text, msg("a number such as {example}", example=_like(table, column)))
    if without_own_gaps(value, table.parameters, []).has_nulls():
        return None
    number: float = value[0]
    place = table.places[table.frame.get_column_index(column)]
    if "%" in numbers.units and "%" in table.grid.number_formats.get(place, ""):
        number = float(f"{number / 100:.15g}")  # a workbook stores 12% as 0.12
    elif table.frame[column].dtype.is_integer():
        exact: int | None = cell.cast(pl.Int64, strict=False)[0]
        if exact is not None:
            return exact
    is_whole = table.frame[column].dtype.is_integer() and number.is_integer()
    return int(number) if is_whole and abs(number) < 2**63 else number


def _moment(table: Table, column: str, text: str) -> object:
    dtype, order = table.frame[column].dtype, table.spellings[column].date_order
    moment = read_dates(pl.Series([text]), (order,))[order]
    if moment.has_nulls():
        example = _like(table, column) if table.grid.dialect else "2020-04-30"
        raise _misfit(column, text, msg("a date such as {example}", example=example))
    if isinstance(dtype, pl.Datetime):
        zone = dtype.time_zone
        moment = moment.cast(pl.Datetime("us"))
        if zone and has_zone(text):
            return moment.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)[0]
        moment = moment.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        if moment.has_nulls():
            raise _misfit(column, text, msg("a time that the clocks did not skip"))
    return moment[0]


def _like(table: Table, column: str) -> str:
    return next(iter(table.spellings[column].examples), numeral(12.5))


def _misfit(column: str, text: str, wanted: Message) -> StepglassError:
    return StepglassError(
        msg(
            "“{text}” does not fit “{name}”. Type {wanted}, or nothing for a gap.",
            text=text[:40],
            name=column,
            wanted=wanted,
        )
    )
