"""Brute force: every query against every point.

Eight queries at a time are screened in float32, by |p|² − 2 p·q + |q|² less the most that rounding
could add. Only a point that might beat the k-th nearest so far is then measured in float64.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, Lanes, load, multiply_add, spread, to_bits
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Singles
from engine.neighbours.search.index import Index, by_rows, taken
from engine.neighbours.search.journal import MEASURED, Answers, note
from engine.neighbours.search.nearest import clear, finish, offer, squared_distance

_BLOCK = 8  # points that are screened together
_FAR = 1e15  # beyond this a query could overflow float32, and every point passes its screen anyway
UNDERFLOW = 1e-30

Four = tuple[Lanes, Lanes, Lanes, Lanes]


class Screen(NamedTuple):
    """The points, centred and scaled to at most 1."""

    blocks: Singles  # −2 p, by block, column and point
    lengths: Singles  # |p|², shrunk
    centre: Floats
    scale: float
    shrink: float


class _Group(NamedTuple):
    """Eight queries."""

    columns: Singles  # by column and query
    lengths: Floats  # |q|², shrunk
    limits: Singles  # a point passes with |p|² − 2 p·q below this


def rounding_share(dimensions: int) -> float:
    """In float32, |p|² − 2 p·q + |q|² is off by less than this share of |p|² + |q|²."""
    return 2 * (dimensions + 8) * float(np.finfo(np.float32).eps)


@inlined
def take_queries(screen: Screen, queries: Floats, first: int, group: _Group) -> None:
    for lane in range(LANES):
        row, length = min(first + lane, len(queries) - 1), 0.0
        for column in range(queries.shape[1]):
            value = (queries[row, column] - screen.centre[column]) * screen.scale
            group.columns[column * LANES + lane] = min(max(value, -_FAR), _FAR)
            length += value * value
        group.lengths[lane] = length * screen.shrink - UNDERFLOW if length < _FAR**2 else -np.inf
        group.limits[lane] = np.inf if first + lane < len(queries) else -np.inf


@inlined
def four_of(values: Singles, at: int) -> Four:
    a, b, c, d = np.uint64(at), np.uint64(at + 1), np.uint64(at + 2), np.uint64(at + 3)
    return spread(values[a]), spread(values[b]), spread(values[c]), spread(values[d])


@inlined
def add_products(sums: Four, points: Four, queries: Lanes) -> Four:
    return (
        multiply_add(queries, points[0], sums[0]),
        multiply_add(queries, points[1], sums[1]),
        multiply_add(queries, points[2], sums[2]),
        multiply_add(queries, points[3], sums[3]),
    )


@inlined
def screen_block(screen: Screen, first: int, group: _Group) -> int:
    """Bit `8 * point + query` is set where the pair passes."""
    dimensions = len(screen.centre)
    low, high = four_of(screen.lengths, first), four_of(screen.lengths, first + 4)
    for column in range(dimensions):
        queries, at = (
            load(group.columns, column * LANES, None),
            first * dimensions + column * _BLOCK,
        )
        low = add_products(low, four_of(screen.blocks, at), queries)
        high = add_products(high, four_of(screen.blocks, at + 4), queries)
    limits, passed = load(group.limits, 0, None), 0
    for point, scores in enumerate(low + high):
        passed |= to_bits(scores < limits) << (LANES * point)
    return passed


@kernel
def search_all(screen: Screen, points: Floats, queries: Floats, answers: Answers) -> None:
    columns = np.empty(queries.shape[1] * LANES, np.float32)
    group = _Group(columns, np.empty(LANES), np.empty(LANES, np.float32))
    for first in range(0, len(queries), LANES):
        search_group(screen, points, queries, first, group, answers)


@inlined
def search_group(
    screen: Screen, points: Floats, queries: Floats, first: int, group: _Group, answers: Answers
) -> None:
    rows = range(first, min(first + LANES, len(queries)))
    take_queries(screen, queries, first, group)
    for row in rows:
        clear(answers.distances[row], answers.ids[row])
    for block in range(0, len(points), _BLOCK):
        passed = screen_block(screen, block, group)
        while passed:
            point, lane = divmod(trailing_zeros(passed), LANES)
            passed &= passed - 1
            squares, ids = answers.distances[first + lane], answers.ids[first + lane]
            square = squared_distance(points, block + point, queries[first + lane])
            note(answers.journal, MEASURED, block + point, square)
            offer(squares, ids, square, block + point)
            group.limits[lane] = squares[0] * screen.scale**2 - group.lengths[lane]
    for row in rows:
        finish(answers.distances[row], answers.ids[row])
        answers.work[row] = len(points)


class BruteForce(Index):
    is_exact = True

    def __init__(self, points: Floats, _: object = None, progress: Progress | None = None) -> None:
        super().__init__(points)
        progress, centre = progress or Progress(), points.mean(axis=0)
        self.points = taken(points, np.arange(self.count), progress)
        reach = np.maximum(points.max(axis=0) - centre, centre - points.min(axis=0)).max()
        padded = self.count + -self.count % _BLOCK
        self._screen = Screen(
            np.zeros(padded * self.dimensions, np.float32),
            np.full(padded, np.inf, np.float32),  # the padding never passes
            centre,
            scale=1 / max(float(reach), 1e-100),
            shrink=1 - rounding_share(self.dimensions),
        )
        by_rows(self._fill_screen, points, progress)

    def _fill_screen(self, rows: slice) -> None:
        screen = self._screen
        moved = (self.points[rows] - screen.centre) * screen.scale
        screen.lengths[rows] = screen.shrink * np.einsum("ij,ij->i", moved, moved)
        block, place = np.divmod(np.arange(rows.start, rows.stop), _BLOCK)
        screen.blocks.reshape(-1, self.dimensions, _BLOCK)[block, :, place] = -2 * moved

    def _nanoseconds(self, k: int, effort: int) -> float:
        return self.count * (self.dimensions + 4) / 30 + k * (300 + 4 * self.dimensions)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_all(self._screen, self.points, queries, answers)
