"""Kernels that find a column's centre and spread, from all its values or without one of them.

Samples are the rows of an array, sorted unless the rule is the z-score. `skip` is the place of the
value to leave out, or the number of values to keep them all.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, spread
from engine.outliers.model import FEWEST_VALUES, LARGEST_VALUE, Floats, Indices

MEDIAN_DEVIATION_TO_SIGMA = 1.4826
MEAN_DEVIATION_TO_SIGMA = 1.2533
ROUNDING = 1e-12  # a smaller share of a value is the arithmetic's error, not a spread
STANDARD_DEVIATION, MEDIAN_DEVIATION, MEAN_DEVIATION, QUANTILE_RANGE = range(4)
_LEAST_LEFT = 0.01  # of a sum of squares; subtracting more would leave mostly rounding

Parts = tuple[float, float, float]  # low, high and spread
Quantiles = tuple[float, float, float, float]  # low, median, high, and the median distance


class Gauge(NamedTuple):
    """A rule's settings, as kernels take them."""

    kind: int  # of spread
    lower: float = 0.5
    upper: float = 0.5
    from_median: bool = True
    sigmas: float = 1.0  # the spread of standard normal values


@inlined
def offset_sums(values: Floats, centre: float) -> tuple[float, float]:
    """The sum of the offsets from `centre`, and that of their squares."""
    totals = squares = spread(0.0)
    rest = len(values) - len(values) % LANES
    for start in range(0, rest, LANES):
        offsets = load(values, start, None) - centre
        totals, squares = totals + offsets, squares + offsets * offsets
    total = square = 0.0
    for each in range(LANES):
        total, square = total + lane(totals, each), square + lane(squares, each)
    for at in range(rest, len(values)):
        total, square = total + (values[at] - centre), square + (values[at] - centre) ** 2
    return total, square


@inlined
def _count(values: Floats, skip: int) -> int:
    return len(values) - (skip < len(values))


@inlined
def moments(values: Floats, skip: int) -> tuple[float, float]:
    """The mean, and the sum of squares around it. Equal values give their own value exactly."""
    before, after, first = values[:skip], values[skip + 1 :], _at(values, skip, 0)
    total = offset_sums(before, first)[0] + offset_sums(after, first)[0]
    mean = first + total / _count(values, skip)
    return mean, offset_sums(before, mean)[1] + offset_sums(after, mean)[1]


@inlined
def _at(values: Floats, skip: int, place: int) -> float:
    return float(values[np.uint64(place + (place >= skip))])


@inlined
def quantile(ordered: Floats, skip: int, level: float) -> float:
    return at_place(ordered, skip, level * (_count(ordered, skip) - 1))


@inlined
def at_place(ordered: Floats, skip: int, place: float) -> float:
    below = _at(ordered, skip, int(place))
    return below + (place - int(place)) * (_at(ordered, skip, math.ceil(place)) - below)


@inlined
def _nth_distance(ordered: Floats, skip: int, centre: float, rank: int) -> float:
    """The nearest values lie side by side, so it is enough to find where they begin."""
    first, last = 0, _count(ordered, skip) - rank - 1
    while first < last:
        middle = (first + last) >> 1
        if centre - _at(ordered, skip, middle) > _at(ordered, skip, middle + rank + 1) - centre:
            first = middle + 1
        else:
            last = middle
    return max(centre - _at(ordered, skip, first), _at(ordered, skip, first + rank) - centre)


@inlined
def _floored(low: float, high: float, size: float) -> Parts:
    return low, high, max(size, abs(low) * ROUNDING + 1e-300)


@inlined
def _by_moments(mean: float, squares: float, count: int) -> Parts:
    return _floored(mean, mean, math.sqrt(squares / (count - 1)))


