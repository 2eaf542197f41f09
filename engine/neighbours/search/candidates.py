"""What the approximate methods share: measure candidates roughly, and the best of them exactly.

So a neighbour is missed only if it never became a candidate, and every distance given is exact.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined
from engine.core.lanes import LANES, LINE, load, prefetch, spread, store, to_bits
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, Singles
from engine.neighbours.search.index import Index, taken
from engine.neighbours.search.journal import MEASURED, Answers, note
from engine.neighbours.search.nearest import (
    Offers,
    clear,
    finish,
    kth_least_or_more,
    measure_offers,
    offer_all,
    room_for_offers,
)
from engine.neighbours.search.sketch import Sketch, encode, fetch_soon, rough_square, sketch_of

_AHEAD = 24  # candidates that are on their way from memory while one is measured
_ROUNDING = 1 + 1e-4  # of a sum in float32


class Candidates(NamedTuple):
    """Of one query. The next one uses the same arrays."""

    ids: ShortIds
    squares: Singles
    seen: Bytes  # by point


class Batch(NamedTuple):
    """All that a kernel needs to answer some queries, but for the method's own structure."""

    points: Floats
    order: Ids
    sketch: Sketch
    queries: Floats
    codes: Bytes
    blurs: Floats
    found: Candidates
    offers: Offers  # the best candidates
    answers: Answers


def room_for_candidates(count: int) -> Candidates:
    ids, squares = np.empty(count + 1, np.int32), np.empty(count + LANES, np.float32)
    return Candidates(ids, squares, np.zeros(count, np.uint8))


@inlined
def gather(found: Candidates, count: int, points: ShortIds) -> int:
    """Adds those not seen before, and gives the new count."""
    for place in range(len(points)):
        point = np.uint32(points[place])
        found.ids[np.uint64(count)] = point
        count += found.seen[point] == 0
        found.seen[point] = 1
    return count


@inlined
def measure(
    sketch: Sketch, found: Candidates, start: int, stop: int, code: Bytes, journal: Floats
) -> None:
    ids, squares = found.ids[start:stop], found.squares[start:stop]
    for place in range(min(_AHEAD, len(ids))):
        fetch_soon(sketch, ids[place])
    for place in range(len(ids)):
        if place + _AHEAD < len(ids):
            fetch_soon(sketch, ids[place + _AHEAD])
        squares[place] = rough_square(sketch, ids[place], code)
    for place in range(len(ids) if len(journal) else 0):
        note(journal, MEASURED, ids[place], 0.0)


@inlined
def forget(found: Candidates, count: int) -> None:
    for place in range(count):
        found.seen[np.uint32(found.ids[place])] = 0


@inlined
def shortlist(batch: Batch, row: int, count: int) -> int:
    """Keeps the candidates that, for all the blur, could be among the k nearest."""
    found, squares, ids = batch.found, batch.answers.distances[row], batch.answers.ids[row]
    kth = kth_least_or_more(found.squares[:count], squares, ids, batch.offers)
    reach = (np.sqrt(kth) + 2 * (batch.sketch.blur + batch.blurs[row])) * _ROUNDING
    kept, limit = 0, np.float32(reach * reach + 1e-30)
    store(found.squares, count, spread(np.float32(np.nan)))  # which never passes
    for first in range(0, count, LANES):
        passed = to_bits(spread(limit) >= load(found.squares, first, None))
        while passed:
            found.ids[np.uint64(kept)] = found.ids[np.uint64(first + trailing_zeros(passed))]
            kept, passed = kept + 1, passed & (passed - 1)
    return kept


@inlined
def settle(batch: Batch, row: int, count: int) -> None:
    """Turns the first `count` candidates, roughly measured, into the answer."""
    points, squares, ids = batch.points, batch.answers.distances[row], batch.answers.ids[row]
    best = batch.found.ids[: shortlist(batch, row, count)]
    for point in best:
        prefetch(batch.order, point)
        for column in range(0, points.shape[1], LINE // 8):
            prefetch(points, point * points.shape[1] + column)
    clear(squares, ids)
    for place in range(len(best)):
        batch.offers.ids[place] = best[place]
    measure_offers(points, batch.offers, len(best), batch.queries[row])
    for place in range(len(best)):
        batch.offers.ids[place] = batch.order[best[place]]
    offer_all(squares, ids, batch.offers, len(best))
    finish(squares, ids)


@inlined
def measure_and_settle(batch: Batch, row: int, count: int, code: Bytes) -> None:
    measure(batch.sketch, batch.found, 0, count, code, batch.answers.journal)
    forget(batch.found, count)
    batch.answers.work[row] += count
    settle(batch, row, count)


class Approximate(Index):
    def __init__(self, points: Floats, progress: Progress, order: Ids | None = None) -> None:
        """The method's structure, and its journal, name a point by its place in `order`."""
        super().__init__(points)
        self.order = np.arange(self.count) if order is None else order
        self.points = taken(points, self.order, progress)
        self.sketch = sketch_of(self.points, progress)

    @property
    def _nanoseconds_a_point(self) -> float:
        return 3 + 3 * self.sketch.width / LINE

    def _batch(self, queries: Floats, answers: Answers) -> Batch:
        found = room_for_candidates(self.count)
        return Batch(
            self.points,
            self.order,
            self.sketch,
            queries,
            *encode(self.sketch, queries),
            found,
            room_for_offers(self.count),
            answers,
        )
