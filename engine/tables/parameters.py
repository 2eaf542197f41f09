"""How to read a table. Whatever is left at None is judged from the file."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters
from engine.tables.limits import MOST_ROWS

_JUDGED = msg("Judged from the file")


class ReadParameters(Parameters):
    sheet: Annotated[
        str | int | None,
        Ask(
            msg("Sheet"),
            msg("The name of a workbook’s sheet, or its number from 1."),
            when_none=msg("The first with a table"),
        ),
    ] = None
    encoding: Annotated[
        str | None,
        Ask(
            msg("Encoding"),
            msg("How letters are stored, such as utf-8, cp1252 or cp1251."),
            when_none=_JUDGED,
        ),
    ] = None
    separator: Annotated[
        str | None,
        Ask(
            msg("Separator"),
            msg("The character between cells, or comma, semicolon, tab, space or none."),
            when_none=_JUDGED,
        ),
    ] = None
    quote: Annotated[
        Literal["double", "single", "none"] | None,
        Ask(
            msg("Quotes"),
            msg("The marks around a cell that holds the separator."),
            choices={"double": msg("Double"), "single": msg("Single"), "none": msg("None")},
            when_none=_JUDGED,
            advanced=True,
        ),
    ] = None
    header_row: Annotated[
        int | None,
        Field(ge=0, le=MOST_ROWS),
        Ask(
            msg("Row of names"),
            msg("The row that names the columns, from 1, or 0 if there is none."),
            when_none=_JUDGED,
        ),
    ] = None
    first_row: Annotated[
        int | None,
        Field(ge=1, le=MOST_ROWS),
        Ask(msg("First row"), msg("The row where the data begin."), when_none=_JUDGED),
    ] = None
    last_row: Annotated[
        int | None,
        Field(ge=1, le=MOST_ROWS),
        Ask(
            msg("Last row"),
            msg("The row where the data end."),
            when_none=_JUDGED,
            none_is_most=True,
        ),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None,
        Ask(
            msg("Decimal mark"),
            msg("The mark before a number’s fraction. The other one then separates thousands."),
            choices={"point": msg("Point: 1,234.5"), "comma": msg("Comma: 1.234,5")},
            when_none=_JUDGED,
        ),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        Ask(
            msg("Order in dates"),
            msg("How to read a date such as 03/04/20."),
            choices={"dmy": msg("Day first"), "mdy": msg("Month first"), "ymd": msg("Year first")},
            when_none=_JUDGED,
        ),
    ] = None
    gaps: Annotated[
        str | float | tuple[str | float, ...] | None,
        Ask(
            msg("More gap markers"),
            msg("Your own marks for a missing value, with ; between them, as in -200;none."),
            when_none=msg("None"),
        ),
    ] = None
    usual_gaps: Annotated[
        bool,
        Ask(msg("Usual gap markers"), msg("Read NA, ?, - and the like as gaps."), advanced=True),
    ] = True
    text_columns: Annotated[
        str | tuple[str, ...] | None,
        Ask(
            msg("Keep as text"),
            msg("Columns to leave as they are written, with ; between their names."),
            when_none=msg("None"),
            advanced=True,
        ),
    ] = None
    number_columns: Annotated[
        str | tuple[str, ...] | None,
        Ask(
            msg("Read as numbers"),
            msg("Columns to read as numbers whatever else they hold, with ; between their names."),
            when_none=msg("None"),
            advanced=True,
        ),
    ] = None


def listed(value: str | float | tuple[str | float, ...] | None) -> tuple[str, ...]:
    """The items of a setting that a form gives as one text and a script may give as a list."""
    if isinstance(value, str):
        return tuple(item.strip() for item in value.split(";") if item.strip())
    items = () if value is None else value if isinstance(value, tuple) else (value,)
    return tuple(item if isinstance(item, str) else f"{item:.15g}" for item in items)
