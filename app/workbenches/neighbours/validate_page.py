"""Fold by fold: which rows train, which are tested, and how the model does."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QStackedWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, card
from app.widgets.confusion_view import ConfusionView
from app.widgets.plot import Dots, Layer, Line, Picture, Plot, extent_of
from app.widgets.plot_card import PlotCard
from app.workbenches.neighbours.column_picker import ColumnPicker
from app.workbenches.neighbours.judging_page import JudgingPage
from app.workbenches.neighbours.plane_card import PlaneCard
from app.workbenches.neighbours.score_table import ScoreTable
from engine.core.messages import msg, tr
from engine.neighbours.lessons.folds import PSEUDOCODE, FoldFrame, FoldLesson, fold_lesson
from engine.neighbours.scores import positive_class
from engine.tables.modelling.target import confusion

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_MOST_DOTS, _MOST_CLASSES = 1500, 100
_USES = {"inset": 255, "faint": 130, "accent": 255}  # unused, trains, tests; and how opaque


class ValidatePage(JudgingPage[FoldLesson]):
    name = "validate"
    title = msg("Validate")
    settings_field, other_fields = "splitting", ("split_by",)
    shares = [11_500, 8_500], [12_000, 8_000]

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.plane, self.scores = PlaneCard(bench, msg("Tested rows")), ScoreTable()
        self.stripes = PlotCard(msg("The folds"), plot=FoldPlot(self))
        self.stripes.legend.set_entries([("faint", msg("trains")), ("accent", msg("is tested"))])
        self.confusion, self.outcome_title = ConfusionView(), ElidedLabel(role="heading")
        self.against_truth = Plot(msg("Predictions against the truth"), tr("True"), tr("Predicted"))
        self._outcomes = QStackedWidget()
        self._outcomes.addWidget(self.confusion)
        self._outcomes.addWidget(self.against_truth)
        self.split_by = ColumnPicker(
            msg("By"), lambda name: bench.edit(msg("Split by"), split_by=name)
        )
        self.split_by.hide()
        self.side_layout.insertWidget(0, self.split_by)
        self.arrangement.fill(self.plane, self.stripes, card([self.outcome_title], self._outcomes))
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.scores)

    def job(self) -> Job[FoldLesson]:
        return self.job_on_data(fold_lesson, self.bench.learner, self.bench.splitter)

    def show_document(self) -> None:
        super().show_document()
        document = self.bench.document
        usual = tr("The first date") if document.splitting.split == "time" else tr("Choose…")
        self.split_by.show_columns(usual, self.bench.column_names, document.split_by)
        self.split_by.setVisible(document.splitting.needs_column)

    def show_result(self, result: FoldLesson) -> None:
        self.bench.show_scene(result.scene)
        self.show_document()
        self.plane.show_data(result.scene)
        self.plane.setVisible(result.scene.plane is not None)
        self.player.set_trace(result)

    def show_selection(self) -> None:
        self.plane.show_brush()

    def show_step(self, step: int) -> None:
        lesson = self.result
        assert lesson is not None
        frame, problem = lesson.frame(step), lesson.scene.problem
        self.why.explain(frame.lines, *frame.formula)
        positive, note = positive_class(problem), ""
        if positive is not None:
            note = tr("“{name}” counts as positive.", name=problem.answer_words(positive))
        elif problem.classes is not None:
            note = tr("Precision, recall and F1 are means over the classes.")
        self.scores.show_figures(frame.figures, note, frame.fold is None)
        self._show_plane(lesson, frame)
        self._show_stripes(lesson, frame)
        self._show_outcomes(lesson, frame)

    def _show_plane(self, lesson: FoldLesson, frame: FoldFrame) -> None:
        plane, (tested, wrong) = lesson.scene.plane, lesson.outcomes(frame)
        if plane is None:
            return
        layers: list[Layer] = []
        if frame.fold is not None:
            train, tested = lesson.validation.folds.rows(frame.fold)
            layers += self.plane.dots(train, 0.3)
        wrong = np.intersect1d(np.intersect1d(wrong, tested), plane.drawn)
        layers += [*self.plane.dots(tested), Dots(plane.points[wrong], "rejected", 15, hollow=True)]
        if plane.is_curve and lesson.scene.problem.classes is None:
            own = np.intersect1d(tested, plane.drawn)
            guesses = np.column_stack([plane.points[own, 0], lesson.validation.predicted[own]])
            layers.append(Dots(guesses, "text", 4, symbol="s"))
        self.plane.title.show_text(
            tr("Every tested row") if frame.fold is None else tr("Bright rows are tested")
        )
        rings = [("rejected", msg("predicted wrongly"))] if lesson.scene.problem.classes else []
        if plane.is_curve and not rings:
            rings = [("text", msg("predicted"))]
        elif frame.fold is not None and not rings:  # among shades, paleness is hard to see
            own = np.intersect1d(tested, plane.drawn)
            layers.append(Dots(plane.points[own], "text", 9, hollow=True))
            rings = [("text", msg("tested"))]
        self.plane.legend.set_entries([*self.plane.colours.key, *rings])
        self.plane.draw(layers)

    def _show_stripes(self, lesson: FoldLesson, frame: FoldFrame) -> None:
        folds, rows, document = (
            len(lesson.validation.folds),
            len(lesson.scene.problem),
            self.bench.document,
        )
        colours = [(QColor(theme.colour(name)), alpha) for name, alpha in _USES.items()]
        table = np.array([(c.red(), c.green(), c.blue(), alpha) for c, alpha in colours], np.uint8)
        layers: list[Layer] = [Picture(table[lesson.stripes], (0, rows, 0.5, folds + 0.5))]
        if frame.fold is not None:
            low, high = frame.fold + 0.5, frame.fold + 1.5
            outline = [(0, low), (rows, low), (rows, high), (0, high), (0, low)]
            layers.append(Line(np.array(outline, float), "text", 3))
        by = document.split_by if document.splitting.needs_column else None
        by = lesson.scene.target_words if document.splitting.split == "stratified" else by
        plot = self.stripes.plot
        plot.set_titles(tr("Rows, by {name}", name=by) if by else tr("Rows"), tr("Fold"))
        plot.count_up()
        plot.set_extent((-0.01 * rows, 1.04 * rows, 0.4, folds + 0.6))
        plot.draw(layers)

    def _show_outcomes(self, lesson: FoldLesson, frame: FoldFrame) -> None:
        problem, rows = lesson.scene.problem, lesson.outcomes(frame)[0]
        truth, predicted = problem.answers[rows], lesson.validation.predicted[rows]
        if problem.classes is not None:
            shown = problem.classes[:_MOST_CLASSES]
            within = np.maximum(truth, predicted) < len(shown)
            counts = confusion(truth[within], predicted[within], len(shown))
            self.confusion.show_counts(counts, shown, tr("true ↓  predicted →"))
            self.outcome_title.show_text(tr("Confusion matrix"))
            self._outcomes.setCurrentWidget(self.confusion)
            return
        low, high = extent_of(np.column_stack([problem.answers] * 2))[:2]
        points = np.column_stack([truth, predicted])[:: 1 + len(rows) // _MOST_DOTS]
        diagonal = Line(np.array([[low, low], [high, high]]), "faint")
        self.against_truth.set_extent((low, high, low, high))
        self.against_truth.draw([diagonal, Dots(points, "candidate", 5, 0.7)])
        self.outcome_title.show_text(tr("Predicted against true"))
        self._outcomes.setCurrentWidget(self.against_truth)


class FoldPlot(Plot):
    """A click goes to a fold."""

    def __init__(self, page: ValidatePage) -> None:
        super().__init__(msg("The folds"))
        self._player = page.player

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._player.go_to(round(self.to_values(event.position())[1]) - 1)
