"""What several writers have to tell the user. Each gives no note or one."""

from engine.core.messages import Message, counted, msg
from engine.tables.edited import Edited
from engine.tables.findings import BLANK, TOTAL, some
from engine.tables.table import Table


def stale_totals(edited: Edited) -> list[Message]:
    is_changed = edited.dropped.any() or any(kinds.any() for kinds in edited.changes.values())
    rows = [each.first for each in edited.table.set_aside if each.reason == TOTAL]
    if not (rows and is_changed):
        return []
    return [
        msg(
            "The totals from row {row:,} of your file are kept as they were, "
            "so they do not reflect your changes.",
            row=rows[0],
        )
    ]


def rows_left_out(table: Table) -> list[Message]:
    count = sum(each.last - each.first + 1 for each in table.set_aside if each.reason != BLANK)
    note = counted(
        "{n:,} row that was set aside, such as a title or a total, is not in this file.",
        "{n:,} rows that were set aside, such as titles and totals, are not in this file.",
        n=count,
    )
    return [note] if count else []


def other_sheets(table: Table) -> list[Message]:
    others = [sheet for sheet in table.sheets if sheet != table.grid.sheet]
    note = msg("The workbook’s other sheets are not in this file: {names}.", names=some(others))
    return [note] if others else []


def escaped_formulas(count: int) -> list[Message]:
    note = counted(
        "{n:,} cell of text begins like a formula. It now has a ' in front, "
        "so that a spreadsheet does not run it as a formula.",
        "{n:,} cells of text begin like formulas. They now have a ' in front, "
        "so that a spreadsheet does not run them as formulas.",
        n=count,
    )
    return [note] if count else []
