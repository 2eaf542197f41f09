"""A plane that shows more along one axis rather than stretch it, so that balls are round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject

from app.widgets.plot import Dots, Layer
from app.workbenches.neighbours.plane_card import PlaneCard
from engine.core.messages import Message

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_USUAL_SIDE = 520
_AXES_ROOM = 5.2, 2.7  # in lines of text: beside the plot, and above and below it


class EvenPlaneCard(PlaneCard):
    def __init__(self, bench: "NeighboursBench", title: Message) -> None:
        super().__init__(bench, title)
        self._layers: Sequence[Layer] = ()
        self.scatter.installEventFilter(self)

    def draw(self, layers: Sequence[Layer]) -> None:
        if self.scene is None or (plane := self.scene.plane) is None:
            return
        self._layers, line = layers, self.fontMetrics().height()
        room = np.maximum(self.scatter.size().toTuple() - line * np.array(_AXES_ROOM), 1)
        spare = np.diff(plane.extent)[::2] * (room / room.min() - 1) / 2
        left, right, bottom, top = (plane.extent + np.outer(spare, (-1, 1)).ravel()).tolist()
        growth = float(np.clip(room.min() / _USUAL_SIDE, 1, 2))  # a large view is seen from afar
        layers = [
            replace(each, size=each.size * growth) if isinstance(each, Dots) else each
            for each in layers
        ]
        self.scatter.set_titles(*plane.names)
        self.scatter.show_scene(plane.points[plane.drawn], layers, (left, right, bottom, top))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.draw(self._layers)
        return False
