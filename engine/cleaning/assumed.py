"""What the reader assumed, grouped into a few short labels that each lead to their settings."""

from dataclasses import dataclass

from engine.core.encodings import ENCODINGS
from engine.core.messages import Message, counted, msg
from engine.tables import Table
from engine.tables.parameters import ReadParameters

_SEPARATORS = {
    "comma": msg("Commas"),
    "semicolon": msg("Semicolons"),
    "tab": msg("Tabs"),
    "bar": msg("Bars"),
    "space": msg("Spaces"),
    "none": msg("One column"),
}
_LONGEST_LABEL = 16
_MOST_SENTENCES = 6


@dataclass(frozen=True)
class Assumed:
    short: Message
    sentences: tuple[Message, ...]
    settings: tuple[str, ...]  # fields of `ReadParameters`
    is_given: bool  # by the user
    in_the_strip: bool  # it made a difference to this file


def assumed_in(table: Table) -> list[Assumed]:
    """The most telling first."""
    taken = {each.parameter: each.value for each in table.assumptions}
    defaults, found = ReadParameters(), []

    def add(short: Message, *settings: str, also: tuple[Message, ...] = ()) -> None:
        told = tuple(each.message for each in table.assumptions if each.parameter in settings)
        given = any(getattr(table.parameters, each) != getattr(defaults, each) for each in settings)
        found.append(
            Assumed(short, (*told, *also)[:_MOST_SENTENCES], settings, given, bool(told) or given)
        )

    if table.sheets:
        add(msg("Sheet: {name}", name=str(table.grid.sheet)[:_LONGEST_LABEL]), "sheet")
    aside = tuple(each.message for each in table.set_aside[:_MOST_SENTENCES])
    if "header_row" in taken:
        row = taken["header_row"]
        add(msg("Names in row {row:,}", row=row) if row else msg("No names"), "header_row")
    count = sum(1 + each.last - each.first for each in table.set_aside)
    add(
        counted("{n:,} row set aside", "{n:,} rows set aside", count),
        "first_row",
        "last_row",
        also=aside,
    )
    if table.grid.dialect is not None:
        separator = str(taken.get("separator", ""))
        add(
            _SEPARATORS.get(separator, msg("Split at {mark}", mark=separator)), "separator", "quote"
        )
    marks = {"comma": msg("Decimal comma"), "point": msg("Decimal point")}
    add(marks.get(str(taken.get("decimal")), msg("Decimal mark")), "decimal")
    orders = {"dmy": msg("Day first"), "mdy": msg("Month first"), "ymd": msg("Year first")}
    add(orders.get(str(taken.get("date_order")), msg("Dates")), "date_order")
    add(msg("Gap markers"), "gaps", "usual_gaps")
    if "encoding" in taken:
        add(
            msg("{encoding}", encoding=str(taken["encoding"]).removesuffix("-sig").upper()),
            "encoding",
        )
    add(msg("Column types"), "text_columns", "number_columns")
    return found


def choices_for(table: Table) -> dict[str, dict[str, object]]:
    return {
        "sheet": {name: name for name in table.sheets},
        "separator": {**_SEPARATORS, ":": msg("Colons"), "~": msg("Tildes")},
        "encoding": dict(ENCODINGS),
    }
