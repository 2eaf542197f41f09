"""The Prune page: cost-complexity pruning, with the error curves that choose α."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from app.shell.jobs import Job
from app.widgets.basics import Chooser, button
from app.widgets.plot import Dots, Layer, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.trees.quality import Quality
from app.workbenches.trees.quiz_pins import Pins
from app.workbenches.trees.tree_page import TreePage
from engine.core.messages import Message, msg, tr
from engine.trees.lessons.error_chart import ErrorChart, error_chart
from engine.trees.lessons.scene import Scene
from engine.trees.lessons.weakest_link import PSEUDOCODE, WeakestLinks
from engine.trees.quiz import LinkQuiz
from engine.trees.tree import NONE
from engine.trees.tutor import Study
from engine.trees.walking import leaves

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench


class PrunePage(TreePage[WeakestLinks]):
    name, title, settings_field = "prune", msg("Prune"), "pruning"
    pseudocode, key = PSEUDOCODE, (("gap", msg("weak link")), ("accent", msg("next cut")))
    quiz_key = (("accent", msg("last cut")),)

    def __init__(self, bench: "TreesBench") -> None:
        self.cut_button = button(msg("Cut"), self._cut, role="small")
        super().__init__(bench, self.cut_button)
        self.pins = Pins(self.tree, self.player.quiz)
        self._chosen_in: object = None
        self._chart: ErrorChart | None = None
        self._by_alpha = False  # as the chart was made
        self._layers: list[Layer] = []
        self.errors, self.against = ScrubPlot(msg("Error")), Chooser(msg("Error against"), 7)
        self.errors.set_logarithmic_across()
        self.against.addItems([tr("by leaves"), tr("by α")])
        self.errors_card, self.quality = (
            PlotCard(msg("Error"), self.against, plot=self.errors),
            Quality(),
        )
        self.chosen_button = button(msg("Go to the chosen tree"), self._go_to_chosen)
        self.undo_cuts = button(
            msg("Forget my cuts"), lambda: bench.edit(msg("Forget cuts"), cuts=())
        )
        self.lay_out(self.errors_card, self.quality, side=[self.chosen_button, self.undo_cuts])
        self.against.activated.connect(lambda place: bench.select(by_alpha=place == 1))
        self.errors.scrubbed.connect(self._scrub)

    def job(self) -> Job[Study[WeakestLinks]]:
        bench, document = self.bench, self.bench.document
        return Job(
            bench.tutor.links,
            bench.request,
            document.pruning,
            (document.cut_in, dict(document.cuts)),
        )

    def opening_step(self) -> int | None:
        is_new, self._chosen_in = self._chosen_in is not self.lesson.curves, self.lesson.curves
        return self.lesson.curves.chosen if is_new else self.player.step

    def own_notes(self) -> Sequence[Message]:
        return self.lesson.curves.notes

    def show_lesson(self) -> None:
        self.player.offer(LinkQuiz(self.lesson))
        self._make_chart()

    def _make_chart(self) -> None:
        self._by_alpha = by_alpha = self.bench.selection.by_alpha
        self.against.setCurrentIndex(int(by_alpha))
        self._chart = chart = error_chart(self.lesson, by_alpha)
        self.undo_cuts.setVisible(bool(self.lesson.by_hand))
        curves = self.lesson.curves
        judge = curves.judge if curves.folds is None else msg("cross-validated")
        self.errors_card.legend.set_entries(
            [
                ("faint", msg("training")),
                ("accent", judge),
                ("muted", msg("baseline")),
                ("accepted", msg("the chosen tree")),
            ]
        )
        self.errors.set_titles(tr("α") if by_alpha else tr("Leaves"), self.study.grown.error_title)
        self.errors.set_extent(chart.extent)
        self._layers = [
            Line(chart.spread, "accent", 1, opacity=0.3),
            Line(chart.baseline, "muted", 1, dashed=True),
            Line(chart.training, "faint"),
            Line(chart.held_out, "accent"),
            Dots(chart.points[[self.lesson.curves.chosen]], "accepted", 15, symbol="star"),
        ]

    def show_charts(self, step: int, scene: Scene) -> None:
        assert self._chart is not None
        x, (bottom, top) = self._chart.points[step, 0], self._chart.extent[2:]
        if self.lesson.by_hand and not self._by_alpha:
            x = np.log10(leaves(scene.tree, scene.closed).sum())
        self.errors.draw([*self._layers, Line(np.array([[x, bottom], [x, top]]), "text", 1)])
        self.quality.show_scene(self.study.grown, scene)

    def ratio_of(self, node: int) -> Sequence[Message]:
        assert self.scene is not None
        is_leaf = self.scene.closed[node] or self.scene.tree.left[node] == NONE
        return (
            ()
            if is_leaf or self.player.quiz.is_open
            else (msg("This node’s ratio:"), *self.lesson.ratio_of(node, self.scene.closed)[1:])
        )

    def show_selection(self) -> None:
        super().show_selection()
        node, scene = self.chosen_node, self.scene
        assert scene is not None
        if self._by_alpha != self.bench.selection.by_alpha:
            self._make_chart()
            self.show_charts(self.player.step, scene)
        self.cut_button.setVisible(node is not None and bool(scene.tree.left[node] != NONE))
        self.cut_button.setText(
            tr("Restore") if node is not None and scene.closed[node] else tr("Cut")
        )

    def _cut(self) -> None:
        node, scene = self.chosen_node, self.scene
        if node is not None and scene is not None:
            cuts, cut = dict(self.lesson.by_hand), not scene.closed[node]
            if (
                cuts.pop(node, None) is None
                or self.lesson.path.closed_at(self.player.step)[node] != cut
            ):
                cuts[node] = cut
            self.bench.edit(
                msg("Cut") if cut else msg("Restore"),
                cut_in=self.study.grown.signature,
                cuts=tuple(cuts.items()),
            )

    def _go_to_chosen(self) -> None:
        if self.result is not None:
            self.player.go_to(self.lesson.curves.chosen)
            self.tree.fit_what_is_left()

    def _scrub(self, x: float) -> None:
        if self._chart is not None:
            self.player.go_to(int(np.abs(self._chart.points[:, 0] - x).argmin()))
