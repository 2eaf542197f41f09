"""A chart of bars at whole-number places, with items that are made once and refilled."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QToolTip

from app.shell import theme
from app.widgets.basics import plain_tip
from app.widgets.chart import Chart
from app.widgets.plot_items import LayersItem
from engine.core.layers import Line
from engine.core.messages import Message

_BAR_WIDTH = 0.8


class BarChart(Chart):
    """Its series are named after the theme's colours."""

    picked = Signal(int)

    def __init__(
        self, name: Message, across: Message, up: Message, logarithmic: bool = False
    ) -> None:
        super().__init__(name, across, up, logarithmic)
        self._axes["bottom"].whole = True
        self._cursor = self._new_bars(-1)
        self._marks = LayersItem()
        self._marks.setZValue(2)
        self._view.addItem(self._marks, ignoreBounds=True)
        self._series: dict[str, Any] = {}
        self._places = range(0)
        self._extent: object = None
        self.tips: Sequence[Message] = ()
        self._follow_theme()

    def set_extent(self, places: range, low: float, high: float, names: Sequence[str] = ()) -> None:
        """`names` label the places, counted from 0, instead of their numbers."""
        if (places, low, high, names) == self._extent:
            return
        self._extent = places, low, high, names
        self._make_room_for(self._widest_tick("−500M", max(abs(low), abs(high))))
        low, high = (self._floor, math.log10(max(high, 10))) if self._logarithmic else (low, high)
        pad = 0.04 * (high - low) or 1
        heights = (low - (pad if low < self._floor else 0), high + pad)
        self._axes["bottom"].set_names(names)
        self._places = places
        self._view.setRange(
            xRange=(places.start - 0.6, places.stop - 0.4), yRange=heights, padding=0
        )

    def set_bars(
        self, colour: str, places: ArrayLike, tops: ArrayLike, bottoms: ArrayLike = 0
    ) -> None:
        if colour not in self._series:
            self._series[colour] = self._new_bars(1)
            self._series[colour].setOpts(brush=QColor(getattr(theme.colours(), colour)))
        self._fill(self._series[colour], places, y0=self._height(bottoms), y1=self._height(tops))

    def set_marks(self, places: ArrayLike, heights: ArrayLike, width: float = 1) -> None:
        """A level line at each place, such as a threshold."""
        across = np.add.outer(np.asarray(places, float), (-width / 2, width / 2, np.nan))
        up = np.broadcast_to(self._height(heights).reshape(-1, 1), across.shape)
        self._marks.take([Line(np.column_stack([across.ravel(), up.ravel()]), "text")])

    def set_cursor(self, place: int | None) -> None:
        low, high = self._view.viewRange()[1]
        self._fill(self._cursor, [] if place is None else [place], y0=low, y1=high, width=1)

    def bar_heights(self, colour: str) -> dict[int, float]:
        """The top of each bar of a series, as drawn."""
        bars = self._series[colour]
        if not bars.isVisible():
            return {}
        tops = 10 ** bars.opts["y1"] if self._logarithmic else bars.opts["y1"]
        return dict(zip(bars.opts["x"].tolist(), tops.tolist(), strict=True))

    def point_at(self, place: int) -> QPoint:
        """Where a place is in the widget."""
        return self.to_widget(place, sum(self._view.viewRange()[1]) / 2).toPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = round(self.to_values(event.position())[0])
        if place not in self._places:
            QToolTip.hideText()
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(place)
        elif place - self._places.start < len(self.tips):
            tip = plain_tip(self.tips[place - self._places.start])
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def _new_bars(self, layer: int) -> Any:
        bars = pg.BarGraphItem(x=[0], y0=0, y1=0, width=_BAR_WIDTH, pen=pg.mkPen(None))
        bars.setZValue(layer)
        bars.hide()
        self._view.addItem(bars, ignoreBounds=True)
        return bars

    @staticmethod
    def _fill(bars: Any, places: ArrayLike, **shape: Any) -> None:
        places = np.asarray(places)
        bars.setVisible(len(places) > 0)
        if len(places):
            bars.setOpts(x=places, **shape)

    def _recolour(self, colours: theme.Colours) -> None:
        for colour, bars in self._series.items():
            bars.setOpts(brush=QColor(getattr(colours, colour)))
        self._cursor.setOpts(brush=QColor(colours.accent_wash))
