"""A card that shows whichever kind of panel a lab gives it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.widgets.basics import ElidedLabel, card, column
from app.widgets.image_view import ImageView
from app.widgets.legend import Legend
from app.widgets.line_list import Item, LineList
from app.widgets.plot import Plot
from app.workbenches.labs.sheet_view import SheetView
from engine.core.messages import msg
from engine.labs.panels import Chart, Panel, Photo, Ranking, Sheet

Shower = TypeVar("Shower", bound=QWidget)

_REACH = 24  # pixels from a point within which a click picks it


class PressedPlot(Plot):
    pressed = Signal(QPointF)

    def set_ticks_across(self, ticks: Sequence[tuple[float, str]]) -> None:
        """Without any, the axis chooses its own."""
        self._axes["bottom"].setTicks([ticks] if ticks else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pressed.emit(event.position())


class PanelCard(QWidget):
    picked = Signal(object)  # a number of the lab's choosing, or None
    step_chosen = Signal(int)

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.panel: Panel | None = None
        self.title, self.legend = (
            ElidedLabel(role="heading"),
            Legend(at_the_end=False, most_lines=2),
        )
        self._stack, self._showers = QStackedWidget(), dict[object, QWidget]()
        column(self, card([self.title, *controls], self._stack, self.legend))

    @property
    def shower(self) -> QWidget | None:
        return self._stack.currentWidget()

    def show_panel(self, panel: Panel) -> None:
        if panel is self.panel:
            return
        self.panel = panel
        self.title.show_text(str(panel.title))
        entries = panel.legend if isinstance(panel, Chart | Sheet) else ()
        self.legend.set_entries(entries)
        self.legend.imitate(panel.layers if isinstance(panel, Chart) else ())
        self.legend.setVisible(bool(entries))
        if isinstance(panel, Chart):
            self._show_chart(panel)
        elif isinstance(panel, Ranking):
            self._show_ranking(panel)
        elif isinstance(panel, Photo):
            self._turn_to(Photo, lambda: ImageView(msg("The picture"))).set_picture([panel.pixels])
        else:
            self._turn_to(Sheet, SheetView).show_sheet(panel)

    def _turn_to(self, kind: object, make: Callable[[], Shower]) -> Shower:
        """Each is made when it is first needed."""
        if kind not in self._showers:
            self._showers[kind] = make()
            self._stack.addWidget(self._showers[kind])
        self._stack.setCurrentWidget(self._showers[kind])
        return self._showers[kind]  # type: ignore[return-value]

    def _show_chart(self, chart: Chart) -> None:
        def make() -> PressedPlot:
            plot = PressedPlot(msg("Chart"))
            plot.set_axes(chart.has_axes, chart.is_even, chart.logarithmic)
            if chart.counts_across:
                plot.count_across()
            plot.pressed.connect(self._press)
            return plot

        style = chart.has_axes, chart.is_even, chart.logarithmic, chart.counts_across
        plot = self._turn_to(style, make)
        is_clickable = chart.picks is not None or len(chart.steps_at)
        plot.setCursor(
            Qt.CursorShape.PointingHandCursor if is_clickable else Qt.CursorShape.ArrowCursor
        )
        plot.setAccessibleName(str(chart.title))
        plot.set_titles(chart.across, chart.up)
        plot.set_extent(chart.extent, chart.names)
        plot.set_ticks_across(chart.ticks_across)
        plot.draw(chart.layers)

    def _show_ranking(self, ranking: Ranking) -> None:
        def make() -> LineList:
            items = LineList(msg("List"), bars=has_bars)
            items.fill_height()
            items.picked.connect(self._pick_row)
            return items

        def item(place: int) -> Item:
            row = ranking.rows[place]
            return Item(row.text, row.figure, row.colour, row.share, muted=row.is_muted)

        has_bars = any(row.share is not None for row in ranking.rows)
        self._turn_to(has_bars, make).set_lazy_items(len(ranking.rows), item, ranking.marked)

    def _pick_row(self, place: int) -> None:
        if isinstance(self.panel, Ranking) and place < len(self.panel.picks):
            self.picked.emit(self.panel.picks[place])

    def _press(self, position: QPointF) -> None:
        chart, plot = self.panel, self.shower
        assert isinstance(chart, Chart) and isinstance(plot, Plot)
        here = np.array(plot.to_values(position))
        if chart.picks is not None and len(chart.picks):
            reach = np.abs(plot.to_values(position + QPointF(_REACH, _REACH)) - here)
            distances = np.nan_to_num(np.hypot(*((chart.picks - here) / reach).T), nan=np.inf)
            self.picked.emit(int(distances.argmin()) if distances.min() <= 1 else None)
        elif len(chart.steps_at):
            distances = np.nan_to_num(np.abs(np.array(chart.steps_at) - here[0]), nan=np.inf)
            self.step_chosen.emit(int(distances.argmin()))
