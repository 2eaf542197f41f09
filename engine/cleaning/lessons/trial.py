"""Which method suits a sheet: known cells are hidden, and each method tries to restore them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.cleaning.distribution import Bins, Contrast, bins_for, contrast
from engine.cleaning.rules import FillRule
from engine.cleaning.sheet import Sheet
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.imputation.cells import Numbers
from engine.imputation.punching import PunchParameters
from engine.imputation.ranking import CANDIDATES, Candidate, Ranking, Score, rank_methods

PSEUDOCODE = (
    (0, msg("hide some known cells")),
    (0, msg("for each method:")),
    (1, msg("fill them, and measure the error")),
    (0, msg("take the smallest error")),
)
_JITTER = 0.25


@dataclass(frozen=True, eq=False)
class Heat(Chapter):
    ranked: tuple[Score, ...]  # those that have been tried, the best first
    score: Score | None  # the one that the step is about


@dataclass(frozen=True, eq=False)
class Trial(Lesson[Heat]):
    sheet: Sheet
    hiding: PunchParameters
    ranking: Ranking

    @property
    def columns(self) -> list[str]:
        """Those in which cells were hidden; the one with the most real gaps first."""
        return sorted(self.ranking.truths, key=lambda name: -self.sheet.gap_counts.get(name, 0))

    def __len__(self) -> int:
        return len(CANDIDATES) + 2

    def step_of(self, score: Score) -> int:
        return 1 + CANDIDATES.index(score.candidate)

    def frame(self, step: int) -> Heat:
        ranked = tuple(each for each in self.ranking.scores if self.step_of(each) <= step)
        if step == 0:
            caption = counted(
                "{n:,} known cell is hidden, so that each method can be checked against the truth.",
                "{n:,} known cells are hidden, so that each method can be checked against the "
                "truth.",
                self.ranking.hidden,
            )
            share = msg(
                "{share:.0%} of the known cells in {columns}",
                share=self.hiding.share,
                columns=counted("{n:,} column", "{n:,} columns", len(self.columns)),
            )
            return Heat(caption, (0,), (share,), (), None)
        if step == len(self) - 1:
            best, second = ranked[:2]
            caption = msg(
                "{best} wins with an error of {error:.2f}. Next is {second}, with {next:.2f}.",
                best=best.candidate.label,
                error=best.error,
                second=second.candidate.label,
                next=second.error,
            )
            return Heat(caption, (3,), _errors(best), ranked, best)
        score = next(each for each in ranked if self.step_of(each) == step)
        caption = msg(
            "{method} restores the hidden cells with an error of {error:.2f}: place {place} of "
            "{tried} so far.",
            method=score.candidate.label,
            error=score.error,
            place=1 + ranked.index(score),
            tried=len(ranked),
        )
        return Heat(caption, (1, 2), _errors(score), ranked, score)

    def hidden_against_rest(self, name: str) -> Contrast:
        """Along the column that decides which cells go."""
        punched, sample = self.ranking.first_trial, self.ranking.sample
        rest = np.setdiff1d(np.arange(sample.height), punched.hidden[name])
        return contrast(sample[punched.cause or name], punched.hidden[name], rest)

    def truth_and_fill(self, score: Score | None, name: str) -> tuple[Bins, Numbers]:
        truth = self.ranking.truths[name]
        bins = bins_for(truth, pin_wild=True)
        if score is None:
            return bins, np.empty((0, 2))
        made = score.guesses[name].is_not_null()
        pairs = (truth.filter(made), score.guesses[name].filter(made))
        points = np.column_stack([bins.places(each) for each in pairs])
        if bins.labels:
            points += np.random.default_rng(0).uniform(-_JITTER, _JITTER, points.shape)
        return bins, points


def _errors(score: Score) -> tuple[Message, ...]:
    lines = [msg("error = √mean((fill − truth)²) / σ = {error:.2f}", error=score.error)]
    if score.biases:
        lines.append(msg("bias = {bias:+.2f} σ", bias=np.mean(list(score.biases.values()))))
    return tuple(lines)


def rule_of(candidate: Candidate, like: FillRule) -> FillRule:
    return like.with_method(candidate.method).with_settings(**candidate.settings)


def run_trial(
    sheet: Sheet, hiding: PunchParameters, columns: tuple[str, ...] | None, progress: Progress
) -> Trial:
    frame: pl.DataFrame = sheet.live
    return Trial(
        sheet, hiding, rank_methods(frame, columns=columns, progress=progress, **dict(hiding))
    )
