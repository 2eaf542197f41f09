"""Applies a tree to a new table, and saves that table with the predictions."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, counted, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import Table, read_table
from engine.tables.findings import some
from engine.tables.matrix import Matrix, to_matrix_like
from engine.tables.writing.cells import plain_text
from engine.trees.appending import check_table_path, write_appended
from engine.trees.routing import row_batches
from engine.trees.tree import Floats, Mask, Problem, Tree
from engine.trees.walking import leaves, likeliest_classes, predict, visible
from engine.trees.wording import number


def predict_table(
    tree: Tree, closed: Mask | None, source: Source, path: Path, progress: Progress | None = None
) -> tuple[Message, ...]:
    """Replaces whatever is at `path`, unless it is the source. Gives the notes for the user."""
    problem, progress = tree.problem, progress or Progress()
    check_table_path(path)
    refuse_to_overwrite(path, [source.path])
    table = read_table(source, progress=progress)
    if not table.frame.height:
        raise StepglassError(msg("“{name}” has no rows to predict.", name=source.name))
    inputs = _inputs(tree, closed, table)
    progress.begin(msg("Predicting"))
    guesses = np.empty((table.frame.height, tree.value.shape[1]))
    for batch in row_batches(tree, len(guesses)):
        progress.advance(batch.start, len(guesses))
        guesses[batch] = predict(tree, inputs.values[batch], closed)
    columns = _new_columns(problem, guesses)
    return (
        *_score(problem, table, columns[0]),
        *(
            msg("Open question: {question} The first reading was taken.", question=each.message)
            for each in table.questions
        ),
        *table.problems,
        *_unseen_labels(tree, inputs),
        *write_appended(table, columns, path, progress),
    )


def _inputs(tree: Tree, closed: Mask | None, table: Table) -> Matrix:
    """Columns that the pruned tree does not ask about are all gaps, and need not be there."""
    model = tree.problem.inputs
    columns = [pl.repeat(None, table.frame.height, dtype=pl.Float64, eager=True)] * len(model.names)
    asked = np.unique(tree.column[visible(tree, closed) & ~leaves(tree, closed)]).tolist()
    missing = []
    for place in asked:
        if (column := _column_named(table, model.names[place], model)) is None:
            missing.append(model.names[place])
        else:
            columns[place] = _of_kind(table, column, model.categories[place])
    if missing:
        raise StepglassError(
            counted(
                "The tree asks about {names}, but the new table has no such column. It has {has}.",
                "The tree asks about {names}, but the new table has no such columns. It has {has}.",
                n=len(missing),
                names=some(missing),
                has=some(table.frame.columns, 12),
            )
        )
    return to_matrix_like(pl.DataFrame(map(pl.Series.alias, columns, model.names)), model)


def _column_named(table: Table, name: str, model: Matrix) -> pl.Series | None:
    """In any letter case, unless that is the very name of another of the tree's columns."""
    alike = [
        each
        for each in table.frame.columns
        if each.casefold() == name.casefold() and each not in model.names
    ]
    if name in table.frame.columns:
        return table.frame[name]
    return table.frame[alike[0]] if alike else None


def _of_kind(table: Table, column: pl.Series, labels: pl.Series | None) -> pl.Series:
    if column.null_count() == len(column):
        return column
    if labels is None:
        if not column.dtype.is_numeric():
            raise StepglassError(
                msg("The tree needs numbers in “{name}”, not words or dates.", name=column.name)
            )
        return column
    if not (column.dtype.is_numeric() or column.dtype.is_temporal()):
        return _spelled_like(plain_text(column), labels.cast(pl.String))
    # Of the labels 1, 2 and 2b, a new table may have only those that look like numbers.
    words = plain_text(table.written()[column.name]).str.strip_chars()
    if not words.is_in(labels.cast(pl.String).implode()).any():
        raise StepglassError(
            msg(
                "The tree needs labels such as {labels} in “{name}”, "
                "but there are numbers or dates.",
                labels=some(labels.head(3).cast(pl.String).to_list()),
                name=column.name,
            )
        )
    return words.set(column.is_null() & ~words.is_in(labels.cast(pl.String).implode()), None)


def _spelled_like(words: pl.Series, labels: pl.Series) -> pl.Series:
    """“Female” is the tree's “female”, unless the tree itself tells such labels apart."""
    folded = labels.str.to_lowercase()
    sure = folded.is_unique()
    known = words.str.to_lowercase().replace_strict(
        folded.filter(sure), labels.filter(sure), default=None, return_dtype=pl.String
    )
    return known.fill_null(words)


def _new_columns(problem: Problem, guesses: Floats) -> list[pl.Series]:
    name = tr("Predicted {target}", target=problem.target)
    if problem.classes is None:
        return [pl.Series(name, guesses[:, 0])]
    return [
        pl.Series(name, problem.classes).gather(likeliest_classes(guesses)),
        pl.Series(tr("Chance"), guesses.max(axis=1).round(4)),
    ]


def _unseen_labels(tree: Tree, new: Matrix) -> list[Message]:
    model, notes = tree.problem.inputs, []
    for place, labels in enumerate(new.categories):
        if labels is None:
            continue
        codes = new.values[:, place]
        unseen = codes[~np.isnan(codes) & ~np.isin(codes, model.values[tree.rows, place])]
        if len(unseen):
            examples = labels.gather(np.unique(unseen).astype(np.int64)).cast(pl.String)
            notes.append(
                counted(
                    "In “{name}”, {n:,} row has a label that the tree never saw, "
                    "and takes for a gap: {labels}.",
                    "In “{name}”, {n:,} rows have labels that the tree never saw, "
                    "and takes for gaps: {labels}.",
                    n=len(unseen),
                    name=model.names[place],
                    labels=some(examples.to_list()),
                )
            )
    return notes


def _score(problem: Problem, table: Table, predicted: pl.Series) -> list[Message]:
    truth = _column_named(table, problem.target, problem.inputs)
    if truth is None:
        return []
    if problem.classes is None:
        misses = (truth.cast(pl.Float64, strict=False) - predicted).to_numpy()
        misses = misses[np.isfinite(misses)]
        if not len(misses):
            return []
        size = number(math.sqrt(np.mean(misses**2)))
        result = msg("the root mean square error is {size}", size=size)
    else:
        words = plain_text(truth.fill_nan(None) if truth.dtype.is_float() else truth)
        words = words.str.strip_suffix(".0") if truth.dtype.is_numeric() else words
        misses = (
            (_spelled_like(words, pl.Series(problem.classes)) != predicted).drop_nulls().to_numpy()
        )
        if not len(misses):
            return []
        result = msg("the error rate is {rate:.1%}", rate=float(misses.mean()))
    return [
        counted(
            "On the {n:,} new row whose “{name}” is known, {result}.",
            "On the {n:,} new rows whose “{name}” is known, {result}.",
            n=len(misses),
            name=truth.name,
            result=result,
        )
    ]
