"""How many windows survive each stage, and the work that rejecting them early saves."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from app.widgets.bar_chart import BarChart
from app.widgets.basics import card, label, plain_tip
from app.widgets.legend import Legend
from engine.core.messages import msg, tr
from engine.vision import Detection
from engine.vision.stage_trace import Phase, StageFrame


class Funnel:
    def __init__(self) -> None:
        self.chart = BarChart(
            msg("Survivors by stage"), msg("Stage"), msg("Windows"), logarithmic=True
        )
        self.work = label(role="muted", wrap=True)
        self.work.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.work.setToolTip(
            plain_tip(
                tr(
                    "Features evaluated per window on average, against running every stage on "
                    "every window."
                )
            )
        )
        self.legend = Legend()
        self.card = card(
            [label(tr("Survivors (log)"), "heading"), self.legend], self.chart, self.work
        )

    def show_detection(self, detection: Detection) -> None:
        trace, counts = detection.trace, detection.trace.funnel
        self.chart.set_extent(range(len(counts)), 0, 10 ** np.ceil(np.log10(max(counts[0], 1))))
        self.chart.tips = [
            trace.caption(step) for step in (0, *map(trace.step_of_stage, range(1, len(counts))))
        ]
        self.work.setText(
            tr(
                "Features per window: {used:.1f} of {all:,}. Work saved: {saved:.1%}",
                used=trace.features_per_window[-1],
                all=trace.feature_count,
                saved=trace.work_saved,
            )
            if detection.scan.levels
            else ""
        )

    def show_frame(self, detection: Detection, frame: StageFrame) -> None:
        counts, stage = detection.trace.funnel, frame.stage
        stages = np.arange(len(counts))
        self.chart.set_bars("line", stages[stage + 1 :], counts[stage + 1 :])
        heights = [
            *counts[:stage],
            counts[stage] if frame.phase is not Phase.DISMISS else frame.alive,
        ]
        self.chart.set_bars("candidate", stages[: stage + 1], heights)
        rejecting = frame.phase in (Phase.DISMISS, Phase.STAGE)
        self.legend.set_entries(
            [("candidate", msg("alive")), ("rejected", msg("rejected"))][: 1 + rejecting]
        )
        self.chart.set_bars("rejected", [stage] if rejecting else [], frame.entering, frame.alive)
        self.chart.set_cursor(stage if rejecting or frame.phase is Phase.ALL else None)
