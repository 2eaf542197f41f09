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

_ROWS_WORTH_A_THREAD = 50_000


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
        roles = zip(
            frame.columns, _each(role_of, frame.get_columns(), frame, progress), strict=True
        )
        columns = [name for name, role in roles if role in (Role.NUMBER, Role.CATEGORY)]
    _require(frame, columns)
    categories = tuple(_each(_labels, [frame[name] for name in columns], frame, progress))
    return _filled(frame, tuple(columns), categories, progress)


def to_matrix_like(frame: pl.DataFrame, model: Matrix) -> Matrix:
    """Another table with the same columns and codes. Its new labels get further codes."""
    _require(frame, model.names)
    categories: list[pl.Series | None] = []
    for name, labels in zip(model.names, model.categories, strict=True):
        own = _labels(frame[name])
        if role_of(frame[name]) is not Role.EMPTY and (labels is None) != (own is None):
            raise StepglassError(
                msg("“{name}” holds numbers in one table and words in the other.", name=name)
            )
        if labels is not None and own is not None:
            both = pl.concat([labels.cast(pl.String), own.cast(pl.String)])
            labels = both.unique(maintain_order=True)
        categories.append(labels)
    return _filled(frame, model.names, tuple(categories), None)


def _require(frame: pl.DataFrame, columns: Sequence[str]) -> None:
    present = set(frame.columns)
    for name in columns:
        if name not in present:
            raise StepglassError(msg("The table has no column named “{name}”.", name=name))


def _labels(column: pl.Series) -> pl.Series | None:
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        return None
    return column.drop_nulls().unique().sort()


def _each(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    frame: pl.DataFrame,
    progress: Progress | None,
) -> list[Outcome]:
    if frame.height < _ROWS_WORTH_A_THREAD:
        return list(map(work, items))
    return run_pieces(work, items, Progress(progress))


def _filled(
    frame: pl.DataFrame,
    names: tuple[str, ...],
    categories: tuple[pl.Series | None, ...],
    progress: Progress | None,
) -> Matrix:
    values = np.empty((frame.height, len(names)), order="F")

    def fill(place: int) -> None:
        column = frame[names[place]]
        if (labels := categories[place]) is not None:
            column = column.cast(pl.String).cast(pl.Enum(labels.cast(pl.String)))
        if labels is not None or column.dtype.is_temporal():
            column = column.to_physical()
        values[:, place] = column.cast(pl.Float64, strict=False).to_numpy()

    _each(fill, range(len(names)), frame, progress)
    return Matrix(values, names, categories)
