"""Applies a model to a new table."""

from pathlib import Path

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.neighbours.inputs import Inputs
from engine.neighbours.model import Model
from engine.tables import Table
from engine.tables.findings import some
from engine.tables.modelling.new_rows import Guesses, column_named, of_kind, save_predictions


def predict_table(
    model: Model, source: Source, path: Path, progress: Progress
) -> tuple[Message, ...]:
    """Writes the table as it came, with the predictions. Gives the notes for the user."""
    problem = model.training

    def guess(table: Table) -> Guesses:
        inputs = problem.reader.read(_columns_for(model, table))
        answers, shares = model.predict(inputs, progress)
        return Guesses(answers, shares, _empty_rows(inputs))

    facts = problem.target, problem.classes, problem.inputs.names
    return save_predictions(source, path, facts, guess, progress)


def _columns_for(model: Model, table: Table) -> pl.DataFrame:
    problem, matrix = model.training, model.training.reader.matrix
    names, labels = problem.inputs.names, dict(zip(matrix.names, matrix.categories, strict=True))
    columns = {name: column_named(table, name, names) for name in names}
    if missing := [name for name, column in columns.items() if column is None]:
        raise StepglassError(
            counted(
                "The model needs {names}, but the new table has no such column. It has {has}.",
                "The model needs {names}, but the new table has no such columns. It has {has}.",
                n=len(missing),
                names=some(missing),
                has=some(table.frame.columns, 12),
            )
        )

    def suited(name: str, column: pl.Series) -> pl.Series:
        own = problem.frame[name].dtype
        if own.is_temporal() and column.dtype.is_temporal():
            return column.cast(own)
        return of_kind(table, column, labels[name]) if name in labels else column

    return pl.DataFrame(
        suited(name, column).alias(name) for name, column in columns.items() if column is not None
    )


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
