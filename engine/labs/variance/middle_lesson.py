"""One guess for all rows goes downhill: on squared loss to the mean, on absolute to the median."""

import numpy as np
import polars as pl

from engine.core.layers import Bars, Dots, Layer, Line, Tags
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Chart, Sheet, View
from engine.labs.spelling import figure
from engine.labs.spread import with_spread
from engine.labs.variance.losses import absolute, absolute_slope, downhill, squared, squared_slope
from engine.labs.variance.problem import Problem
from engine.labs.variance.settings import VarianceSettings
from engine.tables.modelling.target import Floats

_STEPS, _HALVINGS, _BINS = 10, 50, 40
_COLOURS = "candidate", "rejected"


def _root_squared(guess: float, values: Floats) -> float:
    """It has the same lowest point as the squared loss, and the target's unit."""
    return float(np.sqrt(squared(guess, values)))


_MEASURES = _root_squared, absolute


class MiddleLesson(LabLesson):
    pseudocode = (
        (0, msg("for each loss, repeat:")),
        (1, msg("guess the middle of the range")),
        (1, msg("add up how the rows pull on it")),
        (1, msg("keep the half they pull towards")),
        (0, msg("try both guesses on held-out rows")),
    )

    def __init__(self, problem: Problem, settings: VarianceSettings, progress: Progress) -> None:
        answers, rng = problem.answers.copy(), np.random.default_rng([settings.seed, 1])
        strays = rng.permutation(len(answers))[: round(len(answers) * settings.strays / 100)]
        answers[strays] += 1.5 * np.ptp(answers)
        guesses, errors = [], []
        for training, held in problem.splits:
            progress.check()
            slopes = squared_slope, absolute_slope
            both = np.array([downhill(each, answers[training], _HALVINGS) for each in slopes])
            guesses.append(both := both[:, [*range(_STEPS), -1]].T)
            rows = answers[held]
            errors.append(
                [[[miss(at, rows) for miss in _MEASURES] for at in each] for each in both]
            )
        self.guesses = np.array(guesses)  # (seeds, steps, losses)
        self.errors = np.array(errors)  # (seeds, steps, losses, measures)
        self.problem, self.values = problem, answers[problem.splits[0][0]]
        self.counts, self.edges = np.histogram(self.values, _BINS, (answers.min(), answers.max()))
        self.controls = problem.controls
        self.outputs = [table_output(msg("Guesses and errors"), "mean-median.csv", self._table)]

    def __len__(self) -> int:
        return _STEPS + 1

    def view(self, step: int, picked: int | None) -> View:
        first, second = self.guesses[0, step]
        caption = msg(
            "Halving {n}: squared loss has come to {first}, and absolute loss to {second}.",
            n=step + 1,
            first=figure(first),
            second=figure(second),
        )
        if step == _STEPS:
            caption = msg(
                "Squared loss ends at {first}, and the mean is {mean}; absolute loss ends at "
                "{second}, and the median is {median}.",
                first=figure(first),
                mean=figure(self.values.mean()),
                second=figure(second),
                median=figure(float(np.median(self.values))),
            )
        rise = squared_slope(first, self.values)
        formula = (
            msg(
                "squared: slope = 2 mean(guess − y)\n= {slope}",
                slope=figure(rise if abs(rise) > 1e-9 * np.abs(self.edges).max() else 0),
            ),
            msg(
                "absolute: slope = below − above\n= {below:.0%} − {above:.0%}",
                below=(self.values < second).mean(),
                above=(self.values > second).mean(),
            ),
        )
        bar = picked if picked is not None and picked < _BINS else None
        notes = (
            [self._verdict(step), *self.problem.notes] if bar is None else [self._about(step, bar)]
        )
        lines = (4,) if step == _STEPS else (1, 2, 3)
        charts = self._valleys(step), self._sheet(step)
        return View(caption, lines, formula, self._histogram(step, bar), charts, notes)

    def _histogram(self, step: int, bar: int | None) -> Chart:
        top, edges, guesses = float(self.counts.max()), self.edges, self.guesses[0, step]
        layers: list[Layer] = [Bars(edges, self.counts, "faint")]
        if bar is not None:
            layers.append(Bars(edges[bar : bar + 2], self.counts[[bar]], "chosen"))
        names = (
            tr("squared: {at}", at=figure(guesses[0])),
            tr("absolute: {at}", at=figure(guesses[1])),
        )
        ends = self.values.mean(), np.median(self.values)
        for place, (guess, colour) in enumerate(zip(guesses, _COLOURS, strict=True)):
            tip = np.array([[guess, top * (1.05 + 0.14 * place)]])
            layers += [
                Line(np.array([[ends[place], 0], [ends[place], top]]), colour, 1.5, dashed=True),
                Line(np.vstack([[guess, 0], tip]), colour, 3),
                Tags(tip, [names[place]], colour, (1 if guess < edges[-8] else -1, 0)),
            ]
        pad, middles = 0.02 * np.ptp(edges), (edges[1:] + edges[:-1]) / 2
        return Chart(
            msg("One guess for all the training rows (first seed)"),
            layers,
            (edges[0] - pad, edges[-1] + pad, 0, 1.3 * top),
            self.problem.target,
            msg("Rows"),
            [
                (_COLOURS[0], msg("squared loss; dashed, the mean")),
                (_COLOURS[1], msg("absolute loss; dashed, the median")),
            ],
            picks=np.column_stack([middles, self.counts]),
        )

    def _valleys(self, step: int) -> Chart:
        across, values = np.linspace(self.edges[0], self.edges[-1], 80), self.values
        layers: list[Layer] = []
        for measure, colour, path in zip(_MEASURES, _COLOURS, self.guesses[0].T, strict=True):
            valley, tried = (
                np.array([[at, measure(at, values)] for at in each])
                for each in (across, path[: step + 1])
            )
            layers += [
                Line(valley, colour),
                Dots(tried, colour, 6, 0.5),
                Dots(tried[-1:], colour, 11),
            ]
        top = 1.05 * max(_root_squared(at, values) for at in across[[0, -1]])
        legend = [(_COLOURS[0], msg("√ squared")), (_COLOURS[1], msg("absolute"))]
        extent = across[0], across[-1], 0, top
        return Chart(
            msg("Loss of each guess"), layers, extent, msg("The one guess"), msg("Loss"), legend
        )

    def _sheet(self, step: int) -> Sheet:
        errors, names = self.errors[:, step], (msg("Squared"), msg("Absolute"))
        rows = [[name, *map(with_spread, errors[:, place].T)] for place, name in enumerate(names)]
        means = errors.mean(axis=0)
        washes = {
            (int(own.argmin()), at + 1): "accepted" for at, own in enumerate(means.T) if np.ptp(own)
        }
        header = msg("Loss"), msg("RMS miss"), msg("Mean miss")
        return Sheet(msg("On held-out rows"), header, rows, washes, [("accepted", msg("lower"))])

    def _verdict(self, step: int) -> Message:
        errors = self.errors[:, step]
        return msg(
            "Of {n} seeds, squared loss gives the lower held-out RMS miss in {first}, "
            "and absolute loss the lower mean miss in {second}.",
            n=len(errors),
            first=(errors[:, 0, 0] < errors[:, 1, 0]).sum(),
            second=(errors[:, 1, 1] < errors[:, 0, 1]).sum(),
        )

    def _about(self, step: int, bar: int) -> Message:
        is_in = np.digitize(self.values, self.edges[1:-1]) == bar
        distances = np.abs(self.values - self.guesses[0, step, 0])
        return msg(
            "From {low} to {high} lie {share:.1%} of the rows, which is their share of the pull "
            "on absolute loss. On squared loss, where distance counts, it is {pull:.1%}.",
            low=figure(self.edges[bar]),
            high=figure(self.edges[bar + 1]),
            share=is_in.mean(),
            pull=distances[is_in].sum() / (distances.sum() or 1),
        )

    def _table(self) -> pl.DataFrame:
        seeds, errors = len(self.errors), self.errors[:, -1].reshape(-1, 2)
        return pl.DataFrame(
            {"repeat": np.repeat(range(1, seeds + 1), 2), "loss": ["squared", "absolute"] * seeds}
            | {"guess": self.guesses[:, -1].ravel()}
            | {"held_out_rms_miss": errors[:, 0], "held_out_mean_miss": errors[:, 1]}
        )
