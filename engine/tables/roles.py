"""What each column is to a model: a number, a category, or something to leave out."""

import re
from enum import Enum

import numpy as np
import polars as pl

_IDENTIFIER_WORDS = frozenset(
    {
        "id",
        "uuid",
        "guid",
        "key",
        "index",
        "idx",
        "no",
        "nr",
        "num",
        "number",
        "code",
        "row",
        "rownames",
    }
    | {"zip", "postcode", "phone", "код", "номер", "ид", "№"}
)
_NEVER_A_MEASURE = frozenset({"id", "uuid", "guid", "zip", "postcode", "phone", "ид"})
_WORDS = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]+|[A-ZА-ЯЁ]+(?![a-zа-яё])|№")
_FEWEST_ROWS_TO_JUDGE = 10  # in fewer, any column may count upward or never repeat by chance


class Role(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    IDENTIFIER = "identifier"  # names a row, or is free text
    EMPTY = "empty"


def column_roles(frame: pl.DataFrame) -> dict[str, Role]:
    return {column.name: role_of(column) for column in frame}


def unnamed(column: pl.Series) -> pl.Series:
    """Most methods of a series fail on a name like `^a.*$`, which polars takes for a pattern."""
    return column.alias("")


def places_in_doubt(frame: pl.DataFrame) -> list[int]:
    """The columns that need `role_of`. One that starts with a fraction is a number."""
    floats = [at for at, kind in enumerate(frame.dtypes) if isinstance(kind, pl.Float64)]
    if not floats or frame.is_empty():
        return list(range(frame.width))
    first = (frame if len(floats) == frame.width else frame[:, floats]).row(0)
    sure = {at for at, value in zip(floats, first, strict=True) if value and value % 1 > 0}
    return [at for at in range(frame.width) if at not in sure]


def role_of(column: pl.Series) -> Role:
    kind = column.dtype
    if kind.is_float() and _has_fractions(column):  # most columns, and quickly known
        return Role.NUMBER
    known = unnamed(column).drop_nulls() if column.has_nulls() else unnamed(column)
    known = known.drop_nans() if kind.is_float() else known
    if known.is_empty():
        return Role.EMPTY
    if kind.is_temporal():
        return Role.DATE
    if is_opaque(kind):
        return Role.IDENTIFIER
    if kind.is_numeric():
        return Role.IDENTIFIER if _numbers_name_rows(known, column.name) else Role.NUMBER
    mostly_unique = len(known) >= _FEWEST_ROWS_TO_JUDGE and known.n_unique() > 0.6 * len(known)
    return Role.IDENTIFIER if mostly_unique else Role.CATEGORY


def is_opaque(kind: pl.DataType) -> bool:
    """Its cells are neither numbers nor text."""
    return kind.is_nested() or kind in (pl.Binary, pl.Object)


def _has_fractions(floats: pl.Series) -> bool:
    first = floats.slice(0, 100).to_numpy()
    return bool((first > np.floor(first)).any())


def _numbers_name_rows(known: pl.Series, name: str) -> bool:
    words = [word.lower() for word in _WORDS.findall(name)]
    last_word = words[-1] if words else ""
    if known.dtype.is_float() and _has_fractions(known):
        return False
    if last_word in _NEVER_A_MEASURE:  # unless it answers a question, as “has_phone” does
        return len(known) <= 2 or not ((known == 0) | (known == 1)).all()
    if len(known) < _FEWEST_ROWS_TO_JUDGE:
        return False
    if last_word in _IDENTIFIER_WORDS and known.n_unique() > 0.95 * len(known):
        return True
    # Row numbers. A year or a dose may count upward too, but does not start from 0 or 1.
    first, last = known.item(0), known.item(-1)
    if first not in (0, 1) or last - first != len(known) - 1:
        return False
    return bool((known.diff().tail(-1) == 1).all())
