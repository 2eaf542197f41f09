"""Brute force: every query against every point.

Sixteen queries at a time are screened. Only a point whose score leaves it a chance to be among the
k nearest is then measured in float64.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import to_bits
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, ShortIds, Singles, on_whole_lines
from engine.neighbours.search.extent import extent_of
from engine.neighbours.search.index import Index
from engine.neighbours.search.journal import Answers
from engine.neighbours.search.nearest import (
    Offers,
    clear,
    finish,
    measure_offers,
    offer_all,
    room_for_offers,
)
from engine.neighbours.search.screen import (
    TILE,
    Frame,
    Screen,
    fill_screen,
    frame_of,
    least,
    limits_for,
    most,
    room_for_screen,
    score_tile,
    screen_of,
)
from engine.neighbours.search.wide import (
    WIDE,
    Wide,
    below,
    load_wide,
    spread_wide,
    store_wide,
)

_MOST_WAITING = 4096  # points
_LARGEST_K_SCREENED = 2000  # beyond it, finding the limits costs more than measuring every point


class _Room(NamedTuple):
    """To work in, for sixteen queries."""

    lowest: Singles  # by rank and query: the k lowest scores, of which a tile gives at most one
    scores: Singles  # by waiting point and query
    tiles: Ids  # the first point of each waiting tile
    hits: Ids  # a point, and then a bit for each query that it passed
    passed: ShortIds  # by query
    counts: Ids
    offers: Offers


@inlined
def sink(lowest: Singles, scores: Wide) -> Wide:
    """Sorts one more score into each query's lowest, and gives the last of them."""
    last = scores
    for rank in range(0, len(lowest), WIDE):
        held = load_wide(lowest, rank)
        last, scores = least(held, scores), most(held, scores)
        store_wide(lowest, rank, last)
    return last


@inlined
def sort_out(room: _Room, waiting: int, limits: Wide, asking: int) -> None:
    """Lists for each query the waiting points that are under its limit."""
    hits = 0
    for tile in range(waiting // TILE):
        first = room.tiles[tile]
        for each in range(TILE):
            scores = load_wide(room.scores, (tile * TILE + each) * WIDE)
            bits = to_bits(below(scores, limits)) & asking
            room.hits[np.uint64(hits)] = (first + each) << WIDE | bits
            hits += bits != 0
    for query in range(WIDE):
        room.counts[query] = 0
    place = 0
    while place < hits:  # a bit a turn, so that there is no inner loop whose end must be guessed
        hit = room.hits[np.uint64(place)]
        lane, rest = np.uint64(trailing_zeros(hit)), hit & (hit - 1)
        room.passed[lane, np.uint64(room.counts[lane])] = hit >> WIDE
        room.counts[lane] += 1
        room.hits[np.uint64(place)] = rest
        place += rest & ((1 << WIDE) - 1) == 0


@inlined
def measure_passed(points: Floats, queries: Floats, room: _Room, at: int, answers: Answers) -> None:
    for lane in range(len(queries)):
        count = room.counts[lane]
        for place in range(count):
            room.offers.ids[place] = room.passed[lane, place]
        measure_offers(points, room.offers, count, queries[lane])
        offer_all(answers.distances[at + lane], answers.ids[at + lane], room.offers, count)


@kernel
def search_all(
    frame: Frame, screen: Screen, points: Floats, queries: Floats, answers: Answers
) -> None:
    k, size = answers.ids.shape[1], min(len(screen.steps), _MOST_WAITING)
    room = _Room(
        np.empty(k * WIDE if k <= _LARGEST_K_SCREENED else 0, np.float32),
        on_whole_lines(np.empty((size + 1) * WIDE, np.float32)),
        np.empty(size // TILE, np.int64),
        np.empty(size + 1, np.int64),
        np.empty((WIDE, size + WIDE), np.int32),
        np.empty(WIDE, np.int64),
        room_for_offers(size),
    )
    asked, everyone = room_for_screen(WIDE, queries.shape[1]), np.arange(len(queries))
    for first in range(0, len(queries), WIDE):
        rows = everyone[first : first + WIDE]
        fill_screen(asked, frame, queries, rows, 0)
        for row in rows:
            clear(answers.distances[row], answers.ids[row])
        room.lowest[:] = np.inf
        kth = limits = spread_wide(np.float32(np.inf))
        waiting, asking = 0, (1 << len(rows)) - 1
        for tile in range(0, len(points), TILE):
            best = score_tile(screen, tile, asked, 0, room.scores, waiting)
            if to_bits(below(best, limits)) & asking:
                room.tiles[waiting // TILE], waiting = tile, waiting + TILE
                if len(room.lowest):
                    kth = sink(room.lowest, best)
                    limits = limits_for(kth, asked, 0, frame.share)
            if waiting == size or tile + TILE >= len(points):
                sort_out(room, waiting, limits, asking)
                measure_passed(points, queries[first : first + WIDE], room, first, answers)
                waiting = 0
        for row in rows:
            finish(answers.distances[row], answers.ids[row])
            answers.work[row] = len(points)


class BruteForce(Index):
    is_exact = True

    def __init__(self, points: Floats, _: object = None, progress: Progress | None = None) -> None:
        super().__init__(points)
        self.points, self._frame = points, frame_of(points, extent_of(points))
        self._screen = screen_of(points, np.arange(self.count), self._frame, progress or Progress())

    def _nanoseconds(self, k: int, effort: int) -> float:
        share = 1 / 150 if k <= _LARGEST_K_SCREENED else 1 / 4
        return self.count * (self.dimensions + 10) * share + k * (30 + self.dimensions / 2 + k / 2)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_all(self._frame, self._screen, self.points, queries, answers)
