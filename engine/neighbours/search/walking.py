"""The walk through a graph: from the nearest point not yet left, look along all its links.

The *pool* holds the nearest points seen so far, in order. Each is one whole number: the bits of its
squared distance, then its id, then a last bit that is set once its links have been followed.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, load, prefetch, spread, store, to_bits, where
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, on_whole_lines
from engine.neighbours.search.candidates import Candidates, forget, gather, measure
from engine.neighbours.search.journal import ENTERED, OPENED, note
from engine.neighbours.search.sketch import Sketch
from engine.neighbours.search.wide import first_bits, shifted

_VACANT = 0x7F800000_FFFFFFFF  # infinitely far, and with no links to follow


class Web(NamedTuple):
    """Layer 0 has all the points. Each layer above is the graph as it was with far fewer."""

    links: ShortIds  # a row a point, layer after layer; a point fills its spare places with itself
    starts: Ids  # of each layer's rows


@inlined
def packed(square: np.float32, point: int) -> int:
    """Floats above zero are in the same order as their bits."""
    return (np.int64(np.float32(square).view(np.int32)) << 32) | (np.int64(point) << 1)  # type: ignore[return-value]


@inlined
def point_of(entry: int) -> int:
    return (entry & 0xFFFFFFFF) >> 1


@inlined
def square_of(entry: int) -> np.float32:
    return np.int32(entry >> 32).view(np.float32)


@inlined
def empty(pool: Ids, room: int) -> None:
    """The array needs 8 spare places, as for all that follows."""
    for first in range(0, room, LANES):
        store(pool, first, spread(np.int64(_VACANT)))


@inlined
def insert(pool: Ids, size: int, entry: int) -> None:
    """Among the first `size` places. Each keeps its own, or takes this or the one on its left."""
    before, new = spread(np.int64(0)), spread(np.int64(entry))
    for first in range(0, size, LANES):
        own = load(pool, first, None)
        left, lesser = shifted(before, own), where(own < new, own, new)
        store(pool, first, where(left < lesser, lesser, left))
        before = own


@inlined
def first_to_leave(pool: Ids, start: int, size: int) -> int:
    """Its place, or `size` or more if all have been left."""
    for first in range(start, size, LANES):
        waiting = to_bits((load(pool, first, None) & 1) < 1)
        if waiting:
            return first + np.int64(trailing_zeros(waiting))  # type: ignore[return-value]
    return size


@inlined
def walk(
    sketch: Sketch,
    links: ShortIds,
    code: Bytes,
    start: int,
    pool: Ids,
    room: int,
    at_once: int,
    found: Candidates,
    journal: Floats,
) -> tuple[int, int]:
    """Until all in the pool have been left. Gives the pool's size and the distances computed.

    To leave several `at_once` wastes a few distances, but the processor waits less between them.
    """
    found.ids[0], found.seen[start] = start, 1
    size, measured, count = 0, 0, 1
    empty(pool, room)
    while True:
        measure(sketch, found, measured, count, code, journal)
        reach = spread(square_of(pool[np.uint64(room - 1)]))
        for first in range(measured, count, LANES):
            near = to_bits(reach >= load(found.squares, first, None)) & first_bits(count - first)
            while near:
                place, near = np.uint64(first + np.int64(trailing_zeros(near))), near & (near - 1)
                point, size = found.ids[place], min(size + 1, room)
                prefetch(links, point * links.shape[1])
                prefetch(links, (point + 1) * links.shape[1] - 1)
                insert(pool, size, packed(found.squares[place], point))
        measured, cursor = count, first_to_leave(pool, 0, size)
        if cursor >= size:
            return size, count
        for turn in range(at_once):
            cursor = first_to_leave(pool, cursor, size) if turn else cursor
            if cursor >= size:
                break
            point = point_of(pool[np.uint64(cursor)])
            pool[np.uint64(cursor)] |= 1
            note(journal, OPENED, point, 0.0)
            count, cursor = gather(found, count, links[np.uint64(point)]), cursor + 1


@inlined
def descend(
    sketch: Sketch,
    web: Web,
    code: Bytes,
    pool: Ids,
    at_once: int,
    found: Candidates,
    journal: Floats,
) -> tuple[int, int]:
    """Walks each layer from where the one above ended. Gives what `walk` does."""
    start, size, work = 0, 0, 0  # the first point is in every layer
    for layer in range(len(web.starts) - 1, -1, -1):
        note(journal, ENTERED, layer, 0.0)
        links, room = web.links[web.starts[layer] :], 1 if layer else len(pool) - LANES
        size, count = walk(sketch, links, code, start, pool, room, at_once, found, journal)
        forget(found, count)
        start, work = point_of(pool[0]), work + count
    return size, work


@kernel
def new_pool(room: int) -> Ids:
    return on_whole_lines(np.empty(room + 2 * LANES, np.int64))[: room + LANES]
