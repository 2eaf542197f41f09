"""Estimates of many distances at once, good enough to tell which few are worth measuring.

Each row is rounded to 16-bit integers, in steps that suit its length, because the processor
multiplies those twice as fast as float32. A point's *score* for a query is |p|² − 2 p·q, less the
most that rounding could add; the query's own |q|² would change no order.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import where
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, ShortIds, Singles, on_whole_lines
from engine.neighbours.search.extent import Extent
from engine.neighbours.search.index import by_rows
from engine.neighbours.search.nearest import ROWS_AHEAD, fetch_row_soon, quick_square
from engine.neighbours.search.wide import (
    WIDE,
    Wide,
    as_singles,
    below,
    load_wide,
    pair_dots,
    spread_wide,
    store_wide,
)

TILE = 8  # points whose sums for sixteen queries stay in the processor's registers
_LENGTH = 32767  # of a rounded row, so that neither a number nor a dot product overflows
_FARTHEST, _UNDERFLOW = 1e30, 1e-30  # squares that float32 can work with

Four = tuple[Wide, Wide, Wide, Wide]


class Frame(NamedTuple):
    """In which the points lie round 0, and within about 1 of it."""

    middle: Floats
    scale: float
    share: float  # of |p|² + |q|²; rounding moves a squared distance by less


class Screen(NamedTuple):
    """Rounded rows, in blocks of sixteen."""

    pairs: ShortIds  # by block, pair of columns and row
    steps: Singles
    lengths: Singles  # squared, less their share; infinite for padding and for a row too far out
    width: int  # pairs of columns


def frame_of(points: Floats, extent: Extent) -> Frame:
    some = points[:: len(points) // 256 + 1]
    error = points.shape[1] ** 0.5 / 2 / _LENGTH
    middle = some.sum(axis=0) / len(some)
    # Rounding can put a mean of equal numbers outside their range.
    size = max(extent.widest, 1e-9 * float(np.abs(middle).max()))
    return Frame(middle, 1 / size, 2.5 * error + 1e-5)


@kernel
def room_for_screen(count: int, dimensions: int) -> Screen:
    padded, width = count + -count % WIDE, (dimensions + 1) // 2
    pairs = on_whole_lines(np.empty(padded * width + WIDE, np.int32))[: padded * width]
    pairs[-WIDE * width :] = 0
    return Screen(pairs, np.zeros(padded, np.float32), np.full(padded, np.inf, np.float32), width)


@kernel
def fill_screen(screen: Screen, frame: Frame, table: Floats, rows: Ids, first: int) -> None:
    """From its place `first` on."""
    middle, scale, width = frame.middle, frame.scale, screen.width
    shorts = np.zeros(2 * width, np.int16)
    pairs = shorts.view(np.int32)
    for place in range(first, first + len(rows)):
        fetch_row_soon(table, rows[min(place - first + ROWS_AHEAD, len(rows) - 1)])
        row = table[rows[place - first]]
        square = quick_square(row, middle) * scale * scale
        step = np.sqrt(square) / _LENGTH if _UNDERFLOW**2 < square < _FARTHEST else 0.0
        factor = scale / step if step else 0.0
        for column in range(len(row)):
            shorts[column] = np.int32(np.rint((row[column] - middle[column]) * factor))
        start = place // WIDE * WIDE * width + place % WIDE
        for pair in range(width):
            screen.pairs[np.uint64(start + pair * WIDE)] = pairs[pair]
        screen.steps[place] = step
        screen.lengths[place] = square * (1 - frame.share) if square < _FARTHEST else np.inf


def screen_of(table: Floats, rows: Ids, frame: Frame, progress: Progress) -> Screen:
    screen = room_for_screen(len(rows), table.shape[1])
    by_rows(lambda own: fill_screen(screen, frame, table, rows[own], own.start), table, progress)
    return screen


@inlined
def least(values: Wide, others: Wide) -> Wide:
    return where(below(values, others), values, others)


@inlined
def most(values: Wide, others: Wide) -> Wide:
    return where(below(others, values), values, others)


@inlined
def _add_dots(sums: Four, points: ShortIds, at: int, queries: Wide) -> Four:
    return (
        sums[0] + pair_dots(queries, spread_wide(points[np.uint64(at)])),
        sums[1] + pair_dots(queries, spread_wide(points[np.uint64(at + 1)])),
        sums[2] + pair_dots(queries, spread_wide(points[np.uint64(at + 2)])),
        sums[3] + pair_dots(queries, spread_wide(points[np.uint64(at + 3)])),
    )


@inlined
def _score(dots: Wide, steps: Wide, points: Screen, point: int, scores: Singles, at: int) -> Wide:
    row = as_singles(dots) * steps * spread_wide(points.steps[np.uint64(point)])
    row += spread_wide(points.lengths[np.uint64(point)])
    store_wide(scores, at * WIDE, row)
    return row


@inlined
def _score_four(
    dots: Four, steps: Wide, points: Screen, first: int, scores: Singles, at: int
) -> Wide:
    a = _score(dots[0], steps, points, first, scores, at)
    b = _score(dots[1], steps, points, first + 1, scores, at + 1)
    c = _score(dots[2], steps, points, first + 2, scores, at + 2)
    d = _score(dots[3], steps, points, first + 3, scores, at + 3)
    return least(least(a, b), least(c, d))


@inlined
def score_tile(
    points: Screen, first: int, queries: Screen, block: int, scores: Singles, at: int
) -> Wide:
    """Eight points for sixteen queries, into the rows of `scores` from `at`. Gives the least."""
    zeros, start = spread_wide(np.int32(0)), first // WIDE * WIDE * points.width + first % WIDE
    low = high = zeros, zeros, zeros, zeros
    for pair in range(0, WIDE * points.width, WIDE):
        own = load_wide(queries.pairs, block * points.width + pair)
        low = _add_dots(low, points.pairs, start + pair, own)
        high = _add_dots(high, points.pairs, start + pair + 4, own)
    steps = load_wide(queries.steps, block) * spread_wide(np.float32(-2))
    return least(
        _score_four(low, steps, points, first, scores, at),
        _score_four(high, steps, points, first + 4, scores, at + 4),
    )


@inlined
def limits_for(scores: Wide, queries: Screen, block: int, share: float) -> Wide:
    """A point that scores this much or more is farther than one that has the score given.

    With s the share and d the true distance, d² ≤ score + |q|² + 2 s (|p|² + |q|²), and
    |p|² ≤ 2 |q|² + 2 d².
    """
    doubt = load_wide(queries.lengths, block) * spread_wide(np.float32(12 * share))
    growth = spread_wide(np.float32(1 / (1 - 4 * share)))
    return (scores + doubt) * growth + spread_wide(np.float32(_UNDERFLOW))
