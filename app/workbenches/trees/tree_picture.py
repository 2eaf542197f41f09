"""One picture of a tree, layer by layer. It then knows what it shows where."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.shell import theme
from app.workbenches.trees.tree_drawing import Drawing
from app.workbenches.trees.tree_outlook import Outlook
from engine.trees.lessons.rows import Journey
from engine.trees.tree import NONE, Rows

_THICKEST_EDGE = 13
_REACH = 12  # pixels, of a click beside a node


class Fold(NamedTuple):
    nodes: Rows
    into: int


class Picture:
    """The layers are painted in the order of the methods."""

    def __init__(self, outlook: Outlook, drawing: Drawing) -> None:
        self._outlook, self._drawing, self._scene = outlook, drawing, outlook.scene
        self._placed = outlook.placed()
        self._wanted = outlook.worth_drawing(self._placed)
        self._nodes = np.flatnonzero(self._wanted & outlook.shown)

    def edges(self, painter: QPainter) -> None:
        faint, weight = theme.colours().faint, self._scene.tree.weight
        gone = np.flatnonzero(self._wanted & ~self._outlook.shown)
        self._drawing.hairlines(painter, self._placed, gone, theme.faded(faint, 0.4))
        widths = 1 + _THICKEST_EDGE * weight[self._nodes] / max(weight[0], 1e-300)
        self._drawing.edges(painter, self._placed, self._nodes, widths, QColor(faint))

    def folding(self, painter: QPainter, fold: Fold, done: float) -> None:
        placed = self._placed.moved(fold.nodes, fold.into, done)
        nodes, colour = fold.nodes[self._wanted[fold.nodes]], QColor(theme.colours().rejected)
        self._drawing.edges(painter, placed, nodes, np.full(len(nodes), 3.0), colour)

    def journey(self, painter: QPainter, journey: Journey, done: float) -> None:
        tree, nodes = self._scene.tree, journey.nodes.astype(np.int64)
        depths = tree.depth[nodes]
        reach = depths.max() * done
        front = nodes[(depths > reach) & (depths < reach + 1)]
        placed = self._placed.moved(front, tree.parent[front], 1 - reach % 1)
        begun = (depths < reach + 1) & self._outlook.shown[nodes]
        widths, colour = 1.5 + 6 * journey.weights[begun], QColor(theme.colours().text)
        self._drawing.edges(painter, placed, nodes[begun], widths, colour)

    def nodes(self, painter: QPainter) -> None:
        scene, drawing, nodes = self._scene, self._drawing, self._nodes
        is_leaf = scene.closed | (scene.tree.left == NONE)
        drawing.nodes(painter, self._placed, nodes, is_leaf, scene.weakness, scene.unreached)
        if 0 in drawing.outlines and len(nodes) > 1:
            drawing.yes_and_no(painter)

    def marks(self, painter: QPainter, chosen: int | None) -> None:
        colours, collapsed = theme.colours(), self._outlook.collapsed
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        marks = [(self._scene.lit, colours.accent, 3), (chosen, colours.text, 2)]
        for node, colour, width in (*marks, *((each, colours.muted, 1) for each in collapsed)):
            if node is None or not self._outlook.shown[node]:
                continue
            rect = self._drawing.outline_of(node, self._placed).adjusted(
                -width, -width, width, width
            )
            painter.setPen(QPen(QColor(colour), width))
            rounding = rect.height() / 2 if rect.width() == rect.height() else 6
            painter.drawRoundedRect(rect, rounding, rounding)
            if node in collapsed:
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
                painter.drawText(rect.translated(0, rect.height() - 6), centred, "…")

    def node_at(self, point: QPointF) -> int | None:
        for node, rect in self._drawing.outlines.items():
            if QRectF(*rect).contains(point):
                return node
        placed, nodes = self._placed, self._nodes
        far = np.hypot(placed.x[nodes] - point.x(), placed.y[nodes] - point.y())
        return int(nodes[far.argmin()]) if far.min(initial=_REACH) < _REACH else None
