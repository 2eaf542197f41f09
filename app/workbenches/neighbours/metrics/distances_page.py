"""Five distances, each worked out step by step on dragged points or typed words."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job
from app.widgets.basics import button, column, label
from app.workbenches.neighbours.metrics.plane_view import PlaneLesson, PlaneView
from app.workbenches.neighbours.metrics.text_view import TextView
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from engine.core.messages import msg
from engine.neighbours.metrics.edits import EditLesson
from engine.neighbours.metrics.examples import (
    LEAST_P,
    MOST_CATEGORIES,
    MOST_CHARACTERS,
    Examples,
    Point,
)
from engine.neighbours.metrics.explaining import DistanceLesson, explain
from engine.neighbours.metrics.geometry import CosineLesson, CosineStep

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_HINTS = {
    "minkowski": msg("Drag A, B and C. With p below 1, the way through C can be a shortcut."),
    "cosine": msg("Drag A and B. Making one longer changes nothing."),
    "jaccard": msg(
        "Type two texts of up to {n} characters. Click a word to go to its step.",
        n=MOST_CHARACTERS["jaccard"],
    ),
    "levenshtein": msg(
        "Type two words of up to {n} letters. Click a cell to see where its number comes from.",
        n=MOST_CHARACTERS["levenshtein"],
    ),
    "hamming": msg(
        "Type two rows of up to {most} values and {n} characters, with commas between the values.",
        most=MOST_CATEGORIES,
        n=MOST_CHARACTERS["hamming"],
    ),
}


class DistancesPage(NeighboursPage[DistanceLesson]):
    name, title, settings_field = "distances", msg("Distances"), "measure"
    other_fields, uses_data = ("examples",), False

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.points, self.texts = PlaneView(), TextView()
        self.texts.hide()
        self.arrangement.addWidget(self.points)
        self.arrangement.addWidget(self.texts)
        self.hint, detail = label(wrap=True), QWidget()
        column(detail, self.hint, ...)
        self.why.set_detail(detail)
        self.restore_button = button(msg("Back to the example"), self._restore)
        column(self.side, self.restore_button, ...)
        self.points.plane.moved.connect(self._move_point)
        self.points.power_chosen.connect(self._choose_power)
        self.texts.typed.connect(self._edit_example)
        self.texts.chosen.connect(self.player.go_to)

    @property
    def _method(self) -> str:
        return self.bench.document.measure.method

    def job(self) -> Job[DistanceLesson]:
        document = self.bench.document
        return Job(explain, document.measure, getattr(document.examples, self._method))

    def show_document(self) -> None:
        example = getattr(self.bench.document.examples, self._method)
        on_texts = self._method in MOST_CHARACTERS
        self.hint.setText(str(_HINTS[self._method]))
        self.restore_button.setVisible(example != getattr(Examples(), self._method))
        self.points.setVisible(not on_texts)
        self.texts.setVisible(on_texts)
        if on_texts:
            self.texts.show_texts(example, MOST_CHARACTERS[self._method])

    def show_result(self, result: DistanceLesson) -> None:
        is_new_kind = type(result) is not type(self.player.trace)
        self.why.code.set_lines(result.pseudocode)
        self.player.pace = 3 if isinstance(result, EditLesson) else 1
        answer = CosineStep.DISTANCE.value if isinstance(result, CosineLesson) else len(result) - 1
        self.player.set_trace(result, answer if is_new_kind else None)

    def show_step(self, step: int) -> None:
        lesson = self.result
        assert lesson is not None
        chapter = lesson.frame(step)
        self.why.explain(chapter.lines, *chapter.formula)
        if isinstance(lesson, PlaneLesson):
            self.points.show_step(lesson, step)
        else:
            self.texts.show_step(lesson, step)

    def show_selection(self) -> None:
        """It shares no selection with the other pages."""

    def _edit_example(self, example: object, gesture: object = None) -> None:
        examples = self.bench.document.examples.changed(**{self._method: example})
        self.bench.edit(msg("Example"), gesture, examples=examples)

    def _restore(self) -> None:
        self._edit_example(getattr(Examples(), self._method))

    def _move_point(self, which: int, place: Point, gesture: object) -> None:
        points = getattr(self.bench.document.examples, self._method)
        self._edit_example([place if at == which else p for at, p in enumerate(points)], gesture)

    def _choose_power(self, p: float, gesture: object) -> None:
        if self._method == "minkowski":
            measure = self.bench.document.measure.with_settings(p=max(round(p, 1), LEAST_P))
            self.bench.edit(msg("Power (p)"), gesture, measure=measure)
