"""A query point, its neighbours, their weights and their vote, over the decision regions."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, button, card, column, label
from app.widgets.line_list import Item, LineList
from app.widgets.plot import Dots, Layer, Line
from app.workbenches.neighbours.column_picker import ColumnPicker
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from app.workbenches.neighbours.plane_card import PlaneCard
from app.workbenches.neighbours.query_form import QueryForm
from app.workbenches.neighbours.region_layers import with_regions
from engine.core.messages import msg, numeral, tr
from engine.neighbours.lessons.vote import PSEUDOCODE, Fitted, Fitter, VoteFrame, VoteLesson
from engine.tables.modelling.target import plain_number

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_MOST_ANSWERS = 12


class PredictPage(NeighboursPage[Fitted]):
    name = "predict"
    title = msg("Predict")
    settings_field = "model"
    shares = [14_000, 6_000], [13_500, 6_500]

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.lesson: VoteLesson | None = None
        self._fitter = Fitter()
        self._dots: list[Layer] = []
        self._backdrop: list[Layer] = []
        self.plane = PlaneCard(bench, msg("Drag the query point"))
        self.neighbours = LineList(msg("Neighbours"), bars=True)
        self.tally, self.tally_title = LineList(msg("Vote"), bars=True), ElidedLabel(role="heading")
        self.tally.fill_height(most_growth=2.2)
        self.neighbours.when_empty = self.tally.when_empty = msg("No neighbour has spoken yet.")
        self.query = QueryForm()
        self.mean_of = ColumnPicker(
            msg("Mean of"), lambda name: bench.try_edit(msg("Mean of"), mean_of=name)
        )
        self.hint = label(wrap=True)
        header = [ElidedLabel(tr("Neighbours’ weights"), "heading"), label(tr("distance"), "muted")]
        self.arrangement.fill(
            self.plane, card(header, self.neighbours), card([self.tally_title], self.tally)
        )
        detail = QWidget()
        parts = label(tr("The query"), "heading"), self.query, self.hint, ...
        column(detail, *parts, spacing=theme.TIGHT)
        predict = button(msg("Predict a new table…"), bench.ask_for_new_rows)
        column(self.side, self.mean_of, predict, ...)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(detail)
        self.plane.scatter.pointed.connect(lambda x, y: bench.select(query=(x, y)))
        self.plane.scatter.picked.connect(self._pick_row)
        self.neighbours.picked.connect(lambda rank: self.player.go_to(rank + 1))
        self.query.typed.connect(
            lambda name, text: bench.select(typed={**bench.selection.typed, name: text})
        )

    def job(self) -> Job[Fitted]:
        return self.job_on_data(self._fitter, self.bench.learner)

    def show_result(self, result: Fitted) -> None:
        scene, document = result.scene, self.bench.document
        self.bench.show_scene(scene)
        if scene is not self.plane.scene:
            self.plane.show_data(scene)
            self._dots = self.plane.dots()
        self.plane.setVisible(scene.plane is not None)
        self._backdrop = with_regions(self._dots, result.regions, scene.plane, self.plane.colours)
        self.mean_of.show_columns(tr("The target"), scene.data.usable, document.mean_of)
        self.mean_of.setVisible(document.model.categories == "mean")
        is_vote = scene.problem.classes is not None
        self.tally_title.show_text(tr("The vote") if is_vote else tr("Values and their weights"))
        hints = [tr("Right-click a point to predict its row.")] if scene.plane else []
        if scene.plane and len(scene.problem.inputs.names) > 2:
            hints.append(tr("The regions hold the other columns at their middle values."))
        notes = *scene.data.notes, *scene.problem.notes
        self.hint.setText("\n".join([*hints, *map(str, notes)]))

    def show_selection(self) -> None:
        assert self.result is not None
        own = self.bench.selection
        self.plane.show_brush()
        self.lesson = VoteLesson(self.result, own.query, own.row, own.typed)
        self.plane.scatter.query = self.lesson.point
        self.query.show_cells(self.lesson.cells)
        self.player.set_trace(self.lesson)

    def show_step(self, step: int) -> None:
        lesson = self.lesson
        assert lesson is not None
        frame, problem = lesson.frame(step), lesson.model.training
        self.why.explain(frame.lines, *frame.formula)
        self.plane.draw([*self._backdrop, *self._marks(lesson, frame, step)])

        def neighbour(rank: int) -> Item:
            answer = problem.answers[lesson.ids[rank]]
            text = tr(
                "{answer}  ·  {which}",
                answer=problem.answer_words(answer),
                which=lesson.about(rank),
            )
            share = lesson.weights[rank] / lesson.weights[0]
            return Item(text, plain_number(lesson.distances[rank]), self._colour(answer), share)

        marked = step - 1 if 0 < step <= frame.taken else None
        self.neighbours.set_lazy_items(frame.taken, neighbour, marked)
        heaviest = sorted(
            frame.tally.items(), key=lambda each: (-each[1], each[0] != lesson.answer)
        )
        self.tally.set_items(
            [
                Item(
                    problem.answer_words(answer), numeral(share, ".0%"), self._colour(answer), share
                )
                for answer, share in heaviest[:_MOST_ANSWERS]
            ]
        )

    def _marks(self, lesson: VoteLesson, frame: VoteFrame, step: int) -> list[Layer]:
        plane = self.plane.scene.plane if self.plane.scene else None
        if plane is None or lesson.point is None:
            return []
        is_decided = step == len(lesson) - 1
        query = np.array([lesson.point])
        if plane.is_curve:
            query[0, 1] = lesson.answer
        ends = plane.points[lesson.ids[: frame.taken]]
        ends = np.where(np.isnan(ends), query, ends)  # a gap is drawn level with the query
        spokes = np.stack([ends, query.repeat(len(ends), axis=0), np.full_like(ends, np.nan)], 1)
        fill = self._colour(lesson.answer) if is_decided else "panel"
        return [
            Line(spokes.reshape(-1, 2), "text", 1.5, opacity=0.6),
            Dots(ends, "text", 13, hollow=True),
            Dots(ends[step - 1 : step] if not is_decided else ends[:0], "accent", 22, hollow=True),
            Dots(query, "text", 26, symbol="star"),
            Dots(query, fill, 17, symbol="star"),
        ]

    def _colour(self, answer: float) -> str:
        colours = self.plane.colours
        return colours.names[int(colours.places(np.array([answer]))[0])]

    def _pick_row(self, place: int) -> None:
        plane = self.plane.scene.plane if self.plane.scene else None
        if plane is not None and place >= 0:
            self.bench.select(row=int(plane.drawn[place]), query=None, typed={})
