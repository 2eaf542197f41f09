"""Where a tree's nodes are on screen, at any zoom."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from engine.trees.tree import Floats

_SIDE, _TOP, _BOTTOM = 56, 20, 18
_WIDEST_GAP, _TALLEST_LEVEL = 190, 110
_ROUNDING = 1e-6


class Camera:
    """The upper levels, which matter most, get the most height until zooming evens them out."""

    def __init__(self) -> None:
        self.zoom = 1.0
        self._width, self._levels = 0.0, np.zeros(0)
        self.size = QSize(1, 1)
        self._offset = QPointF()

    def frame(self, width: float, depth: int) -> None:
        self._width = width
        heights = 1 / (np.arange(depth) + 5.0)
        self._levels = heights / max(heights.sum(), 1e-9)
        self.fit()

    def resize(self, size: QSize) -> None:
        centre, self.size = self.centre(), size
        self.centre_on(*centre)

    def fit(self) -> None:
        self.zoom, self._offset = 1.0, QPointF()
        self.pan(QPointF())

    @property
    def unit(self) -> float:
        """Pixels between neighbours at their closest."""
        room = max(self.size.width() - 2 * _SIDE, 1)
        return min(room / max(self._width, 1e-9) * self.zoom, _WIDEST_GAP)

    @property
    def heights(self) -> Floats:
        room = max(self.size.height() - _TOP - _BOTTOM, 1)
        return (self._levels * room * self.zoom).clip(max=_TALLEST_LEVEL)

    @property
    def tops(self) -> Floats:
        return np.append(0, np.cumsum(self.heights))

    def across(self, x: Floats) -> Floats:
        return x * self.unit + self._offset.x()

    def down(self) -> Floats:
        """Of each level."""
        return self.tops + self._offset.y()

    def zoom_by(self, factor: float, about: QPointF) -> None:
        x, depths = (about.x() - self._offset.x()) / self.unit, np.arange(len(self._levels) + 1)
        depth = np.interp(about.y(), self.down(), depths)
        before = self.zoom, self.unit, self.tops[-1]
        self.zoom = max(self.zoom * factor, 1)
        if (self.unit, self.tops[-1]) == before[1:] and factor > 1:
            self.zoom = before[0]
        self._offset = about - QPointF(x * self.unit, float(np.interp(depth, depths, self.tops)))
        self.pan(QPointF())

    def pan(self, by: QPointF) -> None:
        wide, tall = self._width * self.unit, self.tops[-1]
        spare = self.size.width() - wide
        x = (
            spare / 2
            if spare >= 2 * _SIDE
            else min(max(self._offset.x() + by.x(), spare - _SIDE), _SIDE)
        )
        y = min(max(self._offset.y() + by.y(), self.size.height() - tall - _BOTTOM), _TOP)
        self._offset = QPointF(x, y)

    def in_view(self) -> QRectF:
        """As shares of the tree's width and depth."""
        wide, levels = max(self._width * self.unit, 1), np.linspace(0, 1, len(self._levels) + 1)
        top, bottom = np.interp([0, self.size.height()], self.down(), levels)
        return QRectF(
            -self._offset.x() / wide, top, self.size.width() / wide, bottom - top
        ).intersected(QRectF(0, 0, 1, 1))

    def centre(self) -> tuple[float, float]:
        """What `centre_on` takes to leave all as it is. A half, where there is nothing to pan."""
        size, wide, levels = self.size, self._width * self.unit, len(self._levels)
        across = down = 0.5
        if wide > max(size.width() - 2 * _SIDE, 1) + _ROUNDING:
            across = (size.width() / 2 - self._offset.x()) / wide
        if self.tops[-1] > max(size.height() - _TOP - _BOTTOM, 1) + _ROUNDING:
            down = float(np.interp(size.height() / 2, self.down(), np.linspace(0, 1, levels + 1)))
        return across, down

    def centre_on(self, across: float, down: float) -> None:
        """Shares, as `in_view` gives them."""
        y = np.interp(down, np.linspace(0, 1, len(self._levels) + 1), self.tops)
        self._offset = QPointF(
            self.size.width() / 2 - across * self._width * self.unit, self.size.height() / 2 - y
        )
        self.pan(QPointF())
