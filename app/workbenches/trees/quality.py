"""How a tree does on held-out rows, and which columns it leans on."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from app.shell import theme
from app.widgets.basics import card, column, tab_bar
from app.widgets.line_list import Item, LineList
from app.widgets.plot import Dots, Line, Plot, extent_of
from engine.core.messages import msg, tr
from engine.trees.lessons.scene import Grown, Scene
from engine.trees.lessons.views import confusion, judged
from engine.trees.tree import Rows
from engine.trees.walking import importance

_CENTRE = Qt.AlignmentFlag.AlignCenter
_MOST_RESIDUALS = 600


class ConfusionView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Confusion matrix"))
        self.counts: Rows = np.zeros((0, 0), np.int64)
        self._classes: tuple[str, ...] = ()
        self._title = ""

    def show_counts(self, counts: Rows, classes: tuple[str, ...], title: str) -> None:
        self.counts, self._classes, self._title = counts, classes, title
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts.size:
            return
        colours, metrics, classes = theme.colours(), self.fontMetrics(), len(self._classes)
        line, longest = metrics.height(), max(map(metrics.horizontalAdvance, self._classes))
        names = min(longest + theme.LARGE, self.width() // 3)
        wide, tall = (self.width() - names) / classes, (self.height() - 2 * line) / classes
        with QPainter(self) as painter:
            for truth, guess in np.argwhere(
                np.ones_like(self.counts) if tall > 8 else self.counts
            ).tolist():
                count, cell = (
                    self.counts[truth, guess],
                    QRectF(names + guess * wide, line + truth * tall, wide, tall),
                )
                share = count / max(self.counts[truth].sum(), 1)
                fill = theme.faded(
                    colours.accepted if truth == guess else colours.rejected, 0.12 + 0.45 * share
                )
                painter.fillRect(
                    cell.adjusted(0, 0, -1, -1) if tall > 8 else cell,
                    fill if count else QColor(colours.inset),
                )
                if tall > 0.8 * line and wide > metrics.horizontalAdvance(str(count)):
                    painter.setPen(QColor(colours.text if count else colours.muted))
                    painter.drawText(cell, _CENTRE, str(count))
            painter.setPen(QColor(colours.muted))
            numbered = wide < min(longest, 3 * line)  # the names would not fit on top
            for place, name in enumerate(self._classes if tall > 0.8 * line else ()):
                beside, above = (
                    (f"{place + 1} {name}", str(place + 1)) if numbered else (name, name)
                )
                for box, text, flags in (
                    (
                        QRectF(0, line + place * tall, names, tall),
                        beside,
                        Qt.AlignmentFlag.AlignVCenter,
                    ),
                    (QRectF(names + place * wide, 0, wide, line), above, _CENTRE),
                ):
                    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
                    painter.drawText(box, flags, shown)
            below = QRectF(0, self.height() - line, self.width(), line)
            painter.drawText(
                below,
                _CENTRE,
                metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, self.width()),
            )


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
                        names[each], f"{shares[each]:.0%}", "candidate", shares[each] / shares.max()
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
