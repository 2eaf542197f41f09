"""Answers are costly: ask for them where the variance is high, or at random."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.layers import Bars, Dots, Layer, Line, extent_of
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.labs.curves import curve
from engine.labs.lab import LabLesson, table_output
from engine.labs.numbers import Rows
from engine.labs.panels import Chart, View
from engine.labs.spelling import figure
from engine.labs.spread import verdict, with_spread
from engine.labs.variance import bands
from engine.labs.variance.bands import places
from engine.labs.variance.estimates import Estimate, rows_to_ask, two_models
from engine.labs.variance.problem import Problem
from engine.labs.variance.settings import VarianceSettings
from engine.tables.modelling.target import Floats

_FIRST_ROWS, _NEIGHBOURS, _LEVEL, _BINS = 30, 4, 0.9, 12


@dataclass(frozen=True, eq=False)
class Round:
    known: tuple[Rows, ...]  # the first seed's, in the order of asking: by variance, and at random
    estimate: Estimate  # from the former
    errors: Floats  # (2, seeds): the held-out RMS miss of each way


def ask_lesson(problem: Problem, settings: VarianceSettings, progress: Progress) -> "AskLesson":
    progress.begin(msg("Asking"))
    rng, answers = np.random.default_rng([settings.seed, 1]), problem.answers
    pool = len(problem.splits[0][0])
    first = min(_FIRST_ROWS, pool // 3)
    sizes = np.unique(np.minimum(first + settings.batch * np.arange(settings.rounds + 1), pool))
    # A seed's training rows are in random order, so asking at random takes the next of them.
    asked = [training[:first] for training, _ in problem.splits]
    rounds: list[Round] = []
    for size in sizes.tolist():
        errors = np.empty((2, len(asked)))
        for seed, (training, held) in enumerate(problem.splits):
            progress.advance(len(rounds), len(sizes))
            inputs, known = problem.inputs(training), (asked[seed], training[:size])
            pieces = max(1, round(size / _NEIGHBOURS))
            own, other = (
                two_models(inputs[rows], answers[rows], inputs, "neighbours", pieces)
                for rows in known
            )
            errors[:, seed] = [_miss(each, answers, held) for each in (own, other)]
            if not seed:
                shown = Round(known, own, errors)
            left = np.setdiff1d(training, asked[seed])
            new = left[rows_to_ask(own.variance[left], settings.batch, settings.greedy, rng)]
            asked[seed] = np.concatenate([asked[seed], new])
        rounds.append(shown)
        progress.so_far = lesson = AskLesson(problem, sizes, tuple(rounds))
    return lesson


def _miss(estimate: Estimate, answers: Floats, rows: Rows) -> float:
    return float(np.sqrt(((estimate.mean[rows] - answers[rows]) ** 2).mean()))


class AskLesson(LabLesson):
    pseudocode = (
        (0, msg("start with a few answers")),
        (0, msg("for each round:")),
        (1, msg("ask where the variance is high")),
        (1, msg("a rival asks at random")),
        (1, msg("learn the mean and variance again")),
        (1, msg("score both on held-out rows")),
    )

    def __init__(self, problem: Problem, sizes: Rows, rounds: tuple[Round, ...]) -> None:
        self.problem, self.sizes, self.rounds = problem, sizes, rounds
        self.errors = np.array([each.errors for each in rounds])
        self.controls = problem.controls
        self.outputs = [
            table_output(msg("Rows asked for"), "asked.csv", self._asked),
            table_output(msg("Errors by round"), "asking-errors.csv", self._table),
        ]

    def __len__(self) -> int:
        return len(self.rounds)

    def view(self, step: int, picked: int | None) -> View:
        problem, now, row = self.problem, self.rounds[step], bands.row_in(self.problem, picked)
        caption = msg(
            "With {n} answers the held-out miss (RMS) is {own} asking by variance, "
            "and {other} asking at random.",
            n=self.sizes[step],
            own=with_spread(now.errors[0]),
            other=with_spread(now.errors[1]),
        )
        formula = (
            msg("variance = E[y²] − E[y]², nearby"),
            msg("gain over random = {gain}", gain=with_spread(now.errors[1] - now.errors[0])),
        )
        notes = [self._verdict(step), *problem.notes] if row is None else [self._about(step, row)]
        charts = self._race(step), self._where(step)
        lines = (2, 3, 4, 5) if step else (0,)
        return View(caption, lines, formula, self._main(step, row), charts, notes)

    def _main(self, step: int, row: int | None) -> Chart:
        problem, now = self.problem, self.rounds[step]
        old, new = np.split(now.known[0], [self.sizes[max(step - 1, 0)]])
        pool = np.setdiff1d(problem.splits[0][0][:600], now.known[0])
        layers: list[Layer] = [Dots(places(problem, pool), "faint", 5)]
        legend = [("faint", msg("no answer yet")), ("text", msg("known"))]
        if len(problem.grid):
            layers.append(bands.band_layer(problem, now.estimate, _LEVEL))
            layers.append(bands.trace(problem, now.estimate.mean, "candidate"))
            legend.append(("candidate", msg("mean and {level:.0%} band", level=_LEVEL)))
        layers += [
            Dots(places(problem, old), "text", 7),
            Dots(places(problem, new), "accepted", 12),
        ]
        legend.insert(2, ("accepted", msg("just asked")))
        title = msg("Asking where the variance is high (first seed)")
        return bands.scatter(problem, title, layers, legend, row, np.union1d(pool, now.known[0]))

    def _race(self, step: int) -> Chart:
        layers = curve(self.sizes, self.errors[: step + 1, 1], "gap")
        layers += curve(self.sizes, self.errors[: step + 1, 0], "accepted")
        means, spreads = self.errors.mean(axis=2), self.errors.std(axis=2, ddof=1)
        corners = [
            [self.sizes[0], (means - spreads).min()],
            [self.sizes[-1], (means + spreads).max()],
        ]
        return Chart(
            msg("Held-out miss"),
            layers,
            extent_of(np.array(corners), 0.04),
            msg("Answers known"),
            msg("RMS miss"),
            [("accepted", msg("by variance")), ("gap", msg("at random"))],
            counts_across=True,
            steps_at=self.sizes[: len(self)].tolist(),
        )

    def _where(self, step: int) -> Chart:
        along = self.problem.along
        edges = np.histogram_bin_edges(along, _BINS)
        own, other, *last = (
            np.histogram(along[rows[self.sizes[0] :]], edges)[0]
            for rows in (*self.rounds[step].known, *self.rounds[-1].known)
        )
        outline = np.column_stack([np.repeat(edges, 2), np.pad(np.repeat(other, 2), 1)])
        return Chart(
            msg("Where each has asked"),
            [Bars(edges, own, "accepted", opacity=0.8), Line(outline, "gap", 2.5)],
            (*bands.whole_extent(self.problem)[:2], 0, 1.1 * max(np.max(last), 4)),
            self.problem.along_name,
            msg("Rows"),
            [("accepted", msg("by variance")), ("gap", msg("at random"))],
        )

    def _verdict(self, step: int) -> Message:
        if not step:
            return msg("Both start from the same answers.")
        own, other = self.errors[1 : step + 1].mean(axis=0)
        standing = {1: msg("ahead"), 0: msg("level, within the spread"), -1: msg("behind")}
        return msg(
            "Averaged over the rounds so far, asking by variance is {verdict}: "
            "it misses less in {wins} of {n} seeds.",
            verdict=standing[verdict(other - own)],
            wins=(own < other).sum(),
            n=len(own),
        )

    def _about(self, step: int, row: int) -> Message:
        order = np.flatnonzero(self.rounds[step].known[0] == row)
        when = int(self.sizes.searchsorted(order[0], "right")) if len(order) else step + 1
        variance = self.rounds[max(when - 1, 0)].estimate.variance[: len(self.problem.answers)]
        state = msg("was asked for in round {n}", n=when) if when else msg("was known at the start")
        return msg(
            "Row {row:,} {state}, with a variance of {variance}: above {share:.0%} of rows.",
            row=self.problem.file_rows[row],
            state=state if len(order) else msg("has not been asked for"),
            variance=figure(variance[row]),
            share=(variance < variance[row]).mean(),
        )

    def _asked(self) -> pl.DataFrame:
        rows, problem = self.rounds[-1].known[0], self.problem
        when = self.sizes.searchsorted(np.arange(len(rows)), "right")
        return pl.DataFrame(
            {"round": when, "row": problem.file_rows[rows], "target": problem.answers[rows]}
        )

    def _table(self) -> pl.DataFrame:
        steps, _, seeds = self.errors.shape
        return pl.DataFrame(
            {
                "answers": np.repeat(self.sizes[:steps], seeds),
                "repeat": [*range(1, seeds + 1)] * steps,
            }
            | {"by_variance": self.errors[:, 0].ravel(), "at_random": self.errors[:, 1].ravel()}
        )
