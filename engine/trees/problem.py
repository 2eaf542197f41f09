"""Turns a table and the name of its target into what a tree learns from."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.tables.matrix import to_matrix
from engine.tables.roles import Role, role_of
from engine.trees.tree import Floats, Problem, Rows

MOST_CLASSES = 100
_MOST_WHOLE_NUMBERS_AS_CLASSES = 10
_LARGEST_ANSWER = 1e100  # beyond it, sums of squares overflow
_MOST_NAMES_LISTED = 8
_USABLE = (Role.NUMBER, Role.CATEGORY)


def pose(
    frame: pl.DataFrame,
    target: str,
    *,
    columns: Sequence[str] | None = None,
    task: Literal["classes", "number"] | None = None,
) -> Problem:
    """Without `columns`, every number and category but the target is an input."""
    if target not in frame.columns:
        raise StepglassError(msg("The table has no column named “{name}”.", name=target))
    classes, answers = _read_target(frame[target], task)
    if columns is None:
        columns = [each.name for each in frame if each.name != target and _role(each) in _USABLE]
    inputs = to_matrix(frame, [name for name in dict.fromkeys(columns) if name != target])
    if not inputs.names:
        raise StepglassError(
            msg(
                "No column is left to predict “{name}” from. Add one of numbers or categories.",
                name=target,
            )
        )
    return Problem(inputs, target, classes, answers)


def answered_rows(problem: Problem) -> Rows:
    return np.flatnonzero(~np.isnan(problem.answers))


def only_answered(problem: Problem, rows: Rows) -> Rows:
    rows = np.asarray(rows, np.int64)
    return rows[~np.isnan(problem.answers[rows])]


def problem_notes(frame: pl.DataFrame, problem: Problem) -> tuple[Message, ...]:
    notes = []
    used = {problem.target, *problem.inputs.names}
    left_out = [each.name for each in frame if each.name not in used and _role(each) not in _USABLE]
    if left_out:
        more = ["…"] if len(left_out) > _MOST_NAMES_LISTED else []
        notes.append(
            counted(
                "{n:,} column is left out as an identifier, a date or empty: {names}.",
                "{n:,} columns are left out as identifiers, dates or empty: {names}.",
                n=len(left_out),
                names=", ".join(left_out[:_MOST_NAMES_LISTED] + more),
            )
        )
    if gaps := int(np.isnan(problem.answers).sum()):
        notes.append(
            counted(
                "{n:,} row is left out because its “{name}” is a gap.",
                "{n:,} rows are left out because their “{name}” is a gap.",
                n=gaps,
                name=problem.target,
            )
        )
    if np.nanmin(problem.answers) == np.nanmax(problem.answers):
        notes.append(
            msg("“{name}” has one value only, so the tree is a single leaf.", name=problem.target)
        )
    return tuple(notes)


def _role(column: pl.Series) -> Role:
    """Fractions settle it at a glance; on a small table `role_of` would outlast the growing."""
    if column.dtype.is_float() and any(
        value and value % 1 > 0 for value in column.head(8).to_list()
    ):
        return Role.NUMBER
    return role_of(column)


def _read_target(column: pl.Series, task: str | None) -> tuple[tuple[str, ...] | None, Floats]:
    if column.dtype.is_numeric():
        return _read_numbers(column, task)
    _require_learnable(column.name, role_of(column))
    if task == "number":
        if column.dtype == pl.Boolean:
            return _read_numbers(column, task)
        raise StepglassError(
            msg("“{name}” holds words, so it can only be predicted as classes.", name=column.name)
        )
    words = column.drop_nulls().unique().sort().cast(pl.String)
    _require_few_classes(column.name, len(words))
    codes = column.cast(pl.String).cast(pl.Enum(words)).to_physical()
    return tuple(words), codes.cast(pl.Float64).to_numpy().copy()


def _read_numbers(column: pl.Series, task: str | None) -> tuple[tuple[str, ...] | None, Floats]:
    numbers = column.cast(pl.Float64).to_numpy()
    known = np.isfinite(numbers)
    values = np.unique(numbers[known])
    few = len(values) <= _MOST_WHOLE_NUMBERS_AS_CLASSES
    if not len(values):
        _require_learnable(column.name, Role.EMPTY)
    # What looks like an identifier is none if a few values repeat, or if the user says so.
    if task is None and not (few and len(values) < known.sum()):
        _require_learnable(column.name, _role(column))
    if task == "classes" or (task is None and few and not (values % 1).any()):
        _require_few_classes(column.name, len(values))
        names = tuple(str(value).removesuffix(".0") for value in values.tolist())
        return names, np.where(known, np.searchsorted(values, numbers), np.nan)
    if np.abs(values).max() > _LARGEST_ANSWER:
        raise StepglassError(
            msg("“{name}” holds numbers too large to square. Scale it down.", name=column.name)
        )
    return None, np.where(known, numbers, np.nan)


def _require_learnable(name: str, role: Role) -> None:
    if role is Role.EMPTY:
        raise StepglassError(msg("“{name}” is empty. Choose another target.", name=name))
    if role is Role.DATE:
        raise StepglassError(
            msg("“{name}” holds dates or times. Choose a number or a category.", name=name)
        )
    if role is Role.IDENTIFIER:
        raise StepglassError(
            msg(
                "“{name}” names the rows, so there is nothing to learn. Choose another target.",
                name=name,
            )
        )


def _require_few_classes(name: str, count: int) -> None:
    if count > MOST_CLASSES:
        raise StepglassError(
            msg(
                "“{name}” has {count:,} classes, and a tree takes up to {most}. "
                "Merge some, or choose another target.",
                name=name,
                count=count,
                most=MOST_CLASSES,
            )
        )
