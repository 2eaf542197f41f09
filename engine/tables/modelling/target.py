"""The column to predict: classes, or a number."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg, numeral
from engine.tables.matrix import sorted_labels
from engine.tables.roles import Role, role_of, unnamed

Floats = NDArray[np.float64]

_MOST_WHOLE_NUMBERS_AS_CLASSES = 10
_LARGEST_ANSWER = 1e100  # beyond it, sums of squares overflow


def read_target(
    column: pl.Series, task: str | None, names_are_classes: bool = False
) -> tuple[tuple[str, ...] | None, Floats]:
    """The classes, if any, and each row's class or number. NaN is a gap."""
    if column.dtype.is_numeric():
        return _read_numbers(column, task)
    role = role_of(column)
    if not (names_are_classes and role is Role.IDENTIFIER and column.dtype == pl.String):
        _require_learnable(column.name, role)
    if task == "number":
        if column.dtype == pl.Boolean:
            return _read_numbers(column, task)
        raise StepglassError(
            msg("“{name}” holds words, so it can only be predicted as classes.", name=column.name)
        )
    words = sorted_labels(column).cast(pl.String)
    codes = unnamed(column).cast(pl.String).cast(pl.Enum(words)).to_physical()
    return tuple(words.to_list()), codes.to_numpy().astype(np.float64)


def _read_numbers(column: pl.Series, task: str | None) -> tuple[tuple[str, ...] | None, Floats]:
    numbers = column.cast(pl.Float64).to_numpy()
    known = np.isfinite(numbers)
    values = np.unique(numbers[known])
    few = len(values) <= _MOST_WHOLE_NUMBERS_AS_CLASSES
    if not len(values):
        _require_learnable(column.name, Role.EMPTY)
    # What looks like an identifier is none if a few values repeat, or if the user says so.
    if task is None and not (few and len(values) < known.sum()):
        _require_learnable(column.name, role_of(column))
    if task == "classes" or (task is None and few and not (values % 1).any()):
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


def confusion(truth: Floats, predicted: Floats, classes: int) -> NDArray[np.int64]:
    """True classes by predicted classes."""
    pairs = (truth * classes + predicted).astype(np.int64)
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def plain_number(value: float, digits: int = 3) -> str:
    """In full from a thousand on, as people write prices."""
    return numeral(value, ",.0f" if 999.5 <= abs(value) < 1e12 else f".{digits}g")
