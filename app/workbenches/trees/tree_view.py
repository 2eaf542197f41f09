"""A tidy tree that can be zoomed, panned and collapsed, with a minimap once it is zoomed."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from app.shell import theme
from app.widgets.basics import icon_button, plain_tip
from app.widgets.chips import scaled_font
from app.widgets.icons import icon
from app.widgets.motion import Motion
from app.widgets.viewpoint import Viewpoint
from app.workbenches.trees.tree_camera import Camera
from app.workbenches.trees.tree_drawing import Drawing, Placed
from engine.core.messages import msg, tr
from engine.trees.layout import Layout, tidy
from engine.trees.lessons.rows import Journey
from engine.trees.lessons.scene import Scene
from engine.trees.tree import NONE, Mask, Rows
from engine.trees.walking import visible
from engine.trees.wording import contents

_ZOOM_STEP = 1.5
_THICKEST_EDGE = 13
_FINEST_SUBTREE = 2.5  # pixels; below that, a subtree is not drawn node by node
_REACH = 12
_MINIMAP = 150, 70
_NO_NODES: Rows = np.empty(0, np.int64)


class TreeView(QWidget):
    picked = Signal(object)  # a node, or None

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The tree"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.scene: Scene | None = None
        self.camera = Camera()
        self.shown: Mask = np.zeros(0, np.bool_)
        self._drawing: Drawing | None = None
        self._layout: Layout | None = None
        self._laid_out = self.shown  # the nodes that the layout has room for
        self._collapsed: set[int] = set()
        self._chosen: int | None = None
        self._journey: Journey | None = None
        self._folding, self._fold_into = _NO_NODES, 0
        self._placed: Placed | None = None
        self._drawn = _NO_NODES
        self._pressed: QPointF | None = None
        self._dragged = False
        self._fold, self._walk = Motion(self, 280), Motion(self, 900)
        self.setMinimumSize(6 * theme.WIDE, 5 * theme.WIDE)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def buttons(self) -> list[QToolButton]:
        return [
            icon_button(
                icon("magnify-minus-outline"),
                msg("Zoom out (−)"),
                lambda: self.zoom_by(1 / _ZOOM_STEP),
            ),
            icon_button(
                icon("magnify-plus-outline"),
                msg("Zoom in (+, or the wheel)"),
                lambda: self.zoom_by(_ZOOM_STEP),
            ),
            icon_button(
                icon("fit-to-screen-outline"),
                msg("Fit what is left of the tree (0)"),
                self.fit_what_is_left,
            ),
        ]

    # What is shown.

    def show_scene(self, scene: Scene) -> None:
        before, was_shown, self.scene = self.scene, self.shown, scene
        if before is None or before.tree is not scene.tree:
            self._drawing, self._collapsed, before = Drawing(scene.tree), set(), None
        self._find_shown()
        if before is None:
            self.fit_what_is_left()
        elif before.layout is not scene.layout or (self.shown & ~self._laid_out).any():
            self._use(scene.layout)
        newly = (
            _NO_NODES
            if before is None
            else np.flatnonzero(scene.closed & ~before.closed & self.shown)
        )
        self._fold.play(len(newly) == 1)
        if len(newly) == 1:
            self._folding, self._fold_into = np.flatnonzero(was_shown & ~self.shown), int(newly[0])
        self.setAccessibleDescription(str(scene.caption))
        self.update()

    def show_choice(
        self, node: int | None, journey: Journey | None, is_new_row: bool = False
    ) -> None:
        self._chosen, self._journey = node, journey
        if is_new_row:
            self._walk.play(journey is not None)
        self.update()

    @property
    def _closed(self) -> Mask:
        assert self.scene is not None
        closed = self.scene.closed.copy()
        closed[list(self._collapsed)] = True
        return closed

    def _find_shown(self) -> None:
        assert self.scene is not None
        self.shown = visible(self.scene.tree, self._closed)

    def _use(self, layout: Layout) -> None:
        assert self.scene is not None
        self._layout, self._laid_out = layout, np.zeros(len(layout.x), np.bool_)
        self._laid_out[layout.order] = True
        self.camera.frame(float(layout.x.max()), int(layout.depth[layout.order[-1]]))

    def fit_what_is_left(self) -> None:
        """Nodes otherwise keep their places in the full tree."""
        if self.scene is not None:
            self._use(tidy(self.scene.tree, self._closed))
            self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if about is None:
            about = self._centre_of_interest()
        self.camera.zoom_by(factor, about)
        self.update()

    def viewpoint(self) -> Viewpoint:
        centre = self.camera.in_view().center()
        return self.camera.zoom, centre.x(), centre.y()

    def look_from(self, viewpoint: Viewpoint) -> None:
        if self.scene is not None:
            self._collapsed = set()
            self._find_shown()
            self.fit_what_is_left()
            self.camera.zoom = viewpoint[0]
            self.camera.centre_on(*viewpoint[1:])

    def _centre_of_interest(self) -> QPointF:
        """The chosen node, or else one amid those in view: the view's own middle may be bare."""
        if self.scene is None:
            return QPointF()
        placed = self._place()
        seen = (
            self.shown
            & (abs(placed.x / self.width() - 0.5) < 0.5)
            & (abs(placed.y / self.height() - 0.5) < 0.5)
        )
        if self._chosen is not None and seen[self._chosen]:
            return self.place_of(self._chosen)
        if not seen.any():
            return QRectF(self.rect()).center()
        x, y = placed.x[seen], placed.y[seen]
        nearest = np.hypot(x - np.median(x), y - np.median(y)).argmin()
        return QPointF(x[nearest], y[nearest])

    def place_of(self, node: int) -> QPointF:
        placed = self._place()
        return QPointF(placed.x[node], placed.y[node])

    # Painting.

    def _place(self) -> Placed:
        assert self.scene is not None and self._layout is not None
        camera, down = self.camera, self.camera.down()
        depth = self.scene.tree.depth.clip(max=len(down) - 1)
        heights = np.append(camera.heights, camera.heights[-1] if len(camera.heights) else 100)
        return Placed(
            camera.across(self._layout.x),
            down[depth],
            self._layout.room(self.shown) * camera.unit,
            heights[depth],
        )

    def _worth_drawing(self, placed: Placed) -> Mask:
        assert self.scene is not None and self._layout is not None
        parents = self.scene.tree.parent.clip(min=0)
        spans = (self._layout.right - self._layout.left)[parents] * self.camera.unit
        wanted = (spans >= _FINEST_SUBTREE) | (self.scene.tree.depth == 0)
        for own, size in ((placed.x, self.width()), (placed.y, self.height())):
            wanted &= (np.maximum(own, own[parents]) > -100) & (
                np.minimum(own, own[parents]) < size + 100
            )
        return np.asarray(wanted & self._laid_out)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scene, drawing = theme.colours(), self.scene, self._drawing
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.panel))
            if scene is None or drawing is None:
                return
            painter.setFont(scaled_font(self.font(), min(max(self.width() / 900, 0.95), 1.4)))
            self._placed = placed = self._place()
            wanted, tree = self._worth_drawing(placed), scene.tree
            self._drawn = nodes = np.flatnonzero(wanted & self.shown)
            drawing.hairlines(
                painter,
                placed,
                np.flatnonzero(wanted & ~self.shown),
                theme.faded(colours.faint, 0.4),
            )
            widths = 1 + _THICKEST_EDGE * tree.weight[nodes] / max(tree.weight[0], 1e-300)
            drawing.edges(painter, placed, nodes, widths, QColor(colours.faint))
            self._paint_folding(painter, placed, wanted)
            self._paint_journey(painter, placed)
            drawing.nodes(
                painter,
                placed,
                nodes,
                scene.closed | (tree.left == NONE),
                scene.weakness,
                scene.unreached,
            )
            if 0 in drawing.outlines and len(nodes) > 1:
                drawing.yes_and_no(painter)
            self._paint_marks(painter)
            if self.camera.zoom > 1:
                self._paint_minimap(painter)

    def _paint_folding(self, painter: QPainter, placed: Placed, wanted: Mask) -> None:
        if self._fold.done < 1 and self._drawing is not None:
            nodes, done, x, y = (
                self._folding,
                self._fold.done,
                placed.x.copy(),
                placed.y.copy(),
            )
            for own in (x, y):
                own[nodes] += done * (own[self._fold_into] - own[nodes])
            nodes = nodes[wanted[nodes]]
            self._drawing.edges(
                painter,
                Placed(x, y, placed.room, placed.height),
                nodes,
                np.full(len(nodes), 3.0),
                QColor(theme.colours().rejected),
            )

    def _paint_journey(self, painter: QPainter, placed: Placed) -> None:
        if self._journey is None or self.scene is None or self._drawing is None:
            return
        nodes, weights = self._journey.nodes.astype(np.int64), self._journey.weights
        depths = self.scene.tree.depth[nodes]
        reach = depths.max() * self._walk.done
        x, y, front = (
            placed.x.copy(),
            placed.y.copy(),
            nodes[(depths > reach) & (depths < reach + 1)],
        )
        for own in (x, y):
            own[front] += (1 - reach % 1) * (own[self.scene.tree.parent[front]] - own[front])
        begun = (depths < reach + 1) & self.shown[nodes]
        self._drawing.edges(
            painter,
            Placed(x, y, placed.room, placed.height),
            nodes[begun],
            1.5 + 6 * weights[begun],
            QColor(theme.colours().text),
        )

    def outline_of(self, node: int) -> QRectF:
        """As last drawn."""
        assert self._drawing is not None
        if node in self._drawing.outlines:
            return QRectF(*self._drawing.outlines[node])
        return QRectF(-5, -5, 10, 10).translated(self.place_of(node))

    def _paint_marks(self, painter: QPainter) -> None:
        assert self.scene is not None
        colours = theme.colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        marks = [(self.scene.lit, colours.accent, 3), (self._chosen, colours.text, 2)]
        for node, colour, width in (
            *marks,
            *((each, colours.muted, 1) for each in self._collapsed),
        ):
            if node is not None and self.shown[node]:
                rect = self.outline_of(node).adjusted(-width, -width, width, width)
                painter.setPen(QPen(QColor(colour), width))
                rounding = rect.height() / 2 if rect.width() == rect.height() else 6
                painter.drawRoundedRect(rect, rounding, rounding)
                if node in self._collapsed:
                    painter.drawText(
                        rect.translated(0, rect.height() - 6),
                        Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip,
                        "…",
                    )

    @property
    def minimap(self) -> QRectF:
        return QRectF(self.width() - _MINIMAP[0] - 2, 2, *_MINIMAP)

    def _paint_minimap(self, painter: QPainter) -> None:
        assert self.scene is not None and self._layout is not None and self._drawing is not None
        colours, box, depth = theme.colours(), self.minimap, self.scene.tree.depth
        painter.setPen(QColor(colours.line))
        painter.setBrush(QColor(colours.inset))
        painter.drawRect(box)
        x = box.left() + self._layout.x / max(self._layout.x.max(), 1) * box.width()
        y = box.top() + depth / max(len(self.camera.heights), 1) * box.height()
        self._drawing.hairlines(
            painter, Placed(x, y, x, y), np.flatnonzero(self.shown)[:3000], QColor(colours.muted)
        )
        seen = self.camera.in_view()
        painter.setPen(QPen(QColor(colours.accent), 2))
        painter.setBrush(theme.faded(colours.accent, 0.15))
        painter.drawRect(
            QRectF(
                box.left() + seen.left() * box.width(),
                box.top() + seen.top() * box.height(),
                seen.width() * box.width(),
                seen.height() * box.height(),
            )
        )

    # Mouse and keys.

    def _node_at(self, point: QPointF) -> int | None:
        if (
            self._placed is None
            or self._drawing is None
            or not len(self._drawn)
            or len(self._placed.x) != len(self.shown)
        ):
            return None
        for node, rect in self._drawing.outlines.items():
            if QRectF(*rect).contains(point):
                return node
        far = np.hypot(
            self._placed.x[self._drawn] - point.x(), self._placed.y[self._drawn] - point.y()
        )
        return int(self._drawn[far.argmin()]) if far.min() < _REACH else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.resize(self.size())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 180), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = event.position(), False
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        at, box = event.position(), self.minimap
        if self.camera.zoom > 1 and box.contains(self._pressed):
            self._dragged = True
            self.camera.centre_on(
                (at.x() - box.left()) / box.width(), (at.y() - box.top()) / box.height()
            )
        elif self._dragged or (at - self._pressed).manhattanLength() > theme.TIGHT:
            self.camera.pan(at - self._pressed)
            self._dragged, self._pressed = True, at if not box.contains(at) else self._pressed
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._dragged:
            self.picked.emit(self._node_at(event.position()))
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle(self._node_at(event.position()))

    def _toggle(self, node: int | None) -> None:
        """Collapsing only tidies the view. The tree stays as it is."""
        if node is not None and self.scene is not None and self.scene.tree.left[node] != NONE:
            self._collapsed ^= {node}
            self.show_scene(self.scene)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, node = Qt.Key(event.key()), self._chosen
        if self.scene is None:
            return
        tree = self.scene.tree
        moves = {
            Qt.Key.Key_Up: tree.parent,
            Qt.Key.Key_Left: tree.left,
            Qt.Key.Key_Right: tree.right,
        }
        if key in moves:
            to = 0 if node is None else int(moves[key][node])
            if to != NONE and self.shown[to]:
                self.picked.emit(to)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / _ZOOM_STEP if key == Qt.Key.Key_Minus else _ZOOM_STEP)
        elif key == Qt.Key.Key_0:
            self.fit_what_is_left()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(node)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            node, tip = self._node_at(QPointF(event.pos())), ""
            if node is not None and self._drawing is not None:
                tree = self._drawing.tree
                asks = "" if tree.left[node] == NONE else f"{self._drawing.question(node)}? "
                tip = plain_tip(f"{asks}{contents(tree, node)}")
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)
