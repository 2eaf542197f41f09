"""Which of a scene's nodes are on show, and where."""

from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from app.widgets.viewpoint import Viewpoint
from app.workbenches.trees.tree_camera import Camera
from app.workbenches.trees.tree_drawing import Placed
from engine.trees.layout import Layout, tidy
from engine.trees.lessons.scene import Scene
from engine.trees.tree import Mask
from engine.trees.walking import visible

_FINEST_SUBTREE = 2.5  # pixels; below that, a subtree is not drawn node by node
_MARGIN = 100  # a node this far outside the view may still reach into it


class _Remembered(tuple[float, float, float]):
    """A viewpoint that, until it is saved, also knows how the tree was laid out and collapsed."""

    tree: object
    layout: Layout
    collapsed: frozenset[int]

    @classmethod
    def of(cls, outlook: "Outlook") -> Self:
        own = cls((outlook.camera.zoom, *outlook.camera.centre()))
        own.tree, own.layout, own.collapsed = outlook.scene.tree, outlook.layout, outlook.collapsed
        return own


class Outlook:
    """On one tree. Nodes keep their places as it shrinks, until it is fitted again."""

    def __init__(self, scene: Scene, camera: Camera) -> None:
        self.scene, self.camera = scene, camera
        self._collapse(frozenset())
        self.fit()

    def show(self, scene: Scene) -> None:
        before, self.scene = self.scene, scene
        self._collapse(self.collapsed)
        if before.layout is not scene.layout or self._lacks_room:
            self._use(scene.layout)

    def toggle(self, node: int) -> None:
        """Collapsing only tidies the view. The tree stays as it is."""
        self.collapsed ^= {node}
        self.show(self.scene)

    def fit(self) -> None:
        self._use(tidy(self.scene.tree, self._closed))

    def viewpoint(self) -> Viewpoint:
        return _Remembered.of(self)

    def look_from(self, viewpoint: Viewpoint) -> None:
        if isinstance(viewpoint, _Remembered) and viewpoint.tree is self.scene.tree:
            self._collapse(viewpoint.collapsed)
            self._use(viewpoint.layout)
            if self._lacks_room:
                self.fit()
        else:
            self._collapse(frozenset())
            self.fit()
        self.camera.zoom = viewpoint[0]
        self.camera.centre_on(*viewpoint[1:])

    def placed(self) -> Placed:
        camera, down = self.camera, self.camera.down()
        depth = self.scene.tree.depth.clip(max=len(down) - 1)
        heights = np.append(camera.heights, camera.heights[-1] if len(camera.heights) else 100)
        room = self.layout.room(self.shown) * camera.unit
        return Placed(camera.across(self.layout.x), down[depth], room, heights[depth])

    def worth_drawing(self, placed: Placed) -> Mask:
        """Shown or not."""
        tree, layout, size = self.scene.tree, self.layout, self.camera.size
        parents = tree.parent.clip(min=0)
        wanted = (layout.right - layout.left)[parents] * self.camera.unit >= _FINEST_SUBTREE
        wanted[0] = True
        if self.camera.zoom > 1:
            for own, end in ((placed.x, size.width()), (placed.y, size.height())):
                wanted &= np.maximum(own, own[parents]) > -_MARGIN
                wanted &= np.minimum(own, own[parents]) < end + _MARGIN
        return np.asarray(wanted & self._laid_out)

    def centre_of_interest(self, chosen: int | None) -> QPointF:
        """The chosen node, or else one amid those in view: the view's own middle may be bare."""
        placed, size = self.placed(), self.camera.size
        seen = self.shown & (placed.x > 0) & (placed.x < size.width())
        seen &= (placed.y > 0) & (placed.y < size.height())
        if chosen is not None and seen[chosen]:
            return placed.point(chosen)
        if not seen.any():
            return QRectF(QPointF(), size).center()
        x, y = placed.x[seen], placed.y[seen]
        nearest = np.hypot(x - np.median(x), y - np.median(y)).argmin()
        return QPointF(x[nearest], y[nearest])

    @property
    def _lacks_room(self) -> bool:
        return bool((self.shown & ~self._laid_out).any())

    def _collapse(self, nodes: frozenset[int]) -> None:
        self.collapsed, self._closed = nodes, self.scene.closed.copy()
        self._closed[list(nodes)] = True
        self.shown = visible(self.scene.tree, self._closed)

    def _use(self, layout: Layout) -> None:
        self.layout, self._laid_out = layout, np.zeros(len(layout.x), np.bool_)
        self._laid_out[layout.order] = True
        self.camera.frame(float(layout.x.max()), int(layout.depth[layout.order[-1]]))
