"""Many heaps in one array. An item's entry can be changed or removed wherever it stands."""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined
from engine.tokens.pairs import NONE, Records, record_type
from engine.tokens.shapes import Ids, Offsets

ENTRY = np.dtype([("score", np.float64), ("order", np.int64), ("item", np.int64)])
ENTRIES_AN_ITEM = 4  # at most: a full heap moves to twice the room, and leaves its old room unused
_EXTENT = record_type("first", "size", "room")


class Heaps(NamedTuple):
    entries: Records
    extents: Records  # heap h is entries[first:first + size]
    used: Offsets  # one value: how many entries are given out


def empty_heaps(how_many: int) -> Heaps:
    return Heaps(np.empty(0, ENTRY), np.zeros(how_many, _EXTENT), np.zeros(1, np.int64))


@inlined
def beats(score: float, order: int, other_score: float, other_order: int) -> bool:
    return (score > other_score) | ((score == other_score) & (order < other_order))


@inlined
def put(heaps: Heaps, heap: int, positions: Ids, item: int, score: float, order: int) -> None:
    """Adds or changes an item's entry. A score of 0 removes it."""
    extent, at = heaps.extents[heap], positions[item]
    if score == 0:
        if at == NONE:
            return
        positions[item] = NONE
        extent.size -= 1
        if at == extent.size:
            return
        last = heaps.entries[extent.first + extent.size]
        item, score, order = last.item, last.score, last.order
    elif at == NONE:
        if extent.size == extent.room:
            _move_to_more_room(heaps, heap)
        at = extent.size
        extent.size += 1
    entries = heaps.entries[extent.first : extent.first + extent.size]
    at = _settle(entries, positions, at, score, order)
    entries[at].item, entries[at].score, entries[at].order = item, score, order
    positions[item] = at


@inlined
def _settle(entries: Records, positions: Ids, at: int, score: float, order: int) -> int:
    """Moves a hole up or down to where an entry with this score belongs."""
    hole = at
    while hole > 0:
        parent = (hole - 1) >> 1
        if not beats(score, order, entries[parent].score, entries[parent].order):
            break
        entries[hole] = entries[parent]
        positions[entries[hole].item], hole = hole, parent
    while 2 * hole + 1 < len(entries):
        child = 2 * hole + 1
        if child + 1 < len(entries):
            one, other = entries[child], entries[child + 1]
            child += beats(other.score, other.order, one.score, one.order)
        if beats(score, order, entries[child].score, entries[child].order):
            break
        entries[hole] = entries[child]
        positions[entries[hole].item], hole = hole, child
    return hole


@inlined
def _move_to_more_room(heaps: Heaps, heap: int) -> None:
    extent = heaps.extents[heap]
    for at in range(extent.size):
        heaps.entries[heaps.used[0] + at] = heaps.entries[extent.first + at]
    extent.first, extent.room = heaps.used[0], 2 * extent.room + 2
    heaps.used[0] += extent.room


@inlined
def next_best(heaps: Heaps, heap: int, at: int) -> int:
    """Walks the entries whose score equals the best one's, from 0. Gives NONE after the last."""
    extent = heaps.extents[heap]
    best = heaps.entries[extent.first].score
    at = 2 * at + 1
    while at >= extent.size or heaps.entries[extent.first + at].score != best:
        while at > 0 and at % 2 == 0:
            at = (at - 1) >> 1
        if at == 0:
            return NONE
        at += 1
    return at
