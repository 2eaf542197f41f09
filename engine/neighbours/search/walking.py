"""The walk through a graph: from the nearest point not yet left, look along all its links.

The *pool* holds the nearest points seen so far, in order. Each is one whole number: the bits of its
squared distance, then its id, then a last bit that is set once its links have been followed.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined
from engine.core.lanes import prefetch
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds
from engine.neighbours.search.candidates import Candidates, forget, gather, measure
from engine.neighbours.search.journal import ENTERED, OPENED, note
from engine.neighbours.search.sketch import Sketch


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
def insert(pool: Ids, size: int, entry: int) -> int:
    """Gives its place. If the pool is full, the last drops out."""
    place = min(size, len(pool) - 1)
    while place and entry < pool[np.uint64(place - 1)]:
        pool[np.uint64(place)] = pool[np.uint64(place - 1)]
        place -= 1
    pool[np.uint64(place)] = entry
    return place


@inlined
def walk(
    sketch: Sketch,
    links: ShortIds,
    code: Bytes,
    start: int,
    pool: Ids,
    found: Candidates,
    journal: Floats,
) -> tuple[int, int]:
    """Until all in the pool have been left. Gives the pool's size and the distances computed."""
    found.ids[0], found.seen[start] = start, 1
    size, cursor, measured, count = 0, 0, 0, 1
    while True:
        measure(sketch, found, measured, count, code, journal)
        for place in range(measured, count):
            entry = packed(found.squares[np.uint64(place)], found.ids[np.uint64(place)])
            if size < len(pool) or entry < pool[len(pool) - 1]:
                prefetch(links, point_of(entry) * links.shape[1])
                prefetch(links, (point_of(entry) + 1) * links.shape[1] - 1)
                cursor, size = min(cursor, insert(pool, size, entry)), min(size + 1, len(pool))
        while cursor < size and pool[cursor] & 1:
            cursor += 1
        if cursor == size:
            return size, count
        pool[cursor] |= 1
        note(journal, OPENED, point_of(pool[cursor]), 0.0)
        measured, count = count, gather(found, count, links[point_of(pool[cursor])])


@inlined
def descend(
    sketch: Sketch, web: Web, code: Bytes, pool: Ids, found: Candidates, journal: Floats
) -> tuple[int, int]:
    """Walks each layer from where the one above ended. Gives what `walk` does."""
    start, size, work = 0, 0, 0  # the first point is in every layer
    for layer in range(len(web.starts) - 1, -1, -1):
        note(journal, ENTERED, layer, 0.0)
        links, own_pool = web.links[web.starts[layer] :], pool[: 1 if layer else len(pool)]
        size, count = walk(sketch, links, code, start, own_pool, found, journal)
        forget(found, count)
        start, work = point_of(pool[0]), work + count
    return size, work
