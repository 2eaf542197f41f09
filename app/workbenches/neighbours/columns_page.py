"""The curse of dimensionality, and feature selection."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, button, card, column
from app.widgets.line_list import Item, LineList
from app.widgets.plot import Bars, Dots, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.neighbours.judging_page import JudgingPage
from engine.core.messages import msg, tr
from engine.neighbours.lessons.column_steps import PSEUDOCODE, ColumnLesson, ColumnStep
from engine.neighbours.lessons.columns import column_lesson
from engine.neighbours.lessons.curse import DISTANCE_EDGES
from engine.neighbours.scores import as_shown, error_title

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_LISTS = {
    "correlation": msg("Correlation with the target, |r|"),
    "pairs": msg("Correlation with a column that stays, |r|"),
    "pca": msg("Share of the variance"),
}


class ColumnsPage(JudgingPage[ColumnLesson]):
    name = "columns"
    title = msg("Columns")
    settings_field = "selecting"
    shares = [10_500, 9_500], [10_000, 10_000]

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.entries, self.list_title = (
            LineList(msg("Candidates"), bars=True),
            ElidedLabel(role="heading"),
        )
        self.crowding = PlotCard(msg("Distances between rows"))
        self.crowding.plot.set_titles(tr("Distance, against the mean distance"), tr("Pairs, %"))
        self.crowding.legend.set_entries(
            [("faint", msg("without noise")), ("candidate", msg("now"))]
        )
        self._main = QStackedWidget()
        self._main.addWidget(self.crowding)
        self._main.addWidget(card([self.list_title], self.entries))
        self.scrub = ScrubPlot(msg("Validation error"))
        self.scrub.count_across()
        self.scrub.scrubbed.connect(
            lambda at: self.player.go_to(int(np.abs(self._places - at).argmin()))
        )
        errors = PlotCard(msg("Validation error"), plot=self.scrub)
        errors.legend.set_entries([("rejected", msg("the model")), ("muted", msg("a constant"))])
        self.use_button, detail = button(msg("Use these for predicting"), self._use), QWidget()
        column(detail, self.use_button, ...)
        self.arrangement.fill(self._main, errors)
        self.why.set_detail(detail)

    def job(self) -> Job[ColumnLesson]:
        bench = self.bench
        return self.job_on_data(
            column_lesson, bench.learner, bench.splitter, bench.document.selecting
        )

    def show_result(self, result: ColumnLesson) -> None:
        self.bench.show_scene(result.scene)
        self.why.code.set_lines(PSEUDOCODE[result.method])
        self._main.setCurrentIndex(int(result.method != "curse"))
        self.list_title.show_text(
            str(_LISTS.get(result.method, msg("The error of each candidate")))
        )
        self.player.set_trace(result)

    def show_selection(self) -> None:
        """It has no query."""

    def show_step(self, step: int) -> None:
        lesson = self.result
        assert lesson is not None
        frame = lesson.frame(step)
        self.why.explain(frame.lines, *frame.formula)
        self.use_button.setVisible(
            not lesson.scene.data.is_painted and bool(self._own_names(frame))
        )
        self.entries.set_items(
            [
                Item(
                    each.name,
                    each.figure,
                    "accepted" if each.is_taken else "faint",
                    each.share,
                    muted=not each.is_taken,
                )
                for each in frame.entries
            ]
        )
        first = lesson.steps[0].crowding
        if frame.crowding is not None and first is not None:
            tallest = 100 * max(frame.crowding.max(), first.max(), 0.01)
            self.crowding.plot.set_extent((0, DISTANCE_EDGES[-1], 0, 1.05 * tallest))
            before = Bars(DISTANCE_EDGES, 100 * first, "faint", opacity=0.6)
            self.crowding.plot.draw(
                [before, Bars(DISTANCE_EDGES, 100 * frame.crowding, "candidate", opacity=0.85)]
            )
        self._show_errors(lesson, step)

    @property
    def _places(self) -> np.ndarray:
        """Of the steps along the chart. The noise doubles, so its steps are spaced evenly."""
        assert self.result is not None
        counts = [each.count for each in self.result.steps]
        return np.arange(len(counts)) if self.result.method == "curse" else np.array(counts)

    def _show_errors(self, lesson: ColumnLesson, step: int) -> None:
        problem, is_curse, counts = (
            lesson.scene.problem,
            lesson.method == "curse",
            [each.count for each in lesson.steps],
        )
        baseline = float(as_shown(lesson.baseline, problem))
        points = np.column_stack(
            [self._places, as_shown([each.error for each in lesson.steps], problem)]
        )
        left, right = self._places.min() - 0.4, self._places.max() + 0.4
        top = 1.12 * max(points[:, 1].max(), baseline) or 1
        across = tr("Columns of noise") if is_curse else tr("Columns kept")
        self.scrub.set_titles(across, error_title(problem))
        self.scrub.set_extent(
            (left, right, 0, top), (list(map(str, counts)) if is_curse else (), ())
        )
        constant = np.column_stack([[left, right], [baseline] * 2])
        self.scrub.draw(
            [
                Line(constant, "muted", 1.5, dashed=True),
                Line(points, "rejected", opacity=0.25),
                Line(points[: step + 1], "rejected", 2.5),
                Dots(points[: step + 1], "rejected"),
                Dots(points[[counts.index(lesson.frame(step).count)]], "text", 16, hollow=True),
            ]
        )

    def _own_names(self, frame: ColumnStep) -> tuple[str, ...]:
        """Without the added noise."""
        assert self.result is not None
        return tuple(name for name in frame.names if name in self.result.scene.problem.inputs.names)

    def _use(self) -> None:
        assert self.result is not None
        frame = self.result.frame(self.player.step)
        self.bench.edit(
            msg("Columns"), columns=self._own_names(frame), model=frame.learner.parameters
        )
        self.tell_of_the_change()
