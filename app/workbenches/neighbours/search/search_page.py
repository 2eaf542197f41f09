"""An index is built on the plane and answers the query: what it visits, skips and misses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import column, label
from app.widgets.form import Form
from app.widgets.legend import Entry, Legend
from app.widgets.plot import Dots, Layer, Line
from app.widgets.scrub_plot import ScrubPlot
from app.widgets.swatches import DOT
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from app.workbenches.neighbours.search.even_plane import EvenPlaneCard
from app.workbenches.neighbours.search.washes import washes
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.neighbours.scene import Plane, Scene
from engine.neighbours.search.arrays import Ids
from engine.neighbours.search.lessons.choices import IndexChoice, QuerySettings
from engine.neighbours.search.lessons.plane_lesson import (
    ABSENT,
    MEASURED,
    MISSED,
    NEAREST,
    WAITING,
    Built,
    SearchFrame,
    SearchLesson,
    build_on_plane,
)

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

# The colour, relative size, opacity and symbol of a point in each state.
_LOOKS = {
    ABSENT: ("faint", 0.7, 0.45, "o"),
    WAITING: ("muted", 0.9, 0.8, "o"),
    MEASURED: ("candidate", 1.3, 1, "o"),
    NEAREST: ("accepted", 1.8, 1, "o"),
    MISSED: ("gap", 2.6, 1, "x"),
}


@dataclass(frozen=True, eq=False)
class Indexed:
    scene: Scene
    plane: Plane
    built: Built


def _index(scene: Scene, choice: IndexChoice, progress: Progress) -> Indexed:
    if (plane := scene.plane) is None:
        raise StepglassError(
            msg("Searching needs a column of numbers. Choose one, or choose other data.")
        )
    points = plane.points[plane.drawn]
    return Indexed(scene, plane, build_on_plane(points, plane.extent, choice, progress))


class _CostChart(ScrubPlot):
    def __init__(self) -> None:
        super().__init__(msg("Points measured"), tr("Steps of the query"), tr("Measured"))
        self.count_across()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(6 * theme.WIDE)
        self.setMaximumHeight(12 * theme.WIDE)

    def show_counts(self, counts: Ids, everyone: int, done: int) -> None:
        points, last = (
            np.column_stack([np.arange(len(counts), dtype=float), counts]),
            len(counts) - 1,
        )
        self.set_extent((-0.03 * last, 1.03 * last, -0.05 * everyone, 1.08 * everyone))
        self.draw(
            [
                Line(np.array([[0.0, everyone], [last, everyone]]), "muted", 1.5, dashed=True),
                Line(points, "candidate", opacity=0.25),
                Line(points[: done + 1], "candidate", 3),
                Dots(points[[done]], "candidate", 11),
            ]
        )


class SearchPage(NeighboursPage[Indexed]):
    name = "search"
    title = msg("Search")
    settings_field, other_fields = "search_index", ("search_query",)

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.lesson: SearchLesson | None = None
        self.plane = EvenPlaneCard(bench, msg("Drag the query point"))
        self.plane.scatter.pointed.connect(lambda x, y: bench.select(query=(x, y)))
        self.plane.scatter.picked.connect(
            lambda place: bench.select(search_point=place if place >= 0 else None)
        )
        self.cost = _CostChart()
        self.cost.scrubbed.connect(self._go_to_visit)
        self.form = Form(bench.document.search_query, QuerySettings())
        self.form.edited.connect(
            lambda values, name, gesture: bench.edit(name, gesture, search_query=values)
        )
        column(self.side, self.form, ...)
        self.detail, below = label(wrap=True), QWidget()
        key = Legend(
            [("candidate", msg("this search")), ("muted", msg("brute force"))], False, False
        )
        self.plane.legend.swatches["accepted"] = DOT  # not the circle round them
        self.cost.drawn.connect(key.imitate)
        column(below, self.cost, key, self.detail, ...).setStretch(0, 100)
        self.why.set_detail(below)
        self.arrangement.fill(self.plane)
        self.arrangement.charts.hide()  # the plane needs the room

    def job(self) -> Job[Indexed]:
        return self.job_on_data(_index, self.bench.document.search_index)

    def show_document(self) -> None:
        self.form.show_values(self.bench.document.search_query)

    def show_result(self, result: Indexed) -> None:
        self.plane.show_data(result.scene)
        self.why.code.set_lines(result.built.story.pseudocode)
        self._ask(result.built)

    def show_selection(self) -> None:
        assert self.result is not None
        self.bench.show_scene(self.result.scene)
        self.plane.show_brush()
        if not self._ask(self.result.built):
            self.show_step(self.player.step)

    def show_step(self, step: int) -> None:
        lesson = self.lesson
        assert lesson is not None and self.result is not None
        frame, done, plane = lesson.frame(step), lesson.visits_by(step), self.result.plane
        self.why.explain(frame.lines, *frame.formula)
        picked = self.bench.selection.search_point
        picked = picked if picked is not None and picked < len(plane.drawn) else None
        hint = msg("Right-click a point to see what the search did with it.")
        self.detail.setText(str(hint if picked is None else lesson.about(picked)))
        self.plane.draw(_layers(frame, plane, lesson.asked[0], picked))
        self.plane.legend.set_entries(_key(frame))
        self.cost.show_counts(lesson.measured, len(plane.drawn), done)

    def _ask(self, built: Built) -> bool:
        """Whether the query was new. One takes milliseconds, so it needs no job."""
        query = self.bench.selection.query or built.usual_query
        asked, old = (query, self.bench.document.search_query.k), self.lesson
        if old is not None and old.built is built and old.asked == asked:
            return False
        self.lesson, self.plane.scatter.query = SearchLesson(built, *asked), query
        self.player.set_trace(self.lesson)
        return True

    def _go_to_visit(self, visits: float) -> None:
        assert self.lesson is not None
        self.player.go_to(self.lesson.step_of(round(visits)))


def _layers(
    frame: SearchFrame, plane: Plane, query: tuple[float, float], picked: int | None
) -> list[Layer]:
    points, star = plane.points[plane.drawn], np.array([query])
    size = float(np.clip(24 / len(points) ** 0.24, 3.5, 9))
    return [
        washes({"rejected": frame.skipped, "candidate": frame.opened}, plane.extent),
        Line(frame.structure, "faint", 1),
        Line(frame.fresh, "rejected" if frame.is_skip else "accent", 2),
        Line(frame.reach, "accepted", 2, dashed=True),
        *(
            Dots(points[frame.states == state], colour, size * growth, opacity, symbol)
            for state, (colour, growth, opacity, symbol) in _LOOKS.items()
        ),
        Dots(frame.marks, "accent", 13, symbol="d", hollow=True),
        Dots(points[[] if picked is None else [picked]], "chosen", 20, hollow=True),
        Dots(star, "text", 26, symbol="star"),
        Dots(star, "panel", 17, symbol="star"),
    ]


def _key(frame: SearchFrame) -> list[Entry]:
    key = [("accepted", msg("nearest")), ("candidate", msg("measured"))]
    if frame.skipped:
        key.append(("rejected", msg("out of reach")))
    if MISSED in frame.states:
        key.append(("gap", msg("overlooked")))
    return key if NEAREST in frame.states else [("accent", msg("new in this step"))]
