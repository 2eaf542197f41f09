"""The chart of singular values."""

import numpy as np

from engine.core.layers import Dots, Layer, Line
from engine.core.messages import msg
from engine.labs.panels import Chart
from engine.labs.svd.algebra import Floats


def spectrum(singular: Floats, used: int, steps: int, floor: float = 1e-18) -> Chart:
    """A click on one of the first `steps` goes to its step."""
    heights = np.log10(np.maximum(singular, floor * (singular[0] or 1)))
    points = np.column_stack([np.arange(1.0, len(singular) + 1), heights])
    layers: list[Layer] = [
        Line(points[used - 1 :], "faint"),
        Line(points[:used], "candidate"),
        Dots(points[: used if len(points) <= 30 else 0], "candidate", 6),
        Dots(points[used - 1 : used], "chosen", 11),
    ]
    extent = 0, 1.03 * len(points) + 0.5, np.floor(heights.min() - 0.05), heights.max() + 0.4
    return Chart(
        msg("Singular values (the spectrum)"),
        layers,
        extent,
        msg("Rank"),
        "σ",
        logarithmic=(False, True),
        counts_across=True,
        steps_at=points[:steps, 0].tolist(),
    )
