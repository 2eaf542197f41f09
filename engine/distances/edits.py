"""The Levenshtein distance between strings, as (queries, points)."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.distances.measures import TILE, Floats
from engine.distances.packed import Indices, Packed, starts_of

Bits = NDArray[np.uint16]

_BLOCK = 16  # letters of a point that share one machine word
_MOST_MASKS = 1 << 22


def pack_letters(texts: Iterable[str | None]) -> Packed:
    """A letter is a Unicode code point, and case counts. None is an empty text."""
    whole = [text or "" for text in texts]
    letters = np.frombuffer("".join(whole).encode("utf-32-le", "surrogatepass"), "<u4")
    return Packed(letters.astype(np.int64), starts_of([len(text) for text in whole]))


@inlined
def _next_column(match: Any, rises: Any, falls: Any, carry: Any) -> tuple[Any, Any, Any]:
    """Myers's step from one column of the edit table to the next, for a block of its rows.

    Cells that touch differ by at most 1, so a column is two sets of bits: the rows where it
    `rises` by 1 from the row above, and those where it `falls`. The two bits of `carry` say
    whether the row above the block rose or fell from the last column to this one.
    """
    one, top = np.uint16(1), np.uint16(_BLOCK - 1)
    rose, fell = np.uint16(carry & one), np.uint16(carry >> one)
    free = np.uint16(match | fell)
    as_diagonal = np.uint16((((free & rises) + rises) ^ rises) | free | falls)
    grows, shrinks = np.uint16(falls | ~(as_diagonal | rises)), np.uint16(rises & as_diagonal)
    carry = np.uint16((grows >> top) | (shrinks >> top << one))
    grows, shrinks = np.uint16(grows << one | rose), np.uint16(shrinks << one | fell)
    return np.uint16(shrinks | ~(as_diagonal | grows)), np.uint16(grows & as_diagonal), carry


@inlined
def _ones(bits: Any) -> Any:
    bits = np.uint16(bits - (bits >> np.uint16(1) & np.uint16(0x5555)))
    bits = np.uint16((bits & np.uint16(0x3333)) + (bits >> np.uint16(2) & np.uint16(0x3333)))
    bits = np.uint16(bits + (bits >> np.uint16(4)) & np.uint16(0x0F0F))
    return np.uint16(np.uint16(bits * np.uint16(0x0101)) >> np.uint16(8))


@kernel
def _count_edits(
    queries: Packed, points: Packed, batch: Indices, letters: int, blocks: int, found: Floats
) -> None:
    """Each point of the batch has an edit table: its letters down, and the query's across."""
    count = len(batch)
    matches = np.zeros((letters, blocks, count), np.uint16)
    used = np.zeros((blocks, count), np.uint16)
    for at in range(count):
        own = points.items[points.starts[batch[at]] : points.starts[batch[at] + 1]]
        for place in range(len(own)):
            matches[own[place], place // _BLOCK, at] |= 1 << place % _BLOCK
            used[place // _BLOCK, at] |= 1 << place % _BLOCK
    rises, falls = np.empty_like(used), np.empty_like(used)
    carries, edits = np.empty(count, np.uint16), np.empty(count, np.int32)
    for query in range(len(found)):
        rises[:], falls[:] = 0xFFFF, 0
        for place in range(queries.starts[query], queries.starts[query + 1]):
            _take_letter(matches[queries.items[place]], rises, falls, carries)
        # The last column starts at the query's length; its rises and falls lead to the corner.
        edits[:] = queries.starts[query + 1] - queries.starts[query]
        for block in range(blocks):
            for at in range(count):
                edits[at] += np.int32(_ones(rises[block, at] & used[block, at]))
                edits[at] -= np.int32(_ones(falls[block, at] & used[block, at]))
        for at in range(count):
            found[query, np.uint64(batch[at])] = edits[at]


@inlined
def _take_letter(matches: Bits, rises: Bits, falls: Bits, carries: Bits) -> None:
    top_row = np.uint16(1)  # counts 0, 1, 2…, so it always rises
    if len(matches) == 1:
        for at in range(len(carries)):
            rises[0, at], falls[0, at], _ = _next_column(
                matches[0, at], rises[0, at], falls[0, at], top_row
            )
        return
    for at in range(len(carries)):
        carries[at] = top_row
    for block in range(len(matches)):
        for at in range(len(carries)):
            rises[block, at], falls[block, at], carries[at] = _next_column(
                matches[block, at], rises[block, at], falls[block, at], carries[at]
            )


def _batches(points: Packed, letters: int) -> Iterator[tuple[Indices, int]]:
    """Points that need equally many blocks, so that a long one does not slow the short."""
    needs = -(-np.diff(points.starts) // _BLOCK)
    for blocks in np.unique(needs).tolist():
        alike = np.flatnonzero(needs == blocks)
        size = min(2 * TILE, 1 + _MOST_MASKS // (letters * blocks + 1))
        for first in range(0, len(alike), size):
            yield alike[first : first + size], blocks


def levenshtein(queries: Packed, points: Packed) -> Floats:
    """The fewest insertions, deletions and replacements of one letter."""
    shape = len(queries.starts) - 1, len(points.starts) - 1
    if shape[1] < min(shape[0], TILE):  # too few to work on side by side
        return np.ascontiguousarray(levenshtein(points, queries).T)
    # The queries' letters are numbered from 1. All others are 0, and match nothing.
    numbers = np.zeros(max(each.items.max(initial=0) for each in (queries, points)) + 1, np.int64)
    numbers[queries.items] = 1
    letters = int(numbers.sum()) + 1
    numbers *= numbers.cumsum()
    queries, points = (Packed(numbers[each.items], each.starts) for each in (queries, points))
    found = np.empty(shape)
    for batch, blocks in _batches(points, letters):
        _count_edits(queries, points, batch, letters, blocks, found)
    return found
