"""Kernels for the distance between rows with gaps: sqrt(n / |I| · Σ (u − v)²).

n counts all columns, and the sum runs over I, those known in both rows. Each square is capped: at
1 for a category, so that any two labels are equally far apart, and at infinity for a number.

A rough pass in single precision turns most rows away, sixteen at a time. The few that may be
among the nearest are measured exactly, so rounding never changes who is found.
"""

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, Lanes, convert, lane, load, spread, to_bits, where

Exact = NDArray[np.float64]
Rough = NDArray[np.float32]
Indices = NDArray[np.int64]

TILE = 2 * LANES  # rows that lie side by side, column after column
ANY_ROW = -1  # in place of a column that a neighbour must have
_ROUGH_MARGIN = 1.001


@inlined
def gap_distance(first: Exact, second: Exact, caps: Exact) -> float:
    """Infinite if the rows share no column."""
    total, shared = 0.0, 0
    for column in range(len(caps)):
        square = (first[column] - second[column]) ** 2
        known = square >= 0  # false for NaN; gaps fall at random, so a branch would be misguessed
        total += min(square if known else 0.0, caps[column])
        shared += known
    return np.sqrt(total * len(caps) / shared) if shared else np.inf


@inlined
def _add_column(total: Lanes, shared: Lanes, difference: Lanes, cap: float) -> tuple[Lanes, Lanes]:
    square = difference * difference
    known = square >= 0  # false for NaN
    capped = where(square < cap, square, cap)
    return total + where(known, capped, 0), shared + where(known, np.int32(1), 0)


@inlined
def _rough_mean_squares(tiles: Rough, tile: int, query: Rough, caps: Rough) -> tuple[Lanes, Lanes]:
    """For each half of a tile; NaN where no column is shared."""
    left = right = spread(np.float32(0))
    left_shared = right_shared = spread(np.int32(0))
    for column in range(len(caps)):
        at, value, cap = (tile * len(caps) + column) * TILE, query[column], caps[column]
        left, left_shared = _add_column(left, left_shared, load(tiles, at, None) - value, cap)
        right, right_shared = _add_column(
            right, right_shared, load(tiles, at + LANES, None) - value, cap
        )
    return left / convert(left_shared, np.float32), right / convert(right_shared, np.float32)


@inlined
def _rough_limit(distance: float, shrink: float, slack: float) -> float:
    """The rough mean square from which a row is surely no nearer than `distance`."""
    return (distance * shrink * _ROUGH_MARGIN + slack) ** 2 if distance > 0 else 0.0


@inlined
def keep_if_near(ids: Indices, distances: Exact, point: int, distance: float) -> None:
    """Keep the list sorted. Of equally near rows, the earlier stays ahead."""
    place = len(ids) - 1
    if distance < distances[place]:
        while place > 0 and distances[place - 1] > distance:
            ids[place], distances[place] = ids[place - 1], distances[place - 1]
            place -= 1
        ids[place], distances[place] = point, distance


@kernel
def search(
    exact: tuple[Exact, Exact, Exact],
    rough: tuple[Rough, Rough, Rough],
    shrink: float,
    slacks: Exact,
    own_ids: Indices,
    starts: Indices,
    needed: Indices,
    ids: Indices,
    distances: Exact,
) -> None:
    """Query q fills the lists from `starts[q]` to `starts[q + 1]`, each with the nearest points
    that have its `needed` column. One pass over the points serves all of them."""
    points, queries, caps = exact
    tiles, rough_queries, rough_caps = rough
    for query in range(len(queries)):
        rough_query, limit = rough_queries[query], np.inf
        for tile in range((len(points) + TILE - 1) // TILE):
            left, right = _rough_mean_squares(tiles, tile, rough_query, rough_caps)
            hopeful = to_bits(left < limit) | to_bits(right < limit) << LANES
            if not hopeful:
                continue
            for place in range(TILE):
                point = tile * TILE + place
                if not hopeful >> place & 1 or point == own_ids[query]:
                    continue
                mean_square = lane(left, place) if place < LANES else lane(right, place - LANES)
                limit, distance = 0.0, -1.0
                for each in range(starts[query], starts[query + 1]):
                    own_limit = _rough_limit(distances[each, -1], shrink, slacks[query])
                    if mean_square < own_limit and (
                        needed[each] == ANY_ROW or not np.isnan(points[point, needed[each]])
                    ):
                        if distance < 0:
                            distance = gap_distance(queries[query], points[point], caps)
                        keep_if_near(ids[each], distances[each], point, distance)
                    limit = max(limit, _rough_limit(distances[each, -1], shrink, slacks[query]))
