"""Applies a model to a new table."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.neighbours.inputs import Inputs
from engine.neighbours.model import Model
from engine.neighbours.problem import Problem
from engine.tables import Table, read_table
from engine.tables.findings import some
from engine.tables.modelling.new_rows import Guesses, column_named, of_kind, save_predictions


def predict_table(
    model: Model, source: Source, path: Path, progress: Progress
) -> tuple[Message, ...]:
    """Writes the table as it came, with the predictions. Gives the notes for the user."""
    problem = model.training

    def guess(table: Table) -> Guesses:
        inputs = inputs_like(problem, table.frame, table.written)
        answers, shares = model.predict(inputs, progress)
        return Guesses(answers, shares, [*unseen_labels(problem, inputs), *_empty_rows(inputs)])

    facts = problem.target, problem.classes, problem.inputs.names
    return save_predictions(source, path, facts, guess, progress)


def check_new_table(problem: Problem, source: Source, progress: Progress) -> None:
    """Refuses a table that lacks one of the inputs, or has the wrong kind of value in one."""
    table = read_table(source, progress=progress)
    inputs_like(problem, table.frame, table.written)


def inputs_like(
    problem: Problem, frame: pl.DataFrame, written: Callable[[], pl.DataFrame] | None = None
) -> Inputs:
    """`written` gives the cells as the file spells them."""
    matrix = problem.reader.matrix
    names, labels = problem.inputs.names, dict(zip(matrix.names, matrix.categories, strict=True))
    kinds, usual = (
        dict(zip(frame.columns, frame.dtypes, strict=True)),
        dict(zip(matrix.names, matrix.kinds, strict=True)),
    )
    ready = {name for name in usual if usual[name].is_numeric() and kinds.get(name) == usual[name]}
    columns = {name: column_named(frame, name, names) for name in names if name not in ready}
    if missing := [name for name, column in columns.items() if column is None]:
        raise StepglassError(
            counted(
                "The model needs {names}, but the new table has no such column. It has {has}.",
                "The model needs {names}, but the new table has no such columns. It has {has}.",
                n=len(missing),
                names=some(missing),
                has=some(frame.columns, 12),
            )
        )

    def suited(name: str, column: pl.Series) -> pl.Series:
        own = problem.frame[name].dtype
        if own.is_temporal() and column.dtype.is_temporal():
            return column.cast(own)
        return of_kind(column, labels[name], written or frame.clone) if name in labels else column

    if columns:
        own = [suited(name, each).alias(name) for name, each in columns.items() if each is not None]
        frame = pl.DataFrame([*map(frame.get_column, ready), *own])
    return problem.reader.read(frame)


def unseen_labels(problem: Problem, new: Inputs) -> list[Message]:
    known = (each for each in problem.reader.matrix.categories if each is not None)
    return [
        counted(
            "In “{name}”, {n:,} row has a new label, unlike any of {labels}.",
            "In “{name}”, {n:,} rows have new labels, unlike any of {labels}.",
            int((codes >= len(labels)).sum()),
            name=name,
            labels=some(labels.cast(pl.String).to_list()),
        )
        for name, labels, codes in zip(new.category_names, known, new.codes.T, strict=True)
        if (codes >= len(labels)).any()
    ]


def _empty_rows(inputs: Inputs) -> list[Message]:
    empty = np.isnan(inputs.numbers).all(axis=1) & (inputs.codes < 0).all(axis=1)
    if inputs.texts or not empty.any():
        return []
    return [
        counted(
            "{n:,} row has only gaps to go by, so its prediction is a guess.",
            "{n:,} rows have only gaps to go by, so their predictions are guesses.",
            int(empty.sum()),
        )
    ]
