"""A small, slightly blurred copy of the points, on which the approximate methods find their way.

Waiting for memory is most of a search, and a byte a number is an eighth of the wait. Where bytes
would blur neighbours together, or save nothing, the sketch holds float32.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined
from engine.core.lanes import LINE, prefetch, squared_gap
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats
from engine.neighbours.search.index import by_rows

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
    low, dimensions = points.min(axis=0), points.shape[1]
    scale = 255 / max(float((points.max(axis=0) - low).max()), 1e-100)
    usual_blur = np.sqrt(dimensions / 12) / scale
    in_bytes = dimensions > _SINGLES_A_LINE and bool(usual_blur < _MOST_BLUR * _spacing(points))
    size = dimensions * (1 if in_bytes else 4)
    if not in_bytes:  # floats are finest near zero
        low = np.median(points[:: len(points) // 1000 + 1], axis=0)
    empty = Sketch(np.empty((0, 0), np.uint8), size + -size % LINE, in_bytes, low, scale, 0.0)
    codes, blurs = _room_for_codes(empty, len(points)), np.empty(len(points))
    by_rows(lambda own: _fill_codes(empty, points[own], codes[own], blurs[own]), points, progress)
    return empty._replace(codes=codes, blur=float(blurs.max()))


def _spacing(points: Floats) -> float:
    """The usual distance from a point to the nearest other, within a sample."""
    sample = points[:: len(points) // 2000 + 1]
    squares = (((sample - each) ** 2).sum(axis=1) for each in sample[:: len(sample) // 15 + 1])
    return float(np.sqrt(np.median([each[each > 0].min(initial=np.inf) for each in squares])))


def encode(sketch: Sketch, rows: Floats) -> tuple[Bytes, Floats]:
    """The codes, and how far each is from its row."""
    codes, blurs = _room_for_codes(sketch, len(rows)), np.empty(len(rows))
    _fill_codes(sketch, rows, codes, blurs)
    return codes, blurs


def _room_for_codes(sketch: Sketch, count: int) -> Bytes:
    room = np.zeros(count * sketch.width + LINE, np.uint8)
    codes = room[-room.ctypes.data % LINE :][: count * sketch.width]  # each on its own lines
    return codes.reshape(count, sketch.width)


def _fill_codes(sketch: Sketch, rows: Floats, codes: Bytes, blurs: Floats) -> None:
    table = codes.view(np.uint8 if sketch.in_bytes else np.float32)
    exact = rows - sketch.low
    exact *= sketch.scale
    rounded: NDArray[Any] = table[:, : rows.shape[1]]
    rounded[:] = (exact + 0.5).clip(0, 255) if sketch.in_bytes else exact.clip(-_FAR, _FAR)
    exact -= rounded
    blurs[:] = np.sqrt(np.einsum("ij,ij->i", exact, exact))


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
