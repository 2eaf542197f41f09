"""Kernels that find the values of given ranks, exactly, without sorting.

Counting the values below a guess is very quick, as the processor compares several at a time. So a
few guesses close in on the rank, and only the values between the best two are copied and parted.
"""

import math

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, load, to_bits
from engine.outliers.model import Floats

Trio = tuple[float, float, float]  # the values of three ranks in a row

_FEW = 32  # values; so few are sooner parted than counted again
_MOST_GUESSES = 6  # among ties or far tails they stop helping


@inlined
def _to_front(values: Floats, below: float) -> int:
    """Moves the smaller values there and counts them, with no branch to guess wrong."""
    front = 0
    for at in range(len(values)):
        value = values[at]
        values[at], values[np.uint64(front)] = values[np.uint64(front)], value
        front += value < below
    return front


@inlined
def _quickselect(values: Floats, rank: int) -> float:
    """Leaves the value of that rank in its place, with none smaller after it."""
    start, stop, luck = 0, len(values), 0.0
    while stop - start > 1:
        luck = (luck + 0.618034) % 1
        pivot = values[start + int(luck * (stop - start))]
        smaller = start + _to_front(values[start:stop], pivot)
        if rank < smaller:
            stop = smaller
        elif smaller > start:
            start = smaller
        else:  # the pivot is the least, and may have many equals
            start += _to_front(values[start:stop], np.nextafter(pivot, np.inf))
            if rank < start:
                break
    return float(values[rank])


@inlined
def _count_below(values: Floats, first: float, second: float) -> tuple[int, int]:
    below_first = below_second = 0
    for at in range(len(values)):
        below_first += values[at] < first
        below_second += values[at] < second
    return below_first, below_second


@inlined
def _first_guesses(values: Floats, rank: int, room: Floats) -> tuple[float, float]:
    """From a small sample."""
    size = min(int(math.sqrt(len(values))), 64)
    for at in range(size):
        room[at] = values[at * (len(values) // size)]
    middle, margin = rank * size // len(values), 1 + size // 8
    first = _quickselect(room[:size], max(middle - margin, 0))
    return first, _quickselect(room[:size], min(middle + margin, size - 1))


@inlined
def _close_in(values: Floats, rank: int, room: Floats) -> tuple[float, float, int]:
    """Bounds that hold this rank and the next two, and how many values lie below them."""
    low, high, below_low, below_high = -np.inf, np.inf, 0, len(values)
    first, second = _first_guesses(values, rank, room)
    for _ in range(_MOST_GUESSES):
        below_first, below_second = _count_below(values, first, second)
        for guess, below in ((first, below_first), (second, below_second)):
            if below <= rank and guess > low:
                low, below_low = guess, below
            if below > rank + 2 and guess < high:
                high, below_high = guess, below
        if below_high - below_low <= _FEW + len(values) // 512:
            break
        if high - low < np.inf:
            first, second, below_first, below_second = low, high, below_low, below_high
        # The next two guesses take the values to lie as densely as between these two.
        spacing = (second - first) / max(below_second - below_first, 1)
        off = min(abs(rank - below_first), abs(rank - below_second))
        aim, margin = first + (rank + 1 - below_first) * spacing, 4 + math.sqrt(off) + off / 8
        first, second = aim - margin * spacing, aim + margin * spacing
        if not first < second:  # most values are equal, and lie just below this
            second = np.nextafter(first, np.inf)
    return low, high, below_low


@inlined
def _copy_between(values: Floats, low: float, high: float, room: Floats) -> int:
    count, rest = 0, len(values) - len(values) % LANES
    for start in range(0, len(values), LANES):
        if start < rest:
            some = load(values, start, None)
            if not to_bits(some >= low) & to_bits(some < high):
                continue
        for at in range(start, min(start + LANES, len(values))):
            value = values[np.uint64(at)]
            room[np.uint64(count)] = value
            count += (value >= low) & (value < high)
    return count


@kernel
def ranked(values: Floats, rank: int, room: Floats) -> Trio:
    """`sorted(values)[rank : rank + 3]` of finite values; past the end, the last one again."""
    low, high, below = -np.inf, np.inf, 0
    if len(values) > _FEW:
        low, high, below = _close_in(values, rank, room)
    near = room[: _copy_between(values, low, high, room)]
    first = _quickselect(near, rank - below)
    second = third = np.inf
    for value in near[rank - below + 1 :]:
        second, third = min(second, value), min(third, max(second, value))
    second = first if second == np.inf else second
    return first, second, second if third == np.inf else third


@inlined
def quantile(values: Floats, place: float, room: Floats) -> float:
    """At a rank that may have a fraction."""
    below, above, _ = ranked(values, int(place), room)
    return between(below, above, place)


@inlined
def quantile_without(value: float, trio: Trio, place: float) -> float:
    """The same with one value taken out, from those ranked `int(place)` and on among them all."""
    below = trio[1] if value <= trio[0] else trio[0]
    above = trio[2] if value <= trio[1] else trio[1]
    return between(below, above, place)


@inlined
def between(below: float, above: float, place: float) -> float:
    return below + (place - int(place)) * (above - below)
