"""The Train page's charts: weighted histograms, a stage's ROC curve, and the rates multiplied."""

import math

import numpy as np

from app.widgets.plot import Bars, Dots, Layer, Line, Plot
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from engine.core.messages import Message, msg, tr
from engine.vision.training.lesson import Phase, TrainFrame, TrainingLesson
from engine.vision.training.separation import Histograms

_OUT_OF = 1_000_000


def show_histograms(plot: Plot, shown: Histograms, across: Message, sample: int | None) -> None:
    positive, negative = 100 * shown.positive, 100 * shown.negative
    top = 1.08 * max(positive.max(), negative.max())

    def upright(at: float, colour: str, dashed: bool = False) -> Line:
        return Line(np.array([[at, 0], [at, top]]), colour, dashed=dashed)

    layers: list[Layer] = [
        Bars(shown.edges, negative, "rejected", opacity=0.75),
        Bars(shown.edges, positive, "accepted", opacity=0.75),
        upright(shown.threshold, "text"),
    ]
    if sample is not None:
        layers.append(upright(float(shown.values[sample]), "chosen", dashed=True))
    plot.set_titles(across, tr("Weight, %"))
    plot.set_extent((shown.edges[0], shown.edges[-1], 0, top))
    plot.draw(layers)


class RocCard(PlotCard):
    def __init__(self) -> None:
        super().__init__(msg("Every threshold (ROC curve)"))
        self.plot.set_titles(tr("Negatives that slip, %"), tr("Kept, %"))

    def show_frame(self, lesson: TrainingLesson, frame: TrainFrame) -> None:
        parameters, stage = lesson.training.parameters, lesson.stages[frame.number]
        slip, keep = 100 * parameters.false_alarm, 100 * parameters.hit_rate
        goal = Line(np.array([[0, keep], [slip, keep], [slip, 101]]), "muted", 1, dashed=True)
        layers: list[Layer] = [] if stage.is_large else [goal]
        entries, lowest = [("muted", msg("goal"))][stage.is_large :], min(keep, 90)
        if frame.roc is not None and frame.operating_point is not None:
            point = 100 * np.array([frame.operating_point])
            layers += [Line(100 * frame.roc, "candidate"), Dots(point, "accent", 12)]
            words = msg("keeps {hits:.1f}%, {false:.1f}% slip", hits=point[0, 1], false=point[0, 0])
            entries, lowest = [("accent", words), *entries], min(lowest, point[0, 1])
        else:
            layers.append(Line(np.array([[0.0, 0], [100, 100]]), "candidate"))
            entries = [("candidate", msg("no feature yet")), *entries]
        self.title.show_text(tr("Stage {stage}: ROC curve", stage=frame.number + 1))
        self.plot.set_extent((-2, 102, math.floor(lowest - 2), 100 + (102 - lowest) / 15))
        self.plot.draw(layers)
        self.legend.set_entries(entries)


class RatesCard(PlotCard):
    def __init__(self) -> None:
        title = msg("What is left of a million windows")
        self.scrub = ScrubPlot(title, tr("After stage"), tr("Windows"), logarithmic=True)
        super().__init__(title, plot=self.scrub)
        self.plot.count_across()

    def show_frame(self, lesson: TrainingLesson, frame: TrainFrame) -> None:
        shares = lesson.shares_left
        done = frame.number + (frame.phase in (Phase.STAGE, Phase.RESULT))
        heights = np.log10((_OUT_OF * shares).clip(min=0.1))
        layers: list[Layer] = []
        has_held_out = not math.isnan(shares[0, 1])
        for own, colour in (
            (heights[:, 2], "rejected"),
            (heights[:, int(has_held_out)], "accepted"),
        ):
            points = np.column_stack([np.arange(len(own)), own])
            layers += [Line(points, colour, opacity=0.25), Line(points[: done + 1], colour)]
            layers.append(Dots(points[: done + 1], colour))
        lowest = min(float(np.nanmin(heights)), 4) - 0.3
        self.plot.set_extent((-0.2, max(len(shares) - 1, 1) + 0.2, lowest, 6.4))
        fresh = []
        if frame.phase is Phase.RESULT and lesson.training.tested:  # the caption's figure
            measured = _OUT_OF * lesson.training.false_alarm
            layers.append(Dots(np.array([[done, math.log10(max(measured, 0.1))]]), "text"))
            fresh = [("text", msg("when tested: {n:,.0f}", n=measured))]
        self.plot.draw(layers)
        kept = shares[done, int(has_held_out)]
        objects = (
            msg("held out: {rate:.1%}", rate=kept)
            if has_held_out
            else msg("positives: {rate:.1%}", rate=kept)
        )
        left = msg("negatives: {n:,.0f}", n=_OUT_OF * shares[done, 2])
        self.legend.set_entries([("rejected", left), *fresh, ("accepted", objects)])
