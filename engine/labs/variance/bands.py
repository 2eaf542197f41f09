"""How the parts draw a band, measure it and put it into words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.layers import Band, Bars, Dots, Extent, Layer, Line, Points, extent_of
from engine.core.messages import Message, msg, tr
from engine.labs.curves import rule
from engine.labs.numbers import Rows
from engine.labs.panels import Chart
from engine.labs.spelling import figure
from engine.labs.spread import verdict, with_spread
from engine.labs.variance.estimates import GROUPS, Coverage, Estimate, coverage, deviations_for
from engine.labs.variance.problem import Problem
from engine.tables.modelling.target import Floats

_MOST_DRAWN, _MOST_WHISKERS = 600, 120


def places(problem: Problem, rows: Rows, heights: Floats | None = None) -> Points:
    heights = problem.answers if heights is None else heights
    return np.column_stack([problem.along[rows], heights[rows]])


def whole_extent(problem: Problem) -> Extent:
    everything = places(problem, np.arange(len(problem.answers)))
    return (*extent_of(everything, 0.02)[:2], *extent_of(everything, 0.1)[2:])


def drawn_rows(problem: Problem) -> Rows:
    """Of the first seed's held-out rows."""
    return problem.splits[0][1][: _MOST_DRAWN if len(problem.grid) else _MOST_WHISKERS]


def trace(problem: Problem, heights: Floats, colour: str) -> Layer:
    """A curve if there is one input; with several, a mark for each drawn row."""
    if len(problem.grid):
        return Line(places(problem, problem.grid, heights), colour, 2.5)
    return Dots(places(problem, drawn_rows(problem), heights), colour, 6, symbol="d")


def band_layer(problem: Problem, estimate: Estimate, level: float) -> Layer:
    (low, high), grid, rows = estimate.band(level), problem.grid, drawn_rows(problem)
    if len(grid):
        return Band(problem.along[grid], low[grid], high[grid], "candidate", 0.25)
    ends = [places(problem, rows, each) for each in (low, high, np.full(len(low), np.nan))]
    return Line(np.stack(ends, axis=1).reshape(-1, 2), "candidate", 3, opacity=0.35)


def scatter(
    problem: Problem,
    title: Message,
    layers: Sequence[Layer],
    legend: Sequence[tuple[str, Message]],
    row: int | None,
    rows: Rows,
) -> Chart:
    """The target against the column across. A click on one of `rows` picks it."""
    picks = np.full((len(problem.answers), 2), np.nan)
    picks[rows] = places(problem, rows)
    if row is not None:
        layers = [*layers, Dots(places(problem, np.array([row])), "chosen", 16, hollow=True)]
    extent = whole_extent(problem)
    return Chart(title, layers, extent, problem.along_name, problem.target, legend, picks=picks)


def row_in(problem: Problem, picked: int | None) -> int | None:
    return picked if picked is not None and picked < len(problem.answers) else None


def band_chart(problem: Problem, estimate: Estimate, level: float, row: int | None) -> Chart:
    rows = drawn_rows(problem)
    held = estimate[rows].holds(problem.answers[rows], level)
    layers = [
        band_layer(problem, estimate, level),
        Dots(places(problem, rows[held]), "muted", 6, 0.7),
        Dots(places(problem, rows[~held]), "rejected", 8),
        trace(problem, estimate.mean, "candidate"),
    ]
    legend = [
        ("candidate", msg("mean and {level:.0%} band", level=level)),
        ("muted", msg("inside")),
        ("rejected", msg("outside")),
    ]
    title = msg("Held-out rows against the band (first seed)")
    return scatter(problem, title, layers, legend, row, rows)


def about_row(problem: Problem, estimate: Estimate, level: float, row: int) -> Message:
    low, high = (each[row] for each in estimate.band(level))
    return msg(
        "Row {row:,} has {answer}. Its band is {mean} ± {z:.2f} × √{variance}, "
        "from {low} to {high}, {verdict}.",
        row=problem.file_rows[row],
        answer=figure(problem.answers[row]),
        mean=figure(estimate.mean[row]),
        z=deviations_for(level),
        variance=figure(estimate.variance[row]),
        low=figure(low),
        high=figure(high),
        verdict=msg("which holds it") if low <= problem.answers[row] <= high else msg("a miss"),
    )


@dataclass(frozen=True, eq=False)
class Measured:
    """The coverage of each seed's band."""

    seeds: Sequence[Coverage]
    level: float

    @classmethod
    def of(cls, problem: Problem, estimates: Sequence[Estimate], level: float) -> "Measured":
        seeds, answers = [], problem.answers
        for estimate, (training, held) in zip(estimates, problem.splits, strict=True):
            one_variance = float(((estimate.mean[training] - answers[training]) ** 2).mean())
            seeds.append(coverage(estimate[held], answers[held], level, one_variance))
        return cls(seeds, level)

    @property
    def share(self) -> str:
        return with_spread([each.share[0] for each in self.seeds], is_share=True)

    def verdict(self) -> Message:
        own, flat = np.transpose([each.score for each in self.seeds])
        standing = {1: msg("better than"), 0: msg("on a par with"), -1: msg("worse than")}
        return msg(
            "By width plus fines for misses (interval score), this band, {own}, is {verdict} "
            "a band of one width, {flat}.",
            own=with_spread(own),
            verdict=standing[verdict(flat - own)],
            flat=with_spread(flat),
        )

    def chart(self) -> Chart:
        shares = 100 * np.array([each.by_group for each in self.seeds])
        means, spreads = shares.mean(axis=0), shares.std(axis=0, ddof=1)
        layers: list[Layer] = []
        for kind, colour in enumerate(("candidate", "faint")):
            edges = (np.arange(GROUPS)[:, None] + [-0.4, 0] + 0.4 * kind).ravel()
            layers.append(Bars(edges, np.insert(means[kind], range(1, GROUPS), 0), colour))
            tips = means[kind][:, None] + spreads[kind][:, None] * [-1, 1, np.nan]
            across = np.repeat(edges[::2] + 0.2, 3)
            layers.append(Line(np.column_stack([across, tips.ravel().clip(0, 100)]), "muted", 1.5))
        layers.append(rule(-0.6, GROUPS, 100 * self.level, "text"))
        return Chart(
            msg("Coverage of held-out rows"),
            layers,
            (-0.6, GROUPS - 0.4, 0, 105),
            msg("Fifths, by estimated variance"),
            msg("% inside"),
            [("candidate", msg("this band")), ("faint", msg("one width")), ("text", msg("aim"))],
            names=([tr("least"), "2", "3", "4", tr("most")], ()),
        )


def band_table(problem: Problem, estimate: Estimate, level: float) -> pl.DataFrame:
    rows = np.arange(len(problem.answers))
    own = estimate[rows]
    low, high = own.band(level)
    return pl.DataFrame(
        {"row": problem.file_rows, "held_out": np.isin(rows, problem.splits[0][1])}
        | {"target": problem.answers, "mean": own.mean, "variance": own.variance}
        | {"clipped": own.difference < 0, "low": low, "high": high}
    )
