"""The cascade, stage by stage: windows thin out, and the survivors merge into boxes."""

import time
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from app.shell import theme
from app.widgets.basics import Chooser, card, label, switch
from app.widgets.images import as_qimage
from app.widgets.legend import Entry, HeatScale
from app.widgets.marks import draw_box, draw_outlines, draw_tag
from app.workbenches.detector.analysis import Analysis
from app.workbenches.detector.detector_page import DetectorPage
from app.workbenches.detector.funnel import Funnel
from app.workbenches.detector.inspector import Inspector
from app.workbenches.detector.stage_words import pseudocode, why_of
from app.workbenches.detector.window_view import WindowView, heat_colours
from engine.core.messages import msg, numeral, tr
from engine.vision.crowd import JUST_EMPTIED, Crowd
from engine.vision.depth_map import DepthMap, depth_map
from engine.vision.evaluator import TESTED
from engine.vision.quiz import StageQuiz
from engine.vision.scan import Scan
from engine.vision.stage_trace import MOST_HITS_SHOWN, MOST_OUTLINES, Phase, StageFrame

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_VEIL = QColor(8, 10, 16, 135)
_MOST_TAGS = 60
_SECONDS_BETWEEN_LIVE_DETAILS = 0.15
_SELECTED: Entry = ("chosen", msg("selected window"))
_LEGENDS: dict[Phase, list[Entry]] = {
    Phase.ALL: [("candidate", msg("centres of windows")), _SELECTED],
    Phase.DISMISS: [("candidate", msg("still alive")), ("rejected", msg("dismissed")), _SELECTED],
    Phase.STAGE: [("candidate", msg("still alive")), ("rejected", msg("just rejected")), _SELECTED],
    Phase.LEAN: [("candidate", msg("passed every stage")), _SELECTED],
    Phase.GROUP: [("accepted", msg("group kept")), ("rejected", msg("group dropped")), _SELECTED],
    Phase.BOXES: [("accepted", msg("found (number: confidence)")), _SELECTED],
}


