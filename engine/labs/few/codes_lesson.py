"""An autoencoder learns epoch by epoch, and a classifier on its codes races two others."""

from itertools import islice

import numpy as np
import polars as pl

from engine.core.layers import Dots, Layer, Points, extent_of
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.curves import curve
from engine.labs.directions import main_directions
from engine.labs.few.codes import Contest, Epoch
from engine.labs.few.problem import Problem
from engine.labs.few.settings import FewSettings
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Chart, View
from engine.labs.spelling import figure, in_a_row
from engine.labs.spread import to_places, verdict
from engine.tables.modelling.target import Floats


def codes_lesson(problem: Problem, settings: FewSettings, progress: Progress) -> "CodesLesson":
    progress.begin(msg("Training the autoencoder"))
    contest, epochs = Contest(problem, settings, progress), []
    for epoch in islice(contest.epochs(progress), settings.epochs + 1):
        epochs.append(epoch)
        progress.so_far = lesson = CodesLesson(contest, tuple(epochs))
        progress.advance(len(epochs), settings.epochs + 1)
    return lesson


class CodesLesson(LabLesson):
    pseudocode = (
        (0, msg("classify on the columns, and on PCA")),
        (0, msg("for each epoch:")),
        (1, msg("squeeze each row into a code")),
        (1, msg("rebuild it, and lessen the error")),
        (1, msg("classify on the codes")),
        (0, msg("compare them on held-out rows")),
    )

    def __init__(self, contest: Contest, epochs: tuple[Epoch, ...]) -> None:
        self.contest, self.problem, self.epochs = contest, contest.problem, epochs
        self.aucs = np.array([each.score.aucs for each in epochs])
        self.lost = np.array([each.score.lost for each in epochs])
        self.controls = self.problem.controls
        self.outputs = [
            table_output(msg("Codes and scores"), "codes.csv", self._codes),
            table_output(msg("The comparison"), "comparison.csv", self._comparison),
        ]

    def __len__(self) -> int:
        return len(self.epochs)

    def view(self, step: int, picked: int | None) -> View:
        contest, is_last = self.contest, step == self.contest.settings.epochs
        caption = msg(
            "Epoch {epoch}: the held-out AUC is {codes} on the codes, {pca} on PCA "
            "and {raw} on the columns.",
            epoch=step,
            codes=to_places(self.aucs[step]),
            pca=to_places(contest.pca.aucs),
            raw=to_places(contest.raw.aucs),
        )
        network = self.epochs[step].network
        sizes = [self.problem.inputs.shape[2], *(each.shape[2] for each in network.biases)]
        formula = (
            msg("layers: {sizes}", sizes=" → ".join(map(str, sizes))),
            msg("Σ (x − rebuilt)² / Σ x² = {lost}", lost=to_places(self.lost[step])),
        )
        if picked is not None and picked < len(self.problem.labels):
            notes = [self._about(step, picked)]
        else:
            notes, picked = [self._verdict(step), *self.problem.notes], None
        lines = (5,) if is_last else (2, 3, 4) if step else (0,)
        return View(caption, lines, formula, self._map(step, picked), self._charts(step), notes)

    def _places(self, step: int) -> tuple[Points, Message, Message]:
        codes = self.epochs[step].codes.astype(float)
        if codes.shape[1] == 1:
            return np.column_stack([codes, self.problem.file_rows]), msg("Code"), msg("Row")
        if codes.shape[1] == 2:
            return codes, msg("Code 1"), msg("Code 2")
        # The last epoch's directions serve for all, so that the map does not flip as it plays.
        last = self.epochs[-1].codes
        places = codes @ main_directions(last - last.mean(axis=0), 2)
        return places, msg("Widest direction of the codes"), msg("Next widest")

    def _map(self, step: int, picked: int | None) -> Chart:
        (places, across, up), problem = self._places(step), self.problem
        split, labels = problem.splits[0], problem.labels
        held, taught = split.held_out, split.labelled[labels[split.labelled]]
        extent, shown = extent_of(places), np.concatenate([held, taught])
        layers: list[Layer] = [
            Dots(places[held[~labels[held]]], "candidate", 6, 0.55),
            Dots(places[taught], "text", 9, 0.8, "t1", hollow=True),
            Dots(places[held[labels[held]]], "rejected", 10, symbol="t1"),
        ]
        if picked is not None:
            layers.append(Dots(places[[picked]], "chosen", 18, hollow=True))
        picks = np.full_like(places, np.nan)
        picks[shown] = places[shown]
        legend = [
            ("rejected", msg("held-out {kind}", kind=problem.name_of(1))),
            ("candidate", msg("held-out {kind}", kind=problem.name_of(0))),
            ("text", msg("positive that it learns from")),
        ]
        title = msg("Each row at its code, learned without labels (first seed)")
        return Chart(title, layers, extent, across, up, legend, picks=picks)

    def _charts(self, step: int) -> list[Chart]:
        raw, pca = self.contest.raw, self.contest.pca
        return [
            self._race(msg("Held-out classifier"), msg("AUC"), step, self.aucs, pca.aucs, raw.aucs),
            self._race(msg("Held-out rebuilding"), msg("Share lost"), step, self.lost, pca.lost),
        ]

    def _race(self, title: Message, up: Message, step: int, own: Floats, *rivals: Floats) -> Chart:
        last, layers = self.contest.settings.epochs, list[Layer]()
        legend = [("accepted", msg("codes")), ("gap", msg("PCA")), ("muted", msg("columns"))]
        for rival, (colour, _) in zip(rivals, legend[1:], strict=False):
            layers += curve([0, last], np.array([rival, rival]), colour, dashed=True)[:2]
        layers += curve(range(last + 1), own[: step + 1], "accepted")
        heights = np.concatenate([own.mean(axis=1), own[-1], *rivals])
        *_, low, high = extent_of(np.column_stack([heights, heights]))
        return Chart(
            title,
            layers,
            (-0.02 * last, 1.03 * last, low, high),
            msg("Epoch"),
            up,
            legend[: len(rivals) + 1],
            counts_across=True,
            steps_at=range(len(self)),
        )

    def _verdict(self, step: int) -> Message:
        against = {1: msg("beat"), 0: msg("tie with"), -1: msg("lose to")}
        return msg(
            "Given the spread over seeds, the codes {raw} the raw columns and {pca} PCA.",
            raw=against[verdict(self.aucs[step] - self.contest.raw.aucs)],
            pca=against[verdict(self.aucs[step] - self.contest.pca.aucs)],
        )

    def _about(self, step: int, row: int) -> Message:
        epoch, problem = self.epochs[step], self.problem
        inputs = problem.inputs[:1, [row]]
        return msg(
            "Row {row:,} is {kind}. Its code is ({code}), from which its {columns:,} columns "
            "are rebuilt to within {error:.2f} standard deviations (root mean square).",
            row=problem.file_rows[row],
            kind=problem.name_of(problem.labels[row]),
            code=in_a_row(figure(each, ".2f") for each in epoch.codes[row]),
            columns=inputs.shape[2],
            error=np.sqrt(((epoch.network(inputs) - inputs) ** 2).mean()),
        )

    def _codes(self) -> pl.DataFrame:
        problem, codes = self.problem, self.epochs[-1].codes
        split, uses = problem.splits[0], np.full(len(codes), tr("unlabelled"), object)
        uses[split.labelled], uses[split.held_out] = tr("labelled"), tr("held out")
        return pl.DataFrame(
            {"row": problem.file_rows, "positive": problem.labels, "use": uses.tolist()}
            | {f"code_{place + 1}": each for place, each in enumerate(codes.T)}
            | {"score": self.contest.scores(codes, split)}
        )

    def _comparison(self) -> pl.DataFrame:
        raw, pca = self.contest.raw, self.contest.pca
        aucs = {"auc_codes": self.aucs[-1], "auc_pca": pca.aucs, "auc_columns": raw.aucs}
        lost = {"lost_codes": self.lost[-1], "lost_pca": pca.lost}
        return pl.DataFrame({"repeat": np.arange(1, len(raw.aucs) + 1), **aucs, **lost})
