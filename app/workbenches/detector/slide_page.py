"""The sliding window: one position at a time, across the picture and up through the sizes."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QRegion

from app.shell import theme
from app.widgets.bar_chart import BarChart
from app.widgets.basics import button, card, label
from app.widgets.images import as_qimage
from app.widgets.legend import HeatScale, Legend
from app.widgets.marks import draw_outlines
from app.widgets.why import Line
from app.workbenches.detector.analysis import Analysis
from app.workbenches.detector.detector_page import DetectorPage
from app.workbenches.detector.inspector import Inspector, stage_outcome
from app.workbenches.detector.pyramid import PyramidView
from app.workbenches.detector.window_view import WindowView, heat_colours
from engine.core.messages import Message, msg, tr
from engine.vision.depth_map import DepthMap, depth_map
from engine.vision.evaluator import FLAT, FLAT_DEVIATION, SKIPPED
from engine.vision.quiz import SlideQuiz
from engine.vision.report import WindowReport
from engine.vision.slide_trace import SlideFrame, SlideTrace
from engine.vision.stage_trace import MOST_OUTLINES

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_WINDOWS_A_SECOND = 20


class SlidePage(DetectorPage):
    """The player's step and the selected window are one and the same."""

    name = "sliding"
    title = msg("Sliding window")

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self.player.pace = _WINDOWS_A_SECOND
        self.frame: SlideFrame | None = None
        self._trail: tuple[object, DepthMap, QImage] | None = None
        self.view = WindowView(self, msg("The picture"), self._paint_picture)
        self.next_hit = button(msg("Next survivor"), self._go_to_next_hit)
        self.next_hit.setEnabled(False)
        self.next_hit.setToolTip(tr("Jump to the next window that passes every stage."))
        self.legend.set_entries(
            [("chosen", msg("the window")), ("accepted", msg("survivors so far"))]
        )
        self.heat_scale = HeatScale()
        self.sizes = BarChart(
            msg("Windows by size"), msg("Window size (px)"), msg("Windows"), logarithmic=True
        )
        self.sizes.picked.connect(self._go_to_level)
        self.pyramid = PyramidView(self)
        self.pyramid.level_picked.connect(bench.select_level)
        self.level_size = label(role="muted")
        self.inspector = Inspector(self)
        self.why.set_detail(self.inspector)
        self.player.quiz.changed.connect(self.show_selection)
        sizes_legend = Legend([("candidate", msg("tried")), ("accepted", msg("survived"))])
        self.arrangement.fill(
            self.picture_card(self.view, self.next_hit, second_key=self.heat_scale),
            card([label(tr("Sizes (log)"), "heading"), sizes_legend], self.sizes),
            card(
                [label(tr("The picture at this size"), "heading"), ..., self.level_size],
                self.pyramid,
            ),
        )

    def show_result(self, result: Analysis) -> None:
        scan = result.detection.scan
        self.trace = SlideTrace(scan)
        self.show_photo(self.view, result.photo.copies)
        self.heat_scale.set_ends(tr("Stages passed: 0"), str(scan.stage_count))
        self.next_hit.setEnabled(len(scan.hits) > 0)
        self.sizes.set_extent(
            range(max(len(scan.levels), 1)),
            0,
            max((level.windows for level in scan.levels), default=1),
            [str(level.box_width) for level in scan.levels],
        )
        self.sizes.tips = [
            msg(
                "{size} px: {windows:,} windows, of which {hits:,} survive",
                size=level.box_width,
                windows=level.windows,
                hits=passed[-1],
            )
            for level, passed in zip(scan.levels, scan.passed, strict=True)
        ]
        self.why.code.set_lines(_pseudocode(all(level.shrunk for level in scan.levels)))
        self.player.offer(SlideQuiz(result.detection))
        self.player.set_trace(self.trace, self.report.window if self.report else 0)

    def show_step(self, step: int) -> None:
        self.frame = self.trace.frame(step)
        if self.report is not None and self.report.window != step:
            self.bench.select_window(step)
        else:
            self.show_selection()

    def show_selection(self) -> None:
        report, frame = self.report, self.frame
        if report is not None and report.window != self.player.step:
            self.player.go_to(report.window)
            return
        self.pyramid.update()
        is_open = self.player.quiz.is_open
        self.inspector.show_window(told=0 if is_open else None)
        self._show_sizes()
        self.view.update()
        if report is None or frame is None:
            self.why.explain([0], msg("No window fits in this picture."))
            return
        level = self.analysis.detection.scan.levels[frame.level]
        self.level_size.setText(tr("{width}×{height}", width=level.width, height=level.height))
        line, outcome = (2, msg("Its fate is yours to predict.")) if is_open else _outcome(report)
        self.why.explain(
            [line],
            msg(
                "size = {own} × {scale:.2f} ≈ {size} px",
                own=report.cascade.width,
                scale=level.scale,
                size=level.box_width,
            ),
            msg(
                "row {row:,} of {rows:,}, column {column:,} of {columns:,}",
                row=frame.row + 1,
                rows=level.rows,
                column=frame.column + 1,
                columns=level.columns,
            ),
            outcome,
        )

    @property
    def _last_told(self) -> int:
        """The last window whose fate is shown."""
        return self.player.step - self.player.quiz.is_open

    def _show_sizes(self) -> None:
        scan, step = self.analysis.detection.scan, self._last_told
        levels = np.arange(len(scan.levels))
        tried, survived = self.trace.counts_by_level(step)
        self.sizes.set_bars("line", levels, np.diff(scan.level_starts))
        self.sizes.set_bars("candidate", levels, tried)
        self.sizes.set_bars("accepted", levels, survived)
        self.sizes.set_cursor(self.frame.level if self.frame else None)

    def _go_to_level(self, level: int) -> None:
        self.player.go_to(int(self.analysis.detection.scan.level_starts[level]))

    def _go_to_next_hit(self) -> None:
        self.player.go_to(self.trace.next_hit(self.player.step))

    def _paint_picture(self, painter: QPainter) -> None:
        frame, scan = self.frame, self.analysis.detection.scan
        if frame is None:
            return
        if self._trail is None or self._trail[0] != (scan, frame.level):
            depth = depth_map(scan, frame.level)
            colours = heat_colours(scan.stage_count, 0.6)
            self._trail = (scan, frame.level), depth, as_qimage(depth.fates, colours)
        _, depth, cells = self._trail
        left, top, width, _ = depth.area
        spacing, to_screen = scan.levels[frame.level].spacing, self.view.to_screen()
        rows_done = QRectF(left, top, width, frame.row * spacing)
        columns_done = frame.column + (not self.player.quiz.is_open)
        this_row = QRectF(left, rows_done.bottom(), columns_done * spacing, spacing)
        visited = [
            QRegion(to_screen.mapRect(part).toAlignedRect()) for part in (rows_done, this_row)
        ]
        painter.save()
        painter.setClipRegion(visited[0] | visited[1])
        self.view.draw_cells(painter, depth.area, cells)
        painter.restore()
        hits = frame.hits_so_far - (self.player.quiz.is_open and frame.window in scan.hits)
        latest = scan.hit_boxes[max(hits - MOST_OUTLINES, 0) : hits]
        draw_outlines(painter, to_screen, latest, theme.faded(theme.ON_PICTURES.accepted, 0.8))


def _pseudocode(shrunk: bool) -> list[Line]:
    return [
        (0, msg("for each size, small to large:")),
        (1, msg("shrink the picture to suit") if shrunk else msg("enlarge the features to suit")),
        (1, msg("for each position:")),
        (2, msg("skip it if the last failed stage 1")),
        (2, msg("dismiss it if it is flat")),
        (2, msg("reject it if any stage says no")),
        (2, msg("else keep it")),
    ]


def _outcome(report: WindowReport) -> tuple[int, Message]:
    if report.fate == SKIPPED:
        return 3, msg("No feature is evaluated.")
    if report.fate == FLAT:
        return 4, msg(
            "σ = {deviation:.1f} ≤ {limit}, so it is flat.",
            deviation=report.deviation,
            limit=FLAT_DEVIATION,
        )
    return 6 if report.accepted else 5, stage_outcome(report, report.stages_run - 1)
