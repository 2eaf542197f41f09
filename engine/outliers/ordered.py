"""Kernels that read the shape of a column off its sorted values."""

import math

import numpy as np

from engine.core.kernels import kernel
from engine.outliers.measuring import moments, quantile
from engine.outliers.model import FEWEST_VALUES, Floats


@kernel
def quantile_at(ordered: Floats, level: float) -> float:
    return quantile(ordered, len(ordered), level)


@kernel
def census(ordered: Floats) -> tuple[float, int, Floats]:
    """The commonest value, how often it occurs, and the steps between the distinct values."""
    steps, found = np.empty(len(ordered)), 0
    commonest, most, run = ordered[0], 1, 1
    for at in range(1, len(ordered)):
        step = ordered[at] - ordered[at - 1]
        steps[found] = step
        found += step != 0
        run = run * (step == 0) + 1
        if run > most:
            commonest, most = ordered[at], run
    return commonest, most, steps[:found]


@kernel
def fanned_out(ordered: Floats, step: float) -> Floats:
    """Equal values spread evenly over one step. Neighbouring fans may overlap."""
    fanned, first = np.empty(len(ordered)), 0
    for stop in range(1, len(ordered) + 1):
        if stop == len(ordered) or ordered[stop] != ordered[first]:
            fanned[first] = ordered[first]
            if stop - first > 1:
                for rank in range(stop - first):
                    share = (rank + 0.5) / (stop - first)
                    fanned[first + rank] = ordered[first] + step * (share - 0.5)
            first = stop
    return fanned


@kernel
def past_break(ordered: Floats) -> int:
    """How many of the last values lie twice as far from the middle as the one before them."""
    count = len(ordered)
    rising = ordered[-1] > ordered[0]
    median = ordered[count // 2 if rising else (count - 1) // 2]  # the same value from either end
    for at in range(count - count // 8, count):
        if abs(ordered[at] - median) > 2 * abs(ordered[at - 1] - median) > 0:
            return count - at
    return 0


@kernel
def tame_moments(ordered: Floats, limit: float) -> tuple[float, float, int, int]:
    """The mean and standard deviation within ±`limit`, and where those values start and stop."""
    start, stop = 0, len(ordered)
    while start < stop and ordered[start] < -limit:
        start += 1
    while start < stop and ordered[stop - 1] > limit:
        stop -= 1
    if stop - start < FEWEST_VALUES:
        start, stop = 0, len(ordered)
    mean, squares = moments(ordered[start:stop], stop - start)
    return mean, math.sqrt(squares / (stop - start - 1)), start, stop
