"""A chart of dots, lines and histograms on free axes. Its items are made once and refilled."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem

from app.shell import theme
from app.widgets.chart import Chart
from app.widgets.plot_items import BandItem, TagsItem
from engine.core.layers import (
    Band,
    Bars,
    Dots,
    Extent,
    Layer,
    Line,
    Picture,
    Points,
    Tags,
    extent_of,
)
from engine.core.messages import Message

__all__ = ["Bars", "Dots", "Extent", "Layer", "Line", "Picture", "Plot", "Points", "extent_of"]

_CACHED, _UNCACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache, QGraphicsItem.CacheMode.NoCache


def _same_dots(new: Layer, old: Layer | None) -> bool:
    """pyqtgraph takes a millisecond or two for each thousand that it is given."""
    if not (isinstance(new, Dots) and isinstance(old, Dots)):
        return False
    looks = [{**vars(each), "points": None} for each in (new, old)]
    return looks[0] == looks[1] and np.array_equal(new.points, old.points)


class Plot(Chart):
    """With `logarithmic`, the heights of bars are counts on a log scale."""

    def __init__(
        self, name: Message, across: object = "", up: object = "", logarithmic: bool = False
    ) -> None:
        super().__init__(name, across, up, logarithmic)
        self.layers: Sequence[Layer] = ()
        self.extent: Extent = (0, 1, 0, 1)
        self._held: dict[Any, Layer] = {}
        self._items: dict[type, list[Any]] = defaultdict(list)
        self._axes["left"].in_full = self._axes["bottom"].in_full = True
        self._make_room_for("-00000")
        self._follow_theme()

    def set_extent(self, extent: Extent, names: Sequence[Sequence[str] | None] = ((), ())) -> None:
        """`names` label the whole numbers from 0 on each axis, for categories."""
        for side, own in zip(("bottom", "left"), names, strict=True):
            self._axes[side].set_names(own or ())
        short = self._axes["left"].whole and (self._logarithmic or extent[3] < 1000)
        longest = max(names[1][:50], key=len)[:10] + "0" if names[1] else None
        self._make_room_for(longest or ("000k" if short else "-00000"))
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
        spare = {kind: list(items) for kind, items in self._items.items()}
        for height, layer in enumerate(layers):
            item = spare[type(layer)].pop(0) if spare.get(type(layer)) else self._new_item(layer)
            item.setZValue(height)
            is_same = layer is self._held.get(item) or _same_dots(layer, self._held.get(item))
            is_same = is_same and not isinstance(layer, Tags)  # its text is placed in pixels
            # What stays from step to step is painted once, and then copied.
            if item.cacheMode() != (mode := _CACHED if is_same else _UNCACHED):
                item.setCacheMode(mode)
            if not is_same:
                self._held[item] = layer
                item.setVisible(self._fill(item, layer))
        for items in spare.values():
            for item in items:
                item.hide()
                self._held.pop(item, None)

    def _recolour(self, colours: theme.Colours) -> None:
        self._held = {}
        self.draw(self.layers)

    def _new_item(self, layer: Layer) -> Any:
        if isinstance(layer, Picture):
            item = pg.ImageItem(axisOrder="row-major")
        elif isinstance(layer, Band | Tags):
            item = BandItem() if isinstance(layer, Band) else TagsItem()
        elif isinstance(layer, Bars):
            item = pg.BarGraphItem(x0=[0], x1=[0], y0=0, y1=0, pen=pg.mkPen(None))
        else:
            item = pg.ScatterPlotItem() if isinstance(layer, Dots) else pg.PlotCurveItem()
        if isinstance(layer, Line):
            item.setSegmentedLineMode("off")  # it would ignore the antialiasing
        self._view.addItem(item, ignoreBounds=True)
        self._items[type(layer)].append(item)
        return item

    def _fill(self, item: Any, layer: Layer) -> bool:
        """Whether there is anything to show."""
        if isinstance(layer, Band | Tags):
            item.take(layer)
            return True
        if isinstance(layer, Picture):
            left, right, bottom, top = layer.extent
            item.setImage(
                layer.pixels, autoLevels=False, rect=(left, bottom, right - left, top - bottom)
            )
            return True
        colour = theme.faded(theme.colour(layer.colour), layer.opacity)
        if isinstance(layer, Bars):
            return self._fill_bars(item, layer, colour)
        if not np.isfinite(layer.points).all(axis=1).any():
            return False
        x, y = layer.points.T
        if isinstance(layer, Line):
            style = Qt.PenStyle.DashLine if layer.dashed else Qt.PenStyle.SolidLine
            pen = pg.mkPen(colour, width=layer.width, style=style)
            item.setData(x, y, pen=pen, connect="finite", antialias=True)
        else:
            pen, brush = (pg.mkPen(colour, width=2), None) if layer.hollow else (None, colour)
            item.setPen(pg.mkPen(pen), update=False)
            item.setBrush(pg.mkBrush(brush), update=False)
            item.setSize(layer.size, update=False)
            item.setSymbol(layer.symbol, update=False)
            item.setData(x, y, antialias=True)
        return True

    def _fill_bars(self, item: Any, bars: Bars, colour: QColor) -> bool:
        bottoms = np.broadcast_to(bars.bottoms, len(bars.tops))
        shown, gap = bars.tops > bottoms, 0.06 * np.diff(bars.edges)
        if shown.any():
            item.setOpts(
                x0=(bars.edges[:-1] + gap)[shown],
                x1=(bars.edges[1:] - gap)[shown],
                y0=self._height(bottoms[shown]),
                y1=self._height(bars.tops[shown]),
                brush=colour,
            )
        return bool(shown.any())
