"""Reads a new table for a model, and saves it with the predictions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import Table, read_table
from engine.tables.findings import some
from engine.tables.modelling.appending import check_table_path, write_appended
from engine.tables.roles import unnamed
from engine.tables.writing.cells import plain_text

Classes = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Guesses:
    answers: NDArray[np.number]  # a number, or the place of a class
    chances: NDArray[np.float64] | None = None  # of that class
    notes: Sequence[Message] = ()


def save_predictions(
    source: Source,
    path: Path,
    model: tuple[str, Classes, Sequence[str]],
    guess: Callable[[Table], Guesses],
    progress: Progress,
) -> tuple[Message, ...]:
    """`model` is its target, classes and inputs. Gives the notes for the user."""
    target, classes, inputs = model
    check_table_path(path)
    refuse_to_overwrite(path, [source.path])
    table = read_table(source, progress=progress)
    if not table.frame.height:
        raise StepglassError(msg("“{name}” has no rows to predict.", name=source.name))
    progress.begin(msg("Predicting"))
    # Programs read the new columns by name, so the names are the same in every language.
    guesses, name = guess(table), f"Predicted {target}"
    if classes is None or guesses.chances is None:
        columns = [pl.Series(name, guesses.answers)]
    else:
        labels = pl.Series(name, classes).gather(guesses.answers.astype(np.int64))
        columns = [labels, pl.Series("Chance", guesses.chances.round(4))]
    return (
        *_score(column_named(table.frame, target, inputs), classes, columns[0]),
        *(
            msg("Open question: {question} The first reading was taken.", question=each.message)
            for each in table.questions
        ),
        *table.problems,
        *guesses.notes,
        *write_appended(table, columns, path, progress),
    )


def column_named(frame: pl.DataFrame, name: str, known: Sequence[str]) -> pl.Series | None:
    """In any letter case, unless that is the very name of another of the model's columns."""
    alike = [
        each for each in frame.columns if each.casefold() == name.casefold() and each not in known
    ]
    if name in frame.columns:
        return frame[name]
    return frame[alike[0]] if alike else None


def of_kind(
    column: pl.Series, labels: pl.Series | None, written: Callable[[], pl.DataFrame]
) -> pl.Series:
    if column.null_count() == len(column):
        return column
    if labels is None:
        if not column.dtype.is_numeric():
            raise StepglassError(
                msg("The model needs numbers in “{name}”, not words or dates.", name=column.name)
            )
        return column
    if not (column.dtype.is_numeric() or column.dtype.is_temporal()):
        return _spelled_like(plain_text(unnamed(column)), labels.cast(pl.String)).alias(column.name)
    # Of the labels 1, 2 and 2b, a new table may have only those that look like numbers.
    words = plain_text(unnamed(written()[column.name])).str.strip_chars()
    if not words.is_in(labels.cast(pl.String).implode()).any():
        raise StepglassError(
            msg(
                "The model needs labels such as {labels} in “{name}”, "
                "but there are numbers or dates.",
                labels=some(labels.head(3).cast(pl.String).to_list()),
                name=column.name,
            )
        )
    is_gap = unnamed(column).is_null() & ~words.is_in(labels.cast(pl.String).implode())
    return words.set(is_gap, None).alias(column.name)


def _spelled_like(words: pl.Series, labels: pl.Series) -> pl.Series:
    """“Female” is the model's “female”, unless the model itself tells such labels apart."""
    folded = labels.str.to_lowercase()
    sure = folded.is_unique()
    known = words.str.to_lowercase().replace_strict(
        folded.filter(sure), labels.filter(sure), default=None, return_dtype=pl.String
    )
    return known.fill_null(words)


def _score(truth: pl.Series | None, classes: Classes, predicted: pl.Series) -> list[Message]:
    if truth is None:
        return []
    if classes is None:
        misses = (truth.cast(pl.Float64, strict=False) - predicted).to_numpy()
        misses = misses[np.isfinite(misses)]
        if not len(misses):
            return []
        result = msg("the root mean square error is {size:.4g}", size=math.sqrt(np.mean(misses**2)))
    else:
        words = plain_text(truth.fill_nan(None) if truth.dtype.is_float() else truth)
        words = words.str.strip_suffix(".0") if truth.dtype.is_numeric() else words
        misses = (_spelled_like(words, pl.Series(classes)) != predicted).drop_nulls().to_numpy()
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
