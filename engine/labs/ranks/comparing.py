"""Epoch by epoch: which α does best by which measure?"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.core.layers import Band, Dots, Layer, Line
from engine.core.messages import Message, msg
from engine.labs.lab import LabLesson
from engine.labs.panels import Chart, Sheet, View
from engine.labs.ranks.contest import Entrant, Epoch
from engine.labs.ranks.inputs import Task
from engine.labs.ranks.losses import Floats, measures, rank_loss
from engine.labs.ranks.settings import RankSettings
from engine.labs.spread import to_places, verdict, with_spread

_PSEUDOCODE = {
    "warp": (
        (0, msg("for each α, each pass, each row:")),
        (1, msg("draw classes until one is close")),
        (1, msg("few draws mean a bad rank")),
        (1, msg("push the two apart, by its loss")),
        (0, msg("rank the held-out rows’ classes")),
    ),
    "smooth": (
        (0, msg("for each α, each pass, each row:")),
        (1, msg("sort the rival classes by score")),
        (1, msg("add αᵢ × softplus(lead of rival i)")),
        (1, msg("step down that sum’s slope")),
        (0, msg("rank the held-out rows’ classes")),
    ),
}
_LONGEST_LIST = 30  # shown, unless the shortlist needs more


def leader(runs: Floats) -> tuple[int, bool]:
    """Of entrants by seeds: the least, and whether its lead over each exceeds the lead's spread."""
    best = int(runs.mean(axis=1).argmin())
    leads = np.delete(runs - runs[best], best, axis=0)
    return best, all(verdict(lead) > 0 for lead in leads)


class ComparingLesson(LabLesson):
    def __init__(
        self,
        task: Task,
        entrants: Sequence[Entrant],
        epochs: Sequence[Epoch],
        top: int,
        settings: RankSettings,
    ) -> None:
        self.task, self.entrants, self.epochs, self.top = task, entrants, epochs, top
        self.pseudocode, self._last = _PSEUDOCODE[settings.surrogate], settings.epochs
        self._lengths = np.arange(1.0, min(len(task.classes), max(_LONGEST_LIST, 2 * top)) + 1)

    def __len__(self) -> int:
        return len(self.epochs)

    def measured(self, step: int) -> Floats:
        """By entrant, seed and measure."""
        return np.array(
            [[measures(run, self.top) for run in own] for own in self.epochs[step].ranks]
        )

    def view(self, step: int, picked: int | None) -> View:
        figures, ranks = self.measured(step), self.epochs[step].ranks
        error, missed, mean_rank = figures[-1].mean(axis=0)
        losses = rank_loss(self.entrants[-1].alpha, ranks[-1]).mean(axis=1)
        lines: tuple[int, ...] = (0, 1, 2, 3)
        caption = msg(
            "Pass {n}: with your α, {error:.0%} of held-out rows are wrong, "
            "{missed:.0%} miss the top {m}, and the mean rank is {rank:.1f}.",
            n=step,
            error=error,
            missed=missed,
            m=self.top,
            rank=mean_rank,
        )
        if step == 0:
            lines = (4,)
            caption = msg(
                "Untrained, the model ranks the true class at {rank:.1f} of {n:,} on average.",
                rank=mean_rank,
                n=len(self.task.classes),
            )
        elif step == self._last:
            caption, lines = self._verdict(figures), (4,)
        formula = (
            msg("loss = α₁ + … + α(rank − 1)"),
            msg("your loss, held out: {loss}", loss=with_spread(losses)),
        )
        chart, about = self._chart(step, picked)
        return View(
            caption, lines, formula, chart, [self._sheet(figures)], [*about, *self.task.notes]
        )

    def _verdict(self, figures: Floats) -> Message:
        """Among the three α that stand for the three measures."""
        names = []
        for runs in figures[:3].transpose(2, 0, 1):
            best, is_clear = leader(runs)
            names.append(self.entrants[best].name if is_clear else msg("too close to call"))
        return msg(
            "The best fixed α on error rate: {a}; on the top {m}: {b}; on mean rank: {c}.",
            a=names[0],
            m=self.top,
            b=names[1],
            c=names[2],
        )

    def _sheet(self, figures: Floats) -> Sheet:
        rows = []
        for entrant, own in zip(self.entrants, figures, strict=True):
            shares = [with_spread(own[:, at], is_share=True) for at in range(2)]
            rows.append((entrant.name, *shares, to_places(own[:, 2])))
        means = figures.mean(axis=1)
        best = np.argwhere(means == means.min(axis=0)).tolist()
        header = (
            msg("Trained on"),
            msg("Error rate"),
            msg("Misses the top {m}", m=self.top),
            msg("Mean rank"),
        )
        title = msg(
            "The three measures on held-out rows, over {n} seeds; the least is lit",
            n=figures.shape[1],
        )
        return Sheet(title, header, rows, {(row, at + 1): "accepted" for row, at in best})

    def _missed(self, step: int) -> Floats:
        """In per cent, by entrant, seed and length of the list."""
        ranks = np.sort(self.epochs[step].ranks)
        within = [[np.searchsorted(run, self._lengths, "right") for run in own] for own in ranks]
        return np.asarray(100 - 100 * np.array(within) / ranks.shape[2])

    def _chart(self, step: int, picked: int | None) -> tuple[Chart, list[Message]]:
        missed, across = self._missed(step), np.log10(self._lengths)
        means, spreads = missed.mean(axis=1), missed.std(axis=1, ddof=1)
        ceiling, shortlist = min(1.1 * (means + spreads).max(), 102) or 1, np.log10(self.top)
        layers: list[Layer] = [
            Line(np.array([[shortlist, 0], [shortlist, ceiling]]), "muted", 1, True)
        ]
        curves = [np.column_stack([across, own]) for own in means]
        for entrant, curve, spread in zip(self.entrants, curves, spreads, strict=True):
            layers += [
                Band(across, curve[:, 1] - spread, curve[:, 1] + spread, entrant.colour, 0.12),
                Line(curve, entrant.colour, 2.5),
                Dots(curve[[0, self.top - 1]], entrant.colour, 8),
            ]
        picks, about = np.vstack(curves), []
        if picked is not None and 0 <= picked < len(picks):
            place, length = divmod(picked, len(across))
            layers.append(Dots(picks[picked : picked + 1], "chosen", 15, hollow=True))
            about.append(
                msg(
                    "Trained on {name}, the model leaves the true class out of its top {k} "
                    "on {share} of held-out rows.",
                    name=self.entrants[place].name,
                    k=length + 1,
                    share=with_spread(missed[place, :, length] / 100, is_share=True),
                )
            )
        chart = Chart(
            msg(
                "How often a shortlist misses the true one of {n:,} classes",
                n=len(self.task.classes),
            ),
            layers,
            (-0.03, across[-1] + 0.03, -0.02 * ceiling, ceiling),
            msg("Length of the shortlist"),
            msg("Rows missed, %"),
            [
                *((each.colour, each.name) for each in self.entrants),
                ("muted", msg("m = {m}", m=self.top)),
            ],
            logarithmic=(True, False),
            picks=picks,
        )
        return chart, about

    def table(self) -> pl.DataFrame:
        rows = [
            (str(entrant.name), step, run + 1, *figures)
            for step in range(len(self))
            for entrant, own in zip(self.entrants, self.measured(step).tolist(), strict=True)
            for run, figures in enumerate(own)
        ]
        names = ["trained on", "pass", "seed", "error rate", f"misses top {self.top}", "mean rank"]
        return pl.DataFrame(rows, names, orient="row")
