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


def role_of(column: pl.Series) -> Role:
    if column.dtype.is_float() and _has_fractions(column):  # most columns, and quickly known
        return Role.NUMBER
    known = column.drop_nulls() if column.has_nulls() else column
    known = known.drop_nans() if column.dtype.is_float() else known
    if known.is_empty():
        return Role.EMPTY
    if column.dtype.is_temporal():
        return Role.DATE
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        return Role.IDENTIFIER
    if column.dtype.is_numeric():
        return Role.IDENTIFIER if _numbers_name_rows(known) else Role.NUMBER
    mostly_unique = len(known) >= _FEWEST_ROWS_TO_JUDGE and known.n_unique() > 0.6 * len(known)
    return Role.IDENTIFIER if mostly_unique else Role.CATEGORY


def _has_fractions(floats: pl.Series) -> bool:
    first = floats.slice(0, 100).to_numpy()
    return bool((first > np.floor(first)).any())


def _numbers_name_rows(known: pl.Series) -> bool:
    words = [word.lower() for word in _WORDS.findall(known.name)]
    last_word = words[-1] if words else ""
    if known.dtype.is_float() and _has_fractions(known):
        return False
    if last_word in _NEVER_A_MEASURE:
        return True
    if len(known) < _FEWEST_ROWS_TO_JUDGE:
        return False
    if last_word in _IDENTIFIER_WORDS and known.n_unique() > 0.95 * len(known):
        return True
    # Row numbers. A year or a dose may count upward too, but does not start from 0 or 1.
    return known[0] in (0, 1) and bool((known.diff().tail(-1) == 1).all())
