"""How a sketch of an outlier method is drawn."""

import numpy as np
from numpy.typing import NDArray

from app.widgets.legend import Entry
from app.widgets.plot import Dots, Layer, Line, Points
from engine.core.messages import msg
from engine.outliers.sketch import Sketch

Mask = NDArray[np.bool_]

_CURVES = {  # colour, width, dashed, and what the legend calls it
    "centre": ("text", 2, False, msg("centre")),
    "spread": ("accepted", 2, False, msg("spread")),
    "contour": ("faint", 1, False, msg("equal scores")),
    "cut": ("accepted", 2, False, msg("cuts")),
    "cutoff": ("rejected", 2, True, msg("cut-off")),
}
_MOST_RINGS = 3
_GROUPS = ("candidate", "gap", "chosen", "accepted", "muted", "accent")
_GROUP_SYMBOLS = ("o", "s", "t1", "d", "p")


def dot_size(points: int, room: int) -> float:
    """Larger where there are few of them, and on a large screen."""
    return float(np.clip(22 / max(points, 1) ** 0.22, 4, 14) * np.clip(room / 700, 1, 1.5))


def sketch_layers(
    sketch: Sketch, points: Points, beyond: Mask, flagged: Mask, chosen: Mask, size: float
) -> tuple[list[Layer], list[Entry]]:
    """`points` are the sketch's, with those `beyond` the view pinned to its edge."""
    flagged = flagged & sketch.shows_flags
    dimmed = np.zeros_like(flagged) if sketch.dimmed is None else sketch.dimmed
    groups = np.zeros(len(points), np.int64) if sketch.groups is None else sketch.groups
    plain = ~(flagged | dimmed | beyond)
    layers: list[Layer] = [Dots(points[dimmed & ~beyond], "faint", size, 0.45)]
    for group in np.unique(groups).tolist():
        symbol = _GROUP_SYMBOLS[group % len(_GROUP_SYMBOLS)]
        layers.append(
            Dots(
                points[plain & (groups == group)], _GROUPS[group % len(_GROUPS)], size, 0.7, symbol
            )
        )
    key: dict[str, Entry] = {}
    if flagged.any():
        key["flagged"] = ("rejected", msg("flagged"))
    if sketch.groups is not None:
        key["groups"] = ("", msg("a colour for each group"))
    if dimmed.any():
        key["dimmed"] = ("faint", msg("left out"))
    for curve in sketch.curves:
        colour, width, dashed, meaning = _CURVES[curve.role]
        layers.append(Line(curve.points, colour, width, dashed))
        key[curve.role] = ("", msg("dashes: {what}", what=meaning)) if dashed else (colour, meaning)
    layers += [
        Dots(points[flagged & ~beyond], "rejected", size + 3),
        Dots(points[beyond & ~flagged], "candidate", size + 6, symbol="x"),
        Dots(points[beyond & flagged], "rejected", size + 6, symbol="x"),
    ]
    if np.count_nonzero(chosen) > _MOST_RINGS:
        layers.insert(0, Dots(points[chosen], "chosen", size + 5, 0.6))
    else:
        layers.append(Dots(points[chosen], "chosen", size + 12, hollow=True))
    return layers, list(key.values())
