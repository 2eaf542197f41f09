"""A classifier gets more and more columns, with the true labels and with shuffled ones."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.layers import Band, Dots, Layer, Line, Tags
from engine.core.messages import Message, counted, msg, tr
from engine.core.progress import Progress
from engine.labs.curves import curve, rule
from engine.labs.few.methods import Labels, auc, classify, separates, shuffled
from engine.labs.few.problem import Problem
from engine.labs.few.settings import FewSettings
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Chart, View
from engine.labs.spread import to_places, verdict
from engine.tables.modelling.target import Floats

_STEPS = 14
_LANES = ("shuffled_training", "shuffled_held_out", "true_training", "true_held_out")

Lane = tuple[Floats, Labels]  # scores, and the labels that they are judged by


@dataclass(frozen=True, eq=False)
class Trial:
    lanes: list[Lane]  # of the first seed
    aucs: Floats  # (lanes, seeds)
    separated: int  # of the seeds, in how many the shuffled training rows are


def shuffle_lesson(problem: Problem, settings: FewSettings, progress: Progress) -> "ShuffleLesson":
    progress.begin(msg("Fitting classifiers"))
    rng, columns = np.random.default_rng([settings.seed, 1]), problem.inputs.shape[2]
    counts = np.unique(np.geomspace(1, columns, _STEPS).round().astype(int)).tolist()
    orders = [rng.permutation(columns) for _ in problem.splits]
    shuffles = [shuffled(problem.labels, each, rng) for each in problem.splits]
    trials: list[Trial] = []
    for count in counts:
        seeds: list[list[Lane]] = []
        for seed, split in enumerate(problem.splits):
            inputs, lanes = problem.inputs[seed][:, orders[seed][:count]], []
            for labels in (shuffles[seed], problem.labels):
                progress.advance(len(trials), len(counts))
                known = split.labelled
                scores = classify(inputs[known], labels[known], inputs, settings.penalty)
                lanes += [(scores[rows], labels[rows]) for rows in (known, split.held_out)]
            seeds.append(lanes)
        aucs = np.array([[auc(*lane) for lane in lanes] for lanes in seeds]).T
        trials.append(Trial(seeds[0], aucs, sum(separates(*lanes[0]) for lanes in seeds)))
        progress.so_far = lesson = ShuffleLesson(problem, counts, tuple(trials))
    return lesson


class ShuffleLesson(LabLesson):
    pseudocode = (
        (0, msg("hold out two fifths of the rows")),
        (0, msg("shuffle a copy of the labels")),
        (0, msg("for more and more columns:")),
        (1, msg("fit to the shuffled labels")),
        (1, msg("fit to the true labels")),
        (1, msg("score both on the held-out rows")),
    )

    def __init__(self, problem: Problem, counts: list[int], trials: tuple[Trial, ...]) -> None:
        self.problem, self.counts, self.trials = problem, counts, trials
        self.aucs = np.array([each.aucs for each in trials])
        self.controls = problem.controls
        self.outputs = [table_output(msg("AUC by columns"), "shuffled-labels.csv", self._table)]

    def __len__(self) -> int:
        return len(self.trials)

    def view(self, step: int, picked: int | None) -> View:
        trial = self.trials[step]
        caption = counted(
            "With {n} column, shuffled labels reach an AUC of {own:.2f} on the training rows "
            "and {held} on held-out ones.",
            "With {n} columns, shuffled labels reach an AUC of {own:.2f} on the training rows "
            "and {held} on held-out ones.",
            n=self.counts[step],
            own=trial.aucs[0].mean(),
            held=to_places(trial.aucs[1]),
        )
        formula = (
            msg("AUC = P(a positive outscores a negative)"),
            msg(
                "true labels: {own:.2f} in training,\n{held} held out",
                own=trial.aucs[2].mean(),
                held=to_places(trial.aucs[3]),
            ),
        )
        charts = [
            self._curves(step, 0, msg("Shuffled labels")),
            self._curves(step, 2, msg("True labels")),
        ]
        notes = self._about(trial, picked) or [_verdict(trial), *self.problem.notes]
        lines = (3, 4, 5) if step else (0, 1, 3, 4, 5)
        return View(caption, lines, formula, self._lanes(trial, picked), charts, notes)

    def _lanes(self, trial: Trial, picked: int | None) -> Chart:
        scores, labels = (np.concatenate(each) for each in zip(*trial.lanes, strict=True))
        lane = np.repeat(range(4), [len(each) for each, _ in trial.lanes])
        # The golden ratio spreads the dots evenly over their lane.
        points = np.column_stack(
            [scores, 3 - lane + 0.7 * (np.arange(len(lane)) * 0.618 % 1 - 0.5)]
        )
        ends = np.array([min(scores.min(), -0.1), max(scores.max(), 0.1)])
        names = (
            tr("Shuffled labels, training"),
            tr("Shuffled labels, held out"),
            tr("True labels, training"),
            tr("True labels, held out"),
        )
        sides = ends + np.ptp(ends) * np.array([-0.52, 0.23])  # room for the names and figures
        heights = np.arange(3.0, -1, -1)
        figures = [tr("AUC {auc:.2f}", auc=each) for each in trial.aucs[:, 0]]
        layers: list[Layer] = [
            Band(sides, np.full(2, 1.5), np.full(2, 3.5), "faint", 0.15),
            Line(np.array([[0, -0.5], [0, 3.5]]), "muted", 1.5, dashed=True),
            Dots(points[~labels], "candidate", 6, 0.55),
            Dots(points[labels], "rejected", 9, symbol="t1"),
            Tags(np.column_stack([np.full(4, sides[0]), heights]), names, side=(1, 0)),
            Tags(np.column_stack([np.full(4, sides[1]), heights]), figures, side=(-1, 0)),
        ]
        if picked is not None and picked < len(points):
            layers.append(Dots(points[[picked]], "chosen", 16, hollow=True))
        return Chart(
            msg("What the classifier makes of each row (first seed)"),
            layers,
            (sides[0], sides[1], -0.5, 3.5),
            msg("Score (log-odds of being positive)"),
            legend=[("rejected", self.problem.name_of(1)), ("candidate", self.problem.name_of(0))],
            names=((), [" "] * 4),
            picks=points,
        )

    def _curves(self, step: int, lane: int, title: Message) -> Chart:
        across, aucs = np.log10(self.counts), self.aucs
        right = max(across[-1], 0.3) + 0.05
        layers = [
            rule(-0.05, right, 0.5),
            *curve(across, aucs[: step + 1, lane], "gap"),
            *curve(across, aucs[: step + 1, lane + 1], "accepted"),
        ]
        return Chart(
            title,
            layers,
            (-0.05, right, min(0.3, aucs.mean(axis=2).min() - 0.05), 1.05),
            msg("Columns"),
            msg("AUC"),
            [("gap", msg("training")), ("accepted", msg("held out")), ("muted", msg("chance"))],
            logarithmic=(True, False),
            steps_at=across[: len(self)].tolist(),
        )

    def _about(self, trial: Trial, picked: int | None) -> list[Message]:
        split, problem = self.problem.splits[0], self.problem
        for place, (scores, labels) in enumerate(trial.lanes):
            if picked is None or picked >= len(scores):
                picked = picked and picked - len(scores)
                continue
            row = (split.held_out if place % 2 else split.labelled)[picked]
            truth = msg(
                "Row {row:,} is {kind}. Its score, {score:.2f}, is above that of {share:.0%} "
                "of the negatives in its lane.",
                row=problem.file_rows[row],
                kind=problem.name_of(problem.labels[row]),
                score=scores[picked],
                share=(scores[~labels] < scores[picked]).mean(),
            )
            kind = problem.name_of(labels[picked])
            if place % 2:
                return [truth, msg("It was held out, and counts here as {kind}.", kind=kind)]
            return [truth, msg("It was taught as {kind}.", kind=kind)]
        return []

    def _table(self) -> pl.DataFrame:
        steps, _, seeds = self.aucs.shape
        aucs = {f"auc_{name}": self.aucs[:, lane].ravel() for lane, name in enumerate(_LANES)}
        columns = np.repeat(self.counts[:steps], seeds)
        return pl.DataFrame({"columns": columns, "repeat": [*range(1, seeds + 1)] * steps, **aucs})


def _verdict(trial: Trial) -> Message:
    return msg(
        "Shuffled labels are separated perfectly in {n} of {seeds} seeds. {signal}",
        n=trial.separated,
        seeds=trial.aucs.shape[1],
        signal=msg("On held-out rows the true labels do better, so there is a signal.")
        if verdict(trial.aucs[3] - trial.aucs[1]) > 0
        else msg("On held-out rows the true labels do not clearly beat them."),
    )
