"""The nearest centre of each point, which is nearly all the work of k-means.

One matrix product in float32 scores every pair, as |c|² − 2 c·p. Where rounding leaves the winner
in doubt, the rivals are measured in float64. So the homes are exact, whatever the BLAS.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, spread, where
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, Singles
from engine.neighbours.search.brute import UNDERFLOW, rounding_share
from engine.neighbours.search.extent import extent_of
from engine.neighbours.search.index import by_rows, in_pieces
from engine.neighbours.search.nearest import quick_square, squared_distance

_SCORES_IN_CACHE = 1 << 16
_FEWEST_ROWS = 128  # of a product, or BLAS spends its time on repacking the centres


class Scaled(NamedTuple):
    """Some rows of a table, centred and scaled to about 1."""

    table: Floats
    rows: Ids
    singles: Singles  # padded to whole lanes
    lengths: Floats  # squared


@kernel
def fill_scaled(scaled: Scaled, middle: Floats, scale: float, start: int, stop: int) -> None:
    for place in range(start, stop):
        point, single = scaled.table[scaled.rows[place]], scaled.singles[place]
        for column in range(len(point)):
            single[column] = (point[column] - middle[column]) * scale
        scaled.lengths[place] = quick_square(point, middle) * scale * scale


@inlined
def exact_home(centres: Scaled, point: Floats, scores: Singles, limit: float, share: float) -> int:
    home, least = 0, np.inf
    for centre in range(len(centres.rows)):
        if centres.lengths[centre] * (1 - share) - 2 * scores[centre] <= limit:
            square = squared_distance(centres.table, centre, point)
            if square < least:
                home, least = centre, square
    return home


@kernel
def choose_homes(
    points: Scaled, centres: Scaled, products: Singles, first: int, share: float, homes: Ids
) -> None:
    """`products` has a row for each centre and a column for each point from `first` on."""
    width, halves = products.shape[1], (centres.lengths * (1 - share) / 2).astype(np.float32)
    for column in range(0, width, LANES):
        best = second = spread(np.float32(np.inf))
        winners = spread(np.int32(0))
        for centre in range(len(products)):
            scores = spread(halves[centre]) - load(products, centre * width + column, None)
            wins = scores < best
            loser = where(best < scores, scores, best)
            second = where(loser < second, loser, second)
            best, winners = where(wins, scores, best), where(wins, np.int32(centre), winners)
        for each in range(min(LANES, len(homes) - first - column)):
            place, home = first + column + each, int(lane(winners, each))
            doubt = 2 * share * (points.lengths[place] + centres.lengths[home]) + UNDERFLOW
            limit = 2 * lane(best, each) + doubt
            if 2 * lane(second, each) <= limit:
                point = points.table[points.rows[place]]
                home = exact_home(centres, point, products[:, column + each], limit, share)
            homes[place] = home


class HomeFinder:
    """For the rows `rows` of the points, and centres that lie among them."""

    def __init__(self, points: Floats, rows: Ids, progress: Progress) -> None:
        some = points[:: len(points) // 64 + 1]
        low, high = extent_of(points)
        self._middle = some.mean(axis=0)  # floats are finest near zero
        self._scale = 1 / max(float((high - low).max()), 1e-100)
        self._share, self._progress = rounding_share(points.shape[1]), progress
        self._points = _room_for(points, rows)
        by_rows(partial(self._fill, self._points), points, progress)

    def homes(self, centres: Floats, count: int) -> Ids:
        """Of the first `count` rows. Call it under `single_threaded_blas`."""
        scaled, homes = _room_for(centres, np.arange(len(centres))), np.empty(count, np.int64)
        self._fill(scaled, slice(0, len(centres)))
        left = scaled.singles[: len(centres)]
        step = max(_SCORES_IN_CACHE // len(centres), _FEWEST_ROWS) // LANES

        def work(groups: slice) -> None:
            for group in range(groups.start, groups.stop, step):
                first, last = LANES * group, LANES * min(group + step, groups.stop)
                products = left @ self._points.singles[first:last].T
                choose_homes(self._points, scaled, products, first, self._share, homes)

        each = LANES * (10 + len(centres) * (centres.shape[1] + 16) / 80)
        in_pieces(work, -(-count // LANES), each, self._progress.silent())
        return homes

    def _fill(self, scaled: Scaled, piece: slice) -> None:
        fill_scaled(scaled, self._middle, self._scale, piece.start, piece.stop)


def _room_for(table: Floats, rows: Ids) -> Scaled:
    singles = np.empty((len(rows) + -len(rows) % LANES, table.shape[1]), np.float32)
    singles[len(rows) :] = 0
    return Scaled(table, rows, singles, np.empty(len(rows)))
