"""Columns whose first cells are all spelled one way, which spares the rest the full trial."""

import math
import re
from dataclasses import dataclass
from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.tables.gaps import is_gap
from engine.tables.number_style import NumberStyle, number_style
from engine.tables.numbers import MOST_DIGITS, are_codes, looks_like_number, read_numbers
from engine.tables.parameters import ReadParameters
from engine.tables.spelling import Spelling, likelier_mark

_CELLS_TO_JUDGE = 200
_CACHED_BYTES = 120_000  # from 128 KiB, each temporary array would be mapped afresh


@dataclass(frozen=True)
class Plain:
    dtype: type[pl.Int64] | type[pl.Float64]
    gap: str | None
    decimal: str | None = None  # the mark that was assumed, if it makes a difference
    style: NumberStyle | None = None  # if there is more to a cell than polars can parse

    @property
    def decimal_comma(self) -> bool:
        return self.decimal == "comma"


def plain_kind(first_cells: pl.Series, given: ReadParameters, separator: str) -> Plain | None:
    known = first_cells.drop_nulls().head(_CELLS_TO_JUDGE)
    gap, cells = None, []
    for cell in known.to_list():
        if looks_like_number(cell.strip()):
            cells.append(cell)
        elif gap in (None, cell) and given.usual_gaps and is_gap(cell):
            gap = cell
        else:
            return None
    text = "".join(cells)
    if re.fullmatch("[-+0-9]*", text):
        return Plain(pl.Int64, gap) if cells and not are_codes(pl.Series(cells)) else None
    usual, other = ("comma", ".") if separator == ";" else ("point", ",")
    mark = given.decimal or usual
    if other in text and not given.decimal:
        numbers = read_numbers(pl.Series(cells).str.strip_chars(), stored_with_point=False)
        mark = numbers.proven_mark() or likelier_mark(numbers, separator)
    if re.fullmatch("[-+0-9eE,]*" if mark == "comma" else "[-+0-9eE.]*", text):
        return Plain(pl.Float64, gap, mark)
    style = number_style(Spelling(mark, examples=tuple(cell.strip() for cell in cells)))
    if any(style.mark in cell.strip().strip(style.before + style.after) for cell in cells):
        return Plain(pl.Float64, gap, mark, style)
    return Plain(pl.Int64, gap, mark if style.thousands in (".", ",") else None, style)


def numbers_if_all(cells: pl.Series, plain: Plain) -> pl.Series:
    """The cells as numbers, or as they are if one of them is spelled another way."""
    known = cells.replace(plain.gap, None) if plain.gap else cells
    if plain.style:
        from engine.tables.amounts import read_amounts  # late: other tables do without numba

        amounts = read_amounts(known, plain.style, plain.dtype is pl.Float64)
        return cells if amounts is None else amounts.cast(plain.dtype)
    if plain.dtype is pl.Int64:
        if not known.str.contains("^-?(?:0|[1-9][0-9]*)$").all():
            return cells
    elif plain.decimal_comma and known.str.contains(".", literal=True).any():
        return cells
    if plain.decimal_comma:
        known = known.str.replace(",", ".", literal=True)
    numbers = known.cast(plain.dtype, strict=False)
    return numbers if numbers.null_count() == known.null_count() and ordinary(numbers) else cells


def may_hold_codes(text: bytes, separator: str) -> bool:
    """As a number, 007 would lose its zeros without a trace."""
    letters, zero = np.frombuffer(text, np.uint8), np.uint8(ord("0"))
    for start in range(0, len(text), _CACHED_BYTES):
        part = letters[start : start + _CACHED_BYTES + 2]
        # A coarse sieve first: below the comma lie the tab, the quote, the space and line ends.
        found = part[:-2] <= ord(",") if separator == "," else _opens_cell(part[:-2], separator)
        found &= part[1:-1] == zero
        found &= part[2:] >= zero
        if found.any():
            at = start + np.flatnonzero(found)
            is_code = _opens_cell(letters[at], separator) & (letters[at + 2] - zero < 10)
            is_hour = (letters[at] == ord(" ")) & (letters[at - 1] - zero < 10)  # after a date
            if (is_code & ~is_hour).any():
                return True
    return bool(re.match(rb"0\d", text))


def _opens_cell(letters: NDArray[np.uint8], separator: str) -> NDArray[np.bool_]:
    return np.asarray((letters == ord(separator)) | (letters <= ord('"')))


def ordinary(numbers: pl.Series) -> bool:
    if numbers.dtype.is_float():
        return math.isfinite(numbers.sum())
    return bool(cast(int, numbers.max() or 0) < 10**MOST_DIGITS)
