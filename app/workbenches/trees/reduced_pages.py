"""Reduced-error pruning on its own, and beside cost-complexity pruning."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, column, row
from app.widgets.plot import Dots, Line, Points, extent_of
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.trees.quality import Quality
from app.workbenches.trees.tree_page import TreePage
from app.workbenches.trees.tree_view import TreeView
from engine.core.messages import msg, tr
from engine.trees.lessons import trials, versus
from engine.trees.lessons.scene import Grown, Scene, leaf_count
from engine.trees.quiz import TrialQuiz
from engine.trees.tree import Floats
from engine.trees.tutor import Study

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench

_POINTS_A_LINE = 300


def _curve(grown: Grown, across: Floats, errors: Floats) -> Points:
    return np.column_stack([across, grown.as_shown(errors)])


def _thinned(points: Points) -> Points:
    return np.vstack([points[:: 1 + len(points) // _POINTS_A_LINE], points[-1]])


class ReducedPage(TreePage[trials.Hearings]):
    name, title, settings_field = "reduced", msg("Reduced error"), "hold_out"
    pseudocode = trials.PSEUDOCODE
    key = quiz_key = (("accent", msg("on trial")), ("", msg("hollow: no validation row")))

    def __init__(self, bench: "TreesBench") -> None:
        super().__init__(bench)
        self._points: Points = np.empty((0, 2))
        self._refused: Points = np.empty((0, 2))  # the errors that cuts not made would have given
        self.errors, self.quality = ScrubPlot(msg("Validation error")), Quality()
        self.errors.count_across()
        errors = PlotCard(msg("Validation error"), plot=self.errors)
        errors.legend.set_entries(
            [("candidate", msg("the tree")), ("rejected", msg("a cut refused"))]
        )
        self.lay_out(errors, self.quality)
        self.errors.scrubbed.connect(lambda trial: self.player.go_to(2 * round(trial)))

    def job(self) -> Job[Study[trials.Hearings]]:
        return Job(self.bench.tutor.hearings, self.bench.request)

    def show_lesson(self) -> None:
        self.player.offer(TrialQuiz(self.lesson))
        errors = self.lesson.errors
        self._points = _curve(self.study.grown, np.arange(len(errors), dtype=float), errors)
        kept = np.flatnonzero(~self.lesson.trials.pruned)
        self._refused = _curve(
            self.study.grown, (kept + 1).astype(float), self.lesson.trials.after[kept]
        )
        self.errors.set_titles(tr("Trials"), self.study.grown.error_title)
        self.errors.set_extent(extent_of(np.vstack([self._points, self._refused]), 0.12))

    def show_charts(self, step: int, scene: Scene) -> None:
        told = self._points if self.player.quiz.running is None else self._points[: step // 2 + 1]
        refused = self._refused[self._refused[:, 0] <= step // 2]
        self.errors.draw(
            [
                Dots(refused[:: 1 + len(refused) // _POINTS_A_LINE], "rejected", 9, symbol="x"),
                Line(_thinned(told), "candidate"),
                Dots(self._points[[step // 2]], "accent", 11),
            ]
        )
        self.quality.show_scene(self.study.grown, scene)


class VersusPage(TreePage[versus.Versus]):
    name, title, settings_field = "versus", msg("Side by side"), "pruning"
    pseudocode, has_room_beside = versus.PSEUDOCODE, False

    def __init__(self, bench: "TreesBench") -> None:
        super().__init__(bench)
        self._curves: list[Points] = []
        self.other, self.titles, body = (
            TreeView(),
            [ElidedLabel(role="heading") for _ in range(2)],
            QWidget(),
        )
        halves = [
            column(None, title, view, spacing=0)
            for title, view in zip(self.titles, (self.tree, self.other), strict=True)
        ]
        both = row(body, *halves, spacing=theme.SMALL)
        for place, half in enumerate(halves):
            half.setStretch(1, 1)
            both.setStretch(place, 1)
        self.errors = PlotCard(msg("Validation error"))
        self.errors.plot.set_logarithmic_across()
        self.errors.legend.set_entries(
            [("accent", msg("cost-complexity")), ("gap", msg("reduced error"))]
        )
        self.lay_out(self.errors, body=body)
        self.other.setAccessibleName(tr("The tree, pruned by reduced error"))
        self.other.picked.connect(lambda node: bench.select(node=node))

    def job(self) -> Job[Study[versus.Versus]]:
        return Job(self.bench.tutor.versus, self.bench.request, self.bench.document.pruning)

    def show_lesson(self) -> None:
        grown, lesson = self.study.grown, self.lesson
        self._curves = [
            _curve(grown, np.log10(lesson.links.path.leaves), lesson.validation),
            _curve(grown, np.log10(lesson.hearings.leaves), lesson.hearings.errors),
        ]
        self.errors.plot.set_titles(tr("Leaves"), grown.error_title)
        self.errors.plot.set_extent(extent_of(np.vstack(self._curves)))

    def show_charts(self, step: int, scene: Scene) -> None:
        assert isinstance(scene, versus.Pairing) and scene.other is not None
        lesson, (first, second) = self.lesson, self._curves
        self.other.show_scene(scene.other)
        self.titles[0].show_text(
            tr("Cost-complexity: {size}", size=leaf_count(lesson.links.path.leaves[scene.cuts]))
        )
        self.titles[1].show_text(
            tr("Reduced error: {size}", size=leaf_count(int(lesson.hearings.leaves[scene.trials])))
        )
        lines = [Line(_thinned(first), "accent"), Line(_thinned(second), "gap")]
        self.errors.plot.draw(
            [
                *lines,
                Dots(first[[scene.cuts]], "accent", 11),
                Dots(second[[scene.trials]], "gap", 11),
            ]
        )

    def show_selection(self) -> None:
        super().show_selection()
        assert isinstance(self.scene, versus.Pairing) and self.scene.other is not None
        node = self.bench.selection.node
        node = node if self.other.is_shown(node) else None
        self.other.show_choice(node, self.journey_in(self.scene.other))
        if self.chosen_node is None and node is not None:
            self.card.show_node(self.scene.tree, node)
