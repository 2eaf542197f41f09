"""Kernels that read the outline of a column off its sorted values."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.outliers.measuring import ROUNDING, known_values, moments
from engine.outliers.model import FEWEST_VALUES, LARGEST_VALUE, Floats
from engine.outliers.selecting import between, quantile, ranked

FEWEST_FOR_SKEW = 12
_FEWEST_FOR_BREAKS = 40
_ENOUGH_STEPS = 1000  # among more distinct values, the step is too small to matter much


class Outline(NamedTuple):
    known: float  # how many values there are
    usual_low: float
    usual_high: float
    top: float  # the highest but for one value and a hundredth of the rest
    pile: float  # NaN if there is none
    step: float  # between neighbouring values, where they lie close
    start: float  # of the sorted values that are left without the pile and the ends past a break
    stop: float
    level: float  # the quantiles of those, at `level`, a half and 1 - `level`
    low: float
    median: float
    high: float


_FIGURES = len(Outline._fields)


@kernel
def quantile_at(ordered: Floats, level: float) -> float:
    place = level * (len(ordered) - 1)
    return between(ordered[int(place)], ordered[math.ceil(place)], place)


@inlined
def _outer_level(count: int) -> float:
    return min(0.25, max(0.05, 2.5 / count))


@inlined
def _count_below(ordered: Floats, value: float) -> int:
    first, size = 0, len(ordered)
    while size > 1:
        half = size >> 1
        first += half * (ordered[np.uint64(first + half)] < value)
        size -= half
    return first + int(ordered[first] < value)


@inlined
def _count_up_to(ordered: Floats, value: float) -> int:
    return _count_below(ordered, np.nextafter(value, np.inf))


@inlined
def _pile(ordered: Floats) -> tuple[int, int]:
    """Where a value starts and stops that half the column shares, or at an end a fifth."""
    count, start, stop = len(ordered), 0, 0
    for tenth in range(1, 10):  # so long a run lies across one of these
        value = ordered[tenth * count // 10]
        first, last = _count_below(ordered, value), _count_up_to(ordered, value)
        if last - first > stop - start:
            start, stop = first, last
    value, most = ordered[start], stop - start
    at_an_end = value in (quantile_at(ordered, 0.02), quantile_at(ordered, 0.98))
    is_pile = most == count or (most >= 5 and most / count > (0.2 if at_an_end else 0.5))
    return (start, stop) if is_pile else (0, 0)


@inlined
def _step(ordered: Floats, rooms: Floats) -> tuple[float, int]:
    """The lower quartile of the steps between distinct values, and the number of those steps."""
    later, steps, found, kept = ordered[1:], rooms[1], 0, 0
    for at in range(len(later)):
        found += later[at] != ordered[at]
    for at in range(0, len(later), 1 + found // _ENOUGH_STEPS):
        steps[np.uint64(kept)] = step = later[at] - ordered[at]
        kept += step != 0
    step = ranked(steps[:kept], (kept - 1) // 4, rooms[0])[0] if kept else 0.0
    return max(step, ROUNDING * abs(ordered[len(ordered) // 2]), 1 / LARGEST_VALUE), found


@inlined
def _past_break(ordered: Floats) -> int:
    """How many of the last values lie twice as far from the middle as the one before them."""
    count = len(ordered)
    rising = ordered[-1] > ordered[0]
    median = ordered[count // 2 if rising else (count - 1) // 2]  # the same value from either end
    for at in range(count - count // 8, count):
        if abs(ordered[at] - median) > 2 * abs(ordered[at - 1] - median) > 0:
            return count - at
    return 0


@kernel
def _fanned_quantile(ordered: Floats, level: float, step: float, rooms: Floats) -> float:
    """With equal values spread evenly over one step, which makes the quantiles of counts smooth."""
    place = level * (len(ordered) - 1)
    # A value moves by half a step at most, so only those nearby can change places with these two.
    start = _count_below(ordered, ordered[int(place)] - step)
    near = ordered[start : _count_up_to(ordered, ordered[math.ceil(place)] + step)]
    fanned, first = rooms[1][: len(near)], 0
    while first < len(near):
        equal = _count_up_to(near, near[first]) - first
        for rank in range(equal):
            fanned[first + rank] = near[first] + step * ((rank + 0.5) / equal - 0.5)
        first += equal
    return quantile(fanned, place - start, rooms[0])


@inlined
def _outline(ordered: Floats, finds_breaks: bool, rooms: Floats) -> Outline:
    known = stop = len(ordered)
    outer, start = int(_outer_level(known) * (known - 1)), 0
    usual_low, usual_high = ordered[outer], ordered[-1 - outer]
    top = ordered[known - 2 - known // 100]
    (step, steps), (first, last), pile = _step(ordered, rooms), _pile(ordered), np.nan
    if last > first:
        pile, stop = ordered[first], known - (last - first)
        for at in range(first, stop):
            ordered[at] = ordered[at + last - first]
    if finds_breaks and steps >= _FEWEST_FOR_BREAKS / 2 and stop >= _FEWEST_FOR_BREAKS:
        # Errors past a wide empty stretch must not pass for a tail.
        start, stop = _past_break(ordered[:stop][::-1]), stop - _past_break(ordered[:stop])
    level = low = median = high = np.nan
    if stop:
        level, rest = _outer_level(stop - start), ordered[start:stop]
        low = _fanned_quantile(rest, level, step, rooms)
        median = _fanned_quantile(rest, 0.5, step, rooms)
        high = _fanned_quantile(rest, 1 - level, step, rooms)
    ends = float(start), float(stop)
    return Outline(
        float(known), usual_low, usual_high, top, pile, step, *ends, level, low, median, high
    )


@kernel
def outlines(columns: Floats, finds_breaks: bool) -> Floats:
    """An `Outline` for each sorted column, whose values are moved to where that says."""
    figures, rooms = np.zeros((len(columns), _FIGURES)), np.empty((2, columns.shape[1]))
    for line in range(len(columns)):
        known = columns[line]
        if len(known) and not -LARGEST_VALUE < known[0] <= known[-1] < LARGEST_VALUE:
            known = known_values(known, known)
        if len(known) >= FEWEST_VALUES:
            for at, figure in enumerate(_outline(known, finds_breaks, rooms)):
                figures[line, at] = figure
    return figures


@kernel
def tame_moments(ordered: Floats, centre: float, limit: float) -> tuple[float, float, int, int]:
    """Of the offsets within ±`limit`: the mean, the standard deviation, their start and stop."""
    start, stop = 0, len(ordered)
    while start < stop and ordered[start] - centre < -limit:
        start += 1
    while start < stop and ordered[stop - 1] - centre > limit:
        stop -= 1
    if stop - start < FEWEST_VALUES:
        start, stop = 0, len(ordered)
    mean, squares = moments(ordered[start:stop])
    return mean - centre, math.sqrt(squares / (stop - start - 1)), start, stop
