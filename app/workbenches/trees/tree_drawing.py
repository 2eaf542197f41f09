"""Paints a tree's edges and nodes, each in as much detail as its room allows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.shell import theme
from app.workbenches.trees.colours import Palette
from engine.trees.tree import NONE, Floats, Mask, Rows, Tree
from engine.trees.wording import answer, question

_SMOOTH_EDGES, _MOST_BOXES, _MOST_DISCS = 120, 70, 160
_NARROWEST_BOX, _WIDEST_BOX = 1.5, 13  # in heights of a line
_SMALLEST_DISC, _LARGEST_DISC = 3, 11
_BAR, _FEWEST_LETTERS = 5, 5
_CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True, eq=False)
class Placed:
    """One a node."""

    x: Floats
    y: Floats
    room: Floats  # across
    height: Floats


class Drawing:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.palette = tree, Palette(tree.problem)
        is_number = tree.problem.classes is None
        self.shades = self.palette.places(
            tree.value[:, 0] if is_number else tree.value.argmax(axis=1).astype(float)
        )
        self.question: Callable[[int], str] = cache(partial(question, tree))
        self.answer: Callable[[int], str] = cache(partial(answer, tree))
        self.outlines: dict[int, QRectF] = {}  # of the nodes that were last drawn in detail

    def hairlines(self, painter: QPainter, placed: Placed, nodes: Rows, colour: QColor) -> None:
        """The edges above these nodes, all in one go."""
        nodes = nodes[nodes > 0]
        if len(nodes):
            ends = np.column_stack([self.tree.parent[nodes], nodes]).ravel()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(nodes) < 3 * _SMOOTH_EDGES)
            painter.strokePath(
                pg.arrayToQPath(placed.x[ends], placed.y[ends], connect="pairs"), QPen(colour, 0)
            )

    def edges(
        self, painter: QPainter, placed: Placed, nodes: Rows, widths: Floats, colour: QColor
    ) -> None:
        order = np.argsort(-widths, kind="stable")
        self.hairlines(painter, placed, nodes[order[_SMOOTH_EDGES:]], colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(colour, 1, c=Qt.PenCapStyle.FlatCap)
        for node, width in zip(
            nodes[order[:_SMOOTH_EDGES]].tolist(), widths[order].tolist(), strict=False
        ):
            if (parent := self.tree.parent[node]) != NONE:
                pen.setWidthF(width)
                painter.setPen(pen)
                painter.drawLine(
                    QPointF(placed.x[parent], placed.y[parent]),
                    QPointF(placed.x[node], placed.y[node]),
                )

    def nodes(
        self,
        painter: QPainter,
        placed: Placed,
        nodes: Rows,
        is_leaf: Mask,
        weakness: Floats | None,
        hollow: Mask | None,
    ) -> None:
        line, colours = painter.fontMetrics().height(), self.palette.colours
        room, height = placed.room[nodes], placed.height[nodes]
        roomy = nodes[(room > _NARROWEST_BOX * line) & (height > line + _BAR + 1)][:_MOST_BOXES]
        texts = {
            node: self._fitted(painter, node, bool(is_leaf[node]), placed.room[node])
            for node in roomy.tolist()
        }
        boxes = np.array([node for node, text in texts.items() if text], np.int64)
        rest = np.setdiff1d(nodes, boxes, assume_unique=True)
        radii = np.minimum(placed.room[rest], placed.height[rest]) / 2 - 0.5
        large = np.flatnonzero(radii >= _SMALLEST_DISC)[:_MOST_DISCS]
        self._dots(painter, placed, np.delete(rest, large), colours, weakness)
        self.outlines = {}
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for node, radius in zip(
            rest[large].tolist(), radii[large].clip(max=_LARGEST_DISC).tolist(), strict=True
        ):
            self.outlines[node] = rect = QRectF(
                placed.x[node] - radius, placed.y[node] - radius, 2 * radius, 2 * radius
            )
            self._disc(
                painter,
                rect,
                node,
                colours,
                _shade(weakness, node),
                hollow is not None and hollow[node],
            )
        for node in boxes.tolist():
            text = texts[node]
            width = min(
                painter.fontMetrics().horizontalAdvance(text) + theme.MEDIUM,
                placed.room[node] - 3,
                _WIDEST_BOX * line,
            )
            rect = self.outlines[node] = QRectF(0, 0, width, line + _BAR + 2)
            rect.moveCenter(QPointF(placed.x[node], placed.y[node]))
            overhang = min(rect.left() - 1, 0) + max(rect.right() + 1 - painter.window().width(), 0)
            rect.translate(-overhang * (abs(overhang) < width / 2), 0)
            tint = (
                theme.faded(colours[self.shades[node]].name(), 0.22)
                if is_leaf[node]
                else _shade(weakness, node)
            )
            self._box(painter, rect, node, text, colours, tint, hollow is not None and hollow[node])

    def _fitted(self, painter: QPainter, node: int, is_leaf: bool, room: float) -> str:
        """A question loses the end of its name first. Empty if too little would be left."""
        metrics, text = painter.fontMetrics(), self.answer(node) if is_leaf else self.question(node)
        room = int(min(room - 3, _WIDEST_BOX * metrics.height())) - theme.TIGHT
        name, sign, value = (
            text.rpartition(" ≤ ") if " ≤ " in text and not is_leaf else (text, "", "")
        )
        short = metrics.elidedText(
            name, Qt.TextElideMode.ElideRight, room - metrics.horizontalAdvance(sign + value)
        )
        return short + sign + value if short == name or len(short) > _FEWEST_LETTERS else ""

    def _dots(
        self,
        painter: QPainter,
        placed: Placed,
        nodes: Rows,
        colours: list[QColor],
        weakness: Floats | None,
    ) -> None:
        shades = self.shades[nodes]
        if weakness is not None:  # the inner nodes, from pale to strong
            own = weakness[nodes]
            shades = np.where(
                np.isnan(own), shades, len(colours) + (np.nan_to_num(own) * 2.99).astype(int)
            )
            colours = [
                *colours,
                *(theme.faded(theme.colours().gap, each) for each in (0.25, 0.6, 1)),
            ]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for shade in np.unique(shades).tolist():
            own = nodes[shades == shade]
            painter.setPen(QPen(colours[shade], 4 if len(nodes) < 400 else 2))
            painter.drawPointsNp(placed.x[own], placed.y[own])

    def _slices(self, node: int, colours: list[QColor]) -> list[tuple[QColor, float]]:
        if self.palette.classes is None:
            return [(colours[self.shades[node]], 1.0)]
        shares = self.tree.value[node] / max(self.tree.weight[node], 1e-300)
        return [
            (colours[each % len(colours)], float(shares[each]))
            for each in np.flatnonzero(shares > 0.01)
        ]

    def _disc(
        self,
        painter: QPainter,
        rect: QRectF,
        node: int,
        colours: list[QColor],
        shade: QColor | None,
        hollow: bool,
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if hollow:
            painter.setPen(QPen(colours[self.shades[node]], 1.5))
            painter.setBrush(QColor(theme.colours().panel))
            painter.drawEllipse(rect.adjusted(1, 1, -1, -1))
            return
        if shade is not None:
            painter.setBrush(QColor(theme.colours().panel))
            painter.drawEllipse(rect)
            painter.setBrush(shade)
            painter.drawEllipse(rect)
            rect = rect.adjusted(*(rect.width() * each / 4.5 for each in (1, 1, -1, -1)))
        start = 90 * 16
        for colour, share in self._slices(node, colours):
            painter.setBrush(colour)
            painter.drawPie(rect, start, round(share * 360 * 16))
            start += round(share * 360 * 16)

    def _box(
        self,
        painter: QPainter,
        rect: QRectF,
        node: int,
        text: str,
        colours: list[QColor],
        tint: QColor | None,
        hollow: bool,
    ) -> None:
        own = theme.colours()
        painter.setPen(
            QPen(QColor(own.faint), 1, Qt.PenStyle.DashLine if hollow else Qt.PenStyle.SolidLine)
        )
        for fill in (QColor(own.panel), *([] if tint is None or hollow else [tint])):
            painter.setBrush(fill)
            painter.drawRoundedRect(rect, theme.TIGHT, theme.TIGHT)
        left = rect.left() + 2
        for colour, share in self._slices(node, colours):
            painter.fillRect(
                QRectF(left, rect.bottom() - _BAR - 1, share * (rect.width() - 4), _BAR - 1), colour
            )
            left += share * (rect.width() - 4)
        painter.setPen(QColor(own.muted if hollow else own.text))
        painter.drawText(rect.adjusted(0, 0, 0, -_BAR - 1), _CENTRE, text)


def _shade(weakness: Floats | None, node: int) -> QColor | None:
    if weakness is None or np.isnan(weakness[node]):
        return None
    return theme.faded(theme.colours().gap, 0.03 + 0.47 * float(weakness[node]))
