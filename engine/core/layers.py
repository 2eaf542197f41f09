"""What a chart is drawn from, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Extent = tuple[float, float, float, float]  # left, right, bottom, top
Points = NDArray[np.float64]


@dataclass(frozen=True)
class Dots:
    points: Points
    colour: str  # the name of one of the theme's colours, or #rrggbb
    size: float = 7
    opacity: float = 1
    symbol: str = "o"  # as pyqtgraph names them
    hollow: bool = False


@dataclass(frozen=True)
class Line:
    points: Points  # a row of NaN breaks it
    colour: str
    width: float = 2
    dashed: bool = False
    opacity: float = 1


@dataclass(frozen=True)
class Bars:
    edges: NDArray[np.float64]
    tops: NDArray[Any]
    colour: str
    bottoms: NDArray[Any] | float = 0
    opacity: float = 1


@dataclass(frozen=True)
class Picture:
    pixels: NDArray[np.uint8]  # RGBA, from the bottom row up
    extent: Extent


@dataclass(frozen=True)
class Band:
    across: NDArray[np.float64]
    lows: NDArray[np.float64]
    highs: NDArray[np.float64]
    colour: str
    opacity: float = 0.2


@dataclass(frozen=True)
class Tags:
    points: Points
    texts: Sequence[object]
    colour: str = "text"
    side: tuple[int, int] = (0, 0)  # of its point that each lies on: (1, 0) right, (0, 1) above
    plate: str = ""  # the colour behind each, if any


Layer = Dots | Line | Bars | Picture | Band | Tags


def extent_of(points: Points, margin: float = 0.06) -> Extent:
    points = points[np.isfinite(points).all(axis=1)]
    low, high = (
        (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.ones(2))
    )
    pad = np.where(high > low, margin * (high - low), np.maximum(np.abs(low) * margin, 0.5))
    return low[0] - pad[0], high[0] + pad[0], low[1] - pad[1], high[1] + pad[1]
