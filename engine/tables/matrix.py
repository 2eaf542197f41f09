"""A table's numbers and categories as one array, for models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tables.roles import Role, is_opaque, places_in_doubt, role_of, unnamed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ROWS_WORTH_A_THREAD = 15_000
_ALIKE = (pl.Date | pl.Datetime, pl.Duration)  # they measure the same, in different units


@dataclass(frozen=True, eq=False)
class Matrix:
    values: NDArray[np.float64]  # (rows, columns), column by column in memory; NaN is a gap
    names: tuple[str, ...]
    categories: tuple[pl.Series | None, ...]  # the labels behind codes 0, 1...; None for a number
    kinds: tuple[pl.DataType, ...]  # of the columns, which gives the unit of a date or time

    @property
    def is_category(self) -> NDArray[np.bool_]:
        return np.array([labels is not None for labels in self.categories], np.bool_)


def to_matrix(
    frame: pl.DataFrame, columns: Sequence[str] | None = None, progress: Progress | None = None
) -> Matrix:
    """The named columns, or else every number and category; dates and identifiers stay out."""
    names = usable_columns(frame, progress) if columns is None else list(columns)
    chosen = _named(frame, names)
    kinds = tuple([column.dtype for column in chosen])
    places = [at for at, kind in enumerate(kinds) if not isinstance(kind, pl.Float64)]
    found = each_column(_labels, [chosen[at] for at in places], frame.height, progress)
    labels = dict(zip(places, found, strict=True))
    values = _filled(chosen, frame.height, labels, progress)
    return Matrix(values, tuple(names), tuple(map(labels.get, range(len(names)))), kinds)


def to_matrix_like(frame: pl.DataFrame, model: Matrix) -> Matrix:
    """Another table with the same columns, codes and units. Its new labels get further codes."""
    chosen = _named(frame, list(model.names))
    for place, kind in enumerate(model.kinds):
        if any(isinstance(kind, one) and isinstance(chosen[place].dtype, one) for one in _ALIKE):
            chosen[place] = chosen[place].cast(kind, strict=False)
    categories: list[pl.Series | None] = []
    for column, labels in zip(chosen, model.categories, strict=True):
        name, own = column.name, _labels(column)
        if (labels is None) != (own is None) and role_of(column) is not Role.EMPTY:
            raise StepglassError(
                msg("“{name}” holds numbers in one table and words in the other.", name=name)
            )
        if labels is not None and own is not None:
            both = pl.concat([labels.cast(pl.String), own.cast(pl.String)])
            labels = both.unique(maintain_order=True)
        categories.append(labels)
    values = _filled(chosen, frame.height, dict(enumerate(categories)), None)
    return replace(model, values=values, categories=tuple(categories))


def usable_columns(frame: pl.DataFrame, progress: Progress | None = None) -> list[str]:
    """The numbers and categories."""
    doubtful = [frame.to_series(place) for place in places_in_doubt(frame)]
    if not doubtful:
        return frame.columns
    roles = zip(doubtful, each_column(role_of, doubtful, frame.height, progress), strict=True)
    unfit = {column.name for column, role in roles if role not in (Role.NUMBER, Role.CATEGORY)}
    return [name for name in frame.columns if name not in unfit]


def _named(frame: pl.DataFrame, names: list[str]) -> list[pl.Series]:
    if names == frame.columns:
        return frame.get_columns()
    present = set(frame.columns)
    for name in names:
        if name not in present:
            raise StepglassError(msg("The table has no column named “{name}”.", name=name))
    return [frame.get_column(name) for name in names]


def _labels(column: pl.Series) -> pl.Series | None:
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        return None
    if is_opaque(column.dtype):
        raise StepglassError(
            msg("“{name}” holds neither numbers nor text. Leave it out.", name=column.name)
        )
    return sorted_labels(column)


def sorted_labels(column: pl.Series) -> pl.Series:
    labels = unnamed(column).unique().sort(multithreaded=False)  # waking threads takes longer
    return labels.slice(labels.null_count())


def each_column(
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    rows: int,
    progress: Progress | None,
) -> list[Outcome]:
    """On short columns, threads would spend longer waiting for the GIL than working."""
    if rows >= _ROWS_WORTH_A_THREAD:
        return run_pieces(work, items, Progress(progress))
    outcomes = []
    for item in items:
        if progress:
            progress.check()
        outcomes.append(work(item))
    return outcomes


def _filled(
    columns: list[pl.Series],
    rows: int,
    labels: dict[int, pl.Series | None],
    progress: Progress | None,
) -> NDArray[np.float64]:
    """`labels` has the place of each column that must be converted to floats."""
    values = np.empty((rows, len(columns)), order="F")
    lines = values.T

    def fill(place: int) -> None:
        column = _as_floats(columns[place], labels[place]) if place in labels else columns[place]
        lines[place] = column.to_numpy()

    each_column(fill, range(len(columns)), rows, progress)
    return values


def _as_floats(column: pl.Series, labels: pl.Series | None) -> pl.Series:
    if labels is not None:
        column = column.cast(pl.String).cast(pl.Enum(labels.cast(pl.String)))
    if labels is not None or column.dtype.is_temporal():
        column = unnamed(column).to_physical()
    return column.cast(pl.Float64, strict=False)
