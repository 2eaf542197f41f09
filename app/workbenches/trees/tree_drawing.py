"""Paints a tree's edges and nodes, each in as much detail as its room allows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from app.shell import theme
from app.widgets.chart import short_number
from app.widgets.palette import Palette
from app.widgets.stamps import Stamper, hairline
from app.workbenches.trees.node_marks import BAR, PARTS, NodeMarks, Slices
from engine.core.messages import tr
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows, Tree
from engine.trees.wording import answer, question, spread

_SMOOTH_EDGES, _MOST_BOXES, _MOST_DISCS = 60, 70, 200
_NARROWEST_BOX, _WIDEST_BOX = 1.5, 13  # in heights of a line
_SMALLEST_DISC, _LARGEST_DISC = 6, 22
_FEWEST_LETTERS = 5
_MOST_MEAN_IN_SPREADS = 20  # beyond it, leaves that are rounded to two digits would read alike
_MOST_WIDE_EDGES = 1000  # Qt fills a magnified line as a polygon, which is slow


@dataclass(frozen=True, eq=False)
class Placed:
    """One a node."""

    x: Floats
    y: Floats
    room: Floats  # across
    height: Floats

    def point(self, node: int) -> QPointF:
        return QPointF(self.x[node], self.y[node])

    def moved(self, nodes: Rows, towards: Nodes | int, share: float) -> "Placed":
        x, y = self.x.copy(), self.y.copy()
        for own in (x, y):
            own[nodes] += share * (own[towards] - own[nodes])
        return Placed(x, y, self.room, self.height)


class Drawing:
    def __init__(self, tree: Tree, before: "Drawing | None") -> None:
        """The last tree's marks are kept, as most of its discs will come up again."""
        self.tree, self.palette = tree, Palette(tree.problem.classes, tree.problem.answers)
        is_number = tree.problem.classes is None
        self.shades = self.palette.places(
            tree.value[:, 0] if is_number else tree.value.argmax(axis=1).astype(float)
        )
        classes = np.arange(len(tree.problem.classes or ()), dtype=float)
        self._class_places = self.palette.places(classes).tolist()
        self.question: Callable[[int], str] = cache(partial(question, tree))
        self.outlines: dict[int, tuple[int, int, int, int]] = {}  # of those last drawn in detail
        self._marks: NodeMarks | None = None if before is None else before._marks
        self._colour_names: list[str] = []
        self._fitted, self._slices = lru_cache(5000)(self._fit), cache(self._slice)

    def hairlines(self, painter: QPainter, placed: Placed, nodes: Rows, colour: QColor) -> None:
        """The edges above these nodes, all in one go."""
        nodes = nodes[nodes > 0]
        if len(nodes):
            ends = np.column_stack([self.tree.parent[nodes], nodes]).ravel()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(nodes) < 4 * _SMOOTH_EDGES)
            pen = hairline(painter, colour) if len(nodes) < _MOST_WIDE_EDGES else QPen(colour, 0)
            path = pg.arrayToQPath(placed.x[ends], placed.y[ends], connect="pairs")
            painter.strokePath(path, pen)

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
                painter.drawLine(placed.point(parent), placed.point(node))

    def outline_of(self, node: int, placed: Placed) -> QRectF:
        """As last drawn."""
        if node in self.outlines:
            return QRectF(*self.outlines[node])
        return QRectF(-5, -5, 10, 10).translated(placed.point(node))

    def yes_and_no(self, painter: QPainter) -> None:
        """Beside the root's box, as a key to every other node."""
        left, top, width, height = self.outlines[0]
        painter.setPen(QColor(theme.colours().muted))
        room, middle = 4 * theme.WIDE, Qt.AlignmentFlag.AlignVCenter
        painter.drawText(
            left - room - theme.SMALL,
            top,
            room,
            height - BAR,
            middle | Qt.AlignmentFlag.AlignRight,
            tr("yes"),
        )
        painter.drawText(left + width + theme.SMALL, top, room, height - BAR, middle, tr("no"))

    def nodes(
        self,
        painter: QPainter,
        placed: Placed,
        nodes: Rows,
        is_leaf: Mask,
        weakness: Floats | None,
        hollow: Mask | None,
    ) -> None:
        marks, self.outlines = self._marks_for(painter), {}
        line = marks.metrics.height()
        roomy = nodes[
            (placed.room[nodes] > _NARROWEST_BOX * line) & (placed.height[nodes] > line + BAR + 1)
        ][:_MOST_BOXES]
        widths = (placed.room[roomy] - 3).clip(max=_WIDEST_BOX * line).astype(int).tolist()
        fitted = {
            node: self._fitted(node, bool(is_leaf[node]), width)
            for node, width in zip(roomy.tolist(), widths, strict=True)
        }
        boxes = {node: each for node, each in fitted.items() if each[0]}
        rest = nodes[~np.isin(nodes, list(boxes))]
        sides = (
            (np.minimum(placed.room[rest], placed.height[rest]) - 1)
            .clip(max=_LARGEST_DISC)
            .astype(int)
        )
        large = np.flatnonzero(sides >= _SMALLEST_DISC)[:_MOST_DISCS]
        self._dots(painter, placed, np.delete(rest, large), self.palette.colours, weakness)
        detailed = np.array([*rest[large], *boxes], np.int64)
        weak = (
            np.full(len(detailed), np.nan)
            if weakness is None
            else (weakness[detailed] * 8).round() / 8
        )
        empty = np.zeros(len(detailed), np.bool_) if hollow is None else hollow[detailed]
        places = zip(placed.x[detailed].tolist(), placed.y[detailed].tolist(), strict=True)
        each_side, names, room = (
            iter(sides[large].tolist()),
            self._colour_names,
            painter.window().width(),
        )
        stamper = Stamper(painter)
        for node, (x, y), shade, is_hollow in zip(
            detailed.tolist(), places, weak.tolist(), empty.tolist(), strict=True
        ):
            shade = None if math.isnan(shade) else shade
            if node in boxes:
                (text, width), height = boxes[node], line + BAR + 2
                tint = names[self.shades[node]] if is_leaf[node] else shade
                picture = marks.box(width, text, self._slices(node), tint, is_hollow)
                if 0 <= x <= room:  # a box at the edge moves in
                    x = min(max(x, width / 2 + 1), room - width / 2 - 1)
            else:
                width = height = next(each_side)
                picture = marks.disc(width, self._slices(node), shade, is_hollow)
            left, top = round(x - width / 2), round(y - height / 2)
            self.outlines[node] = left, top, width, height
            stamper.put(picture, left, top)

    def _marks_for(self, painter: QPainter) -> NodeMarks:
        font = QFont(painter.font())
        if self._marks is None or not self._marks.suits(font):
            self._marks, self._colour_names = NodeMarks(font), []
            self._fitted.cache_clear()
            self._slices.cache_clear()
        self._colour_names = self._colour_names or [each.name() for each in self.palette.colours]
        return self._marks

    def _fit(self, node: int, is_leaf: bool, room: int) -> tuple[str, int]:
        """A box's text and width. A question loses its name's end first; too short, it is empty."""
        assert self._marks is not None
        metrics, free = self._marks.metrics, room - theme.TIGHT
        text = answer(self.tree, node) if is_leaf else self.question(node)
        if is_leaf and self.tree.problem.classes is None:  # the start of a number would mislead
            mean = float(self.tree.value[node, 0])
            may_round = abs(mean) < _MOST_MEAN_IN_SPREADS * spread(self.tree, 0)
            rounded = [short_number(mean, digits) for digits in (3, 2) if may_round]
            forms = [text, *(each for each in rounded if "e+" not in each)]
            text = next((each for each in forms if metrics.horizontalAdvance(each) <= free), "")
        else:
            has_bound = " ≤ " in text and not is_leaf
            name, sign, value = text.rpartition(" ≤ ") if has_bound else (text, "", "")
            left = free - metrics.horizontalAdvance(sign + value)
            short = metrics.elidedText(name, Qt.TextElideMode.ElideRight, left)
            fits = metrics.horizontalAdvance(name) <= left or len(short) > _FEWEST_LETTERS
            text = short + sign + value if fits else ""
        return text, min(metrics.horizontalAdvance(text) + theme.MEDIUM, room)

    def _slice(self, node: int) -> Slices:
        names = self._colour_names
        if self.palette.classes is None:
            return ((names[self.shades[node]], PARTS),)
        unit = PARTS / max(float(self.tree.weight[node]), 1e-300)
        ends = [0, *(round(end * unit) for end in accumulate(self.tree.value[node].tolist()))]
        return tuple(
            (names[place], end - start)
            for place, (start, end) in zip(self._class_places, pairwise(ends), strict=True)
            if end > start
        )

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
