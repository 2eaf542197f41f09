"""The smallest box around some points."""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, where
from engine.neighbours.search.arrays import Floats

_ROWS_IN_CACHE = 128


@inlined
def widen(box: Floats, axis: int, low: float, high: float) -> None:
    lows, highs = np.uint64(axis), np.uint64(len(box) // 2 + axis)
    box[lows], box[highs] = min(box[lows], low), max(box[highs], high)


@inlined
def widen_in_lanes(box: Floats, points: Floats, first: int, last: int) -> None:
    """For the blocks of eight rows that start from `first` to `last`, which may overlap.

    Whatever the number of columns, a place in such a block always holds the same column.
    """
    dimensions, axis = points.shape[1], 0
    for place in range(0, LANES * dimensions, LANES):
        low = high = load(points, last * dimensions + place, None)
        row = first
        while row < last:
            values = load(points, row * dimensions + place, None)
            low, high = where(values < low, values, low), where(high < values, values, high)
            row += LANES
        for each in range(LANES):
            widen(box, axis, lane(low, each), lane(high, each))
            axis = axis + 1 if axis + 1 < dimensions else 0


@inlined
def fit_box(points: Floats, box: Floats) -> int:
    """Fills in its lows and then its highs, and gives its widest axis."""
    (count, dimensions), widest = points.shape, 0
    for axis in range(dimensions):
        box[axis] = box[dimensions + axis] = points[0, axis]
    if count < LANES:
        for row in range(count):
            for axis in range(dimensions):
                widen(box, axis, points[row, axis], points[row, axis])
    else:
        for first in range(0, count, _ROWS_IN_CACHE):
            widen_in_lanes(box, points, first, min(first + _ROWS_IN_CACHE, count) - LANES)
    for axis in range(dimensions):
        if box[dimensions + axis] - box[axis] > box[dimensions + widest] - box[widest]:
            widest = axis
    return widest


@kernel
def extent_of(points: Floats) -> tuple[Floats, Floats]:
    """The lowest and the highest of each column, in one pass."""
    box = np.empty(2 * points.shape[1])
    fit_box(points, box)
    return box[: points.shape[1]], box[points.shape[1] :]
