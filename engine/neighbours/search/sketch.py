"""A small, slightly blurred copy of the points, on which the approximate methods find their way.

Waiting for memory is most of a search, and a byte a number is an eighth of the wait. Where bytes
would blur neighbours together, or save nothing, the sketch holds float32.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LINE, Lanes, load, prefetch, spread, squared_gap
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, on_whole_lines
from engine.neighbours.search.extent import Extent
from engine.neighbours.search.index import by_rows
from engine.neighbours.search.nearest import ROWS_AHEAD, fetch_row_soon, quick_square
from engine.neighbours.search.wide import lanes_total, squared_gaps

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
    least_spacing = (dimensions / 12) ** 0.5 / scale / _MOST_BLUR  # the root is the usual blur
    in_bytes = dimensions > _SINGLES_A_LINE and crowded_share(points, least_spacing**2) < 0.5
    size = dimensions * (1 if in_bytes else 4)
    if not in_bytes:  # floats are finest near zero
        low = np.median(points[:: len(points) // 1000 + 1], axis=0)
    empty = Sketch(np.empty((0, 0), np.uint8), size + -size % LINE, in_bytes, low, scale, 0.0)
    codes, blurs = _room_for_codes(empty, len(points)), np.empty(len(points))
    by_rows(
        lambda own: fill_codes(empty, points, order[own], codes[own], blurs[own]), points, progress
    )
    return empty._replace(codes=codes, blur=float(blurs.max()))


@kernel
def crowded_share(points: Floats, limit: float) -> float:
    """Of a few points in a sample, those with another, not a twin, within this squared distance."""
    stride, crowded = len(points) // 2000 + 1, 0
    probes = range(0, len(points), stride * (len(points) // stride // 15 + 1))
    for probe in probes:
        own = load(points, probe * points.shape[1], None)
        for row in range(0, len(points), stride):
            gaps = load(points, row * points.shape[1], None) - own  # eight columns mostly settle it
            if (
                lanes_total(gaps * gaps) < limit
                and 0 < quick_square(points[row], points[probe]) < limit
            ):
                crowded += 1
                break
    return crowded / len(probes)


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
