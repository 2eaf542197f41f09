"""A stage opened: a gallery of its features, each drawn on the selected window with its vote."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QWidget

from app.shell import theme
from app.widgets.bar_chart import BarChart
from app.widgets.basics import Chooser, ElidedLabel, card, label, row, switch
from app.widgets.legend import Legend
from app.widgets.painted_list import PaintedList
from app.widgets.swatches import STROKE
from app.widgets.why import Line
from app.workbenches.detector.analysis import Analysis
from app.workbenches.detector.detector_page import DetectorPage
from app.workbenches.detector.inspector import Inspector
from app.workbenches.detector.patch import PatchView, paint_patch
from app.workbenches.detector.pattern_set import PatternSetView
from engine.core.messages import Message, counted, msg, tr
from engine.vision.feature_trace import FeatureFrame, FeatureTrace, feature_shapes, learned_set
from engine.vision.report import WindowReport, comparison
from engine.vision.slide_trace import SlideTrace

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_MOST_COLUMNS = 7
_HAAR_CODE: list[Line] = [
    (0, msg("for each feature of the stage:")),
    (1, msg("value = light part − dark part")),
    (1, msg("divide it by the window’s contrast")),
    (1, msg("if below its threshold: one vote")),
    (1, msg("else: its other vote")),
    (0, msg("pass if Σ votes ≥ stage threshold")),
]
_LBP_CODE: list[Line] = [
    _HAAR_CODE[0],
    (1, msg("compare 8 cells with the centre")),
    (1, msg("pattern = one bit for each cell")),
    (1, msg("if in its learned set: one vote")),
    *_HAAR_CODE[4:],
]


_TREE_LINES: list[Line] = [
    (1, msg("if below: vote, or ask another")),
    (1, msg("else: vote, or ask another")),
]


class FeaturesPage(DetectorPage):
    name = "features"
    title = msg("Features")

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self.player.pace = 3
        self.trace: FeatureTrace | None = None
        self._first = 0  # the node behind the gallery's first tile
        self.stages = Chooser(msg("Stage"), letters=len(tr("Stage {stage}", stage=88)))
        self.stages.activated.connect(bench.open_stage)
        self.summary = ElidedLabel(role="muted")
        self.on_window = switch(
            msg("On the window"),
            msg("Draw the features on the selected window, or by themselves."),
            lambda on: bench.select(features_on_window=on),
        )
        self.gallery = PaintedList(
            msg("Features of the stage"), self._paint_tile, self._describe_tile
        )
        self.gallery.setFlow(QListView.Flow.LeftToRight)
        self.gallery.setWrapping(True)
        self.gallery.resized.connect(self._show_tiles)
        self.gallery.picked.connect(lambda tile: self.player.go_to(self._first + tile))
        self.sums = BarChart(msg("Running sum of the votes"), msg("Feature"), msg("Sum of votes"))
        self.sums.picked.connect(lambda number: self.player.go_to(self._first + number - 1))
        self.enlarged = PatchView(3 * theme.WIDE, grows=True)
        self.enlarged_note = ElidedLabel(role="muted")
        self.patterns, pair = PatternSetView(), QWidget()
        row(pair, self.enlarged, self.patterns)
        self.inspector = Inspector(self)
        self.why.set_detail(self.inspector)
        threshold = Legend([("text", msg("threshold"))])
        threshold.swatches["text"] = STROKE
        self.legend = Legend(
            [
                ("accepted", msg("for: the higher of its two votes")),
                ("rejected", msg("against: the lower")),
            ]
        )
        self.arrangement.fill(
            card(
                [self.stages, theme.TIGHT, self.summary, self.on_window], self.gallery, self.legend
            ),
            card(
                [label(tr("Running sum"), "heading"), threshold],
                self.sums,
            ),
            card(
                [label(tr("This feature"), "heading"), theme.TIGHT, self.enlarged_note],
                pair,
            ),
        )

    def show_result(self, result: Analysis) -> None:
        scan = result.detection.scan
        if self.stages.count() != scan.stage_count:
            self.stages.clear()
            self.stages.addItems(
                [tr("Stage {stage}", stage=stage + 1) for stage in range(scan.stage_count)]
            )
        haar = scan.cascade.kind == "haar"
        code = _HAAR_CODE if haar else _LBP_CODE
        self.why.code.set_lines(
            [*code[:3], *_TREE_LINES, code[5]] if scan.cascade.largest_tree > 1 else code
        )
        self.enlarged_note.show_text(
            tr("light adds, dark subtracts") if haar else tr("its pattern, and its set")
        )
        self.enlarged.setToolTip("" if haar else tr("light: not darker than the centre"))
        self.patterns.setVisible(not haar)
        self.trace = None

    def show_selection(self) -> None:
        report = self.report
        self.on_window.setChecked(self.bench.selection.features_on_window)
        if report is None:
            self.player.set_trace(SlideTrace(self.analysis.detection.scan))  # which says why
        elif self.trace is None or self.trace.report is not report:
            self.trace = FeatureTrace(report)
            # It opens where the window failed, or on stage 2: the first is too small to show much.
            stage = (
                min(1, len(report.sums) - 1) if report.accepted else max(report.stages_run - 1, 0)
            )
            opening = report.cascade.stage_nodes(stage).start
            same_cascade = (
                isinstance(old := self.player.trace, FeatureTrace)
                and old.report.cascade is report.cascade
            )
            self.player.set_trace(self.trace, self.player.step if same_cascade else opening)
        self.gallery.viewport().update()

    def show_step(self, step: int) -> None:
        self.stages.setEnabled(self.trace is not None)
        if self.trace is None:
            self.gallery.show_items(0, None, QSize(), None)
            self.enlarged.show_patch(None)
            self.patterns.show_set((), 0)
            self.inspector.show_window()
            self.why.explain([0], msg("No window fits in this picture."))
            return
        report, frame = self.trace.report, self.trace.frame(step)
        nodes = report.cascade.stage_nodes(frame.stage)
        self._first, count = nodes.start, nodes.stop - nodes.start
        self.stages.setCurrentIndex(frame.stage)
        self.summary.show_text(str(_summary(report, frame.stage, count)))
        self._show_tiles()
        self.enlarged.show_patch(report, feature_shapes(report.cascade, step, frame.value))
        if frame.threshold is None:
            self.patterns.show_set(learned_set(report.cascade, step), int(frame.value))
        self.inspector.show_window(frame.stage)
        lit = [3 if frame.went_left else 4] if frame.reached else [0]
        self.why.explain(lit + [5] * (frame.number == count), *_formula(report, frame))
        self._show_sums(report, frame, nodes)

    def _show_tiles(self) -> None:
        """As large as lets the whole stage fit, but never too narrow for the numbers."""
        if self.trace is None:
            return
        report, frame = self.trace.report, self.trace.frame(self.player.step)
        nodes, metrics = report.cascade.stage_nodes(frame.stage), self.fontMetrics()
        count, room = nodes.stop - nodes.start, self.gallery.width() - theme.LARGE
        shape = 0.75 * min(report.cascade.height / report.cascade.width, 1)
        narrowest = metrics.horizontalAdvance("-0.0000 ≥ -0.0000") + theme.MEDIUM
        for columns in range(3, min(max(room // narrowest, 3), _MOST_COLUMNS) + 1):
            size = QSize(
                room // columns, round(shape * room / columns) + 2 * metrics.height() + theme.MEDIUM
            )
            if math.ceil(count / columns) * size.height() <= self.gallery.height():
                break
        else:  # it scrolls, so show whole rows
            rows = math.ceil(self.gallery.height() / size.height() - 0.4)
            size.setHeight(min(size.height(), self.gallery.height() // max(rows, 1)))
        self.gallery.show_items(count, frame.number - 1, size, (report, frame.stage))

    def _show_sums(self, report: WindowReport, frame: FeatureFrame, nodes: slice) -> None:
        sums, threshold = report.running_sum(frame.stage), report.thresholds[frame.stage]
        numbers = np.arange(1, len(sums) + 1)
        done, supports = numbers <= frame.number, report.supports[nodes]
        self.sums.set_extent(
            range(1, len(sums) + 1), min(sums.min(), threshold, 0), max(sums.max(), threshold, 0)
        )
        for colour, part in (
            ("line", ~done),
            ("accepted", done & supports),
            ("rejected", done & ~supports),
        ):
            self.sums.set_bars(colour, numbers[part], sums[part])
        self.sums.set_marks([(len(sums) + 1) / 2], threshold, width=len(sums))
        self.sums.set_cursor(frame.number)

    def _describe_tile(self, tile: int) -> Message:
        assert self.trace is not None
        return self.trace.caption(self._first + tile)

    def _paint_tile(self, painter: QPainter, rect: QRect, tile: int) -> None:
        assert self.trace is not None
        report, frame, colours = (
            self.trace.report,
            self.trace.frame(self._first + tile),
            theme.colours(),
        )
        line = painter.fontMetrics().height()
        room = rect.adjusted(theme.TIGHT, theme.TIGHT, -theme.TIGHT, -theme.TIGHT)
        painter.setOpacity(1 if frame.reached else 0.4)
        shapes = feature_shapes(report.cascade, frame.node, frame.value)
        picture = QRectF(room.adjusted(0, 0, 0, -2 * line - theme.TIGHT))
        paint_patch(painter, picture, report, shapes, self.bench.selection.features_on_window)
        centred = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.setPen(QColor(colours.text))
        painter.drawText(
            room.adjusted(-theme.TIGHT, 0, theme.TIGHT, -line), centred, str(_test(frame))
        )
        votes = frame.reached and frame.next_number is None
        painter.setPen(
            QColor(
                colours.muted
                if not votes
                else colours.accepted
                if frame.supports
                else colours.rejected
            )
        )
        painter.drawText(room, centred, str(_vote(frame)))
        painter.setPen(QColor(colours.muted))
        if report.cascade.width <= report.cascade.height:  # there is room beside the patch
            painter.drawText(
                rect.adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignTop, str(frame.number)
            )


def _summary(report: WindowReport, stage: int, count: int) -> Message:
    if stage >= report.stages_run:
        outcome = msg("not reached; would be {comparison}", comparison=comparison(report, stage))
    elif report.sums[stage] >= report.thresholds[stage]:
        outcome = msg("{comparison}, passes", comparison=comparison(report, stage))
    else:
        outcome = msg("{comparison}, rejected", comparison=comparison(report, stage))
    return counted("{n} feature: {outcome}", "{n} features: {outcome}", count, outcome=outcome)


def _test(frame: FeatureFrame) -> Message:
    if frame.threshold is None:
        return msg(
            "{code:08b} {sign} set", code=int(frame.value), sign="∈" if frame.went_left else "∉"
        )
    return msg(
        "{value:z.{digits}f} {sign} {limit:z.{digits}f}",
        digits=frame.digits,
        value=frame.value,
        sign="<" if frame.went_left else "≥",
        limit=frame.threshold,
    )


def _vote(frame: FeatureFrame) -> Message:
    if not frame.reached:
        return msg("not asked")
    if frame.next_number is not None:
        return msg("asks no. {number}", number=frame.next_number)
    return msg("{sign} vote {vote:.2f}", sign="▲" if frame.supports else "▼", vote=frame.vote)


def _formula(report: WindowReport, frame: FeatureFrame) -> list[Message]:
    if report.deviation is None:
        size = sum(learned_set(report.cascade, frame.node))
        value = [
            msg("clockwise from top left: {code:08b}", code=int(frame.value)),
            msg("its set: {n} of the 256 patterns", n=size),
        ]
    else:
        difference, area = report.raw_value(frame.node)
        value = [
            msg(
                "{difference:z,.0f} / (area {area} × σ {deviation:.1f}) = {value:z.4f}",
                difference=difference,
                area=area,
                deviation=report.deviation,
                value=frame.value,
            )
        ]
    return [
        *value,
        msg("{test}: {vote}", test=_test(frame), vote=_vote(frame)),
        msg(
            "sum = {before:z.2f} {sign} {vote:.2f} ≈ {total:z.2f}",
            before=frame.running_sum - frame.vote,
            sign="−" if frame.vote < 0 else "+",
            vote=abs(frame.vote),
            total=frame.running_sum,
        ),
    ]
