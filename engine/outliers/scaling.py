"""Kernels that put columns on their scales, and find how far out each row then lies."""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.outliers.model import FARTHEST, Floats, Mask

# The median, mean, spread, pile, slips_below and slips_above.
Scale = tuple[float, float, float, float, float, float]

_PILE_REACH = 2.0


@inlined
def _scale(scaled: Floats, values: Floats, straight: Floats, scale: Scale) -> int:
    median, mean, spread, pile, slips_below, slips_above = scale
    steep, gaps = 1 / spread, 0
    for row in range(len(values)):
        value, own = values[row], (straight[row] - median - mean) * steep
        reach = _PILE_REACH if value == pile else FARTHEST
        own = 2 * own if (value < slips_below) | (value > slips_above) else own
        own = reach if own > reach else own  # never so for a gap
        scaled[row] = -reach if own < -reach else own
        gaps += np.isnan(value)
    return gaps


@kernel
def scale_column(scaled: Floats, values: Floats, straight: Floats, scale: Scale) -> None:
    """`straight` are the `values` with any bend taken out."""
    _scale(scaled, values, straight, scale)


@kernel
def scale_columns(scaled: Floats, columns: Floats, scales: Floats) -> int:
    """Of columns with no bend. Gives the number of gaps."""
    gaps = 0
    for place in range(len(columns)):
        own, values = scales[place], np.ascontiguousarray(columns[place])
        scale = own[0], own[1], own[2], own[3], own[4], own[5]
        gaps += _scale(scaled[place], values, values, scale)
    return gaps


@kernel
def reaches(columns: Floats) -> tuple[Floats, Mask]:
    """For each row: its largest size, and whether it has no gap."""
    largest, totals = np.zeros(columns.shape[1]), np.zeros(columns.shape[1])
    for place in range(len(columns)):
        column = columns[place]
        for row in range(len(column)):
            size = abs(column[row])
            largest[row] = size if size > largest[row] else largest[row]
            totals[row] += size
    return largest, totals == totals
