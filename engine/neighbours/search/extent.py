"""The smallest box around some points."""

from typing import NamedTuple

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, load, where
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.wide import least_lane

_NUMBERS_A_BLOCK = 256


class Extent(NamedTuple):
    low: Floats  # of each column
    widest: float  # of its sides, and never quite 0


@inlined
def range_of(values: Floats, start: int, stop: int) -> tuple[float, float]:
    """The least and the most of `values[start:stop]`."""
    if stop - start < LANES:
        least = most = values[start]
        for place in range(start, stop):
            least, most = min(least, values[place]), max(most, values[place])
        return least, most
    low = high = load(values, stop - LANES, None)  # which may overlap the others
    for first in range(start, stop - LANES, LANES):
        some = load(values, first, None)
        low, high = where(some < low, some, low), where(high < some, some, high)
    return least_lane(low), -least_lane(high * -1.0)


@kernel
def _corners(points: Floats) -> tuple[Floats, Floats]:
    """Whatever the number of columns, a place in a block of rows always holds the same column."""
    count, dimensions = points.shape
    numbers, block = points.reshape(-1), dimensions * min(count, -(-_NUMBERS_A_BLOCK // dimensions))
    lows, highs = numbers[:block].copy(), numbers[:block].copy()
    for first in range(0, len(numbers), block):
        some = numbers[first : first + block]
        for place in range(len(some)):
            lows[place] = some[place] if some[place] < lows[place] else lows[place]
            highs[place] = some[place] if some[place] > highs[place] else highs[place]
    for place in range(dimensions, block):
        column = place % dimensions
        lows[column], highs[column] = (
            min(lows[column], lows[place]),
            max(highs[column], highs[place]),
        )
    return lows[:dimensions], highs[:dimensions]


def extent_of(points: Floats) -> Extent:
    low, high = _corners(points)
    return Extent(low, max(float((high - low).max()), 1e-100))
