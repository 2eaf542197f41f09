"""Finds the cells of a hand edit in a table, and says which of them are not there."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from engine.cleaning.actions import HandEdit
from engine.cleaning.picks import NOWHERE, SEVERAL, Pick, column_like, places_of
from engine.cleaning.sheet import NO_ROWS, Chosen
from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.imputation.cells import Rows
from engine.tables import Table
from engine.tables.parameters import ReadParameters

Reader = Callable[[ReadParameters], Table]

_ROWS_NAMED = 8


def find_picks(action: HandEdit, table: Table, read: Reader) -> tuple[Chosen, tuple[Message, ...]]:
    chosen: dict[str, Rows] = {}
    skipped = []
    for pick in action.picks:
        found, misses = find_rows(pick, action.reading, table, read)
        for wanted in pick.columns:
            if (name := column_like(wanted, table.frame.columns)) is None:
                skipped.append(msg("The table has no column named “{name}”.", name=wanted))
            else:
                chosen[name] = np.union1d(chosen.get(name, NO_ROWS), found[found >= 0])
        skipped += misses
    return chosen, tuple(skipped)


def find_rows(
    pick: Pick, reading: ReadParameters, table: Table, read: Reader
) -> tuple[Rows, list[Message]]:
    """A row reads differently under another decimal mark, say, but is still the same row."""
    found, reading = pick.find(table), reading.changed(sheet=table.parameters.sheet)
    if reading != table.parameters and (found == NOWHERE).any():
        with suppress(StepglassError):
            as_picked = read(reading)
            again = pick.find(as_picked)
            mended = (found == NOWHERE) & (again >= 0)
            found[mended] = places_of(table, as_picked.rows.gather(again[mended]).to_numpy())
    return found, _misses(pick.file_rows[found == NOWHERE], pick.file_rows[found == SEVERAL])


def _misses(absent: Rows, unclear: Rows) -> list[Message]:
    gone = counted(
        "No row here has the content that row {rows} had.",
        "No row here has the content that rows {rows} had.",
        len(absent),
        rows=_named(absent),
    )
    twins = counted(
        "Several rows here have the content that row {rows} had.",
        "Several rows here have the content that rows {rows} had.",
        len(unclear),
        rows=_named(unclear),
    )
    return [message for message, rows in ((gone, absent), (twins, unclear)) if len(rows)]


def _named(rows: Rows) -> object:
    first = ", ".join(map(str, rows[:_ROWS_NAMED]))
    more = len(rows) - _ROWS_NAMED
    return msg("{first} and {more:,} more", first=first, more=more) if more > 0 else first
