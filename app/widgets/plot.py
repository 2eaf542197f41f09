"""A chart of dots, lines and histograms on free axes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal

from app.shell import theme
from app.widgets.chart import Chart
from app.widgets.plot_items import LayersItem
from engine.core.layers import Bars, Dots, Extent, Layer, Line, Picture, Points, extent_of
from engine.core.messages import Message

__all__ = ["Bars", "Dots", "Extent", "Layer", "Line", "Picture", "Plot", "Points", "extent_of"]

_USUAL_TICK = "00000."  # always room for it, so that a plot stays still while its range changes


class Plot(Chart):
    """With `logarithmic`, the heights of bars are counts on a log scale."""

    drawn = Signal(object)  # the layers

    def __init__(
        self, name: Message, across: object = "", up: object = "", logarithmic: bool = False
    ) -> None:
        super().__init__(name, across, up, logarithmic)
        self.layers: Sequence[Layer] = ()
        self.extent: Extent = (0, 1, 0, 1)
        self._item = LayersItem()
        self._view.addItem(self._item, ignoreBounds=True)
        self._axes["left"].in_full = self._axes["bottom"].in_full = True
        self._make_room_for(_USUAL_TICK)
        self._follow_theme()

    def set_extent(self, extent: Extent, names: Sequence[Sequence[str] | None] = ((), ())) -> None:
        """`names` label the whole numbers from 0 on each axis, for categories."""
        for side, own in zip(("bottom", "left"), names, strict=True):
            self._axes[side].set_names(own or ())
        short = self._axes["left"].whole and (self._logarithmic or extent[3] < 1000)
        longest = max(names[1][:50], key=len)[:10] + "0" if names[1] else None
        largest = max(map(abs, extent[2:]))
        if self._axes["left"].logarithmic:
            largest = 10 ** min(extent[3], 12)
        elif largest < 1e5:  # written in full
            largest = 0
        usual = "000k" if short else "−00000" if extent[2] <= -1000 else _USUAL_TICK
        self._make_room_for(longest or self._widest_tick(usual, largest))
        if extent != self.extent:
            self.extent = extent
            self._view.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)

    def fit_bars(
        self, edges: NDArray[np.float64], tallest: float, names: Sequence[str] = ()
    ) -> None:
        pad = 0.02 * (edges[-1] - edges[0])
        top = math.log10(max(tallest, 10)) if self._logarithmic else max(tallest, 1)
        self._axes["left"].whole = True
        self.set_extent((edges[0] - pad, edges[-1] + pad, self._floor, 1.06 * top), (names, ()))

    def set_logarithmic_across(self) -> None:
        """The values along the bottom are then powers of ten."""
        self._axes["bottom"].logarithmic = True

    def count_across(self) -> None:
        """Ticks on whole numbers only."""
        self._axes["bottom"].whole = True

    def set_axes(self, shown: bool, even: bool, logarithmic: tuple[bool, bool]) -> None:
        """`even` draws a unit equally long both ways. On a log axis, values are powers of ten."""
        self._view.getViewBox().setAspectLocked(even)
        for side, is_log in zip(("bottom", "left"), logarithmic, strict=True):
            self._axes[side].setVisible(shown)
            self._axes[side].logarithmic, self._axes[side].picture = is_log, None

    def count_up(self) -> None:
        self._axes["left"].whole = True

    def draw(self, layers: Sequence[Layer]) -> None:
        """Later layers lie on top."""
        self.layers = layers
        self._item.take(
            [self._on_axes(each) if isinstance(each, Bars) else each for each in layers]
        )
        self.drawn.emit(layers)

    def _on_axes(self, bars: Bars) -> Bars:
        return replace(bars, tops=self._height(bars.tops), bottoms=self._height(bars.bottoms))

    def _recolour(self, colours: theme.Colours) -> None:
        self._item.update()
