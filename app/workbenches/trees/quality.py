"""How a tree does on held-out rows, and which columns it leans on."""

import numpy as np
from PySide6.QtWidgets import QStackedLayout, QWidget

from app.widgets.basics import card, column, tab_bar
from app.widgets.confusion_view import ConfusionView
from app.widgets.line_list import Item, LineList
from app.widgets.plot import Dots, Line, Plot, extent_of
from engine.core.messages import msg, numeral, tr
from engine.tables.modelling.target import confusion
from engine.trees.lessons.scene import Grown, Scene
from engine.trees.lessons.views import judged
from engine.trees.walking import importance

_MOST_RESIDUALS = 600


class Quality(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Grown, Scene] | None = None
        self.tabs = tab_bar(tr("Quality"), [tr("Validation"), tr("Importance")], "small")
        self.confusion, self.importance = (
            ConfusionView(),
            LineList(msg("Column importance"), bars=True),
        )
        self.importance.when_empty = msg("The tree asks about no column.")
        self.residuals: Plot | None = None  # made only for a number
        body = QWidget()
        self._stack = QStackedLayout(body)
        self._stack.addWidget(self.confusion)
        self._stack.addWidget(self.importance)
        column(self, card([self.tabs, ...], body))
        self.tabs.currentChanged.connect(self._draw)

    def show_scene(self, grown: Grown, scene: Scene) -> None:
        self._shown = grown, scene
        self._draw()

    def show_importance(self, wanted: bool) -> None:
        self.tabs.setCurrentIndex(int(wanted))

    def _draw(self) -> None:
        if self._shown is None:
            return
        grown, scene = self._shown
        if self.tabs.currentIndex():
            shares, names = importance(scene.tree, scene.closed), grown.problem.inputs.names
            order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
            self.importance.set_items(
                [
                    Item(
                        names[each],
                        numeral(shares[each], ".0%"),
                        "candidate",
                        shares[each] / shares.max(),
                    )
                    for each in order
                ]
            )
            self._stack.setCurrentWidget(self.importance)
            return
        truth, predicted = judged(grown, scene.tree, scene.closed)
        held_out = len(grown.parts.validation) > 0
        self.setToolTip(
            tr("On {rows:,} validation rows", rows=len(truth))
            if held_out
            else tr("On the training rows")
        )
        if (classes := grown.problem.classes) is not None:
            title = tr("true ↓  predicted →") if held_out else tr("training rows: true ↓")
            self.confusion.show_counts(confusion(truth, predicted, len(classes)), classes, title)
            self._stack.setCurrentWidget(self.confusion)
            return
        if self.residuals is None:
            self.residuals = Plot(msg("Residuals"), tr("Predicted"), tr("Truth − predicted"))
            self._stack.addWidget(self.residuals)
        low, high = extent_of(np.column_stack([truth, truth]))[:2]
        points = np.column_stack([predicted, truth - predicted])[
            :: 1 + len(truth) // _MOST_RESIDUALS
        ]
        self.residuals.set_extent((low, high, 0.7 * (low - high), 0.7 * (high - low)))
        self.residuals.draw(
            [Line(np.array([[low, 0], [high, 0]]), "faint"), Dots(points, "candidate", 5, 0.7)]
        )
        self._stack.setCurrentWidget(self.residuals)
