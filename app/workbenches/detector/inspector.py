"""The clicked thing: one window, and each stage's sum against its threshold."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.shell import theme
from app.widgets.basics import button, column, label, row
from app.widgets.painted_list import PaintedList
from app.widgets.slider import Slider
from app.workbenches.detector.detector_page import DetectorPage
from app.workbenches.detector.patch import PatchView
from engine.core.messages import Message, msg, tr
from engine.core.sources import Source
from engine.vision.evaluator import FLAT, FLAT_DEVIATION
from engine.vision.report import WindowReport, comparison
from engine.vision.training.samples import mistake_at


def stage_outcome(report: WindowReport, stage: int) -> Message:
    if stage >= report.stages_run:
        return msg("This window never gets this far.")
    if report.sums[stage] >= report.thresholds[stage]:
        return msg("This window: {comparison}, passes.", comparison=comparison(report, stage))
    return msg("This window: {comparison}, rejected.", comparison=comparison(report, stage))


class Inspector(QWidget):
    def __init__(self, page: DetectorPage) -> None:
        super().__init__()
        self.hide()
        self._page = page
        self._report: WindowReport | None = None
        self._widest_margin = 1.0
        self._told: int | None = None
        self.patch = PatchView(4 * theme.WIDE)
        self.verdict = label(wrap=True)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.place = label(role="muted")
        self.size_slider = Slider(msg("Size of the selected window"))
        self.size_slider.setToolTip(tr("Size of the selected window"))
        self.size_slider.valueChanged.connect(page.bench.select_level)
        self.stages = PaintedList(
            msg("Stages of the selected window"), self._paint_stage, self._describe
        )
        self.stages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stages.setMinimumHeight(3 * theme.WIDE)
        self.stages.picked.connect(page.bench.open_stage)
        self.wrong_button = button(msg("Wrong? Train against it"), self._send_back)
        self.wrong_button.setToolTip(tr("Adds it to the negatives on the Train page."))
        words = column(None, self.verdict, self.place, self.size_slider, spacing=0)
        words.setStretch(0, 1)
        heading = row(
            None,
            label(tr("Selected window"), "heading"),
            ...,
            label(tr("click the picture"), "muted"),
        )
        columns = row(
            None,
            label(tr("Open a stage"), "muted"),
            ...,
            label(tr("sum against threshold"), "muted"),
        )
        top = row(None, self.patch, words)
        top.setStretch(1, 1)
        parts = heading, top, self.wrong_button, columns, self.stages
        column(self, *parts, spacing=theme.TIGHT).setStretch(4, 1)

    def show_window(self, stage: int | None = None, told: int | None = None) -> None:
        """`stage` is marked in the list, counted from 0. A quiz tells only the first `told`."""
        report = self._page.report
        changed = report is not self._report or told != self._told
        self._report, self._told = report, told
        self.setVisible(report is not None)
        if report is None:
            return
        is_own = isinstance(self._page.analysis.request.cascade, Source)
        self.wrong_button.setVisible(is_own and report.accepted and told is None)
        if changed:
            self._show_facts(report)
        if stage is None and told is None and report.stages_run and not report.accepted:
            stage = report.stages_run - 1
        size = QSize(1, self.fontMetrics().height() + 2)
        self.stages.show_items(len(report.sums), stage, size, (report, told))

    def _is_hidden(self, stage: int) -> bool:
        return self._told is not None and stage >= self._told

    def _send_back(self) -> None:
        assert self._report is not None
        x, y, width, height = self._report.box
        mistake = mistake_at(self._page.analysis.detection.grey, (x, y, width, height))
        self._page.bench.coach.send_back([mistake])

    def _show_facts(self, report: WindowReport) -> None:
        self._widest_margin = (
            max(abs(report.sums - report.thresholds)[: report.stages_run], default=0) or 1
        )
        self.patch.show_patch(report, self.patch.shapes)
        verdict = str(report.verdict)
        if report.fate == FLAT:
            verdict += " " + tr(
                "σ = {deviation:.1f} ≤ {limit}", deviation=report.deviation, limit=FLAT_DEVIATION
            )
        self.verdict.setText(verdict if self._told is None else tr("Its fate is yours to predict."))
        x, y, width, _ = report.box
        self.place.setText(tr("{size} px at ({x}, {y})", size=width, x=x, y=y))
        self.size_slider.show_value(
            report.level, 0, len(self._page.analysis.detection.scan.levels) - 1
        )

    def _describe(self, stage: int) -> str:
        assert self._report is not None
        if self._is_hidden(stage):
            return tr("Stage {stage}", stage=stage + 1)
        return tr(
            "Stage {stage}. {outcome} Click to see its features.",
            stage=stage + 1,
            outcome=stage_outcome(self._report, stage),
        )

    def _paint_stage(self, painter: QPainter, rect: QRect, stage: int) -> None:
        report, colours, metrics = self._report, theme.colours(), painter.fontMetrics()
        assert report is not None
        hidden, room = self._is_hidden(stage), rect.adjusted(theme.TIGHT, 0, -theme.TIGHT, 0)
        ran = stage < report.stages_run and not hidden
        margin = report.sums[stage] - report.thresholds[stage]
        painter.setPen(
            QColor(colours.muted if not ran else colours.text if margin >= 0 else colours.rejected)
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, tr("Stage {stage}", stage=stage + 1))
        numbers = str(comparison(report, stage)) if ran else "?" if hidden else tr("not reached")
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, numbers)
        if not ran:
            return
        left = room.left() + metrics.horizontalAdvance(tr("Stage {stage}", stage=88)) + theme.SMALL
        right = room.right() - metrics.horizontalAdvance("888.88 ≥ 888.88") - theme.SMALL
        middle = (left + right) // 2
        length = max(round(abs(margin) / self._widest_margin * (right - middle)), 2)
        bar = QRect(
            middle if margin >= 0 else middle - length, rect.top() + 5, length, rect.height() - 10
        )
        painter.fillRect(bar, QColor(colours.accepted if margin >= 0 else colours.rejected))
        painter.fillRect(middle, rect.top(), 1, rect.height(), QColor(colours.muted))
