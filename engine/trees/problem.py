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
        columns = [each.name for each in frame if each.name != target and role_of(each) in _USABLE]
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
    left_out = [
        each.name for each in frame if each.name not in used and role_of(each) not in _USABLE
    ]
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


def _read_target(column: pl.Series, task: str | None) -> tuple[tuple[str, ...] | None, Floats]:
    name = column.name
    if column.dtype.is_float():
        numbers = column.to_numpy()
        column = pl.Series(name, np.where(np.isinf(numbers), np.nan, numbers), nan_to_null=True)
    role = role_of(column)
    if role is Role.EMPTY:
        raise StepglassError(msg("“{name}” is empty. Choose another target.", name=name))
    if role is Role.DATE:
        raise StepglassError(
            msg("“{name}” holds dates or times. Choose a number or a category.", name=name)
        )
    # A number that looks like a row number may be a measure after all, if the user says so.
    if role is Role.IDENTIFIER and not (task and column.dtype.is_numeric()):
        raise StepglassError(
            msg(
                "“{name}” names the rows, so there is nothing to learn. Choose another target.",
                name=name,
            )
        )
    if task == "number" or (task is None and _is_a_measure(column)):
        return None, _as_numbers(column)
    return _as_classes(column)


def _is_a_measure(column: pl.Series) -> bool:
    if not column.dtype.is_numeric():
        return False
    values = column.drop_nulls().unique().cast(pl.Float64).to_numpy()
    return len(values) > _MOST_WHOLE_NUMBERS_AS_CLASSES or bool((values % 1).any())


def _as_numbers(column: pl.Series) -> Floats:
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise StepglassError(
            msg("“{name}” holds words, so it can only be predicted as classes.", name=column.name)
        )
    answers = column.cast(pl.Float64).to_numpy().copy()
    if np.nanmax(np.abs(answers)) > _LARGEST_ANSWER:
        raise StepglassError(
            msg("“{name}” holds numbers too large to square. Scale it down.", name=column.name)
        )
    return answers


def _as_classes(column: pl.Series) -> tuple[tuple[str, ...], Floats]:
    values = column.drop_nulls().unique().sort()
    if len(values) > MOST_CLASSES:
        raise StepglassError(
            msg(
                "“{name}” has {count:,} classes, and a tree takes up to {most}. "
                "Merge some, or choose another target.",
                name=column.name,
                count=len(values),
                most=MOST_CLASSES,
            )
        )
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64).to_numpy()
        places = np.searchsorted(values.cast(pl.Float64).to_numpy(), numbers)
        names = tuple(str(value).removesuffix(".0") for value in values)
        return names, np.where(np.isnan(numbers), np.nan, places)
    words = values.cast(pl.String)
    codes = column.cast(pl.String).cast(pl.Enum(words)).to_physical()
    return tuple(words), codes.cast(pl.Float64).to_numpy().copy()
