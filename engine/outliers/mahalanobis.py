"""The distance from the centre, in the data's own spread along that direction."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.outliers.bell import Bell, fit_bell, left_out
from engine.outliers.cutoffs import FALSE_ALARMS, hotelling_cutoff, tail_excess
from engine.outliers.model import (
    SMALL_TABLE,
    Fit,
    Floats,
    Indices,
    Inputs,
    Mask,
    Step,
    take_rows,
)
from engine.outliers.parameters import MahalanobisParameters
from engine.outliers.space import RowModel, Space, fit_space

_TIGHT_SHARE = 0.75
_MOST_ROUNDS = 30
_ROWS_A_COLUMN = 20  # with fewer, a row shapes the covariance enough to hide in it


@dataclass(frozen=True, eq=False)
class Round:
    members: Mask  # of the space's sample
    bell: Bell
    phase: str = "ellipse"  # or, in a robust fit: start, tighten, widen


@dataclass(frozen=True, eq=False)
class MahalanobisModel(RowModel):
    rounds: tuple[Round, ...]

    def score_points(self, points: Floats) -> Floats:
        return np.sqrt(self.rounds[-1].bell.squared_distances(points))

    def without(self, rows: Indices) -> Self:
        last = fit_round(self.space, self.space.kept(self.rounds[-1].members, rows))
        return replace(super().without(rows), rounds=(last,))

    def steps(self, row: int) -> list[Step]:
        steps = [self.scaling_step()]
        for index, each in enumerate(self.rounds, 1):
            spreads = np.sqrt(np.linalg.eigvalsh(each.bell.covariance).clip(min=0))
            caption = msg(
                "An ellipse is fitted to {rows:,} rows. Its spread is {long:.3g} along its longest "
                "axis and {short:.3g} along its shortest.",
                rows=int(each.members.sum()),
                long=spreads[-1],
                short=spreads[0],
            )
            if len(self.rounds) > 1:
                caption = msg("Round {index}. {caption}", index=index, caption=caption)
            shown = {"members": each.members, "bell": each.bell, "phase": each.phase}
            steps.append(Step("ellipse", caption, shown | {"is_last": index == len(self.rounds)}))
        return steps


def fit_mahalanobis(inputs: Inputs, parameters: MahalanobisParameters, progress: Progress) -> Fit:
    space = fit_space(inputs.basis, parameters.straighten, parameters.seed, progress)
    if parameters.robust:
        return fit_distances(inputs, space, _robust_rounds(space, progress), progress)
    return fit_distances(inputs, space, [fit_round(space, space.bounded | space.tame)], progress)


def fit_round(space: Space, members: Mask, phase: str = "ellipse") -> Round:
    return Round(
        members, fit_bell(take_rows(space.sample, np.flatnonzero(members)), space.slack), phase
    )


def fit_distances(inputs: Inputs, space: Space, rounds: list[Round], progress: Progress) -> Fit:
    model, members = MahalanobisModel(inputs, space, tuple(rounds)), rounds[-1].members
    count, columns = int(np.count_nonzero(members)), len(space.shapes)
    squared = _fair_distances(space, rounds[-1])
    is_all_scored = inputs.fits_itself and len(space.rows) == len(inputs.table.values)
    scores = np.empty(len(squared)) if is_all_scored else model.score_table(progress)
    if inputs.fits_itself:
        scores[space.rows] = np.sqrt(squared)
    rate = FALSE_ALARMS / len(scores)
    others = max(count - inputs.fits_itself, 1)
    cutoff = hotelling_cutoff(rate, others, columns)
    usual = hotelling_cutoff(0.5, others, columns) / special.chdtri(columns, 0.5)
    cutoff *= tail_excess(squared[members] / usual, rate, columns)
    return Fit(model, scores, math.sqrt(cutoff), space.notes)


def _fair_distances(space: Space, fitted: Round) -> Floats:
    """Squared, of the sample. In a small one, each row's is from the others' ellipse."""
    squared, count = (
        fitted.bell.squared_distances(space.sample),
        int(np.count_nonzero(fitted.members)),
    )
    if count <= max(SMALL_TABLE, _ROWS_A_COLUMN * len(space.shapes)):
        squared[fitted.members] = left_out(squared[fitted.members], count)
    return squared


def _robust_rounds(space: Space, progress: Progress) -> list[Round]:
    """Shrink to the tightest rows (concentration steps), then take back all that fit them."""
    rows, columns = space.sample.shape
    size = min(rows, max(math.ceil(_TIGHT_SHARE * rows), columns + 3))

    def nearest(distances: Floats) -> Mask:
        return np.asarray(distances <= np.partition(distances, size - 1)[size - 1])

    from_median = np.square(space.sample - np.median(space.sample, axis=0)).sum(axis=1)
    rounds = [fit_round(space, nearest(from_median), "start")]
    for _ in range(_MOST_ROUNDS):
        progress.check()
        members = nearest(rounds[-1].bell.squared_distances(space.sample))
        if (members == rounds[-1].members).all():
            break
        rounds.append(fit_round(space, members, "tighten"))
    for _ in range(_MOST_ROUNDS):
        progress.check()
        last = rounds[-1]
        count = int(last.members.sum())
        # The tightest rows of a normal sample spread less than the whole, by this factor.
        narrowing = special.chdtr(columns + 2, special.chdtri(columns, 1 - count / rows))
        limit = hotelling_cutoff(1e-3, count, columns) * count / rows / narrowing
        members = last.members | (last.bell.squared_distances(space.sample) <= limit)
        if members.sum() == count:
            break
        rounds.append(fit_round(space, members, "widen"))
    return rounds