@inlined
def _measured(known: Floats, skip: int, gauge: Gauge) -> Parts:
    count = _count(known, skip)
    if gauge.kind == STANDARD_DEVIATION:
        mean, squares = moments(known, skip)
        return _by_moments(mean, squares, count)
    low = high = median = quantile(known, skip, 0.5)
    distance = 0.0
    if gauge.kind == QUANTILE_RANGE:
        low, high = quantile(known, skip, gauge.lower), quantile(known, skip, gauge.upper)
    elif gauge.kind == MEDIAN_DEVIATION:
        distance = _nth_distance(known, skip, median, (count - 1) // 2)
        if count % 2 == 0:
            distance += (_nth_distance(known, skip, median, count // 2) - distance) / 2
    return _by_quantiles(known, skip, gauge, (low, median, high, distance))


@inlined
def _by_quantiles(known: Floats, skip: int, gauge: Gauge, quantiles: Quantiles) -> Parts:
    (low, median, high, distance), count = quantiles, _count(known, skip)
    size = high - low if gauge.kind == QUANTILE_RANGE else MEDIAN_DEVIATION_TO_SIGMA * distance
    if size == 0:  # also when most values are equal
        for place in range(count):
            size += abs(_at(known, skip, place) - median)
        size = gauge.sigmas * (MEAN_DEVIATION_TO_SIGMA * (size / count))
    return _floored(median, median, size) if gauge.from_median else _floored(low, high, size)


@inlined
def _capped(value: float) -> float:
    return min(max(value, -LARGEST_VALUE), LARGEST_VALUE)


@kernel
def _known(values: Floats, room: Floats) -> Floats:
    """What `finite` gives. `room` is written only if a value must go or change."""
    usable = 0
    for at in range(len(values)):
        usable += abs(values[at]) < LARGEST_VALUE
    if usable == len(values):
        return values
    count = 0
    for at in range(len(values)):
        room[count] = _capped(values[at])
        count += abs(values[at]) < np.inf
    return room[:count]


@inlined
def _rank(ordered: Floats, value: float) -> int:
    """Of a value that is among them. It has no branch for the processor to guess wrong."""
    first, size = 0, len(ordered)
    while size > 1:
        half = size >> 1
        first += half * (ordered[np.uint64(first + half)] <= value)
        size -= half
    return first


@kernel
def measure_by(known: Floats, gauge: Gauge, quantiles: Quantiles) -> Parts:
    """For values in any order, whose quantiles are known."""
    return _by_quantiles(known, len(known), gauge, quantiles)


@kernel
def measure_whole(samples: Floats, gauge: Gauge, parts: Floats, counts: Indices) -> None:
    """Writes each sample's three parts and its number of values."""
    room = np.empty(samples.shape[1])
    for line in range(len(samples)):
        known = _known(samples[line], room)
        counts[line] = len(known)
        if len(known) >= FEWEST_VALUES - 1:
            parts[line, 0], parts[line, 1], parts[line, 2] = _measured(known, len(known), gauge)


@kernel
def measure_without_each(columns: Floats, samples: Floats, gauge: Gauge, parts: Floats) -> None:
    """Writes (columns, 3, rows), except at gaps. `samples` are the columns, sorted if need be."""
    room = np.empty(samples.shape[1])
    for line in range(len(samples)):
        known, own, skip = _known(samples[line], room), parts[line], -1
        mean, squares = moments(known, len(known))
        others = len(known) - 1
        for row in range(columns.shape[1]):
            if not abs(columns[line, row]) < np.inf:
                continue
            value = _capped(columns[line, row])
            left = squares - (value - mean) ** 2 * (1 + 1 / others)
            by_moments = gauge.kind == STANDARD_DEVIATION
            skip = skip + 1 if by_moments else _rank(known, value)
            if by_moments and left >= _LEAST_LEFT * squares:
                found = _by_moments(mean - (value - mean) / others, left, others)
            else:
                found = _measured(known, skip, gauge)
            own[0, row], own[1, row], own[2, row] = found
