"""Lines, boxes and ellipses on a plane."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.outliers.bell import Bell
from engine.outliers.model import Floats
from engine.outliers.plane import Plane

Role = Literal["centre", "spread", "cutoff", "contour", "cut"]

_TURN = np.linspace(0, 2 * np.pi, 181)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_BREAK = np.full((1, 2), np.nan)
_CROSS = 0.12  # of the innermost ellipse
_FARTHEST_OFF_VIEW = 100  # in views; a log scale can send an ellipse beyond what can be painted


@dataclass(frozen=True, eq=False)
class Curve:
    points: Floats  # (n, 2), a polyline; NaN rows break it
    role: Role


def joined(pieces: Iterable[Floats], role: Role) -> Curve:
    parts = [part for piece in pieces if len(piece) for part in (_BREAK, piece)]
    return Curve(np.concatenate([np.empty((0, 2)), *parts[1:]]), role)


def line(box: Floats, side: int, at: float) -> Floats:
    """Right across the box, where the axis of that side reads `at`."""
    ends = box.T.copy()
    ends[:, side] = at
    return ends


def lines(plane: Plane, side: int, values: Iterable[float], role: Role) -> Curve:
    low, high = plane.box[side]
    shown = [value for value in dict.fromkeys(values) if low <= value <= high]
    return joined((line(plane.box, side, value) for value in shown), role)


def outline(plane: Plane, box: Floats) -> list[Floats]:
    """The sides of a box that are on view."""
    view = plane.box
    cropped = box.clip(view[:, :1], view[:, 1:])
    on_view = np.argwhere(cropped == box)
    return [line(cropped, side, box[side, end]) for side, end in on_view]


def unscaled(plane: Plane, points: Floats) -> Floats:
    """From a row method's scale. Both axes must have a shape."""
    places = np.empty(points.shape)
    for side, axis in enumerate(plane.axes):
        assert axis.shape is not None
        places[..., side] = axis.shape.values_at(points[..., side])
    return places


def paintable(plane: Plane, points: Floats) -> Floats:
    low, high = plane.box.T
    slack = _FARTHEST_OFF_VIEW * (high - low)
    return np.asarray(points.clip(low - slack, high + slack))


def rings(plane: Plane, bell: Bell, radii: Floats) -> Floats:
    """(radii, turn, 2): where the two columns alone lie at these Mahalanobis distances."""
    places = [axis.place for axis in plane.axes if axis.place is not None]
    pair = Bell(bell.mean[places], bell.covariance[np.ix_(places, places)])
    offsets = np.linalg.solve(pair.whitening, CIRCLE.T).T
    return unscaled(plane, pair.mean + radii[:, None, None] * offsets)


def bell_curves(plane: Plane, bell: Bell, radii: tuple[int, ...]) -> list[Curve]:
    """A cross and ellipses; or, beside labels or row numbers, lines for the one number axis."""
    if plane.across.shape and plane.up.shape:
        centre, *ellipses = rings(plane, bell, np.array([0, *radii]))
        arms = _CROSS * np.diag(np.ptp(ellipses[0].clip(*plane.box.T), axis=0))
        cross = (centre[0] + np.array([-arm, arm]) for arm in arms)
        return [joined(cross, "centre"), joined(ellipses, "spread")]
    curves = []
    for side, axis in enumerate(plane.axes):
        if axis.shape and axis.place is not None:
            spread = np.sqrt(bell.covariance[axis.place, axis.place])
            reaches = np.array([0, *radii, *np.negative(radii)]) * spread
            middle, *others = axis.shape.values_at(bell.mean[axis.place] + reaches)
            curves += [lines(plane, side, [middle], "centre"), lines(plane, side, others, "spread")]
    return curves
