"""Kernels that find a column's centre and spread, from all its values or without one of them."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, lane, load, multiply_add, spread
from engine.outliers.model import LARGEST_VALUE, Floats, Indices, Mask
from engine.outliers.selecting import quantile, quantile_without, ranked

MEDIAN_DEVIATION_TO_SIGMA = 1.4826
MEAN_DEVIATION_TO_SIGMA = 1.2533
ROUNDING = 1e-12  # a smaller share of a value is the arithmetic's error, not a spread
STANDARD_DEVIATION, MEDIAN_DEVIATION, MEAN_DEVIATION, QUANTILE_RANGE = range(4)
NO_SLOT = -1
_LEAST_LEFT = 0.1  # of a sum of squares; subtracting more would cost digits

Parts = tuple[float, float, float]  # low, high and spread


class Gauge(NamedTuple):
    """A rule's settings, as kernels take them."""

    kind: int  # of spread
    lower: float = 0.5
    upper: float = 0.5
    from_median: bool = True
    sigmas: float = 1.0  # the spread of standard normal values


@inlined
def _offset_sums(values: Floats, centre: float) -> tuple[float, float]:
    """The sum of the offsets from `centre`, and that of their squares."""
    totals = squares = spread(0.0)
    rest = len(values) - len(values) % (2 * LANES)
    for start in range(0, rest, 2 * LANES):
        left, right = load(values, start, None) - centre, load(values, start + LANES, None) - centre
        totals, squares = totals + (left + right), squares + multiply_add(left, left, right * right)
    total = square = 0.0
    for each in range(LANES):
        total, square = total + lane(totals, each), square + lane(squares, each)
    for at in range(rest, len(values)):
        total, square = total + (values[at] - centre), square + (values[at] - centre) ** 2
    return total, square


