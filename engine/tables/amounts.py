"""Reads a long column of amounts that are all in one style, such as $1,234.50 or (7,5 €)."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.kernels import inlined, integer_at, kernel
from engine.tables.number_style import NumberStyle
from engine.tables.numbers import MOST_DIGITS

Bytes = NDArray[np.uint8]

_END, _SPACE, _MINUS, _OPEN, _CLOSE, _ZERO, _NINE = b"\n -()09"
_POWERS = 10.0 ** np.arange(MOST_DIGITS + 1)


def read_amounts(cells: pl.Series, style: NumberStyle, has_fractions: bool) -> pl.Series | None:
    """None if any cell is in another style."""
    thousands = style.thousands or ("." if style.mark == "," else ",") * has_fractions
    lines = pl.concat([cells.fill_null(""), pl.Series(cells.name, [""])]).str.join("\n")
    text = np.frombuffer(lines.cast(pl.Binary).item(), np.uint8)
    before, after, group = (
        np.frombuffer(each.encode(), np.uint8) for each in (style.before, style.after, thousands)
    )
    values = np.empty(len(cells))
    if not _read(text, before, after, group, ord(style.mark) if has_fractions else -1, values):
        return None
    return pl.Series(cells.name, values, nan_to_null=True)


@inlined
def _past(text: Bytes, at: int, part: Bytes) -> int:
    """`at` itself if `part` is not there. It has no line end, so this stays inside the line."""
    for offset in range(len(part)):
        if integer_at(text, at + offset) != part[offset]:
            return at
    return at + len(part)


@inlined
def _past_spaces(text: Bytes, at: int) -> int:
    while integer_at(text, at) == _SPACE:
        at += 1
    return at


@inlined
def _past_digits(text: Bytes, at: int, number: int) -> tuple[int, int]:
    """Also `number`, with those digits written after it."""
    while _ZERO <= integer_at(text, at) <= _NINE:
        number = 10 * number + (integer_at(text, at) - _ZERO)
        at += 1
    return at, number


@inlined
def _past_whole_part(text: Bytes, first: int, group: Bytes) -> tuple[int, int, int]:
    """Also its value and its count of digits, which is 0 for a code such as 007."""
    at, number = _past_digits(text, first, 0)
    count = at - first
    if integer_at(text, first) == _ZERO:
        return at, number, int(count == 1)
    may_go_on = 0 < count <= 3
    while may_go_on:
        start = _past(text, at, group)
        end, longer = _past_digits(text, start, number)
        may_go_on = start > at and end == start + 3
        if may_go_on:
            at, number, count = end, longer, count + 3
    return at, number, count


@kernel
def _read(
    text: Bytes, before: Bytes, after: Bytes, group: Bytes, mark: int, values: NDArray[np.float64]
) -> bool:
    """One amount a line; NaN for an empty line."""
    at = 0
    for row in range(len(values)):
        if integer_at(text, at) == _END:
            values[row], at = np.nan, at + 1
            continue
        at = _past_spaces(text, at)
        bracket = integer_at(text, at) == _OPEN
        is_negative = bracket or integer_at(text, at) == _MINUS
        at = _past(text, at + is_negative, before)
        if integer_at(text, at) == _MINUS and not is_negative:
            is_negative, at = True, at + 1
        at, number, count = _past_whole_part(text, at, group)
        decimals = 0
        if integer_at(text, at) == mark:
            end, number = _past_digits(text, at + 1, number)
            decimals = end - at - 1
            at = end if decimals else at
        at = _past(text, at, after)
        if bracket and integer_at(text, at) != _CLOSE:
            return False
        at = _past_spaces(text, at + bracket)
        if integer_at(text, at) != _END or not count or count + decimals > MOST_DIGITS:
            return False
        # Both are exact, so their quotient is the float nearest to the digits.
        amount = number / _POWERS[decimals]
        values[row], at = -amount if is_negative else amount, at + 1
    return at == len(text)
