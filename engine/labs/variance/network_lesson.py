"""One network learns the mean and the precision together, epoch by epoch."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from engine.core.layers import Line, extent_of
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.labs.curves import curve
from engine.labs.lab import LabLesson, table_output
from engine.labs.network import new_network, training
from engine.labs.panels import Chart, View
from engine.labs.spread import to_places
from engine.labs.variance.bands import Measured, about_row, band_chart, band_table, row_in
from engine.labs.variance.estimates import Estimate
from engine.labs.variance.losses import gaussian_loss, mean_and_precision
from engine.labs.variance.problem import Problem
from engine.labs.variance.settings import VarianceSettings
from engine.tables.modelling.target import Floats

_BATCH = 48


@dataclass(frozen=True, eq=False)
class Epoch:
    number: int  # of the first seed, as is the estimate
    estimate: Estimate
    losses: Floats  # (2, seeds): on the rows that it learns from, and on the held-out ones
    measured: Measured


def network_lesson(
    problem: Problem, settings: VarianceSettings, progress: Progress
) -> "NetworkLesson":
    progress.begin(msg("Training the network"))
    trainings, held = (np.array(each) for each in zip(*problem.splits, strict=True))
    # Left alone it grows sure of its own rows, so a fifth of them say which epoch to keep.
    watched, taught = np.split(trainings, [trainings.shape[1] // 5], axis=1)
    inputs = np.empty((len(held), *problem.values.shape), np.float32)
    for seed, rows in enumerate(trainings):
        progress.check()
        inputs[seed] = problem.inputs(rows)
    centre = problem.answers[trainings].mean(axis=1, keepdims=True)
    unit = problem.answers[trainings].std(axis=1, keepdims=True)
    unit[unit < 1e-6 * problem.answers.std()] = problem.answers.std()
    targets = ((problem.answers - centre) / unit).astype(np.float32)
    seeds, columns = np.arange(len(held))[:, None], inputs.shape[2]

    def epoch_of(number: int, outputs: Floats) -> Epoch:
        mean, precision = mean_and_precision(outputs)
        estimates = list(map(Estimate, centre + unit * mean, unit**2 / precision))
        losses = [gaussian_loss(outputs[seeds, at], targets[seeds, at])[0] for at in (taught, held)]
        first = Estimate(estimates[0].mean.copy(), estimates[0].difference.copy())
        measured = Measured.of(problem, estimates, settings.level)
        return Epoch(number, first, np.array(losses), measured)

    rng, sizes = np.random.default_rng([settings.seed, 1]), (columns, *[settings.hidden] * 2, 2)
    start = new_network(sizes, (True, True, False), len(seeds), rng, 1 + 5 / columns**2)
    lessons = inputs[seeds, taught], targets[seeds, taught]
    networks = training(start, *lessons, gaussian_loss, settings.rate, _BATCH, rng, progress)
    epochs: list[Epoch] = []
    least, best = np.full(len(seeds), np.inf), np.zeros(len(seeds), int)
    kept = np.zeros((*inputs.shape[:2], 2))
    for number, network in enumerate(islice(networks, settings.epochs + 1)):
        progress.advance(number, settings.epochs + 1)
        outputs = network(inputs).astype(float)
        loss, _ = gaussian_loss(outputs[seeds, watched], targets[seeds, watched])
        better = loss < least
        least[better], best[better], kept[better] = loss[better], number, outputs[better]
        epochs.append(epoch_of(number, outputs))
        progress.so_far = NetworkLesson(problem, settings, tuple(epochs))
    return NetworkLesson(problem, settings, (*epochs, epoch_of(int(best[0]), kept)))


class NetworkLesson(LabLesson):
    pseudocode = (
        (0, msg("start from random weights")),
        (0, msg("for each epoch and batch:")),
        (1, msg("output a mean m and a precision τ")),
        (1, msg("make the answers likelier")),
        (0, msg("keep the epoch that validates best")),
        (0, msg("count held-out rows in the band")),
    )

    def __init__(
        self, problem: Problem, settings: VarianceSettings, epochs: tuple[Epoch, ...]
    ) -> None:
        self.problem, self.settings, self.epochs = problem, settings, epochs
        self.controls = problem.controls
        self.outputs = [table_output(msg("Bands"), "bands.csv", self._table)]

    def __len__(self) -> int:
        return len(self.epochs)

    def view(self, step: int, picked: int | None) -> View:
        epoch, problem, level = self.epochs[step], self.problem, self.settings.level
        lines: tuple[int, ...] = (2, 3) if step else (0,)
        caption = msg(
            "Epoch {epoch}: the held-out loss is {loss:.2f}, and the {level:.0%} band holds "
            "{share} of those rows.",
            epoch=step,
            loss=epoch.losses[1].mean(),
            level=level,
            share=epoch.measured.share,
        )
        if step > self.settings.epochs:
            lines = 4, 5
            caption = msg(
                "At the epoch that validates best ({epoch} for the first seed), the {level:.0%} "
                "band holds {share} of held-out rows.",
                epoch=epoch.number,
                level=level,
                share=epoch.measured.share,
            )
        formula = (
            msg("variance = 1 / τ"),
            msg("loss = ½ (τ (y − m)² − log τ)"),
            msg("= {loss} held out, y standardised", loss=to_places(epoch.losses[1])),
        )
        notes = [epoch.measured.verdict(), *problem.notes]
        if (row := row_in(problem, picked)) is not None:
            notes = [about_row(problem, epoch.estimate, level, row)]
        main = band_chart(problem, epoch.estimate, level, row)
        return View(
            caption, lines, formula, main, [self._losses(step), epoch.measured.chart()], notes
        )

    def _losses(self, step: int) -> Chart:
        last = self.settings.epochs
        losses = np.array([each.losses for each in self.epochs[: last + 1]])
        # Overfitting can send the held-out loss up without bound, and flatten all the rest.
        heights = np.minimum(losses.mean(axis=2).ravel(), losses[0].mean() + 3)
        *_, low, high = extent_of(np.column_stack([heights, heights]), 0.1)
        here = self.epochs[step].number
        layers = [
            Line(np.array([[here, low], [here, high]]), "muted", 1.5, dashed=True),
            *curve(range(last + 1), losses[: step + 1, 0].clip(max=high + 100), "gap"),
            *curve(range(last + 1), losses[: step + 1, 1].clip(max=high + 100), "accepted"),
        ]
        return Chart(
            msg("Gaussian loss"),
            layers,
            (-0.02 * last, 1.03 * last, low, high),
            msg("Epoch"),
            msg("Loss"),
            [("gap", msg("training")), ("accepted", msg("held out"))],
            counts_across=True,
            steps_at=range(len(losses)),
        )

    def _table(self) -> pl.DataFrame:
        return band_table(self.problem, self.epochs[-1].estimate, self.settings.level)
