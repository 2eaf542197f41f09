"""The tab's rows on a plane. A drag moves the query point, or paints if the brush is on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from app.widgets.basics import switch
from app.widgets.column_choosers import AxisChoosers
from app.widgets.painted_plane import PaintedPlane
from app.widgets.palette import Palette
from app.widgets.plot import Layer
from app.widgets.plot_card import PlotCard
from engine.core.messages import Message, msg, tr
from engine.neighbours.inputs import Rows
from engine.neighbours.scene import Scene

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_NUDGES_ACROSS = 50
_BLANK_PAGE = 12  # so few points are there to be added to


class QueryPlane(PaintedPlane):
    """The right button still picks a point."""

    pointed = Signal(float, float)

    def __init__(self, name: Message) -> None:
        super().__init__(name)
        self.query: tuple[float, float] | None = None  # where it is drawn, for the keys
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(tr("Shift and the arrows move the query point."))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.painting or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.painting:
            super().mouseMoveEvent(event)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self._point_at(*self.to_values(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = _ARROWS.get(Qt.Key(event.key()))
        if arrow and self.query and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            sides = np.diff(self.extent)[::2] / _NUDGES_ACROSS
            self._point_at(*(self.query + sides * arrow).tolist())
        else:
            event.ignore()

    def _point_at(self, x: float, y: float) -> None:
        left, right, bottom, top = self.extent
        self.pointed.emit(min(max(x, left), right), min(max(y, bottom), top))


class PlaneCard(PlotCard):
    """Connect `scatter.pointed` for a query point. Call `show_data`, then `draw` at each step."""

    def __init__(self, bench: "NeighboursBench", title: Message, *controls: QWidget) -> None:
        self.scatter = QueryPlane(title)
        self.axes = AxisChoosers(lambda axes: bench.edit(msg("Axes"), axes=axes))
        self.brush = switch(
            msg("Paint"), msg("Drag to add points."), lambda on: bench.select(brush_is_on=on)
        )
        super().__init__(title, *controls, self.axes, self.brush, plot=self.scatter)
        self.scene: Scene | None = None
        self.colours: Palette
        self._bench, self._usual_title = bench, str(title)
        self.scatter.painted.connect(bench.paint)

    def show_data(self, scene: Scene) -> None:
        """The card is left empty if the scene has no plane."""
        if scene is self.scene:
            return
        self.scene, problem = scene, scene.problem
        self.colours = Palette(problem.classes, problem.answers)
        self.brush.setVisible(scene.data.is_painted)
        if scene.data.is_painted and len(problem) <= _BLANK_PAGE:
            # Not `select`: the page is yet to take this result, and shows the selection after it.
            self._bench.selection = self._bench.selection.changed(brush_is_on=True)
        is_free = scene.plane is not None and not scene.data.is_painted
        names = scene.plane.names if scene.plane else ("", "")
        self.axes.show_axes(problem.inputs.number_names if is_free else (), *names)
        self.legend.set_entries(self.colours.key)

    def dots(self, rows: Rows | None = None, opacity: float = 0.95) -> list[Layer]:
        """Of the drawn rows, or of those among `rows`, in the colours of their answers."""
        assert self.scene is not None
        plane, answers = self.scene.plane, self.scene.problem.answers
        if plane is None:
            return []
        own = plane.drawn if rows is None else np.intersect1d(plane.drawn, rows)
        return [*self.colours.dots(plane.points[own], answers[own], len(plane.drawn) // 3, opacity)]

    def draw(self, layers: Sequence[Layer]) -> None:
        assert self.scene is not None
        plane, classes = self.scene.plane, self.scene.problem.classes
        if plane is None:
            self.show_nothing()
            return
        self.scatter.set_titles(*plane.names)
        labels = (), classes if plane.is_curve and classes else ()
        self.scatter.show_scene(plane.points[plane.drawn], layers, plane.extent, labels)

    def show_brush(self) -> None:
        """Follows the selection."""
        on = self._bench.selection.brush_is_on and self.brush.isVisibleTo(self)
        self.brush.setChecked(on)
        if on != self.scatter.painting:
            self._usual_title = self.title.text() if on else self._usual_title
            self.title.show_text(tr("Drag to paint") if on else self._usual_title)
        self.scatter.painting = on
