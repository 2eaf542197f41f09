"""Training and validation error against k, or against a polynomial's degree."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job
from app.widgets.basics import button, column
from app.widgets.plot import Dots, Layer, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.neighbours.judging_page import JudgingPage
from app.workbenches.neighbours.plane_card import PlaneCard
from app.workbenches.neighbours.region_layers import with_regions
from engine.core.layers import Band
from engine.core.messages import msg, tr
from engine.neighbours.lessons.overfit import PSEUDOCODE, OverfitLesson, overfit_lesson
from engine.neighbours.scores import as_shown, error_title

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench


class OverfitPage(JudgingPage[OverfitLesson]):
    name = "overfit"
    title = msg("Overfit")
    settings_field = "fitting"
    shares = [10_500, 9_500], [10_000, 10_000]

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self._dots: list[Layer] = []
        self._curves: list[Layer] = []
        self.plane = PlaneCard(bench, msg("What it predicts"))
        self.scrub = ScrubPlot(msg("Training and validation error"))
        self.scrub.count_across()
        self.scrub.scrubbed.connect(self._go_to)
        errors = PlotCard(msg("Training and validation error"), plot=self.scrub)
        errors.legend.set_entries(
            [
                ("candidate", msg("own rows")),
                ("rejected", msg("unseen rows ± spread")),
                ("accepted", msg("best")),
            ]
        )
        self.use_button, detail = button(msg("Use this k"), self._use), QWidget()
        column(detail, self.use_button, ...)
        self.arrangement.fill(self.plane, errors)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(detail)

    def job(self) -> Job[OverfitLesson]:
        bench = self.bench
        return self.job_on_data(
            overfit_lesson, bench.learner, bench.splitter, bench.document.fitting
        )

    def show_result(self, result: OverfitLesson) -> None:
        self.bench.show_scene(result.given)
        self.plane.show_data(result.scene)
        self.plane.setVisible(result.scene.plane is not None)
        self.plane.brush.setVisible(result.scene.data.is_painted and not result.is_polynomial)
        self.plane.axes.setVisible(self.plane.axes.isVisibleTo(self) and not result.is_polynomial)
        self._dots, curves = self.plane.dots(), result.curves
        is_stand_in = result.scene.data is not result.given.data
        self.plane.title.show_text(
            tr("A sample curve, as a polynomial needs numbers")
            if is_stand_in
            else tr("What it predicts")
        )
        self.use_button.setVisible(not result.is_polynomial)
        self.borrowed.setVisible(not result.is_polynomial)
        problem = result.scene.problem
        shown = as_shown(curves.errors, problem)
        # The wildest polynomial would flatten all the others.
        top = min(1.3 * shown.max(), 1.6 * shown[0] if result.is_polynomial else np.inf) or 1

        def line(errors: np.ndarray) -> np.ndarray:
            return np.column_stack([curves.candidates, as_shown(errors, problem).clip(0, 2 * top)])

        (across, lows), (_, highs) = (line(each).T for each in curves.band)
        self._curves = [
            Band(across, lows, highs, "rejected", 0.13),
            Line(line(result.training_errors), "candidate", 2.5),
            Line(line(curves.errors), "rejected", 2.5),
            Dots(line(curves.errors)[[curves.best]], "accepted", 13),
        ]
        title = tr("Degree") if result.is_polynomial else tr("Neighbours (k)")
        self.scrub.set_titles(title, error_title(result.scene.problem))
        self.scrub.set_extent(
            (min(curves.candidates) - 0.5, max(curves.candidates) + 0.5, -0.04 * top, top)
        )
        self.player.set_trace(result)

    def show_selection(self) -> None:
        self.plane.show_brush()

    def show_step(self, step: int) -> None:
        lesson = self.result
        assert lesson is not None
        frame, value = lesson.frame(step), self._value
        self.why.explain(frame.lines, *frame.formula)
        self.use_button.setText(tr("Use k = {k} for predicting", k=value))
        picture = lesson.picture(value)
        self.plane.draw(with_regions(self._dots, picture, lesson.scene.plane, self.plane.colours))
        cursor = np.column_stack([[value, value], self.scrub.extent[2:]])
        self.scrub.draw([*self._curves, Line(cursor, "text", 1.5, dashed=True)])

    @property
    def _value(self) -> int:
        assert self.result is not None
        return self.result.curves.candidates[self.result.place_at(self.player.step)]

    def _go_to(self, value: float) -> None:
        assert self.result is not None
        self.player.go_to(int(np.abs(np.array(self.result.curves.candidates) - value).argmin()))

    def _use(self) -> None:
        self.bench.edit(
            msg("Neighbours (k)"), model=self.bench.document.model.changed(k=self._value)
        )
        self.tell_of_the_change()
