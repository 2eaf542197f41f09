"""A table's numbers and categories as one array, for models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tables.roles import Role, role_of

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ROWS_WORTH_A_THREAD = 15_000


@dataclass(frozen=True, eq=False)
class Matrix:
    values: NDArray[np.float64]  # (rows, columns), column by column in memory; NaN is a gap
    names: tuple[str, ...]
    categories: tuple[pl.Series | None, ...]  # the labels behind codes 0, 1...; None for a number

    @property
    def is_category(self) -> NDArray[np.bool_]:
        return np.array([labels is not None for labels in self.categories], np.bool_)


def to_matrix(
    frame: pl.DataFrame, columns: Sequence[str] | None = None, progress: Progress | None = None
) -> Matrix:
    """The named columns, or else every number and category; dates and identifiers stay out."""
    if columns is None:
        chosen = frame.get_columns()
        roles = zip(chosen, each_column(role_of, chosen, frame.height, progress), strict=True)
        chosen = [column for column, role in roles if role in (Role.NUMBER, Role.CATEGORY)]
    else:
        chosen = _named(frame, columns)
    categories = tuple(each_column(_labels, chosen, frame.height, progress))
    return _filled(chosen, frame.height, categories, progress)


def to_matrix_like(frame: pl.DataFrame, model: Matrix) -> Matrix:
    """Another table with the same columns and codes. Its new labels get further codes."""
    chosen = _named(frame, model.names)
    categories: list[pl.Series | None] = []
    for column, labels in zip(chosen, model.categories, strict=True):
        name, own = column.name, _labels(column)
        if role_of(column) is not Role.EMPTY and (labels is None) != (own is None):
            raise StepglassError(
                msg("“{name}” holds numbers in one table and words in the other.", name=name)
            )
        if labels is not None and own is not None:
            both = pl.concat([labels.cast(pl.String), own.cast(pl.String)])
            labels = both.unique(maintain_order=True)
        categories.append(labels)
    return _filled(chosen, frame.height, tuple(categories), None)


def _named(frame: pl.DataFrame, columns: Sequence[str]) -> list[pl.Series]:
    present = set(frame.columns)
    for name in columns:
        if name not in present:
            raise StepglassError(msg("The table has no column named “{name}”.", name=name))
    return [frame.get_column(name) for name in columns]


def _labels(column: pl.Series) -> pl.Series | None:
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        return None
    return sorted_labels(column)


def sorted_labels(column: pl.Series) -> pl.Series:
    labels = column.unique().sort(multithreaded=False)  # waking threads takes longer
    return labels.slice(labels.null_count())


def each_column(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    rows: int,
    progress: Progress | None,
) -> list[Outcome]:
    """On short columns, threads would spend longer waiting for the GIL than working."""
    progress, outcomes = Progress(progress), []
    if rows >= _ROWS_WORTH_A_THREAD:
        return run_pieces(work, items, progress)
    for item in items:
        progress.check()
        outcomes.append(work(item))
    return outcomes


def _filled(
    columns: list[pl.Series],
    rows: int,
    categories: tuple[pl.Series | None, ...],
    progress: Progress | None,
) -> Matrix:
    values = np.empty((rows, len(columns)), order="F")

    def fill(place: int) -> None:
        column = columns[place]
        if (labels := categories[place]) is not None:
            column = column.cast(pl.String).cast(pl.Enum(labels.cast(pl.String)))
        if labels is not None or column.dtype.is_temporal():
            column = column.to_physical()
        values[:, place] = column.cast(pl.Float64, strict=False).to_numpy()

    each_column(fill, range(len(columns)), rows, progress)
    return Matrix(values, tuple(column.name for column in columns), categories)
