"""A small, slightly blurred copy of the points, on which the approximate methods find their way.

Waiting for memory is most of a search, and a byte a number is an eighth of the wait. Where bytes
would blur neighbours together, or save nothing, the sketch holds float32.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LINE, prefetch, squared_gap
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Singles
from engine.neighbours.search.extent import extent_of
from engine.neighbours.search.index import by_rows
from engine.neighbours.search.nearest import quick_square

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


def sketch_of(points: Floats, progress: Progress) -> Sketch:
    (low, high), dimensions = extent_of(points), points.shape[1]
    scale = 255 / max(float((high - low).max()), 1e-100)
    usual_blur = np.sqrt(dimensions / 12) / scale
    in_bytes = dimensions > _SINGLES_A_LINE and bool(usual_blur < _MOST_BLUR * _spacing(points))
    size = dimensions * (1 if in_bytes else 4)
    if not in_bytes:  # floats are finest near zero
        low = np.median(points[:: len(points) // 1000 + 1], axis=0)
    empty = Sketch(np.empty((0, 0), np.uint8), size + -size % LINE, in_bytes, low, scale, 0.0)
    codes, blurs = _room_for_codes(empty, len(points)), np.empty(len(points))
    by_rows(lambda own: fill_codes(empty, points[own], codes[own], blurs[own]), points, progress)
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
    fill_codes(sketch, rows, codes, blurs)
    return codes, blurs


def _room_for_codes(sketch: Sketch, count: int) -> Bytes:
    room = np.zeros(count * sketch.width + LINE, np.uint8)
    codes = room[-room.ctypes.data % LINE :][: count * sketch.width]  # each on its own lines
    return codes.reshape(count, sketch.width)


@kernel
def fill_codes(sketch: Sketch, rows: Floats, codes: Bytes, blurs: Floats) -> None:
    low, scale, singles = sketch.low, sketch.scale, codes.view(np.float32)
    exact, rounded = np.empty(len(low)), np.empty(len(low))
    for row in range(len(rows)):
        for column in range(len(low)):
            exact[column] = (rows[row, column] - low[column]) * scale
        if sketch.in_bytes:
            for column in range(len(low)):
                code = np.int32(min(max(exact[column] + 0.5, 0.0), 255.0))
                codes[row, column], rounded[column] = code, code
        else:
            for column in range(len(low)):
                single = np.float32(min(max(exact[column], -_FAR), _FAR))
                singles[row, column], rounded[column] = single, single
        blurs[row] = np.sqrt(quick_square(exact, rounded))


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
def rough_squares(sketch: Sketch, first: int, code: Bytes, squares: Singles) -> None:
    """`rough_square` for the points from `first` on. Line by line, the loop has no choice in it."""
    for place in range(len(squares)):
        squares[place] = 0
    for line in range(0, sketch.width, LINE):
        start = first * sketch.width + line
        if sketch.in_bytes:
            for place in range(len(squares)):
                at = start + place * sketch.width
                squares[place] += squared_gap(sketch.codes, at, code, line, np.uint8)
        else:
            for place in range(len(squares)):
                at = start + place * sketch.width
                squares[place] += squared_gap(sketch.codes, at, code, line, np.float32)
