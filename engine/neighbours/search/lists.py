"""Sorting rows into numbered lists, by counting."""

from engine.core.kernels import kernel
from engine.neighbours.search.arrays import Ids


@kernel
def fill_lists(rows: Ids, homes: Ids, starts: Ids, order: Ids) -> None:
    """`order` gets the rows that have a home, list after list. `starts` ends with their number."""
    starts[:] = 0
    for home in homes:
        starts[home + 1] += 1
    for home in range(1, len(starts)):
        starts[home] += starts[home - 1]
    ends = starts.copy()
    for place, home in enumerate(homes):
        order[ends[home]] = rows[place]
        ends[home] += 1
