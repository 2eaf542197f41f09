"""A histogram of scores, with a cut-off that can be dragged."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from app.widgets.plot import Bars, Dots, Line
from app.widgets.scrub_plot import ScrubPlot
from engine.core.messages import Message, tr

_KEY_STEPS = 40  # across the chart


class CutoffChart(ScrubPlot):
    moved = Signal(float)
    settled = Signal(float)

    def __init__(self, name: Message) -> None:
        super().__init__(name, up=tr("Rows"), logarithmic=True)
        self.cutoff = 0.0
        self._edges = np.array([0.0, 1.0])
        self.scrubbed.connect(lambda value: self.moved.emit(self._within(value)))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_scores(
        self,
        edges: NDArray[np.float64],
        counts: NDArray[np.int64],
        above: NDArray[np.int64],
        cutoff: float,
    ) -> None:
        """`above` is how many of each bin lie above the cut-off."""
        self._edges, self.cutoff = edges, cutoff
        self.fit_bars(edges, counts.max())
        *_, bottom, top = self.extent
        self.draw(
            [
                Bars(edges, counts, "faint"),
                Bars(edges, above, "rejected"),
                Line(
                    np.array([[cutoff, bottom], [cutoff, top]]),
                    "accent",
                    3 if self.hasFocus() else 2,
                ),
                Dots(np.array([[cutoff, (bottom + 2 * top) / 3]]), "accent", 16, symbol="d"),
            ]
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.settled.emit(self._within(self.to_values(event.position())[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if way is None:
            super().keyPressEvent(event)
        else:
            self.settled.emit(self._within(self.cutoff + way * np.ptp(self._edges) / _KEY_STEPS))

    def _within(self, value: float) -> float:
        digits = 2 - int(np.floor(np.log10(np.ptp(self._edges))))
        return round(float(np.clip(value, self._edges[0], self._edges[-1])), digits)
