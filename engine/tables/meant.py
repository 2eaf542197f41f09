"""The number that a stray cell plainly stands for: 45.5 among decimal commas, 7,5 млн, two."""

import re
from decimal import Decimal

import polars as pl

from engine.tables.gaps import ERROR
from engine.tables.numbers import read_numbers

_COUNTS = {
    word: str(count)
    for count, words in enumerate(
        (
            *("zero ноль", "one один одна одно", "two два две", "three три", "four четыре"),
            *("five пять", "six шесть", "seven семь", "eight восемь", "nine девять", "ten десять"),
        )
    )
    for word in words.split()
}
# Not k, m or b: those are units as often.
_POWERS = {
    "thousand": 3,
    "тыс": 3,
    "million": 6,
    "mln": 6,
    "млн": 6,
    "billion": 9,
    "bn": 9,
    "млрд": 9,
}
_POWER = re.compile(rf"(?<=\d)\s*({'|'.join(_POWERS)})\b\.?", re.IGNORECASE)


def meant_numbers(texts: pl.Series, decimal: str, largest: float) -> pl.Series:
    """Null where there is doubt. `largest` is the size of the column's largest value."""
    words = [_COUNTS.get(text.lower(), text) for text in texts]
    powers = [_POWERS[found[1].lower()] if (found := _POWER.search(each)) else 0 for each in words]
    digits = pl.Series([_POWER.sub("", each, 1) for each in words], dtype=pl.String)
    numbers = read_numbers(digits, stored_with_point=False).preferring(decimal)
    values = [
        None if number is None else float(Decimal(repr(number)).scaleb(power))
        for number, power in zip(numbers, powers, strict=True)
    ]
    # A column that is already in millions has no use for another six zeros.
    most = 100 * largest
    return pl.Series(
        [
            None if power and abs(value or 0) > most else value
            for value, power in zip(values, powers, strict=True)
        ],
        dtype=pl.Float64,
    )


def tells_of_a_value(texts: pl.Series) -> pl.Series:
    """Like "about 50" or 31.02.2025, which a person can mend better than a model can guess."""
    return texts.str.contains(r"\d") & ~texts.str.contains(f"^(?:{ERROR})$")
