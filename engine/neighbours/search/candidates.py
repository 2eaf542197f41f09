"""What the approximate methods share: measure candidates roughly, and the best of them exactly.

So a neighbour is missed only if it never became a candidate, and every distance given is exact.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, LINE, count_bits, load, spread, store, to_bits
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, Singles
from engine.neighbours.search.extent import Extent, extent_of
from engine.neighbours.search.index import Index
from engine.neighbours.search.journal import MEASURED, Answers, note
from engine.neighbours.search.nearest import (
    Offers,
    clear,
    fetch_row_soon,
    finish,
    kth_least_or_more,
    measure_offers,
    offer_all,
    room_for_offers,
)
from engine.neighbours.search.sketch import Sketch, encode, fetch_soon, rough_squares, sketch_of
from engine.neighbours.search.wide import first_bits, places_of

_AHEAD = 24  # candidates that are on their way from memory while the first are measured
_ROUNDING = 1 + 1e-4  # of a sum in float32


class Candidates(NamedTuple):
    """Of one query. The next one uses the same arrays."""

    ids: ShortIds  # even past the last candidate they are points, so whole lanes can be measured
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


@kernel
def room_for_candidates(count: int) -> Candidates:
    ids, squares = np.zeros(count + LANES, np.int32), np.empty(count + LANES, np.float32)
    return Candidates(ids, squares, np.zeros(count, np.uint8))


@inlined
def gather(found: Candidates, count: int, points: ShortIds) -> int:
    """Adds those not seen before, which must all differ, and gives the new count."""
    for place in range(len(points)):
        point = np.uint32(points[place])
        found.ids[np.uint64(count)] = point
        count += found.seen[point] == 0
    for place in range(len(points)):  # in the loop above, each look would wait for the last mark
        found.seen[np.uint32(points[place])] = 1
    return count


@inlined
def measure(
    sketch: Sketch, found: Candidates, start: int, stop: int, code: Bytes, journal: Floats
) -> None:
    for first in range(start, stop, LANES):
        if first + _AHEAD < stop:
            for place in range(LANES):
                fetch_soon(sketch, found.ids[np.uint64(first + _AHEAD + place)])
        store(found.squares, first, rough_squares(sketch, found.ids, first, code))
    for place in range(start, stop if len(journal) else 0):
        note(journal, MEASURED, found.ids[place], 0.0)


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
    for first in range(0, count, LANES):
        passed = to_bits(spread(limit) >= load(found.squares, first, None))
        passed &= first_bits(count - first)
        store(batch.offers.ids, kept, places_of(passed) + first)
        kept += count_bits(passed)
    return kept


@inlined
def settle(batch: Batch, row: int, count: int) -> None:
    """Turns the first `count` candidates, roughly measured, into the answer."""
    offers, squares, ids = batch.offers, batch.answers.distances[row], batch.answers.ids[row]
    kept = shortlist(batch, row, count)
    for place in range(kept):
        offers.ids[place] = batch.order[np.uint32(batch.found.ids[np.uint64(offers.ids[place])])]
        fetch_row_soon(batch.points, offers.ids[place])
    clear(squares, ids)
    measure_offers(batch.points, offers, kept, batch.queries[row])
    offer_all(squares, ids, offers, kept)
    finish(squares, ids)


@inlined
def measure_and_settle(batch: Batch, row: int, count: int, code: Bytes) -> None:
    measure(batch.sketch, batch.found, 0, count, code, batch.answers.journal)
    forget(batch.found, count)
    batch.answers.work[row] += count
    settle(batch, row, count)


class Approximate(Index):
    def __init__(
        self,
        points: Floats,
        progress: Progress,
        order: Ids | None = None,
        extent: Extent | None = None,
    ) -> None:
        """The method's structure, sketch and journal name a point by its place in `order`."""
        super().__init__(points)
        self.points, self.order = points, np.arange(self.count) if order is None else order
        self.sketch = sketch_of(points, extent or extent_of(points), self.order, progress)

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
