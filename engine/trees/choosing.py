"""Holding rows out, and choosing a step of the pruning path by their error."""

from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.trees.complexity import Path, cost_complexity
from engine.trees.growing import grow_rows
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters
from engine.trees.path_errors import errors_along, errors_with_spread
from engine.trees.problem import answered_rows
from engine.trees.tree import Floats, Problem, Rows

__all__ = ["Curves", "Parts", "choose", "errors_along", "hold_out"]

FEWEST_ROWS_TO_HOLD_OUT = 10
_MOST_HELD_OUT = 0.9
_EQUAL_ERRORS = 1e-10  # errors closer than this share differ only by rounding


@dataclass(frozen=True, eq=False)
class Parts:
    train: Rows
    validation: Rows
    test: Rows
    notes: tuple[Message, ...] = ()
    seed: int = 0  # also deals the folds


@dataclass(frozen=True, eq=False)
class Curves:
    """Errors, one a step of the path."""

    training: Floats
    held_out: Floats  # the mean over folds, or on the validation rows
    standard_error: Floats
    folds: Floats | None  # (folds, steps)
    baseline: float  # the held-out error of the majority class or the mean
    best: int  # the smallest tree with the least held-out error
    chosen: int
    test: Floats
    notes: tuple[Message, ...]

    @property
    def judge(self) -> Message:
        return msg("validation") if self.folds is None else msg("cross-validation")


def hold_out(problem: Problem, parameters: HoldOutParameters) -> Parts:
    """Each part has the classes in the table's proportions."""
    rows = answered_rows(problem)
    if len(rows) < FEWEST_ROWS_TO_HOLD_OUT:
        note = counted(
            "{n} row is too few to hold any out, so there is no validation or test score.",
            "{n} rows are too few to hold any out, so there is no validation or test score.",
            n=len(rows),
        )
        return Parts(rows, rows[:0], rows[:0], (note,), parameters.seed)
    shares = np.array([parameters.validation_share, parameters.test_share])
    notes: tuple[Message, ...] = ()
    if shares.sum() > _MOST_HELD_OUT + 1e-9:
        shares *= _MOST_HELD_OUT / shares.sum()
        notes = (msg("Fewer rows are held out than asked, so that a tenth is left to train on."),)
    validation, test = np.maximum(1, np.round(shares * len(rows))).astype(int)
    train = max(1, len(rows) - validation - test)
    mixed = _evenly_mixed(problem, rows, parameters.seed)
    first, second, third = map(np.sort, np.split(mixed, [train, len(rows) - test]))
    return Parts(first, second, third, notes, parameters.seed)


def deal_folds(problem: Problem, parts: Parts, folds: int) -> list[Rows]:
    """The training rows that each fold holds out."""
    rows = _shuffled_by_class(problem, parts.train, parts.seed)
    return [np.sort(rows[fold::folds]) for fold in range(folds)]


def choose(
    path: Path,
    parts: Parts,
    grow_parameters: GrowParameters,
    parameters: PruneParameters,
    progress: Progress,
) -> Curves:
    """The test rows take no part in the choice."""
    progress.begin(msg("Choosing how far to prune"))
    notes = []
    folds = None
    if parameters.judge == "validation" and len(parts.validation):
        held_out, spread = errors_with_spread(path, parts.validation, progress)
    elif (count := min(parameters.folds, len(parts.train))) > 1:
        if parameters.judge == "validation":
            notes.append(msg("There are no validation rows, so cross-validation chooses α."))
        if count < parameters.folds:
            notes.append(msg("There are rows for only {folds} folds.", folds=count))
        folds = _cross_validate(path, parts, grow_parameters, count, progress)
        held_out, spread = folds.mean(axis=0), folds.std(axis=0, ddof=1) / np.sqrt(count)
    else:
        notes.append(msg("One row is too few to choose α, so the tree is left as it is."))
        held_out, spread = np.full((2, len(path)), np.nan)
    best = _smallest_within(held_out, held_out.min())
    allowance = spread[best] if parameters.rule == "one_se" else 0.0
    return Curves(
        training=errors_along(path, parts.train, progress),
        held_out=held_out,
        standard_error=spread,
        folds=folds,
        baseline=float(held_out[-1]),
        best=best,
        chosen=_smallest_within(held_out, held_out[best] + allowance),
        test=errors_along(path, parts.test, progress),
        notes=tuple(notes),
    )


def typical_alphas(alphas: Floats) -> Floats:
    """For each step, the geometric middle of the range of α over which its α's tree is best."""
    following = np.searchsorted(alphas, alphas, side="right")
    middles = np.sqrt(alphas) * np.sqrt(alphas[np.minimum(following, len(alphas) - 1)])
    return np.where(following == len(alphas), np.inf, middles)


def _cross_validate(
    path: Path, parts: Parts, grow_parameters: GrowParameters, count: int, progress: Progress
) -> Floats:
    problem, alphas = path.tree.problem, typical_alphas(path.alphas)
    errors = np.empty((count, len(path)))
    for fold, held in enumerate(deal_folds(problem, parts, count)):
        progress.advance(fold, count)
        rest = parts.train[~np.isin(parts.train, held)]
        tree = grow_rows(problem, rest, grow_parameters, progress.silent())
        own = cost_complexity(tree, path.cost, progress)
        steps = np.searchsorted(own.alphas, alphas, side="right") - 1
        errors[fold] = errors_along(own, held, progress)[steps]
    return errors


def _smallest_within(errors: Floats, limit: float) -> int:
    within = np.flatnonzero(errors <= limit * (1 + _EQUAL_ERRORS))
    return int(within[-1]) if len(within) else 0


def _shuffled_by_class(problem: Problem, rows: Rows, seed: int) -> Rows:
    rows = np.random.default_rng(seed).permutation(rows)
    if problem.classes is None:
        return rows
    return rows[np.argsort(problem.answers[rows].astype(np.int16), kind="stable")]


def _evenly_mixed(problem: Problem, rows: Rows, seed: int) -> Rows:
    """Shuffled so that any stretch has its share of each class, and one of each comes first."""
    rows = _shuffled_by_class(problem, rows, seed)
    if problem.classes is None:
        return rows
    sizes = np.bincount(problem.answers[rows].astype(int))
    places = np.concatenate([np.arange(size) for size in sizes])
    along = np.where(places == 0, 0, (places + 0.5) / sizes.repeat(sizes))
    return rows[np.argsort(along, kind="stable")]
