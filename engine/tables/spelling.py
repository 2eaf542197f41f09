"""Settles the decimal mark and the order in dates: by the column, the file, or a question."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from engine.core.messages import msg, numeral
from engine.tables.dates import ORDERS
from engine.tables.findings import Findings, some
from engine.tables.numbers import Numbers


@dataclass(frozen=True)
class Spelling:
    """How one column writes its values, for reading and writing more like them."""

    decimal: str = "point"
    date_order: str = ORDERS[0]
    gap: str = ""
    units: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # numbers or dates as written, from all over the column
    is_code: bool = False


def settle_marks(
    columns: Mapping[str, Numbers], given: str | None, separator: str, findings: Findings
) -> dict[str, str]:
    """Each column's decimal mark. A column of whole numbers gets that of the file."""
    proven = {name: numbers.proven_mark() for name, numbers in columns.items()}
    in_file = {mark for mark in proven.values() if mark}
    doubts = {name: each.doubtful() for name, each in columns.items() if not proven[name]}
    doubts = {name: places for name, places in doubts.items() if len(places)}
    marks = {name: given or mark or "point" for name, mark in proven.items()}
    if given is None and len(in_file) == 1:
        marks |= dict.fromkeys(doubts, min(in_file))
    elif given is None and doubts:
        marks |= {name: likelier_mark(columns[name], separator) for name in doubts}
        _ask_for_mark(columns, doubts, marks, separator, findings)
    for mark in ("point", "comma"):
        names = [
            name for name in columns if marks[name] == mark and (proven[name] or name in doubts)
        ]
        if names and mark == "point":
            findings.assume("decimal", mark, msg("A decimal point in {names}.", names=some(names)))
        elif names:
            findings.assume("decimal", mark, msg("A decimal comma in {names}.", names=some(names)))
    shown = {name: marks[name] for name in columns if proven[name] or name in doubts}
    usual = given or next(iter(shown.values()), "comma" if separator == ";" else "point")
    return dict.fromkeys(columns, usual) | shown


def likelier_mark(numbers: Numbers, separator: str) -> str:
    """Semicolons go with decimal commas; counts under 1000 beside 1.613 suggest thousands."""
    if separator != ";":
        return "point"
    has_points = numbers.cells.str.contains(r"\d\.\d").any()
    has_small_counts = (numbers.point == numbers.comma).any()
    return "point" if has_points and not has_small_counts else "comma"


def _ask_for_mark(
    columns: Mapping[str, Numbers],
    doubts: Mapping[str, pl.Series],
    marks: Mapping[str, str],
    separator: str,
    findings: Findings,
) -> None:
    # Where commas separate the cells, 1.234 is what it seems.
    names = [
        name
        for name, places in doubts.items()
        if separator != "," or "," in columns[name].cells[places[0]]
    ]
    if names:
        numbers, place, taken = columns[names[0]], doubts[names[0]][0], marks[names[0]]
        values = {"point": numbers.point[place], "comma": numbers.comma[place]}
        findings.ask(
            "decimal",
            msg(
                "Which number is “{cell}” in {names}?", cell=numbers.cells[place], names=some(names)
            ),
            {mark: numeral(values[mark], ".15g") for mark in (taken, *values)},
        )


def settle_orders(
    columns: Mapping[str, tuple[pl.Series, Mapping[str, pl.Series]]],
    given: str | None,
    findings: Findings,
) -> dict[str, str]:
    """Each column's order. It comes as its cells, and their reading in each order."""
    possible = {name: _possible_orders(*column) for name, column in columns.items()}
    in_file = {orders[0] for orders in possible.values() if len(orders) == 1}
    settled = {}
    for name, (cells, dates) in columns.items():
        orders = possible[name]
        shared = [order for order in orders if order in in_file]
        orders = [given] if given else shared if len(shared) == 1 else orders
        order = orders[0] if orders else ORDERS[0]
        settled[name] = order
        if len(orders) > 1:
            place = dates[order].ne_missing(dates[orders[1]]).arg_true()[0]
            findings.ask(
                "date_order",
                msg("Which day is “{cell}” in “{name}”?", cell=cells[place], name=name),
                {each: str(dates[each][place]) for each in orders},
            )
        if possible[name] and dates[order].count():
            telling = (dates[order].dt.day() != dates[order].dt.month()).fill_null(False)
            place = (telling if telling.any() else dates[order].is_not_null()).arg_true()[0]
            message = msg(
                "In “{name}”, “{cell}” is {date}.",
                name=name,
                cell=cells[place],
                date=dates[order][place],
            )
            findings.assume("date_order", order, message)
    return settled


def _possible_orders(cells: pl.Series, dates: Mapping[str, pl.Series]) -> list[str]:
    """Those that read most cells, the likeliest first. None, if the order makes no difference."""
    if all(dates[order].equals(dates[ORDERS[0]]) for order in ORDERS[1:]):
        return []
    most = max(each.count() for each in dates.values())
    orders = [order for order in ORDERS if dates[order].count() == most]
    if "dmy" in orders and cells.str.contains(r"^\d+\.|^\d{4}|[^\W\d_]{3}").all():
        return ["dmy"]  # nobody puts the month first in 03.04.2020, or the year in 03-Apr-20
    if "mdy" in orders and cells.str.contains("(?i)[ap]m$").any():
        orders.sort(key=lambda order: order != "mdy")
    return [
        order
        for at, order in enumerate(orders)
        if not any(dates[order].equals(dates[earlier]) for earlier in orders[:at])
    ]
