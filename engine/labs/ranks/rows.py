"""Row by row: the classes' scores, the true class's rank, and what that rank costs."""

import numpy as np

from engine.core.layers import Bars, Dots, Layer, Line, Tags
from engine.core.messages import Message, msg, numeral
from engine.labs.lab import LabLesson
from engine.labs.panels import Chart, View
from engine.labs.ranks.contest import Epoch, prepared, subscript
from engine.labs.ranks.inputs import Task
from engine.labs.ranks.losses import Floats, rank_loss

_MOST_STEPS, _FEWEST_SHOWN = 12, 60


class RowsLesson(LabLesson):
    pseudocode = (
        (0, msg("train on your α; for a held-out row:")),
        (1, msg("score every class")),
        (1, msg("rank = 1 + classes scored higher")),
        (1, msg("loss = α₁ + … + α(rank − 1)")),
    )

    def __init__(self, task: Task, alpha: Floats, epoch: Epoch, seed: int) -> None:
        self.task, self.alpha, self.ranks = task, alpha, epoch.ranks[-1, 0]
        inputs, _, held = prepared(task, seed, 0)
        # One row for each of a range of ranks, from the best to the worst.
        firsts = np.unique(self.ranks, return_index=True)[1]
        spaced = np.linspace(0, len(firsts) - 1, min(len(firsts), _MOST_STEPS))
        self.shown = firsts[spaced.round().astype(int)]
        self._rows, self._scores = held[self.shown], inputs[held[self.shown]] @ epoch.weights
        self._width = min(len(task.classes), max(_FEWEST_SHOWN, int(self.ranks.max()) + 1))

    def __len__(self) -> int:
        return len(self.shown)

    def view(self, step: int, picked: int | None) -> View:
        row, rank = self._rows[step], int(self.ranks[self.shown[step]])
        loss = float(self.alpha[: rank - 1].sum())
        caption = msg(
            "Row {row:,} is “{name}”, which ranks {rank} of {n:,}, so the loss is {loss:.3g}.",
            row=self.task.row_numbers[row],
            name=self.task.classes[self.task.labels[row]][:30],
            rank=rank,
            n=len(self.task.classes),
            loss=loss,
        )
        terms = [numeral(each, ".2g") for each in self.alpha[: rank - 1] if each]
        terms = terms if len(terms) <= 4 else [*terms[:3], "…", terms[-1]]
        formula = (
            msg("rank = 1 + {higher} = {rank}", higher=rank - 1, rank=rank),
            msg("loss = {terms} = {loss:.3g}", terms=" + ".join(terms), loss=loss)
            if terms
            else msg("loss = 0, as no α above 0 is reached"),
        )
        main, about = self._classes(step, rank, picked)
        charts = self._alphas(rank), self._losses(rank, loss)
        return View(caption, (1, 2, 3), formula, main, charts, [*about, *self.task.notes])

    def _classes(self, step: int, rank: int, picked: int | None) -> tuple[Chart, list[Message]]:
        scores, label, names = (
            self._scores[step],
            self.task.labels[self._rows[step]],
            self.task.classes,
        )
        order = np.lexsort((np.arange(len(scores)) != label, -scores))[: self._width]
        tops, edges = scores[order], np.arange(0.5, len(order) + 1, dtype=np.float64)
        span, points = float(np.ptp(tops)) or 1, np.column_stack([edges[1:] - 0.5, tops])
        floor, true = tops[-1] - 0.08 * span, points[rank - 1 : rank]
        pieces = (0, rank - 1, "rejected"), (rank - 1, rank, "accepted"), (rank, len(tops), "faint")
        layers: list[Layer] = [
            Bars(edges[a : b + 1], tops[a:b], colour, floor) for a, b, colour in pieces
        ]
        layers += [
            Line(
                np.array([[0.5, tops[rank - 1]], [edges[-1], tops[rank - 1]]]), "accepted", 1, True
            ),
            Tags(
                true,
                [names[label][:20]],
                "panel",
                (1 if rank < 0.88 * len(tops) else -1, 1),
                "accepted",
            ),
        ]
        about = []
        if picked is not None and 0 <= picked < len(order):
            layers.append(Dots(points[picked : picked + 1], "chosen", 12))
            effect = msg("It is not above the true class, so it costs nothing.")
            if picked < rank - 1:
                effect = msg(
                    "It is above the true class, and adds α{i} = {alpha:.3g}.",
                    i=subscript(picked + 1),
                    alpha=self.alpha[picked],
                )
            about.append(
                msg(
                    "“{name}” scores {score:.3g}. {effect}",
                    name=names[order[picked]][:30],
                    score=tops[picked],
                    effect=effect,
                )
            )
        legend = (
            ("rejected", msg("scored higher")),
            ("accepted", msg("the true class")),
            ("faint", msg("scored lower")),
        )
        extent = 0, len(tops) + 1, floor, tops[0] + 0.2 * span
        title = msg("The scores of the classes, the highest first")
        return Chart(
            title,
            layers,
            extent,
            msg("Rank"),
            msg("Score"),
            legend,
            counts_across=True,
            picks=points,
        ), about

    def _alphas(self, rank: int) -> Chart:
        alpha, edges = self.alpha[: self._width - 1], np.arange(0.5, self._width, dtype=np.float64)
        layers = Bars(edges, alpha, "faint"), Bars(edges[:rank], alpha[: rank - 1], "rejected")
        extent = 0, self._width, 0, 1.08 * self.alpha.max()
        legend = ("rejected", msg("added up")), ("faint", msg("not counted"))
        return Chart(msg("Your α"), layers, extent, msg("Place i"), "α", legend, counts_across=True)

    def _losses(self, rank: int, loss: float) -> Chart:
        ranks = np.arange(1, self._width + 1)
        losses = rank_loss(self.alpha, ranks)
        stairs = np.column_stack([(ranks[:, None] + [-0.5, 0.5]).ravel(), losses.repeat(2)])
        layers = Line(stairs, "candidate"), Dots(np.array([[rank, loss]]), "chosen", 11)
        ceiling = losses[-1] or 1
        return Chart(
            msg("The loss at each rank"),
            layers,
            (-0.5, self._width + 1, -0.08 * ceiling, 1.1 * ceiling),
            msg("Rank"),
            msg("Loss"),
            counts_across=True,
            steps_at=self.ranks[self.shown].tolist(),
        )
