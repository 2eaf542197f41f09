"""Which rows train and which test, fold by fold."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.neighbours.inputs import Rows
from engine.neighbours.parameters import SplitParameters
from engine.neighbours.problem import Problem

MOST_LEFT_OUT = 3000
NEVER_TESTED = -1
_UNTOUCHED_PARTS = 5


@dataclass(frozen=True, eq=False)
class Folds:
    tested_in: Rows  # for each row, the fold that tests it
    looks_ahead: bool  # else a fold trains only on the rows of earlier ones
    order: Rows  # in which to draw the rows

    def __len__(self) -> int:
        return int(self.tested_in.max()) + 1

    def rows(self, fold: int) -> tuple[Rows, Rows]:
        """To train on, and to test on."""
        trains = self.tested_in != fold if self.looks_ahead else self.tested_in < fold
        return np.flatnonzero(trains), np.flatnonzero(self.tested_in == fold)

    def __iter__(self) -> Iterator[tuple[Rows, Rows]]:
        return map(self.rows, range(len(self)))


@dataclass(frozen=True)
class Splitter:
    parameters: SplitParameters
    by: str | None = None  # the column of times or groups

    def folds(self, problem: Problem) -> Folds:
        """There are fewer than asked for if there are too few rows, times or groups."""
        scheme, count, rows = self.parameters.split, self.parameters.folds, len(problem)
        if rows < 2:
            raise StepglassError(msg("Validation needs more rows than this. Add some."))
        random = np.random.default_rng(self.parameters.seed)
        if self.parameters.needs_column:
            keys = self._keys(problem)
            is_time = scheme == "time"
            tested_in = _by_time(keys, count) if is_time else _by_group(keys, count, random)
            return Folds(tested_in, not is_time, np.argsort(keys, kind="stable"))
        order = np.arange(rows)
        if scheme == "leave_one_out":
            if rows > MOST_LEFT_OUT:
                raise StepglassError(
                    msg(
                        "Leaving one out refits for every row, and takes up to {most:,}. "
                        "With {n:,} rows, ten folds say the same.",
                        most=MOST_LEFT_OUT,
                        n=rows,
                    )
                )
            return Folds(order, True, order)
        dealt = random.permutation(rows)
        if scheme == "stratified":  # dealt in order of their answers, like sorted cards
            dealt = dealt[np.argsort(problem.answers[dealt], kind="stable")]
            order = np.argsort(problem.answers, kind="stable")
        tested_in = np.argsort(dealt) % count
        if scheme == "hold_out":
            tested_in[tested_in > 0] = NEVER_TESTED
        return Folds(tested_in, True, order)

    def set_aside(self, problem: Problem) -> tuple[Problem, Problem]:
        """The rows to choose a model on, and a fifth that stays untouched until the end."""
        scheme = self.parameters.split if self.parameters.needs_column else "stratified"
        count = _UNTOUCHED_PARTS - (scheme == "time")
        folds = Splitter(self.parameters.changed(split=scheme, folds=count), self.by).folds(problem)
        working, untouched = folds.rows(len(folds) - 1)
        return problem.take(working), problem.take(untouched)

    def _keys(self, problem: Problem) -> Rows:
        """Each row's rank by the column, from 0."""
        dates = (each.name for each in problem.frame if each.dtype.is_temporal())
        by = self.by or (next(dates, None) if self.parameters.split == "time" else None)
        if by is None:
            raise StepglassError(msg("Choose the column of times or groups to split by."))
        column = problem.column(by)
        column = column.fill_nan(None) if column.dtype.is_float() else column
        if self.parameters.split == "time" and (column.dtype == pl.String or column.has_nulls()):
            raise StepglassError(
                msg(
                    "To split by time, “{name}” needs a date or a number in every row.",
                    name=by,
                )
            )
        keys = column.rank("dense").fill_null(0).to_numpy()  # gaps are one group
        distinct, keys = np.unique(keys, return_inverse=True)
        if len(distinct) < 2:
            raise StepglassError(msg("“{name}” has too few different values to split by.", name=by))
        return keys


def _by_time(keys: Rows, count: int) -> Rows:
    """The earliest part only trains. Rows of the same moment stay together."""
    sizes = np.bincount(keys)
    parts = (np.cumsum(sizes) - sizes) * (count + 1) // len(keys)
    parts[-1] = max(parts[-1], 1)
    return np.asarray(np.unique(parts, return_inverse=True)[1][keys] - 1)


def _by_group(keys: Rows, count: int, random: np.random.Generator) -> Rows:
    """The largest groups first, each to the fold that has the fewest rows so far."""
    sizes = np.bincount(keys)
    shuffled = random.permutation(len(sizes))
    loads, fold_of = [0] * count, np.empty(len(sizes), np.int64)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")].tolist():
        fold_of[group] = fold = loads.index(min(loads))
        loads[fold] += sizes[group]
    return fold_of[keys]
