"""The Grow page: each candidate threshold's gain, then the split."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from app.shell.jobs import Job, Worker
from app.widgets.basics import Chooser, take_spare_width
from app.widgets.plot import Dots, Layer, Line, extent_of
from app.widgets.plot_card import PlotCard
from app.workbenches.trees.quality import Quality
from app.workbenches.trees.tree_page import TreePage
from engine.core.messages import msg, numeral, tr
from engine.trees.gains import Candidates, candidate_gains
from engine.trees.lessons.growth import PSEUDOCODE, Growth
from engine.trees.lessons.scene import Scene
from engine.trees.tree import NONE
from engine.trees.tutor import Study

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench

_MOST_DRAWN = 400


class GrowPage(TreePage[Growth]):
    name, title, settings_field = "grow", msg("Grow"), "growth"
    pseudocode, key = PSEUDOCODE, (("accent", msg("this step")),)

    def __init__(self, bench: "TreesBench") -> None:
        super().__init__(bench)
        self._scanner = Worker(self)  # the root of a large table takes too long for a step
        self._asked: object = None
        self._winner = NONE
        self.candidates: list[Candidates] = []
        self.column = Chooser(msg("Column, with its best gain"))
        self.gains, self.quality = PlotCard(msg("Gain"), self.column, legend=False), Quality()
        self.gains.title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        take_spare_width(self.column)  # a gain and a name need all that there is
        self.lay_out(self.gains, self.quality)
        self.column.activated.connect(self._choose_column)

    def job(self) -> Job[Study[Growth]]:
        return Job(self.bench.tutor.growth, self.bench.request)

    def show_charts(self, step: int, scene: Scene) -> None:
        self.quality.show_scene(self.study.grown, scene)

    def show_selection(self) -> None:
        """The gains are those of the step's node, or else of the chosen one, or of the root."""
        super().show_selection()
        assert self.scene is not None
        grown = self.study.grown
        node = (self.chosen_node or 0) if self.scene.lit is None else self.scene.lit
        if (job := Job(candidate_gains, grown.tree, node, grown.parameters)) != self._asked:
            self._asked, self._winner = job, int(grown.tree.column[node])
            self._scanner.submit(job, self._take_gains, self.bench.show_error)
        elif self._scanner.progress is None:
            self._draw_gains()

    def _choose_column(self, place: int) -> None:
        name = self.study.grown.problem.inputs.names[self.candidates[place].column]
        self.bench.select(gains_of=name if place else None)

    def _take_gains(self, candidates: list[Candidates]) -> None:
        names = self.study.grown.problem.inputs.names
        found = [each for each in candidates if each.best is not None]
        self.candidates = sorted(
            found, key=lambda each: (each.column != self._winner, -each.gains[each.best])
        )
        self.column.clear()
        self.column.addItems(
            [
                f"{numeral(float(each.gains[each.best]), '.3g')} {names[each.column]}"
                for each in self.candidates
            ]
        )
        self._draw_gains()

    def _draw_gains(self) -> None:
        if not self.candidates:
            self.gains.show_nothing()
            return
        inputs, wanted = self.study.grown.problem.inputs, self.bench.selection.gains_of
        names = [inputs.names[each.column] for each in self.candidates]
        self.column.setCurrentIndex(names.index(wanted) if wanted in names else 0)
        own = self.candidates[self.column.currentIndex()]
        assert own.best is not None
        # Setting the gaps apart has no threshold, and is drawn at the last one.
        last = own.thresholds[np.isfinite(own.thresholds)].max(initial=0)
        points = np.column_stack([np.nan_to_num(own.thresholds, posinf=last), own.gains])
        drawn = points[
            np.union1d(np.arange(0, len(points), 1 + len(points) // _MOST_DRAWN), [own.best])
        ]
        top = max(float(each.gains[each.best or 0]) for each in self.candidates) or 1
        layers: list[Layer] = [
            Line(drawn, "candidate", 1.5),
            Dots(drawn[: 80 * (len(drawn) <= 80)], "candidate", 5),
        ]
        wins = own.column == self._winner != NONE
        layers.append(Dots(points[[own.best]], "accent" if wins else "muted", 12))
        name, is_number = inputs.names[own.column], inputs.categories[own.column] is None
        self.gains.plot.set_titles(
            name if is_number else tr("Labels of {name} sent left", name=name), tr("Gain")
        )
        self.gains.plot.set_extent((*extent_of(drawn)[:2], -0.04 * top, 1.12 * top))
        self.gains.plot.draw(layers)
