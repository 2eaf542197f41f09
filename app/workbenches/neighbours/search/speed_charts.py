"""The Speed page's charts: recall against cost, the trees' decline, and the second stage."""

import math

import numpy as np
from PySide6.QtWidgets import QWidget

from app.widgets.plot import Dots, Layer, Line, Points
from app.widgets.plot_card import PlotCard
from app.widgets.scatter import Scatter
from app.widgets.scrub_plot import ScrubPlot
from engine.core.messages import Message, msg, tr
from engine.neighbours.search.lessons.choices import SHORT_TITLES
from engine.neighbours.search.lessons.race import Trial
from engine.neighbours.search.lessons.speed_lesson import GOOD_RECALL, SpeedFrame, SpeedLesson

_LOOKS = {
    "brute": ("text", "s"),
    "kd_tree": ("rejected", "t1"),
    "ball_tree": ("gap", "t"),
    "forest": ("accepted", "o"),
    "graph": ("candidate", "d"),
    "ivf": ("chosen", "p"),
    "lsh": ("muted", "x"),
}


def _places(lesson: SpeedLesson, trials: list[Trial]) -> Points:
    places = [(100 * each.recall, math.log10(lesson.cost(each))) for each in trials]
    return np.reshape(places, (-1, 2))


class _LogScatter(Scatter):
    """Its heights are powers of ten."""

    def __init__(self, name: Message) -> None:
        super().__init__(name)
        self._axes["left"].logarithmic = True


class RaceCard(PlotCard):
    def __init__(self, *controls: QWidget) -> None:
        title = msg("Found against cost")
        self.scatter = _LogScatter(title)
        super().__init__(title, *controls, plot=self.scatter)
        self.shown: list[tuple[str, Trial]] = []  # in the order of the scatter's points

    def show_frame(self, lesson: SpeedLesson, frame: SpeedFrame, picked: Trial | None) -> None:
        curves = list(lesson.curves.items())
        everything = np.vstack([_places(lesson, trials) for _, trials in curves])
        low, high = everything[:, 1].min() - 0.15, math.ceil(everything[:, 1].max()) + 0.08
        goal = np.array([[100 * GOOD_RECALL, low], [100 * GOOD_RECALL, high]])
        layers: list[Layer] = [Line(goal, "faint", 1, dashed=True)]
        for method, trials in curves[: frame.methods]:
            (colour, symbol), places = _LOOKS[method], _places(lesson, trials)
            is_lit = frame.method in (None, method) or any(each is picked for each in trials)
            opacity, size = 1 if is_lit else 0.45, 10 if trials[1:] else 14
            layers.append(Line(places, colour, 2.5, opacity=opacity))
            # The exact methods often tie, so the first is a frame around the others.
            is_frame = method == "brute"
            layers.append(Dots(places, colour, size + 6 * is_frame, opacity, symbol, is_frame))
        self.shown = [(method, each) for method, own in curves[: frame.methods] for each in own]
        told_of = lesson.good_trial(frame.method) if frame.method else None
        ringed = [each for _, each in self.shown if each is picked or each is told_of]
        layers.append(Dots(_places(lesson, ringed), "accent", 24, hollow=True))
        left = 10 * math.floor(min(everything[:, 0].min(), 80) / 10)
        whole = left - 0.02 * (100 - left), 100 + 0.03 * (100 - left), low, high
        self.scatter.show_scene(everything[: len(self.shown)], layers, whole)
        self.title.show_text(
            tr("Found against speed: top right is best")
            if lesson.timed
            else tr("Found against cost: bottom right is best")
        )
        up = tr("Queries a second") if lesson.timed else tr("Distances a query")
        self.plot.set_titles(tr("Share of the {k} nearest found (recall), %", k=lesson.k), up)
        key = [(_LOOKS[method][0], SHORT_TITLES[method]) for method, _ in curves[: frame.methods]]
        self.legend.set_entries(key)


class DeclineCard(PlotCard):
    def __init__(self, *controls: QWidget) -> None:
        title = msg("When trees stop helping")
        self.scrub = ScrubPlot(title, tr("Dimensions"), tr("% of brute"), logarithmic=True)
        super().__init__(title, *controls, plot=self.scrub)
        self.plot.set_logarithmic_across()

    def show_frame(self, lesson: SpeedLesson, frame: SpeedFrame) -> None:
        across, limit = np.log10(lesson.decline.dimensions), math.log10(100 * lesson.break_even)
        heights = {tree: np.log10(100 * each) for tree, each in lesson.decline.shares.items()}
        level = np.array([[across[0], limit], [across[-1], limit]])
        layers: list[Layer] = [Line(level, "muted", 1.5, dashed=True)]
        for tree, own in heights.items():
            (colour, symbol), points = _LOOKS[tree], np.column_stack([across, own])
            layers += [Line(points, colour, opacity=0.15), Line(points[: frame.dimensions], colour)]
            layers.append(Dots(points[: frame.dimensions], colour, 8, symbol=symbol))
        every = np.append(list(heights.values()), limit)
        self.plot.set_extent(
            (-0.05, math.ceil(across[-1]) + 0.05, every.min() - 0.2, every.max() + 0.25)
        )
        self.plot.draw(layers)
        key = [(_LOOKS[tree][0], SHORT_TITLES[tree]) for tree in heights]
        self.legend.set_entries([*key, ("muted", msg("no gain"))])
        start, title = lesson.useless_from, tr("When trees stop helping")
        if start in lesson.decline.dimensions[: frame.dimensions]:
            title = tr("Trees fail from dimension {n}", n=start)
        self.title.show_text(title)


class StagesCard(PlotCard):
    def __init__(self, *controls: QWidget) -> None:
        super().__init__(msg("Two stages: fetch, then rerank"), *controls)
        self.plot.set_titles(tr("First candidates"), tr("Good, %"))
        self.plot.count_across()

    def show_frame(self, lesson: SpeedLesson, frame: SpeedFrame) -> None:
        own = lesson.reranking
        curves = [
            (100 * own.by_distance, "muted", msg("by distance")),
            (100 * own.by_model, "accent", msg("reranked")),
        ]
        layers: list[Layer] = []
        for stage, (shares, colour, _) in enumerate(curves):
            points = np.column_stack([np.arange(len(shares)) + 1, shares])
            layers.append(Line(points, colour, 2.5, opacity=1 if stage < frame.stages else 0.15))
            layers.append(Dots(points[[lesson.k - 1][: stage < frame.stages]], colour, 10))
        self.plot.set_extent((0, len(own.by_model) + 1, -3, 106))
        self.plot.draw(layers)
        self.legend.set_entries([(colour, name) for _, colour, name in curves])
