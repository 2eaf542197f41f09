"""Curves with their spread over seeds."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.layers import Band, Dots, Layer, Line
from engine.tables.modelling.target import Floats


def curve(across: ArrayLike, runs: Floats, colour: str, dashed: bool = False) -> list[Layer]:
    """`runs` is (steps, seeds), and may end before `across` does. A dot marks its end."""
    mean, spread = runs.mean(axis=1), runs.std(axis=1, ddof=1)
    points = np.column_stack([np.asarray(across, float)[: len(runs)], mean])
    return [
        Band(points[:, 0], mean - spread, mean + spread, colour, 0.15),
        Line(points, colour, 2.5, dashed),
        Dots(points[-1:], colour, 8),
    ]


def rule(left: float, right: float, height: float, colour: str = "muted") -> Line:
    return Line(np.array([[left, height], [right, height]], float), colour, 1.5, dashed=True)
