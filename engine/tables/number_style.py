"""The way that a column spells its numbers, learnt from some of them."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

import polars as pl

from engine.tables.spelling import Spelling

_PARTS = re.compile(
    r"(?P<before>(?:руб\.|р\.|kr\.|[^\d.,])*)(?P<digits>[.,]?\d(?:.*\d)?)[.,]?(?P<after>\D*)"
)
_SIGNS = str.maketrans("", "", "-+−–()")
_DIGITS_OF_A_TYPED_NUMBER = 6
_STEPS_IN_THE_SPREAD = 100
_MOST_DECIMALS = 12


@dataclass(frozen=True)
class NumberStyle:
    mark: str
    thousands: str
    before: str
    after: str
    brackets: bool  # around negative numbers
    fewest_decimals: int
    usual_decimals: int | None  # None where the column has exponents, or no text to go by

    def spell(self, values: pl.Series) -> pl.Series:
        """Loses no digit."""
        parts = _positional(values.abs()).str.split_exact(".", 1).struct.unnest()
        whole, fraction = pl.nth(0), pl.nth(1).fill_null("").str.strip_chars_end("0")
        fraction = fraction.str.pad_end(self.fewest_decimals, "0")
        if self.usual_decimals == 0:
            # Among whole numbers, 1.234 could be read back as a thousand and more.
            doubtful = (fraction.str.len_bytes() == 3) & whole.str.contains("^[1-9].{0,2}$")
            fraction = pl.when(doubtful).then(fraction + "0").otherwise(fraction)
        if self.thousands:
            groups = whole.str.reverse().str.replace_all(r"(\d{3})", "${1}" + self.thousands)
            whole = groups.str.reverse().str.strip_prefix(self.thousands)
        digits = pl.when(fraction == "").then(whole).otherwise(whole + self.mark + fraction)
        text = pl.lit(self.before) + digits + self.after
        negative = "(" + text + ")" if self.brackets else "-" + text
        return parts.select(pl.when(values < 0).then(negative).otherwise(text)).to_series()

    def rounded(self, values: pl.Series, column: pl.Series) -> pl.Series:
        """Cuts computed values to the column's decimals, or to a hundredth of its spread."""
        spread = cast(float | None, column.std())
        if self.usual_decimals is None or not spread or not math.isfinite(spread):
            return values
        needed = math.ceil(math.log10(_STEPS_IN_THE_SPREAD / spread))
        short = values.round_sig_figs(_DIGITS_OF_A_TYPED_NUMBER) == values
        decimals = max(self.usual_decimals, needed)
        if decimals > _MOST_DECIMALS:
            return values
        return values.zip_with(short.fill_null(True), values.round(decimals))

    def excel_format(self) -> str | None:
        if not (self.before or self.after or self.thousands):
            return None
        decimals = "." + "0" * self.usual_decimals if self.usual_decimals else ""
        before, after = (f'"{unit}"' if unit else "" for unit in (self.before, self.after))
        code = f"{before}{'#,##0' if self.thousands else '0'}{decimals}{after}"
        return f"{code};({code})" if self.brackets else code


def number_style(spelling: Spelling) -> NumberStyle:
    mark = "," if spelling.decimal == "comma" else "."
    found = [parts for cell in spelling.examples if (parts := _PARTS.fullmatch(cell))]
    digits = [parts["digits"].partition(mark) for parts in found]
    decimals = sorted(len(fraction) for _, _, fraction in digits)
    is_fixed = bool(found) and not any("e" in parts["digits"].lower() for parts in found)
    # Where currencies are mixed, any one of them may be the wrong one.
    with_unit = found if len(spelling.units) <= 1 else []
    return NumberStyle(
        mark,
        _commonest(
            re.sub(r"\d", "", whole)[:1]
            for whole, _, _ in digits
            if len(whole) > 3 and "e" not in whole.lower()
        ),
        _commonest(parts["before"].translate(_SIGNS) for parts in with_unit),
        _commonest(parts["after"].translate(_SIGNS) for parts in with_unit),
        any("(" in parts["before"] for parts in found),
        decimals[len(decimals) // 50] if is_fixed else 0,
        decimals[int(0.9 * len(decimals))] if is_fixed else None,
    )


def _commonest(items: Iterable[str]) -> str:
    return next((item for item, _ in Counter(items).most_common(1)), "")


def _positional(values: pl.Series) -> pl.Series:
    """The shortest digits that give each value back, without an exponent."""
    digits = values.cast(pl.String)
    extreme = digits.filter(digits.str.contains("e", literal=True)).unique()
    return digits.replace({text: f"{Decimal(text):f}" for text in extreme})
