"""Pieces of the reasons."""

import math
from collections.abc import Sequence
from functools import reduce

from engine.core.messages import Message, msg, numeral


def number(value: float, digits: int = 10) -> str:
    """So many significant digits, but never fewer than the whole part has."""
    return numeral(value, ",.0f" if 10 ** (digits - 1) <= abs(value) < 1e15 else f",.{digits}g")


def span(low: float, high: float) -> Message:
    """With enough digits to tell the ends apart well."""
    size, width = max(abs(low), abs(high)), high - low
    digits = 3 + (int(math.log10(size / width)) if 0 < width < size else 0)
    digits = min(digits, 10) if width else 10
    return msg("{low} to {high}", low=number(low, digits), high=number(high, digits))


def listed(parts: Sequence[Message]) -> Message:
    return reduce(lambda first, rest: msg("{first}; {rest}", first=first, rest=rest), parts)
