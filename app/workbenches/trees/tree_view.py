"""A tidy tree that can be zoomed, panned and collapsed, with the mouse or the keys."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from app.shell import theme
from app.widgets.basics import icon_button, plain_tip
from app.widgets.chips import scaled_font
from app.widgets.icons import icon
from app.widgets.motion import Motion
from app.widgets.viewpoint import WHOLE, Viewpoint
from app.workbenches.trees.tree_camera import Camera
from app.workbenches.trees.tree_drawing import Drawing
from app.workbenches.trees.tree_minimap import Minimap
from app.workbenches.trees.tree_outlook import Outlook
from app.workbenches.trees.tree_picture import Fold, Picture
from engine.core.messages import msg, tr
from engine.trees.lessons.rows import Journey
from engine.trees.lessons.scene import Scene
from engine.trees.tree import NONE, Mask
from engine.trees.wording import contents

_ZOOM_STEP = 1.5


class TreeView(QWidget):
    picked = Signal(object)  # a node, or None

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The tree"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.camera = Camera()
        self.minimap = Minimap(self.camera)
        self._outlook: Outlook | None = None
        self._drawing: Drawing | None = None
        self._picture: Picture | None = None  # the last that was painted of this tree
        self._chosen: int | None = None
        self._journey: Journey | None = None
        self._fold: Fold | None = None
        self._pressed: QPointF | None = None
        self._dragged = self._steering = False  # the latter, by the minimap
        self._folding, self._walking = Motion(self, 280), Motion(self, 900)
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

    @property
    def scene(self) -> Scene | None:
        return None if self._outlook is None else self._outlook.scene

    @property
    def shown(self) -> Mask:
        return np.zeros(0, np.bool_) if self._outlook is None else self._outlook.shown

    def is_shown(self, node: int | None) -> bool:
        """The node may have been chosen in another tree."""
        return node is not None and node < len(self.shown) and bool(self.shown[node])

    def show_scene(self, scene: Scene) -> None:
        outlook, self._fold = self._outlook, None
        if outlook is None or outlook.scene.tree is not scene.tree:
            self._outlook = Outlook(scene, self.camera)
            self._drawing = Drawing(scene.tree, self._drawing)
            self._picture = self._chosen = self._journey = None
        else:
            was_closed, was_shown = outlook.scene.closed, outlook.shown
            outlook.show(scene)
            if len(cut := np.flatnonzero(scene.closed & ~was_closed & outlook.shown)) == 1:
                self._fold = Fold(np.flatnonzero(was_shown & ~outlook.shown), int(cut[0]))
        self._folding.play(self._fold is not None)
        self.setAccessibleDescription(str(scene.caption))
        self.update()

    def show_choice(
        self, node: int | None, journey: Journey | None, is_new_row: bool = False
    ) -> None:
        self._chosen, self._journey = node, journey
        if is_new_row:
            self._walking.play(journey is not None)
        self.update()

    def fit_what_is_left(self) -> None:
        if self._outlook is not None:
            self._outlook.fit()
            self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self._outlook is not None:
            if about is None:
                about = self._outlook.centre_of_interest(self._chosen)
            self.camera.zoom_by(factor, about)
            self.update()

    def viewpoint(self) -> Viewpoint:
        return WHOLE if self._outlook is None else self._outlook.viewpoint()

    def look_from(self, viewpoint: Viewpoint) -> None:
        if self._outlook is not None:
            self._outlook.look_from(viewpoint)
            self.update()

    def place_of(self, node: int) -> QPointF:
        assert self._outlook is not None
        return self._outlook.placed().point(node)

    def outline_of(self, node: int) -> QRectF:
        assert self._outlook is not None and self._drawing is not None
        return self._drawing.outline_of(node, self._outlook.placed())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().panel))
            if self._outlook is None or self._drawing is None:
                return
            painter.setFont(scaled_font(self.font(), min(max(self.width() / 900, 0.95), 1.4)))
            self._picture = picture = Picture(self._outlook, self._drawing)
            picture.edges(painter)
            if self._fold is not None and self._folding.done < 1:
                picture.folding(painter, self._fold, self._folding.done)
            if self._journey is not None:
                picture.journey(painter, self._journey, self._walking.done)
            picture.nodes(painter)
            picture.marks(painter, self._chosen)
            if self.minimap.is_shown:
                self.minimap.paint(painter, self._outlook, self._drawing)

    # Mouse and keys.

    def _node_at(self, point: QPointF) -> int | None:
        is_covered = self.minimap.is_under(point)
        return None if self._picture is None or is_covered else self._picture.node_at(point)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera.resize(self.size())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 180), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        self._dragged = self._steering = self.minimap.is_under(self._pressed)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        at = event.position()
        if self._steering:
            self.minimap.look_at(at)
        elif self._dragged or (at - self._pressed).manhattanLength() > theme.TIGHT:
            self.camera.pan(at - self._pressed)
            self._dragged, self._pressed = True, at
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._dragged:
            self.picked.emit(self._node_at(event.position()))
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle(self._node_at(event.position()))

    def _toggle(self, node: int | None) -> None:
        outlook = self._outlook
        if node is not None and outlook is not None and outlook.scene.tree.left[node] != NONE:
            outlook.toggle(node)
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, node = Qt.Key(event.key()), self._chosen
        if self.scene is None:
            super().keyPressEvent(event)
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
