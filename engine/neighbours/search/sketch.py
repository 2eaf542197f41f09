"""A small, slightly blurred copy of the points, on which the approximate methods find their way.

Waiting for memory is most of a search, and a byte a number is an eighth of the wait. Where bytes
would blur neighbours together, or save nothing, the sketch holds float32.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LINE, Lanes, prefetch, spread, squared_gap
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, on_whole_lines
from engine.neighbours.search.extent import Extent
from engine.neighbours.search.index import by_rows
from engine.neighbours.search.nearest import ROWS_AHEAD, fetch_row_soon, quick_square
from engine.neighbours.search.wide import squared_gaps

_SINGLES_A_LINE = LINE // 4
_MOST_BLUR = 0.1  # of the distance between neighbours
_FAR = 1e15  # squares must not overflow float32


class Sketch(NamedTuple):
    codes: Bytes  # a row a point
    width: int  # bytes a point, in whole lines
    in_bytes: bool
    low: Floats
    scale: float  # a code is (point − low) × scale, rounded
    blur: float  # the farthest that rounding moved a point, in the codes' units


def sketch_of(points: Floats, extent: Extent, order: Ids, progress: Progress) -> Sketch:
    low, scale, dimensions = extent.low, 255 / extent.widest, points.shape[1]
    usual_blur = np.sqrt(dimensions / 12) / scale
    in_bytes = dimensions > _SINGLES_A_LINE and bool(usual_blur < _MOST_BLUR * _spacing(points))
    size = dimensions * (1 if in_bytes else 4)
    if not in_bytes:  # floats are finest near zero
        low = np.median(points[:: len(points) // 1000 + 1], axis=0)
    empty = Sketch(np.empty((0, 0), np.uint8), size + -size % LINE, in_bytes, low, scale, 0.0)
    codes, blurs = _room_for_codes(empty, len(points)), np.empty(len(points))
    by_rows(
        lambda own: fill_codes(empty, points, order[own], codes[own], blurs[own]), points, progress
    )
    return empty._replace(codes=codes, blur=float(blurs.max()))


def _spacing(points: Floats) -> float:
    """The usual distance from a point to the nearest other, within a sample."""
    squares = sorted(nearest_squares(points, len(points) // 2000 + 1).tolist())
    return float(np.sqrt((squares[len(squares) // 2] + squares[(len(squares) - 1) // 2]) / 2))


@kernel
def nearest_squares(points: Floats, stride: int) -> Floats:
    """From a few of every `stride`-th point to the nearest of those that is not its twin."""
    probes = range(0, len(points), stride * (len(points) // stride // 15 + 1))
    least = np.full(len(probes), np.inf)
    for row in range(0, len(points), stride):
        for place, probe in enumerate(probes):
            square = quick_square(points[row], points[probe])
            if 0 < square < least[place]:
                least[place] = square
    return least


def encode(sketch: Sketch, rows: Floats) -> tuple[Bytes, Floats]:
    """The codes, and how far each is from its row."""
    codes, blurs = _room_for_codes(sketch, len(rows)), np.empty(len(rows))
    fill_codes(sketch, rows, np.arange(len(rows)), codes, blurs)
    return codes, blurs


def _room_for_codes(sketch: Sketch, count: int) -> Bytes:
    room = on_whole_lines(np.zeros(count * sketch.width + LINE, np.uint8))
    return room[: count * sketch.width].reshape(count, sketch.width)


@kernel
def fill_codes(sketch: Sketch, table: Floats, rows: Ids, codes: Bytes, blurs: Floats) -> None:
    low, scale, singles = sketch.low, sketch.scale, codes.view(np.float32)
    errors, zeros = np.empty(len(low)), np.zeros(len(low))
    for place in range(len(rows)):
        row = np.uint64(rows[place])
        fetch_row_soon(table, rows[min(place + ROWS_AHEAD, len(rows) - 1)])
        if sketch.in_bytes:
            for column in range(len(low)):
                exact = (table[row, column] - low[column]) * scale
                code = np.int32(min(max(exact + 0.5, 0.0), 255.0))
                codes[place, column], errors[column] = code, exact - code
        else:
            for column in range(len(low)):
                exact = (table[row, column] - low[column]) * scale
                single = np.float32(min(max(exact, -_FAR), _FAR))
                singles[place, column], errors[column] = single, exact - single
        blurs[place] = np.sqrt(quick_square(errors, zeros))


@inlined
def fetch_soon(sketch: Sketch, point: int) -> None:
    prefetch(sketch.codes, point * sketch.width)
    prefetch(sketch.codes, (point + 1) * sketch.width - 1)


@inlined
def rough_square(sketch: Sketch, point: int, code: Bytes) -> np.float32:
    """The squared distance, in the codes' units."""
    total, start = np.float32(0), point * sketch.width
    if sketch.in_bytes:
        for line in range(0, sketch.width, LINE):
            total += squared_gap(sketch.codes, start + line, code, line, np.uint8)
    else:
        for line in range(0, sketch.width, LINE):
            total += squared_gap(sketch.codes, start + line, code, line, np.float32)
    return total


@inlined
def rough_squares(sketch: Sketch, ids: ShortIds, first: int, code: Bytes) -> Lanes:
    """`rough_square` for `ids[first:first + 8]`, all of which must be points."""
    codes, width, totals = sketch.codes, sketch.width, spread(np.float32(0))
    for line in range(0, width, LINE):
        if sketch.in_bytes:
            totals += squared_gaps(codes, width, ids, first, code, line, np.uint8)
        else:
            totals += squared_gaps(codes, width, ids, first, code, line, np.float32)
    return totals
