"""The variance as the difference of two models, and where that falls below zero."""

from dataclasses import replace

import numpy as np

from engine.core.layers import Band, Dots, Layer, extent_of
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.curves import rule
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Chart, View
from engine.labs.spelling import figure
from engine.labs.spread import with_spread
from engine.labs.variance import bands
from engine.labs.variance.bands import drawn_rows, places, trace
from engine.labs.variance.estimates import Estimate, deviations_for, two_models
from engine.labs.variance.problem import Problem
from engine.labs.variance.settings import VarianceSettings
from engine.tables.modelling.target import Floats

_MEAN, _SQUARE, _SUBTRACT, _CLIP, _BAND = range(5)


class TwoLesson(LabLesson):
    pseudocode = (
        (0, msg("fit one model to y")),
        (0, msg("fit another to y²")),
        (0, msg("subtract: E[y²] − E[y]²")),
        (0, msg("clip what is negative to 0")),
        (0, msg("count held-out rows in the band")),
    )

    def __init__(self, problem: Problem, settings: VarianceSettings, progress: Progress) -> None:
        progress.begin(msg("Fitting the models"))
        estimates, errors, clipped, shifts = list[Estimate](), [], [], []
        for training, held in problem.splits:
            progress.advance(len(estimates), len(problem.splits))
            shifts.append(problem.answers[training].mean() if settings.centred else 0.0)
            inputs, y = problem.inputs(training), problem.answers - shifts[-1]
            own = two_models(inputs[training], y[training], inputs, settings.model, settings.pieces)
            estimates.append(replace(own, mean=own.mean + shifts[-1]))
            own, y = own[held], y[held]
            misses = np.array([own.mean - y, own.difference + own.mean**2 - y**2])
            errors.append(np.sqrt((misses**2).mean(axis=1)))
            clipped.append((own.difference < 0).mean())
        self.problem, self.level, self.estimate = problem, settings.level, estimates[0]
        self.errors, self.clipped, self.shift = np.array(errors), np.array(clipped), shifts[0]
        self.squared_mean = (self.estimate.mean - self.shift) ** 2
        self.mean_square = self.estimate.difference + self.squared_mean
        self.measured = bands.Measured.of(problem, estimates, self.level)
        self.controls = problem.controls
        self.outputs = [
            table_output(
                msg("Bands"),
                "bands.csv",
                lambda: bands.band_table(problem, estimates[0], self.level),
            )
        ]

    def __len__(self) -> int:
        return _BAND + 1

    def view(self, step: int, picked: int | None) -> View:
        problem, row = self.problem, bands.row_in(self.problem, picked)
        held = problem.splits[0][1]
        example = int(held[self.estimate.difference[held].argmin()]) if row is None else row
        formula = (
            msg("for row {row:,}:", row=problem.file_rows[example]),
            self._formula(step, example),
        )
        notes = [self.measured.verdict()] * (step == _BAND) + problem.notes
        if row is not None:
            notes = [bands.about_row(problem, self.estimate, self.level, row)]
        charts = [self._squares(step), self._difference(step)]
        if step == _BAND:
            charts[0] = self.measured.chart()
        return View(self._caption(step), (step,), formula, self._main(step, row), charts, notes)

    def _caption(self, step: int) -> Message:
        differences = self.estimate.difference[self.problem.splits[0][1]]
        clipped = with_spread(self.clipped, is_share=True)
        return (
            msg(
                "One model learns the mean, E[y]. It misses held-out rows by {error} (RMS).",
                error=with_spread(self.errors[:, 0]),
            ),
            msg(
                "Another learns the mean of the squares, E[y²], and misses y² by {error}.",
                error=with_spread(self.errors[:, 1]),
            ),
            msg(
                "The gap between E[y²] and E[y]² is the variance: here from {low} to {high}.",
                low=figure(differences.min()),
                high=figure(differences.max()),
            ),
            msg(
                "No variance is below 0: {share} of held-out rows are clipped to it.", share=clipped
            ),
            msg(
                "The {level:.0%} band holds {share} of held-out rows; {clipped} get no band, "
                "as their variance was clipped.",
                level=self.level,
                share=self.measured.share,
                clipped=clipped,
            ),
        )[step]

    def _formula(self, step: int, row: int) -> Message:
        estimate = self.estimate
        first, second = figure(self.mean_square[row]), figure(self.squared_mean[row])
        variance = figure(estimate.variance[row])
        return (
            msg("E[y] = {mean}", mean=figure(estimate.mean[row] - self.shift)),
            msg("E[y²] = {first}", first=first),
            msg(
                "{first} − {second} ≈ {gap}",
                first=first,
                second=second,
                gap=figure(estimate.difference[row]),
            ),
            msg("max(0, {gap}) = {own}", gap=figure(estimate.difference[row]), own=variance),
            msg(
                "band = {mean} ± {z:.2f} × √{variance}",
                mean=figure(estimate.mean[row]),
                z=deviations_for(self.level),
                variance=variance,
            ),
        )[step]

    def _main(self, step: int, row: int | None) -> Chart:
        problem, rows = self.problem, drawn_rows(self.problem)
        if step == _BAND:
            chart = bands.band_chart(problem, self.estimate, self.level, row)
        else:
            dots = Dots(places(problem, rows), "muted", 6, 0.7)
            layers = [dots, trace(problem, self.estimate.mean, "candidate")]
            legend = [("candidate", msg("mean")), ("muted", msg("held-out row"))]
            title = msg("Held-out rows and the mean (first seed)")
            chart = bands.scatter(problem, title, layers, legend, row, rows)
        if step < _CLIP:
            return chart
        marks = self._clipped(self.estimate.mean, *chart.extent[2:])
        entries = [*chart.legend, ("gap", msg("variance clipped to 0"))]
        return replace(chart, layers=[marks, *chart.layers], legend=entries)

    def _clipped(self, heights: Floats, low: float, high: float) -> Layer:
        """Stripes over the stretches that are clipped; with several inputs, rings on the rows."""
        problem, is_clipped = self.problem, self.estimate.difference < 0
        if not len(grid := problem.grid):
            rows = drawn_rows(problem)
            return Dots(places(problem, rows[is_clipped[rows]], heights), "gap", 11, hollow=True)
        tops = np.repeat(np.where(is_clipped[grid], high, low), 2)[:-1]
        across = np.repeat(problem.along[grid], 2)[1:]
        return Band(across, np.full(len(tops), low), tops, "gap", 0.16)

    def _squares(self, step: int) -> Chart:
        problem, rows = self.problem, drawn_rows(self.problem)
        squares = places(problem, rows, (problem.answers - self.shift) ** 2)
        layers = [Dots(squares, "faint", 5), trace(problem, self.squared_mean, "candidate")]
        legend = [("faint", msg("y²")), ("candidate", msg("E[y]²"))]
        if step >= _SQUARE:
            layers.append(trace(problem, self.mean_square, "accepted"))
            legend.append(("accepted", msg("E[y²]")))
        return Chart(msg("Squares"), layers, extent_of(squares), problem.along_name, "y²", legend)

    def _difference(self, step: int) -> Chart:
        problem, estimate, rows = self.problem, self.estimate, drawn_rows(self.problem)
        misses = places(
            problem, rows, (problem.answers - estimate.mean[: len(problem.answers)]) ** 2
        )
        typical = np.minimum(misses, [np.inf, np.quantile(misses[:, 1], 0.95)])
        extent = extent_of(np.vstack([typical, places(problem, rows, estimate.difference)]))
        layers: list[Layer] = [rule(*extent[:2], 0), Dots(misses, "faint", 5)]
        legend = [("faint", msg("squared miss"))]
        if step >= _SUBTRACT:
            layers.append(trace(problem, estimate.difference, "gap" if step >= _CLIP else "text"))
            legend.append(("text", msg("estimate")))
        if step >= _CLIP:
            layers.append(trace(problem, estimate.variance, "text"))
            legend.append(("gap", msg("clipped")))
        return Chart(
            msg("E[y²] − E[y]²"), layers, extent, problem.along_name, tr("Variance"), legend
        )