class StagesPage(DetectorPage):
    name = "stages"
    title = msg("Stages")

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self.frame: StageFrame | None = None
        self.heat: DepthMap | None = None
        self._picture_only, self._details_due = False, 0.0
        self._heat_for: object = None
        self._heat_image: QImage | None = None
        self._heat_stages = 0  # how deep the image tells
        self.view = WindowView(self, msg("The picture"), self._paint_picture)
        self.heat_view = WindowView(self, msg("Heat map"), self._paint_heat)
        self.heat_switch = switch(
            msg("Heat map"),
            msg("Lay the heat map over the picture."),
            lambda on: bench.select(heat_on_picture=on),
        )
        self.heat_sizes = Chooser(msg("Window size of the heat map"), letters=8)
        self.heat_sizes.activated.connect(
            lambda: bench.select(heat_size=self.heat_sizes.currentData())
        )
        self.heat_scale, self.picture_scale = HeatScale(), HeatScale()
        self.funnel = Funnel()
        self.funnel.chart.picked.connect(self._go_to_stage)
        self.inspector = Inspector(self)
        self.why.set_detail(self.inspector)
        self.player.quiz.changed.connect(self.show_selection)
        heat_card = card(
            [label(tr("Depth reached"), "heading"), ..., self.heat_sizes],
            self.heat_view,
            self.heat_scale,
        )
        self.arrangement.fill(
            self.picture_card(self.view, self.heat_switch, second_key=self.picture_scale),
            self.funnel.card,
            heat_card,
        )

    def show_result(self, result: Analysis) -> None:
        # While frames keep coming, only the picture follows each; nobody reads numbers that fast.
        now = time.monotonic()
        self._picture_only = self.bench.live.running and now < self._details_due
        self.show_photo(self.view, result.photo.copies)
        if not self._picture_only:
            self._details_due = now + _SECONDS_BETWEEN_LIVE_DETAILS
            self.heat_view.set_picture_size(*result.photo.pixels.shape[1::-1])
            self._offer_heat_sizes(result.detection.scan)
            self.funnel.show_detection(result.detection)
            self.why.code.set_lines(pseudocode(result.detection))
            self._offer_quiz()
        self.player.set_trace(result.detection.trace)

    def show_step(self, step: int) -> None:
        self.frame = self.analysis.detection.trace.frame(step)
        if not self._picture_only:
            self.funnel.show_frame(self.analysis.detection, self.frame)
        self._show_frame(self.frame)
        if self.player.quiz.running is not None:
            self.heat_view.update()

    def _offer_quiz(self) -> None:
        report, offered = self.report, self.player.quiz.offered
        if report is None:
            self.player.offer(None)
        elif not isinstance(offered, StageQuiz) or offered.report is not report:
            self.player.offer(StageQuiz(self.analysis.detection, report))

    def show_selection(self) -> None:
        assert self.frame is not None
        was_open = self.player.quiz.is_open
        if not self._picture_only:
            self._offer_quiz()
        if was_open and not self.player.quiz.is_open:  # the same question, of another window
            self.player.quiz.ask(self.player.step + 1)
        self._follow_heat_choice()
        self._show_frame(self.frame)
        if not self._picture_only:
            self.heat_view.update()

    def _show_frame(self, frame: StageFrame) -> None:
        on_picture, photo = self.bench.selection.heat_on_picture, self.analysis.photo
        self.heat_switch.setChecked(on_picture)
        self.picture_scale.setVisible(on_picture)
        self.legend.set_entries([_SELECTED] if on_picture else _LEGENDS[frame.phase])
        # In grey under the marks, whose colours a photo's own would drown.
        in_colour = frame.phase is Phase.BOXES and not on_picture
        self.view.set_picture(photo.copies if in_colour else photo.grey_copies)
        if not self._picture_only:
            lines, formula = why_of(self.analysis.detection, frame, self.report)
            self.why.explain(lines, *formula)
            quiz = self.player.quiz.running
            told = quiz.stages_told(frame) if isinstance(quiz, StageQuiz) else None
            marked = frame.stage - 1 if frame.phase is Phase.STAGE else None
            self.inspector.show_window(marked, told)

    def _offer_heat_sizes(self, scan: Scan) -> None:
        for scale in (self.heat_scale, self.picture_scale):
            scale.set_ends(tr("Stages passed: 0"), str(scan.stage_count))
        sizes = [None, *dict.fromkeys(level.box_width for level in scan.levels)]
        if sizes != [self.heat_sizes.itemData(index) for index in range(self.heat_sizes.count())]:
            self.heat_sizes.clear()
            for size in sizes:
                self.heat_sizes.addItem(
                    tr("{size} px", size=size) if size else tr("All sizes"), size
                )

    def _go_to_stage(self, stage: int) -> None:
        self.player.go_to(self.analysis.detection.trace.step_of_stage(stage) if stage else 0)

    def _follow_heat_choice(self) -> None:
        scan, size = self.analysis.detection.scan, self.bench.selection.heat_size
        level = None
        if size is not None and scan.levels:
            level = min(
                range(len(scan.levels)), key=lambda each: abs(scan.levels[each].box_width - size)
            )
        if self._heat_for != (scan, level):
            self._heat_for, self._heat_image = (scan, level), None
            self.heat = self.analysis.depth if level is None else depth_map(scan, level)
            self.heat_view.only_level = level
            self.heat_sizes.setCurrentIndex(
                0 if level is None else self.heat_sizes.findData(scan.levels[level].box_width)
            )

    def _draw_heat(self, view: WindowView, painter: QPainter, opacity: float) -> None:
        assert self.heat is not None and self.frame is not None
        stages = self.analysis.detection.scan.stage_count
        told = stages if self.player.quiz.running is None else self.frame.stage
        if self._heat_image is None or told != self._heat_stages:
            self._heat_stages, colours = told, heat_colours(stages)
            colours = colours[: TESTED + told] + [colours[TESTED + told]] * (stages + 1 - told)
            self._heat_image = as_qimage(self.heat.fates, colours)
        painter.setOpacity(opacity)
        view.draw_cells(painter, self.heat.area, self._heat_image)
        painter.setOpacity(1)

    def _paint_heat(self, painter: QPainter) -> None:
        painter.fillRect(
            self.heat_view.to_screen().mapRect(self.heat_view.picture_rect), theme.heat_colour(0)
        )
        self._draw_heat(self.heat_view, painter, 1)

    def _paint_picture(self, painter: QPainter) -> None:
        frame = self.frame
        assert frame is not None
        if self.bench.selection.heat_on_picture:
            self._draw_heat(self.view, painter, 0.72)
        elif frame.phase is not Phase.BOXES:
            self._paint_windows(painter, frame)
        if frame.phase is Phase.BOXES:
            self._paint_boxes(painter)

    def _paint_windows(self, painter: QPainter, frame: StageFrame) -> None:
        marks, to_screen = theme.ON_PICTURES, self.view.to_screen()
        painter.fillRect(to_screen.mapRect(self.view.picture_rect), _VEIL)
        if (
            frame.phase in (Phase.ALL, Phase.DISMISS, Phase.STAGE)
            and frame.entering > MOST_OUTLINES
        ):
            crowd = self.analysis.crowd
            self.view.draw_cells(painter, crowd.area, _crowd_image(crowd, frame))
        opacity = 0.9 if frame.alive < MOST_OUTLINES / 4 else 0.55
        kept = marks.accepted if frame.phase is Phase.GROUP else marks.candidate
        draw_outlines(
            painter,
            to_screen,
            frame.just_rejected,
            theme.faded(marks.rejected, opacity),
            len(frame.outlines),
        )
        draw_outlines(painter, to_screen, frame.outlines, theme.faded(kept, opacity))

    def _paint_boxes(self, painter: QPainter) -> None:
        found, to_screen, green = (
            self.analysis.detection,
            self.view.to_screen(),
            theme.ON_PICTURES.accepted,
        )
        if len(found.boxes) > _MOST_TAGS:
            draw_outlines(
                painter, to_screen, found.boxes[_MOST_TAGS:MOST_HITS_SHOWN], QColor(green)
            )
        rects = [to_screen.mapRect(QRectF(*box)) for box in found.boxes[:_MOST_TAGS].tolist()]
        for rect in reversed(rects):
            draw_box(painter, rect, green)
        taken: list[QRectF] = []  # a tag never hides a surer box or its tag
        for rect, score in zip(rects, found.scores, strict=False):
            if rect.width() >= theme.MEDIUM:
                corner = rect.adjusted(-1, -1, 0, 0).topLeft()
                taken.append(
                    draw_tag(painter, corner, numeral(score, ",.1f"), green, avoiding=taken)
                )
            taken.append(rect)


def _crowd_image(crowd: Crowd, frame: StageFrame) -> QImage:
    colours = _crowd_colours(round(crowd.full_count(frame.least_fate), 1), frame.stage)
    return as_qimage(crowd.shades(frame.least_fate, frame.fate_before), colours)


@lru_cache(maxsize=256)
def _crowd_colours(full_count: float, stage: int) -> list[int]:
    strength = min(0.45 + 0.09 * stage, 0.9)  # the first stages cover the whole picture
    marks = theme.ON_PICTURES
    alive = [
        theme.faded(marks.candidate, strength * min(count / full_count, 1) ** 0.6)
        for count in range(JUST_EMPTIED)
    ]
    return [colour.rgba() for colour in (*alive, theme.faded(marks.rejected, 0.55))]
