"""Reads a long column of amounts that are all in one style, such as $1,234.50 or (7,5 €)."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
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
        if text[at + offset] != part[offset]:
            return at
    return at + len(part)


@inlined
def _past_digits(text: Bytes, at: int) -> int:
    while _ZERO <= text[at] <= _NINE:
        at += 1
    return at


@kernel
def _read(
    text: Bytes, before: Bytes, after: Bytes, group: Bytes, mark: int, values: NDArray[np.float64]
) -> bool:
    """One amount a line; NaN for an empty line."""
    at = 0
    for row in range(len(values)):
        if text[at] == _END:
            values[row], at = np.nan, at + 1
            continue
        while text[at] == _SPACE:
            at += 1
        bracket = text[at] == _OPEN
        is_negative = bracket or text[at] == _MINUS
        at = _past(text, at + 1 if is_negative else at, before)
        if text[at] == _MINUS and not is_negative:
            is_negative, at = True, at + 1
        first, at = at, _past_digits(text, at)
        if at == first or (at > first + 1 and text[first] == _ZERO):
            return False
        if at <= first + 3 and text[first] != _ZERO and len(group):
            start = _past(text, at, group)
            while start > at and _past_digits(text, start) == start + 3:
                at, start = start + 3, _past(text, start + 3, group)
        decimals = _past_digits(text, at + 1) - at - 1 if text[at] == mark else 0
        at += decimals + 1 if decimals else 0
        number, count = 0.0, 0
        for place in range(first, at):
            if _ZERO <= text[place] <= _NINE:
                number, count = 10 * number + (float(text[place]) - _ZERO), count + 1
        at = _past(text, at, after)
        if bracket and text[at] != _CLOSE:
            return False
        at += 1 if bracket else 0
        while text[at] == _SPACE:
            at += 1
        if text[at] != _END or count > MOST_DIGITS:
            return False
        # Both are exact, so their quotient is the float nearest to the digits.
        values[row], at = (-number if is_negative else number) / _POWERS[decimals], at + 1
    return at == len(text)
