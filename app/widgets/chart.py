"""What all charts share: pyqtgraph's axes in the theme's colours, and no mouse of its own."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import column
from app.widgets.stamps import Stamp, Stamper
from engine.core.messages import Message, numeral, tr

_MOST_TICKS = 11
_TITLE_SIZES = (1, 0.9, 0.8)  # a long title shrinks before it is cut


def short_number(value: float, digits: int = 3) -> str:
    for size, template in ((1e9, tr("{{}}G")), (1e6, tr("{{}}M")), (1e3, tr("{{}}k"))):
        if size <= abs(value) < 1e12:
            return template.format(numeral(value / size, f".{digits}g"))
    return numeral(value, f".{digits}g")


def _multiples(spacing: float, low: float, high: float) -> list[float]:
    steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
    return [step * spacing for step in steps[:200]]


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Round ticks that never crowd. On a log axis the values are powers of ten."""

    logarithmic = False
    whole = False
    in_full = False  # 2008 rather than 2.01k
    names: Sequence[str] = ()
    room_a_name = 0
    picture: Stamp | None  # pyqtgraph drops it whenever the axis changes

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        room = 22 if self.orientation == "left" else 56 if self.in_full else 40
        least = (high - low) * max(room / max(pixels, 1), 0 if self.names else 1 / _MOST_TICKS)
        if not 0 < least < math.inf:
            return []
        unit = 10.0 ** math.floor(math.log10(least))
        spacing = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= least)
        if self.logarithmic and self.orientation == "bottom" and least < 0.35:
            tens = range(math.floor(low), math.floor(high) + 1)
            ticks = (ten + math.log10(each) for ten in tens for each in (1, 2, 5))
            return [(0.3, [each for each in ticks if low <= each <= high])]
        if self.logarithmic or self.whole or self.names:
            spacing = max(spacing, 1)
        elif len(_multiples(spacing, low, high)) < 2:
            return self._few_ticks(low, high, pixels)
        self.room_a_name = int(pixels * spacing / (high - low)) - theme.TIGHT
        return [(spacing, _multiples(spacing, low, high))]

    def _few_ticks(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        """For a narrow plot: two if they fit, since one alone gives no scale."""
        unit, metrics = (
            10.0 ** math.floor(math.log10(high - low)),
            self.getViewWidget().fontMetrics(),
        )
        spacings = (unit * factor for factor in (5, 2, 1, 0.5, 0.2))
        spacing = next((each for each in spacings if len(_multiples(each, low, high)) > 1), unit)
        ticks = _multiples(spacing, low, high)
        widths = map(metrics.horizontalAdvance, self.tickStrings(ticks, 1, spacing))
        needed = (
            metrics.height() if self.orientation == "left" else max(widths, default=0) + theme.SMALL
        )
        return [(spacing, ticks[:: math.ceil(needed * (high - low) / spacing / max(pixels, 1))])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.names:
            return [self._name(int(value)) for value in values]
        return [each.replace("-", "−") for each in self._numbers(values, spacing)]

    def _numbers(self, values: list[float], spacing: float) -> list[str]:
        if self.logarithmic:
            return [short_number(10**value) for value in values]
        largest = max([spacing, *map(abs, values)])
        digits = min(max(3, 2 + int(math.log10(largest / spacing))), 8)
        if self.in_full and largest < 1e5:
            return [numeral(value, f".{max(digits, 5)}g") for value in values]
        return [short_number(value, digits) for value in values]

    def paint(self, painter: QPainter, *_: Any) -> None:
        room = self.boundingRect().toAlignedRect()
        if self.picture is None:
            specs, font = self.generateDrawSpecs(painter), painter.font()
            if specs is None:
                return

            def draw(painter: QPainter) -> None:
                painter.translate(-room.topLeft())
                painter.setFont(font)
                self.drawPicture(painter, *specs)

            self.picture = Stamp(room.width(), room.height(), draw)
        Stamper(painter).put(self.picture, room.x(), room.y())

    def set_names(self, names: Sequence[str]) -> None:
        if names != self.names:
            self.names, self.picture = names, None
            self.update()

    def _name(self, place: int) -> str:
        metrics = self.getViewWidget().fontMetrics()
        room = self.room_a_name
        if self.orientation == "left":
            room = int(self.width()) - metrics.height() - theme.TIGHT
        name = self.names[place] if 0 <= place < len(self.names) else ""
        return str(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))


class Chart(QWidget):
    def __init__(self, name: Message, across: object, up: object, logarithmic: bool) -> None:
        super().__init__(accessibleName=str(name), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.titles = {"bottom": str(across), "left": str(up)}
        self._axes = {side: Axis(side, maxTickLength=3) for side in self.titles}
        self._axes["left"].logarithmic = self._logarithmic = logarithmic
        self._floor = -0.35 if logarithmic else 0.0  # so that a count of 1 still has a bar
        self._view = pg.PlotWidget(background=None, axisItems=self._axes, enableMenu=False)
        self._view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._view.hideButtons()
        self._view.disableAutoRange()
        self._view.getPlotItem().layout.setContentsMargins(0, theme.SMALL, theme.MEDIUM, 0)
        for axis in self._axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTextLevel=0, hideOverlappingLabels=False)
        self._axes["bottom"].setHeight(2 * self.fontMetrics().height() + 5)
        self._make_room_for("−500M")
        self._colours: theme.Colours | None = None
        self.setMouseTracking(True)
        self.setMinimumHeight(4 * theme.WIDE)
        column(self, self._view)

    def set_titles(self, across: object, up: object) -> None:
        titles = {"bottom": str(across), "left": str(up)}
        if titles != self.titles:
            self.titles = titles
            self._write_titles()

    def to_values(self, position: QPointF) -> tuple[float, float]:
        point = self._view.getViewBox().mapSceneToView(self._view.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def to_widget(self, x: float, y: float) -> QPointF:
        scene = self._view.getViewBox().mapViewToScene(pg.Point(x, y))
        return QPointF(self._view.mapFromScene(scene))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._follow_theme()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_titles()

    def _recolour(self, colours: theme.Colours) -> None:
        raise NotImplementedError

    def _follow_theme(self) -> None:
        colours = theme.colours()
        if colours is not self._colours:
            self._colours = colours
            self._view.setBackground(colours.panel)
            for axis in self._axes.values():
                axis.setPen(QPen(QColor(colours.faint), 1))
                axis.setTextPen(QColor(colours.muted))
            self._write_titles()
            self._recolour(colours)

    def _height(self, values: ArrayLike) -> NDArray[np.float64]:
        values = np.asarray(values, float)
        return np.log10(values.clip(min=10**self._floor)) if self._logarithmic else values

    def _widest_tick(self, usual: str, largest: float) -> str:
        """Of those up to `largest`. A language may have long words for thousands."""
        reached = (tick for tick in (5e3, 5e4, 5e5, 5e6, 5e7, 5e8, 5e9) if tick <= 5 * largest)
        return max([usual, *map(short_number, reached)], key=self.fontMetrics().horizontalAdvance)

    def _make_room_for(self, widest_tick: str) -> None:
        metrics = self.fontMetrics()
        width = metrics.height() + metrics.horizontalAdvance(widest_tick) + theme.TIGHT
        if width != self._axes["left"].fixedWidth:
            self._axes["left"].setWidth(width)
            self._view.getPlotItem().layout.invalidate()
            self._view.getPlotItem().layout.activate()
            self._write_titles()

    def _write_titles(self) -> None:
        metrics = self.fontMetrics()
        for side, title in self.titles.items():
            axis = self._axes[side]
            room = (
                self.width() - self._axes["left"].fixedWidth
                if side == "bottom"
                else self.height() - metrics.height()
            )
            whole, font = " ".join(title.split()), self.font()
            for share in _TITLE_SIZES:
                font.setPointSizeF(self.font().pointSizeF() * share)
                short = QFontMetrics(font).elidedText(
                    whole, Qt.TextElideMode.ElideRight, int(room) - theme.SMALL
                )
                if short == whole:
                    break
            axis.label.setFont(font)
            # pyqtgraph reads a title as HTML, and it may be the name of a user's column.
            axis.setLabel(html.escape(short), color=theme.colours().muted)
            axis.resizeEvent()  # centres it
