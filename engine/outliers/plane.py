"""The axes of a scatter plot, where rows fall on them, and which a lasso catches."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.outliers.model import LARGEST_VALUE, Floats, Indices, finite
from engine.outliers.shapes import NumberShape

_MARGIN = 0.06
_JITTER = 0.5


@dataclass(frozen=True, eq=False)
class Axis:
    title: str
    read: Callable[[Indices], Floats]
    low: float
    high: float
    place: int | None = None  # of the table's column, if it shows one
    labels: tuple[str, ...] | None = None
    shape: NumberShape | None = None  # leads from a row method's scale to this axis

    def positions(self, rows: Indices) -> Floats:
        values = self.read(rows)
        bounded = values.clip(-LARGEST_VALUE, LARGEST_VALUE)
        return np.where(np.isinf(values), values.clip(self.low, self.high), bounded)


def bounds(
    values: Floats, landmarks: Floats | None = None, reach: float = 0
) -> tuple[float, float]:
    """Of the finite values, stretched by up to `reach` times their width to show landmarks."""
    known = finite(values)
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    width = high - low or abs(high) or 1
    if landmarks is not None:
        near = landmarks.clip(low - reach * width, high + reach * width)
        low, high = float(near.min(initial=low)), float(near.max(initial=high))
    margin = max(_MARGIN * (high - low), 1e-9 * abs(high)) if high - low > 1e-9 * width else width
    return low - margin, high + margin


def label_axis(title: str, codes: Floats, place: int, labels: tuple[str, ...]) -> Axis:
    def jittered(rows: Indices) -> Floats:
        # A hash of the row, so that a point keeps its spot whichever others are drawn.
        luck = np.sin(rows * 12.9898 + place * 78.233) * 43758.5453 % 1
        return codes[rows] + _JITTER * (luck - 0.5)

    return Axis(title, jittered, -0.6, max(len(labels), 1) - 0.4, place, labels)


@dataclass(frozen=True, eq=False)
class Plane:
    across: Axis
    up: Axis

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return self.across, self.up

    @property
    def box(self) -> Floats:
        """The low and the high end of each axis."""
        return np.array([[axis.low, axis.high] for axis in self.axes])

    def positions(self, rows: Indices) -> Floats:
        return np.column_stack([axis.positions(rows) for axis in self.axes])

    def side_of(self, place: int) -> int | None:
        """0 if that column runs across, 1 if it runs up."""
        return next((side for side, axis in enumerate(self.axes) if axis.place == place), None)


def within(points: Floats, polygon: Floats) -> Indices:
    """By the even-odd rule. Sorted by height, each edge meets only the points level with it."""
    if len(polygon) < 3:
        return np.empty(0, np.int64)
    boxed = (polygon.min(axis=0) <= points) & (points <= polygon.max(axis=0))
    near = np.flatnonzero(boxed[:, 0] & boxed[:, 1])
    near = near[np.argsort(points[near, 1])]
    x, y, is_inside = points[near, 0], points[near, 1], np.zeros(len(near), np.bool_)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            level = slice(*np.searchsorted(y, sorted([y0, y1])))
            is_inside[level] ^= x[level] < x0 + (y[level] - y0) / (y1 - y0) * (x1 - x0)
    return np.sort(near[is_inside])