@inlined
def moments(values: Floats) -> tuple[float, float]:
    """The mean, and the sum of squares around it. Equal values give their own value exactly."""
    centre = values[len(values) // 2]
    total, squares = _offset_sums(values, centre)
    mean, left = centre + total / len(values), squares - total * (total / len(values))
    return mean, left if left >= _LEAST_LEFT * squares else _offset_sums(values, mean)[1]


@inlined
def _floored(low: float, high: float, size: float) -> Parts:
    return low, high, max(size, abs(low) * ROUNDING + 1e-300)


@inlined
def _by_moments(mean: float, squares: float, count: int) -> Parts:
    # The squares of the tiniest numbers vanish, which must not make each look far out.
    return _floored(mean, mean, max(math.sqrt(squares / (count - 1)), 1e-150))


@inlined
def _by_quantiles(low: float, median: float, high: float, size: float, gauge: Gauge) -> Parts:
    return _floored(median, median, size) if gauge.from_median else _floored(low, high, size)


@kernel
def _distances(values: Floats, centre: float, room: Floats) -> Floats:
    for at in range(len(values)):
        room[at] = abs(values[at] - centre)
    return room[: len(values)]


@inlined
def _mean_deviation(values: Floats, median: float, gauge: Gauge, room: Floats) -> float:
    """Also stands in for a spread of 0, where most values are equal."""
    total = _offset_sums(_distances(values, median, room), 0.0)[0]
    return gauge.sigmas * (MEAN_DEVIATION_TO_SIGMA * (total / len(values)))


@kernel
def _measured(known: Floats, gauge: Gauge, rooms: Floats) -> Parts:
    last = len(known) - 1
    if gauge.kind == STANDARD_DEVIATION:
        mean, squares = moments(known)
        return _by_moments(mean, squares, len(known))
    low = median = high = size = 0.0
    if gauge.kind == QUANTILE_RANGE:
        low = quantile(known, gauge.lower * last, rooms[0])
        high = quantile(known, gauge.upper * last, rooms[0])
        size = high - low
    if gauge.from_median or size == 0:
        median = quantile(known, last / 2, rooms[0])
    if gauge.kind == MEDIAN_DEVIATION:
        distances = _distances(known, median, rooms[1])
        size = MEDIAN_DEVIATION_TO_SIGMA * quantile(distances, last / 2, rooms[0])
    size = size or _mean_deviation(known, median, gauge, rooms[1])
    return _by_quantiles(low, median, high, size, gauge)


@inlined
def _capped(value: float) -> float:
    return min(max(value, -LARGEST_VALUE), LARGEST_VALUE)


@kernel
def known_values(values: Floats, room: Floats) -> Floats:
    """What `finite` gives. `room` is written only if a value must go or change."""
    usable = 0
    for at in range(len(values)):
        usable += abs(values[at]) < LARGEST_VALUE
    if usable == len(values):
        return values
    count = 0
    for at in range(len(values)):
        value = values[at]
        room[np.uint64(count)] = _capped(value)
        count += abs(value) < np.inf
    return room[:count]


@kernel
def measure_whole(columns: Floats, places: Indices, gauge: Gauge) -> tuple[Floats, Indices]:
    """The three parts and the number of values of each of these columns."""
    parts, counts = np.empty((len(places), 3)), np.empty(len(places), np.int64)
    rooms = np.empty((3, columns.shape[1]))
    for at, place in enumerate(places):
        known = known_values(columns[place], rooms[2])
        counts[at] = len(known)
        parts[at, 0], parts[at, 1], parts[at, 2] = _measured(known, gauge, rooms)
    return parts, counts


@kernel
def _without(known: Floats, value: float, room: Floats) -> Floats:
    """In another order."""
    found = 0
    for at in range(len(known)):
        room[at] = known[at]
        found = max(found, at if known[at] == value else 0)
    room[found] = known[-1]
    return room[: len(known) - 1]


@inlined
def _moments_without_each(known: Floats, gauge: Gauge, rooms: Floats, own: Floats) -> None:
    (mean, squares), others = moments(known), len(known) - 1
    lows, highs, sizes, share = own[0], own[1], own[2], 1 / others
    for at in range(len(known)):
        offset = known[at] - mean
        left = squares - offset**2 * (1 + share)
        lows[at], highs[at], size = _by_moments(mean - offset * share, left, others)
        sizes[at] = size if left >= _LEAST_LEFT * squares else 0.0


@inlined
def _ranges_without_each(known: Floats, gauge: Gauge, rooms: Floats, own: Floats) -> None:
    last = len(known) - 2
    lower, middle, upper = gauge.lower * last, last / 2, gauge.upper * last
    at_lower, at_upper = ranked(known, int(lower), rooms[0]), ranked(known, int(upper), rooms[0])
    at_middle = ranked(known, int(middle), rooms[0]) if gauge.from_median else at_lower
    lows, highs, sizes = own[0], own[1], own[2]
    for at in range(len(known)):
        low = quantile_without(known[at], at_lower, lower)
        median = quantile_without(known[at], at_middle, middle)
        high = quantile_without(known[at], at_upper, upper)
        lows[at], highs[at], size = _by_quantiles(low, median, high, high - low, gauge)
        sizes[at] = size if high > low else 0.0


@inlined
def _deviations_without_each(known: Floats, gauge: Gauge, rooms: Floats, own: Floats) -> None:
    """The median of the others is one of three at most, so each is worked out once."""
    middle = (len(known) - 2) / 2
    at_middle, done = ranked(known, int(middle), rooms[0]), np.nan
    lows, highs, sizes = own[0], own[1], own[2]
    for at in range(len(known)):
        lows[at] = highs[at] = quantile_without(known[at], at_middle, middle)
        sizes[at] = 0.0
    for left_out in at_middle:
        median = quantile_without(left_out, at_middle, middle)
        if median == done or gauge.kind == MEAN_DEVIATION:
            continue
        distances, done = _distances(known, median, rooms[1]), median
        trio = ranked(distances, int(middle), rooms[0])
        for at in range(len(known)):
            size = MEDIAN_DEVIATION_TO_SIGMA * quantile_without(distances[at], trio, middle)
            size = _floored(median, median, size)[2] if size else 0.0
            sizes[at] = size if lows[at] == median else sizes[at]


@kernel
def measure_without_each(
    columns: Floats, places: Indices, gauge: Gauge, wholes: Floats, wanted: Mask
) -> tuple[Indices, Floats]:
    """Each cell's parts from the rest of its column, as (slots, 3, rows); a gap gets `wholes`.

    First gives each place's slot, which is `NO_SLOT` unless it is wanted.
    """
    slots, rows = np.full(len(places), NO_SLOT), columns.shape[1]
    lines = np.flatnonzero(wanted)
    parts, rooms = np.empty((len(lines), 3, rows)), np.empty((4, rows if len(lines) else 0))
    for slot, line in enumerate(lines):
        column, own, slots[line] = columns[places[line]], parts[slot], slot
        known = known_values(column, rooms[2])
        if gauge.kind == STANDARD_DEVIATION:
            _moments_without_each(known, gauge, rooms, own)
        elif gauge.kind == QUANTILE_RANGE:
            _ranges_without_each(known, gauge, rooms, own)
        else:
            _deviations_without_each(known, gauge, rooms, own)
        # Those shortcuts leave a spread of 0 where the rest must be measured in full.
        sizes, measured, found = own[2], np.nan, (0.0, 0.0, 0.0)
        for at in range(len(known)):
            if sizes[at] == 0:
                if known[at] != measured:  # ties are the usual cause, and share their answer
                    measured = known[at]
                    found = _measured(_without(known, measured, rooms[3]), gauge, rooms)
                own[0, at], own[1, at], own[2, at] = found
        if len(known) < rows:
            _move_to_rows(own, len(known), column, wholes[line])
    return slots, parts


@inlined
def _move_to_rows(own: Floats, known: int, column: Floats, whole: Floats) -> None:
    """From one for each known value to one for each row."""
    for row in range(len(column) - 1, -1, -1):
        is_known = abs(column[row]) < np.inf
        known -= is_known
        for part in range(3):
            own[part, row] = own[part, known] if is_known else whole[part]
