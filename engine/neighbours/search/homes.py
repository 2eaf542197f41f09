"""The nearest centre of each point, which is nearly all the work of k-means.

Every pair is screened. Where rounding leaves the winner in doubt, the rivals are measured in
float64, so the homes are exact.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import lane, to_bits, where
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, Singles, on_whole_lines
from engine.neighbours.search.extent import Extent
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.nearest import squared_distance
from engine.neighbours.search.screen import (
    TILE,
    Screen,
    fill_screen,
    frame_of,
    least,
    limits_for,
    room_for_screen,
    score_tile,
    screen_of,
)
from engine.neighbours.search.wide import WIDE, as_singles, below, load_wide, spread_wide


@inlined
def exact_home(centres: Floats, point: Floats, scores: Singles, limit: float) -> int:
    """Of the centres that score under the limit."""
    home, nearest = 0, np.inf
    for centre in range(len(centres)):
        if scores[centre] < limit:
            square = squared_distance(centres, centre, point)
            if square < nearest:
                home, nearest = centre, square
    return home


@kernel
def choose_homes(
    screens: tuple[Screen, Screen],
    share: float,
    centres: Floats,
    points: Floats,
    rows: Ids,
    start: int,
    homes: Ids,
) -> None:
    """For the rows from the place `start` on, where a block begins."""
    (of_centres, of_points), one = screens, spread_wide(np.int32(1))
    scores = on_whole_lines(np.empty((len(centres) + TILE + 1) * WIDE, np.float32))
    for first in range(0, len(homes), WIDE):
        best, block = spread_wide(np.float32(np.inf)), start + first
        for tile in range(0, len(centres), TILE):
            best = least(score_tile(of_centres, tile, of_points, block, scores, tile), best)
        limits = limits_for(best, of_points, block, share)
        number = winners = rivals = spread_wide(np.int32(0))
        for centre in range(len(centres)):
            passes = below(load_wide(scores, centre * WIDE), limits)
            winners, rivals = where(passes, number, winners), where(passes, rivals + one, rivals)
            number += one
        count = min(WIDE, len(homes) - first)
        for each in range(count):
            homes[first + each] = lane(winners, each)
        in_doubt = to_bits(below(as_singles(one), as_singles(rivals))) & (1 << count) - 1
        while in_doubt:
            each, in_doubt = int(trailing_zeros(in_doubt)), in_doubt & (in_doubt - 1)
            point, own = points[rows[block + each]], scores[each::WIDE]
            homes[first + each] = exact_home(centres, point, own, lane(limits, each))


class HomeFinder:
    """For the points in the order `rows`, and centres that lie among them."""

    def __init__(
        self, points: Floats, extent: Extent, rows: Ids, centres: int, progress: Progress
    ) -> None:
        self._points, self._rows, self._progress = points, rows, progress
        self._frame, self._every_centre = frame_of(points, extent), np.arange(centres)
        of_points = screen_of(points, rows, self._frame, progress)
        self._screens = room_for_screen(centres, points.shape[1]), of_points

    def homes(self, centres: Floats, count: int) -> Ids:
        """Of the first `count` rows."""
        frame, screens, homes = self._frame, self._screens, np.empty(count, np.int64)
        fill_screen(screens[0], frame, centres, self._every_centre, 0)

        def work(blocks: slice) -> None:
            start, own = WIDE * blocks.start, homes[WIDE * blocks.start : WIDE * blocks.stop]
            choose_homes(screens, frame.share, centres, self._points, self._rows, start, own)

        each = WIDE * (5 + len(centres) * (centres.shape[1] + 16) / 200)
        in_pieces(work, -(-count // WIDE), each, self._progress)
        return homes
