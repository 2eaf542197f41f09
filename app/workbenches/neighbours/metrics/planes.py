"""Planes on which a circle looks round, with words on them and points to drag."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QResizeEvent

from app.shell import theme
from app.widgets.plot import Points
from app.widgets.scatter import Scatter
from engine.core.messages import Message, tr
from engine.neighbours.metrics.examples import REACH

_DECIMALS = 1
_PIXELS_A_GROWTH = 380
_NUDGES = {
    Qt.Key.Key_Left: (-0.1, 0),
    Qt.Key.Key_Right: (0.1, 0),
    Qt.Key.Key_Up: (0, 0.1),
    Qt.Key.Key_Down: (0, -0.1),
}


@dataclass(frozen=True)
class Tag:
    place: Points
    text: str
    colour: str = "text"
    away: Points | tuple[float, float] = (0, 1)  # the side of its place on which it stands


class EvenPlane(Scatter):
    def __init__(self, name: Message) -> None:
        self.tags: Sequence[Tag] = ()
        self._texts: list[Any] = []
        super().__init__(name)
        self._view.setAspectLocked(True)

    def show_tags(self, tags: Sequence[Tag]) -> None:
        self.tags, font = tags, self.font()
        font.setPointSizeF(font.pointSizeF() * min(max(self.height() / _PIXELS_A_GROWTH, 1.15), 2))
        font.setWeight(QFont.Weight.DemiBold)
        while len(self._texts) < len(tags):
            self._texts.append(pg.TextItem())
            self._texts[-1].textItem.document().setDocumentMargin(1)
            self._texts[-1].setZValue(1000)
            self._view.addItem(self._texts[-1], ignoreBounds=True)
        for item, tag in zip(self._texts, tags, strict=False):
            across, up = np.divide(tag.away, np.abs(tag.away).max() or 1)
            item.setFont(font)
            # A number is read over the lines that cross it. A letter must not hide its point.
            item.fill = pg.mkBrush(
                theme.faded(theme.colours().panel, 0.7 * (not tag.text.isalpha()))
            )
            item.setText(tag.text, theme.colour(tag.colour))
            item.setAnchor((0.5 - (0.5 + 0.6 / len(tag.text)) * across, 0.5 + 0.75 * up))
            item.setPos(*tag.place)
        for place, item in enumerate(self._texts):
            item.setVisible(place < len(tags))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_tags(self.tags)

    def _make_room_for(self, widest_tick: str) -> None:
        super()._make_room_for("−0.00")  # the values stay small, and the plane needs the width

    def _recolour(self, colours: theme.Colours) -> None:
        super()._recolour(colours)
        self.show_tags(self.tags)


class HandlePlane(EvenPlane):
    """Its `points` can be dragged, or moved with the keyboard."""

    moved = Signal(int, object, object)  # which point, its new place, and the gesture

    def __init__(self, name: Message) -> None:
        super().__init__(name)
        self.gesture: object = None  # while a point is held
        self._point = 0
        self.set_titles(tr("x"), tr("y"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription(tr("Press A, B or C, then Shift and an arrow to move it."))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (point := self._nearest(event.position())) >= 0:
            self._point, self.gesture = point, object()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture is None:
            shapes, near = Qt.CursorShape, self._nearest(event.position()) >= 0
            self.setCursor(shapes.OpenHandCursor if near else shapes.ArrowCursor)
            return
        x, y = event.position().toTuple()
        inside = QPointF(min(max(x, 0), self.width()), min(max(y, 0), self.height()))
        self._move(np.array(self.to_values(inside)), self.gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        point = event.key() - Qt.Key.Key_A
        nudge = next((way for key, way in _NUDGES.items() if key == event.key()), None)
        if 0 <= point < len(self.points):
            self._point = point
        elif nudge and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._point = min(self._point, len(self.points) - 1)
            self._move(self.points[self._point] + nudge, None)
        else:
            event.ignore()

    def _move(self, place: Points, gesture: object) -> None:
        place = place.round(_DECIMALS).clip(-REACH, REACH) + 0.0  # no −0
        self.moved.emit(self._point, tuple(place.tolist()), gesture)
