"""Convex shapes on the plane. A shape is its corners in order."""

from collections.abc import Iterable

import numpy as np

from engine.neighbours.search.arrays import Floats

NOTHING: Floats = np.empty((0, 2))

_BREAK = np.full((1, 2), np.nan)
_TURN = np.linspace(0, 2 * np.pi, 72, endpoint=False)


def box(low: Floats, high: Floats) -> Floats:
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])])


def circle(centre: Floats, radius: float) -> Floats:
    return np.asarray(centre + radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)]))


def cut(shape: Floats, normal: Floats, offset: float) -> tuple[Floats, Floats]:
    """The part where normal · x ≤ offset, and the ends of the cut."""
    heights = (shape @ normal - offset).tolist()
    kept, ends = [], []
    for at, height in enumerate(heights):
        before = heights[at - 1]
        if (before > 0) != (height > 0):
            ends.append(shape[at - 1] + (shape[at] - shape[at - 1]) * before / (before - height))
            kept.append(ends[-1])
        if height <= 0:
            kept.append(shape[at])
    return np.reshape(kept, (-1, 2)), np.reshape(ends, (-1, 2))


def nearest_part(shape: Floats, centres: Floats, own: int) -> Floats:
    """What is nearer to one centre than to any other (its Voronoi cell)."""
    centre = centres[own]
    gaps = np.hypot(*(centres - centre).T)
    for other in np.argsort(gaps)[1:]:
        if gaps[other] > 2 * np.hypot(*(shape - centre).T).max(initial=0):
            break
        towards = centres[other] - centre
        shape = cut(shape, towards, towards @ (centre + centres[other]) / 2)[0]
    return shape


def outlines(shapes: Iterable[Floats]) -> Floats:
    """One line for them all, with a row of NaN between two."""
    closed = (part for each in shapes for part in (each, each[: int(len(each) > 2)], _BREAK))
    return np.concatenate([NOTHING, *closed])


def segments(starts: Floats, ends: Floats) -> Floats:
    """Likewise, for many at once."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
