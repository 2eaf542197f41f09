"""The decision regions over two columns, under the training rows. Points can be painted on it."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from app.shell import theme
from app.widgets.column_choosers import AxisChoosers
from app.widgets.painted_plane import PaintedPlane
from app.widgets.palette import Palette
from app.widgets.plot import Dots, Layer, Line, Picture
from app.widgets.plot_card import PlotCard
from engine.core.messages import msg, tr
from engine.trees.lessons.scene import Scene
from engine.trees.lessons.views import Plane
from engine.trees.tree import Floats, Mask, Tree

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench


class Regions(PlotCard):
    def __init__(self, bench: "TreesBench") -> None:
        self.scatter = PaintedPlane(msg("Decision regions"))
        self.axes = AxisChoosers(
            lambda axes: bench.edit(msg("Axes"), axes=axes), title=msg("Axes of the regions")
        )
        super().__init__(msg("Regions"), plot=self.scatter, legend=False)
        self._bench = bench
        self._plane: Plane | None = None
        self._palette: Palette | None = None
        self._dots: list[Layer] = []
        self._shown: object = None
        self.scatter.picked.connect(self._pick_row)
        self.scatter.painted.connect(bench.paint)

    def set_roomy(self, roomy: bool) -> None:
        """Beside the tree there is room for a legend and a longer title."""
        self.legend.setVisible(roomy)
        self._show_title()

    def _show_title(self) -> None:
        in_full = self.scatter.painting and not self.legend.isHidden()
        self.title.show_text(
            tr("Paint here. Pale points are held out.") if in_full else tr("Regions")
        )

    def show_plane(self, plane: Plane, tree: Tree) -> None:
        painting = self._bench.document.points is not None
        self.scatter.painting = painting
        self._show_title()
        if plane is self._plane:
            return
        self._plane, self._palette = plane, Palette(tree.problem.classes, tree.problem.answers)
        answers = tree.problem.answers[plane.rows]
        self._dots = [
            dots
            for own, opacity in ((~plane.trained_on, 0.35), (plane.trained_on, 0.95))
            for dots in self._palette.dots(plane.points[own], answers[own], len(answers), opacity)
        ]
        self.axes.show_axes(() if painting else tree.problem.inputs.names, *plane.names)
        others = len(tree.problem.inputs.names) > 2
        self.setToolTip(
            tr("The training rows. The other columns are held at their middle values.")
            if others
            else ""
        )

    def show_scene(self, scene: Scene, row: int | None, changed: Tree | None = None) -> None:
        """`changed` has other thresholds: where it answers otherwise is shaded."""
        plane, palette = self._plane, self._palette
        assert plane is not None and palette is not None
        answers = plane.answers(scene.tree, scene.closed)
        differs = None if changed is None else plane.answers(changed, scene.closed) != answers
        shown = plane, row, theme.colours(), answers.tobytes(), differs is None or differs.tobytes()
        if shown == self._shown:  # most steps of a large tree change nothing on two columns
            return
        self._shown = shown
        layers: list[Layer] = [Picture(self._pixels(answers, differs), plane.extent), *self._dots]
        if plane.is_curve:
            across = np.linspace(*plane.extent[:2], answers.size)
            layers.append(Line(np.column_stack([across, answers[0]]), "text"))
        layers.append(Dots(plane.points[plane.rows == row], "text", 16, hollow=True))
        self.scatter.set_titles(*plane.names)
        self.scatter.show_scene(plane.points, layers, plane.extent, plane.labels)

    def _pixels(self, answers: Floats, differs: Mask | None) -> NDArray[np.uint8]:
        assert self._palette is not None and self._plane is not None
        pixels = self._palette.wash(answers)
        if self._plane.is_curve and self._palette.classes is None:
            pixels[..., 3] = 0
        if differs is not None:
            ink = theme.faded(theme.colours().rejected, 0.85)
            pixels[differs] = ink.red(), ink.green(), ink.blue(), ink.alpha()
        return pixels

    def _pick_row(self, place: int) -> None:
        if self._plane is not None:
            self._bench.select(
                row=int(self._plane.rows[place]) if place >= 0 else None, typed=None, node=None
            )
