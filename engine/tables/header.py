"""Finds the row of names, and what stands between it and the data."""

import re
from dataclasses import dataclass
from itertools import pairwise

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.tables.dates import looks_like_date
from engine.tables.findings import Findings, some
from engine.tables.grid import ROWS_TO_JUDGE, Declared, Grid, trimmed_rows
from engine.tables.groups import joined_names
from engine.tables.parameters import ReadParameters
from engine.tables.shapes import Kind, Shapes

_LONGEST_PREAMBLE = 60
_ORANGE_TYPES: dict[str, Declared] = {
    **dict.fromkeys(("c", "continuous", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ORANGE_FLAGS = re.compile(r"((class|meta|weight|ignore|[cmwi]|\S+=.*)\s*)*")
_UNITS = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # as written; empty if the file has none
    first_row: int  # of the data, from 1
    declared: tuple[Declared | None, ...] = ()
    rows: tuple[int, ...] = ()  # those that hold the names


def find_header(grid: Grid, given: ReadParameters, findings: Findings) -> Header:
    if grid.names is not None:
        first_row = given.first_row or 1
        findings.put_aside(1, first_row - 1, msg("above the table"))
        return Header(grid.names, first_row, grid.declared)
    skipped = max(0, (given.header_row or 1) - 1)
    if skipped >= grid.head.height:
        raise StepglassError(
            msg("There is no row {row:,}. Choose an earlier row of names.", row=skipped + 1)
        )
    shapes = Shapes(trimmed_rows(grid.head.slice(skipped, ROWS_TO_JUDGE)))
    top = 0 if given.header_row else _top(shapes)
    joined: tuple[str, ...] = ()
    if given.header_row != 0:
        top, joined = _two_rows(shapes, top, skipped, given)
    if joined or given.header_row is not None:
        named = given.header_row != 0
    elif given.first_row and top + 1 >= given.first_row:
        top, named = given.first_row - 1, False
    else:
        named = _is_header(shapes, top, findings)
    row = skipped + top + 1  # of the names, or else of the first data
    rows = tuple(range(row, row + named + bool(joined)))
    declared, under = _under_names(shapes, top + bool(joined)) if named else ((), [])
    first_row = given.first_row or row + len(rows) + len(under)
    if named and first_row <= row:
        raise StepglassError(msg("The first row of data must come after the row of names."))
    findings.put_aside(1, (row if named else first_row) - 1, msg("above the table"))
    if named and given.first_row:
        findings.put_aside(row + len(rows), first_row - 1, msg("between the names and the data"))
    else:
        for at, reason in enumerate(under, row + len(rows)):
            findings.put_aside(at, at, reason)
    if joined:
        both = msg("Rows {row:,} and {next:,} together name the columns.", row=row, next=row + 1)
        findings.assume("header_row", row, both)
    elif named:
        findings.assume("header_row", row, msg("Row {row:,} names the columns.", row=row))
    else:
        findings.assume("header_row", 0, msg("No row names the columns."))
    findings.assume("first_row", first_row, msg("The data begin in row {row:,}.", row=first_row))
    names = joined or (tuple(shapes.rows[top]) if named else ())
    if names and not joined and row in grid.short_rows and _lacks_only_the_corner(shapes, top):
        names = ("", *names[:-1])
    return Header(names, first_row, declared, rows)


def _two_rows(
    shapes: Shapes, top: int, skipped: int, given: ReadParameters
) -> tuple[int, tuple[str, ...]]:
    """The first row of names, and the joined names if there are two, of which `top` is one."""
    for upper in (top - 1, top):
        has_room = given.first_row is None or skipped + upper + 2 < given.first_row
        if has_room and (names := joined_names(shapes, upper)):
            return upper, names
    return top, ()


def _lacks_only_the_corner(shapes: Shapes, top: int) -> bool:
    """R writes no cell at all above its row names."""
    last, below = len(shapes.rows[top]) - 1, shapes.filled[top + 1 :]
    labels = [row.get(0, "") for row in below]
    return (
        list(shapes.filled[top]) == list(range(last))
        and all(last in row for row in below)
        and len(set(labels)) == len(labels)
        and (0 not in shapes.value_columns or labels[0] == "1")
    )


def _top(shapes: Shapes) -> int:
    """The table's first row, be it names or data."""
    rows = range(len(shapes.rows))
    wide = [at for at in rows if shapes.is_wide(at)]
    top = next((at for at in wide if not shapes.is_comment(at)), wide[0] if wide else 0)
    if _orange_types(shapes, top):
        return top
    for at in wide:
        if top < at < top + _LONGEST_PREAMBLE and _displaces(shapes, top, at):
            top = at
    if shapes.has_only_names(top) or not shapes.in_value_columns(top, Kind.VALUE):
        return top
    # Rows with many gaps may come first, under a row that names only some columns.
    while top and shapes.filled[top - 1] and not shapes.is_remark(top - 1):
        above = shapes.filled[top - 1]
        if shapes.has_only_names(top - 1) and (len(above) > 1 or 0 not in above):
            return top - 1
        if shapes.words(top - 1):
            break
        top -= 1
    return top


def _displaces(shapes: Shapes, top: int, at: int) -> bool:
    """Whether the rows from `top` are only a preamble to names in row `at`."""
    if shapes.rows[at] == shapes.rows[top] or shapes.is_comment(at):
        return False
    before = [each for each in range(top, at) if shapes.filled[each]]
    fuller = all(len(shapes.filled[at]) > len(shapes.filled[each]) for each in before)
    detached = not shapes.filled[at - 1]
    if all(map(shapes.is_remark, before)):
        return not shapes.is_remark(at)
    if not shapes.value_columns:
        return fuller and detached and 0 in shapes.filled[top]
    if not shapes.has_only_names(at):
        return False
    if shapes.width == 2 and len(before) > 1 and all(len(shapes.words(i)) == 2 for i in before):
        return len(shapes.value_columns) == 2  # labels with their values, over two series
    if _are_units(shapes, at):
        return False
    if detached:
        narrow = shapes.width <= 3 and 2 * at < len(shapes.rows)
        return fuller or narrow or not any(shapes.in_value_columns(i, Kind.VALUE) for i in before)
    if shapes.width == 1:
        return len(before) == 1 and "".join(shapes.words(top)).count(" ") > 1
    if len(before) == 1 and len(shapes.value_columns) == 1:
        # One name may be missing, over a first row of data with one stray word.
        return fuller and len(shapes.words(top)) < len(shapes.filled[at]) - 1
    return fuller and at + 1 < len(shapes.rows)


def _is_header(shapes: Shapes, top: int, findings: Findings) -> bool:
    values = shapes.in_value_columns(top, Kind.VALUE)
    words = shapes.in_value_columns(top, Kind.WORDS)
    if not values or len(words) >= len(values):
        return True
    below = [shapes.in_value_columns(at, Kind.VALUE) for at in range(top + 1, len(shapes.rows))]
    labels = _are_labels(values) and not any(map(_are_labels, [row for row in below if row][:3]))
    # A word that heads a column of repeated words and never comes again is its name.
    named_category = any(
        cell not in column and 2 * len(set(column)) < len(column)
        for place, cell in shapes.filled[top].items()
        if shapes.kinds[top][place] is Kind.WORDS
        for column in [[row[place] for row in shapes.filled[top + 1 :] if place in row]]
    )
    named = labels or bool(words) or named_category
    if not labels and (named or shapes.words(top)):
        cells = some(list(shapes.filled[top].values()), 4)
        previews: dict[object, str] = {
            top + 1: str(msg("columns named {cells}", cells=cells)),
            0: str(msg("a row of data: {cells}", cells=cells)),
        }
        findings.ask(
            "header_row",
            msg("Does row {row:,} name the columns?", row=top + 1),
            previews if named else dict(reversed(previews.items())),
        )
    return named


def _are_labels(cells: list[str]) -> bool:
    """Years, dates, or a count from 0 or 1, as head the columns of a wide table."""
    if len(cells) > 2 and all(map(looks_like_date, cells)):
        return True
    if not _rising(cells):
        return False
    first, last = int(cells[0]), int(cells[-1])
    counting = len(cells) > 3 and first in (0, 1) and last - first == len(cells) - 1
    return counting or 1800 <= first <= last <= 2100


def _rising(cells: list[str]) -> bool:
    whole = bool(cells) and all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(a) < int(b) for a, b in pairwise(cells))


def _under_names(shapes: Shapes, top: int) -> tuple[tuple[Declared | None, ...], list[Message]]:
    """The types that the next rows declare, and why each of those rows is not data."""
    if declared := _orange_types(shapes, top):
        return declared, [msg("Orange’s types and roles")] * 2
    if top + 2 < len(shapes.rows):
        cells = list(shapes.filled[top + 1].values())
        if len(cells) > 1 and all(re.fullmatch(r"[-=:+ ]{3,}", cell) for cell in cells):
            return (), [msg("a ruled line")]
        if _are_units(shapes, top + 1):
            return (), [msg("units or a second row of names")]
        if _are_column_codes(shapes, top + 1):
            return (), [msg("column codes")]
    return (), []


def _orange_types(shapes: Shapes, top: int) -> tuple[Declared | None, ...]:
    if top + 2 >= len(shapes.rows):
        return ()
    types, flags = shapes.rows[top + 1], shapes.rows[top + 2]
    if (
        any(cell in _ORANGE_TYPES for cell in types)
        and all(not cell or cell in _ORANGE_TYPES or " " in cell for cell in types)
        and all(_ORANGE_FLAGS.fullmatch(cell[:20]) for cell in flags)
        and (len(types) > 1 or not flags[0])
    ):
        return tuple(_ORANGE_TYPES.get(cell, "text") if cell else None for cell in types)
    return ()


def _are_units(shapes: Shapes, at: int) -> bool:
    words = shapes.in_value_columns(at, Kind.WORDS)
    if not shapes.has_only_names(at):
        return False
    if all(_UNITS.fullmatch(word) for word in words):
        return True
    follows_names = shapes.filled[at - 1].keys() >= shapes.filled[at].keys()
    unlabelled = len(words) == len(shapes.words(at))
    enough = len(words) > 1 or 0 not in shapes.filled[at]
    return follows_names and unlabelled and enough and bool(shapes.words(at - 1))


def _are_column_codes(shapes: Shapes, at: int) -> bool:
    """Rising whole numbers over columns of another kind, as statistical forms have."""
    cells = shapes.filled[at]
    below = shapes.filled[at + 1 :]
    if len(cells) < 3 or not _rising(list(cells.values())):
        return False
    if list(cells.values()) == [str(n + 1) for n in range(len(cells))]:
        return len(cells) == shapes.width and not cells.keys() <= shapes.value_columns
    unlabelled = 0 not in cells and 0 not in shapes.value_columns and 0 in below[0]
    return unlabelled and not any(
        row.get(place, "").isdecimal() for row in below for place in cells
    )
