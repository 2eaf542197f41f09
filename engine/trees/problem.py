"""Turns a table and the name of its target into what a tree learns from."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.tables.matrix import to_matrix, usable_columns
from engine.tables.modelling.target import read_target
from engine.trees.tree import Problem, Rows

MOST_CLASSES = 100
_MOST_NAMES_LISTED = 8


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
    classes, answers = read_target(frame[target], task)
    if classes is not None and len(classes) > MOST_CLASSES:
        raise StepglassError(
            msg(
                "“{name}” has {count:,} classes, and a tree takes up to {most}. "
                "Merge some, or choose another target.",
                name=target,
                count=len(classes),
                most=MOST_CLASSES,
            )
        )
    if columns is None:
        columns = usable_columns(frame)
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
    fit = {problem.target, *problem.inputs.names, *usable_columns(frame)}
    left_out = [name for name in frame.columns if name not in fit]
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
