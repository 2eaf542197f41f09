"""Exact quantiles of a long column: a sample says about where, and only that stretch is sorted."""

import math

import numpy as np

from engine.core.kernels import kernel
from engine.outliers.measuring import at_place
from engine.outliers.model import Floats

_MARGIN = 3.5  # standard errors of the sample's quantile; a miss costs a whole sort


@kernel
def _between(
    values: Floats, centre: float, folded: bool, low: float, high: float, room: Floats
) -> tuple[int, int]:
    """Copies those from `low` to `high`. Gives how many lie below, and how many were copied."""
    below = count = 0
    for at in range(len(values)):
        value = abs(values[at] - centre) if folded else values[at]
        room[np.uint64(count)] = value
        below += value < low
        count += (value >= low) & (value <= high)
    return below, count


@kernel
def _read(ordered: Floats, place: float) -> float:
    return at_place(ordered, len(ordered), place)


def select(values: Floats, level: float, centre: float | None = None) -> float:
    """The quantile of finite values, or of their distances from `centre`."""
    sample = values[:: max(round(len(values) ** (1 / 3)), 1)]
    sample = np.sort(sample if centre is None else np.abs(sample - centre))
    margin = _MARGIN * math.sqrt(len(sample) * level * (1 - level)) + 2
    first, last = (round(level * len(sample) + side * margin) for side in (-1, 1))
    low = sample[first] if first >= 0 else -math.inf
    high = sample[last] if last < len(sample) else math.inf
    place, room = level * (len(values) - 1), np.empty(len(values))
    measured = values, centre or 0.0, centre is not None
    below, count = _between(*measured, low, high, room)
    if not below <= place <= below + count - 1:
        below, count = _between(*measured, -math.inf, math.inf, room)
    room[:count].sort()
    return _read(room[:count], place - below)
