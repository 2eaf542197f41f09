"""A cascade on marked photos: what it finds, its false boxes, and its misses."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import ElidedLabel, button, card, column, frame, label
from app.widgets.legend import Legend
from app.widgets.marks import draw_box, draw_tag
from app.widgets.plot import Dots, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.detector.training.box_editor import BoxEditor
from app.workbenches.detector.training.examples import photos_to_test
from app.workbenches.detector.training.galleries import Gallery, Tile
from app.workbenches.detector.training.inputs import with_new
from engine.core.messages import counted, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.images import read_image
from engine.vision.annotations import Marked
from engine.vision.evaluation import Case, Evaluation
from engine.vision.evaluation_lesson import PSEUDOCODE, EvaluationLesson
from engine.vision.training.samples import mistake_at

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench


def _mistakes(photos: Sequence[Marked], cases: Sequence[Case], progress: Progress) -> list[Source]:
    mistakes = []
    for photo in sorted({case.photo for case in cases}):
        pixels = read_image(photos[photo].source, progress)
        mistakes += [mistake_at(pixels, case.box) for case in cases if case.photo == photo]
    return mistakes


class EvaluatePage(Page["DetectorBench", Evaluation]):
    name = "evaluate"
    title = msg("Evaluate")
    settings_field = "test_settings"

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self._false: list[int] = []  # places among the boxes
        self._keeps_photo = False
        self.editor = BoxEditor(self.arrangement.enlarge_button())
        self.editor.paint_more = self._paint_boxes
        self.editor.edited.connect(self._edit_boxes)
        self.editor.turned.connect(self._turn_to_photo)
        key = [("candidate", msg("marked object")), ("accepted", msg("found it"))]
        main = frame("card")
        legend = Legend([*key, ("rejected", msg("false box")), ("gap", msg("missed"))], True)
        column(main, self.editor, legend, spacing=theme.TIGHT, margin=theme.SMALL)
        title = msg("Found against false")
        self.scrub = ScrubPlot(title, tr("False boxes"), tr("Objects found, %"))
        self.scrub.count_across()
        self.scrub.scrubbed.connect(self._go_to_false_boxes)
        self.misses, self.misses_title = Gallery(msg("Misses"), 72), ElidedLabel(role="heading")
        self.misses.when_empty = msg("No object was missed.")
        self.misses.picked.connect(self._show_miss)
        self.false_boxes = Gallery(msg("False boxes"))
        self.misses.fills = self.false_boxes.fills = True
        self.false_boxes.when_empty = msg("None so far.")
        self.false_boxes.picked.connect(lambda place: self.player.go_to(self._false[place] + 1))
        self.send_button = button(msg("Train against them"), self._send_back)
        self.send_button.setToolTip(tr("Adds those that touch no object to the negatives."))
        detail = QWidget()
        self.flattery = label(
            tr("The Train page has some of these photos, so this may flatter."),
            "warning",
            wrap=True,
        )
        parts = self.flattery, label(tr("False boxes"), "heading"), self.false_boxes
        column(detail, *parts, self.send_button, spacing=theme.TIGHT).setStretch(2, 1)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(detail)
        curve = PlotCard(title, plot=self.scrub, legend=False)
        self.arrangement.fill(main, curve, card([self.misses_title], self.misses))

    def job(self) -> Job[Evaluation]:
        return self.bench.examiner.job()

    def show_document(self) -> None:
        document = self.bench.document
        self.editor.show_photos(photos := photos_to_test(document))
        seen = {each.source for each in document.own_samples.positives if each.boxes}
        is_own = isinstance(document.cascade, Source)
        self.flattery.setVisible(is_own and any(each.source in seen for each in photos))

    def show_result(self, result: Evaluation) -> None:
        self._false = [at for at, case in enumerate(result.boxes) if case.target is None]
        self.bench.input_panel.show_facts(result.cascade)
        self.misses_title.show_text(tr("Missed: {n:,}", n=len(result.misses)))
        self.misses.show_tiles(len(result.misses), lambda at: self._tile(result.misses[at]))
        self._keeps_photo = True  # the user may be drawing on it
        self.player.set_trace(EvaluationLesson(result))
        self._keeps_photo = False

    def show_step(self, step: int) -> None:
        result = self.result
        assert result is not None and self.player.trace is not None
        chapter, taken = self.player.trace.frame(step), min(step, len(result.boxes))
        self.why.explain(chapter.lines, *chapter.formula)
        if not self._keeps_photo and result.photos == self.editor.photos:
            shown = result.boxes[step - 1 : step] if step <= taken else result.misses
            self.editor.show_photos(result.photos, shown[0].photo if shown else 0)
        points = (result.curve * (1, 100 / max(result.objects, 1))).astype(float)
        widest = max(points[-1, 0], 2)
        self.scrub.set_extent((-0.04 * widest, 1.04 * widest, -5, 105))
        so_far = Line(points[: taken + 1], "accepted", 3), Dots(points[[taken]], "accent", 12)
        self.scrub.draw([Line(points, "faint"), *so_far])
        false = int(result.curve[taken, 0])
        marked = false - 1 if self._false[:false][-1:] == [step - 1] else None
        self.false_boxes.show_tiles(
            false, lambda at: self._tile(result.boxes[self._false[at]]), marked
        )
        self.send_button.setVisible(bool(self._strays()))
        self.editor.view.update()
        self.show_selection()

    def show_selection(self) -> None:
        step, photo = self.bench.selection.test_photo or (None, None)
        if step == self.player.step:
            self.editor.show_photos(self.editor.photos, photo)

    def _turn_to_photo(self, photo: int) -> None:
        self.bench.select(test_photo=(self.player.step, photo))

    def _tile(self, case: Case) -> Tile:
        assert self.result is not None
        return Tile(case.close_up, self.result.photos[case.photo].source.name)

    def _strays(self) -> list[Case]:
        """A loose box on a real object must not become a negative."""
        assert self.result is not None
        boxes = self.result.boxes[: self.player.step]
        is_own = isinstance(self.bench.document.cascade, Source)
        return [case for case in boxes if is_own and case.overlap < 0.1 and case.target is None]

    def _send_back(self) -> None:
        assert self.result is not None
        bench, strays = self.bench, self._strays()
        job = Job(_mistakes, self.result.photos, strays)
        send = partial(bench.opener.submit, job, bench.coach.send_back, bench.show_error)
        question = counted(
            "Is this {n:,} box really not the object? An unmarked object would spoil the training.",
            "Is none of these {n:,} the object? An unmarked object would spoil the training.",
            len(strays),
        )
        bench.banner.show_notice(question, [(msg("Train against them"), send)])

    def _show_miss(self, place: int) -> None:
        assert self.result is not None
        self.player.to_end()
        self._turn_to_photo(self.result.misses[place].photo)

    def _go_to_false_boxes(self, count: float) -> None:
        """To the last box before one false box too many."""
        allowed = max(round(count), 0)
        self.player.go_to(self._false[allowed] if allowed < len(self._false) else 10**9)

    def _edit_boxes(self, old: Marked, new: Marked, gesture: object) -> None:
        photos = [new if each == old else each for each in self.editor.photos]
        document = self.bench.document
        others = () if document.test_set == "own" else document.own_tests
        self.bench.examiner.set_photos(with_new(photos, others), gesture)

    def _paint_boxes(self, painter: QPainter) -> None:
        result, step, marks = self.result, self.player.step, theme.ON_PICTURES
        photo = self.editor.photos[self.editor.number].source
        if result is None:
            return
        cases = [*result.boxes[:step], *(result.misses if step > len(result.boxes) else ())]
        for at, case in enumerate(cases):
            if result.photos[case.photo].source == photo:
                colour = marks.accepted if case.target else marks.rejected
                tag = tr("box {n:,}", n=step) if at == step - 1 else ""
                if case.score is None:
                    colour, tag = marks.gap, tr("missed")
                self._draw_case(painter, case, colour, tag)

    def _draw_case(self, painter: QPainter, case: Case, colour: str, tag: str) -> None:
        rect = self.editor.view.to_screen().mapRect(QRectF(*case.box))
        draw_box(painter, rect, colour)
        if tag:
            draw_tag(painter, rect.topLeft(), tag, colour)
