"""Numbers as people write them: 1,234.5 or 1.234,5 or (£12) or 7 %."""

import math
import re
from dataclasses import dataclass

import polars as pl

from engine.core.messages import numeral

MOST_DIGITS = 15  # a float holds no more exactly
_DIGITS_OF_AN_ID = 12

_UNIT = (
    r"(?:[A-Z]{0,2}\$|[€£¥₽₹₩₴₸₺₪¢%‰]|USD|EUR|GBP|CHF|JPY|CNY|RUB|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|руб\.?|р\.|zł|Kč|kr\.?)"
)
_SPACES = "[ \u00a0\u202f\u2009'’]"
_FULL_WIDTH = "０１２３４５６７８９．，－"
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"  # web pages put them around numbers
_SIGN = "[-+−–]?"
ANY_NUMBER = re.compile(
    rf"\(?{_SIGN}(?:{_UNIT}\s?)?{_SIGN}[.,]?\d(?:[\d.,{_FULL_WIDTH}]|{_SPACES})*(?:[eE][-+]?\d+)?-?"
    rf"(?:\s?{_UNIT})?\)?"
)


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{thousands}][0-9]{{2,3}})*[{thousands}]|(?: [0-9]{{3}})* )"
    whole = rf"(?:{grouped}[0-9]{{3}}|[0-9]+)"
    return rf"^[-+]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


@dataclass(frozen=True, eq=False)
class Numbers:
    """Cells read with each decimal mark; null where that reading fails."""

    cells: pl.Series
    point: pl.Series
    comma: pl.Series
    units: tuple[str, ...] = ()

    def readable(self) -> pl.Series:
        return self.point.is_not_null() | self.comma.is_not_null()

    def proven_mark(self) -> str | None:
        lead = self.comma.null_count() - self.point.null_count()
        return None if lead == 0 else "point" if lead > 0 else "comma"

    def doubtful(self) -> pl.Series:
        """The places of cells that mean one thing with each mark."""
        return (self.point != self.comma).arg_true()

    def preferring(self, mark: str) -> pl.Series:
        """Read with this mark, or with the other where only that fits."""
        first, second = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        return first.fill_null(second)

    def with_mark(self, mark: str) -> pl.Series:
        values = self.point if mark == "point" else self.comma
        fraction = r"[.eE]" if mark == "point" else r"[,eE]"
        exact = (values == values.round()) & (values.abs() < 10**MOST_DIGITS)
        if exact.all() and not self.cells.filter(exact).str.contains(f"{fraction}[-+0-9]").any():
            return values.cast(pl.Int64)
        return values


def looks_like_number(text: str) -> bool:
    return bool(ANY_NUMBER.fullmatch(text.strip(_INVISIBLE)))


def number_as_meant(typed: str) -> str:
    """Typed text, made to read the same in every column and language.

    Where people write a decimal comma, neither mark separates thousands, so their 1,234 and 1.234
    are fractions. A zero at the end leaves no other reading.
    """
    is_doubtful = re.fullmatch(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}", typed.strip())
    return typed.strip() + "0" if is_doubtful and "," in numeral(0.5) else typed


def read_numbers(cells: pl.Series, stored_with_point: bool) -> Numbers:
    """`stored_with_point` is for workbooks, whose true numbers come with a point anyway."""
    plain = _finite(cells)
    if plain.null_count() == cells.null_count():
        return Numbers(cells, plain, plain if stored_with_point else _with_comma(cells, plain))
    bare = _bare(cells)
    point = _finite(bare)
    if point.null_count() == bare.null_count():
        comma = _with_comma(bare, point)
    else:
        point, comma = _read(bare, ".", ","), _read(bare, ",", ".")
    if stored_with_point:
        comma = plain.fill_null(comma)
    read = cells.filter(point.is_not_null() | comma.is_not_null())
    units = read.str.extract(_UNIT, 0).drop_nulls().unique(maintain_order=True)
    return Numbers(cells, point, comma, tuple(units))


def reads_either_way(cells: pl.Series) -> pl.Series:
    """Whether each cell is like 1.234, where the point may separate thousands."""
    return cells.str.contains(r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$").fill_null(False)


def _with_comma(cells: pl.Series, plain: pl.Series) -> pl.Series:
    """What numbers that have no comma would be, if the decimal mark were one."""
    has_point = cells.str.contains(".", literal=True).fill_null(False)
    if not has_point.any():
        return plain
    thousands = pl.when(reads_either_way(cells)).then((pl.lit(plain) * 1000).round())
    return pl.select(thousands.when(~has_point).then(plain)).to_series()


def _bare(cells: pl.Series) -> pl.Series:
    """Without units, and with one kind of digit, space and minus sign."""
    usual = {**dict(zip(_FULL_WIDTH, "0123456789.,-", strict=True)), "−": "-", "–": "-"}
    usual |= dict.fromkeys(_INVISIBLE, "")
    bare = cells.str.replace_many(usual | dict.fromkeys(_SPACES[1:-1], " "))
    # Only at the ends: 5%10 is not 510.
    bare = bare.str.replace(rf"^([-+(]?){_UNIT} ?", "$1").str.replace(rf" ?{_UNIT}(\)?)$", "$1")
    return bare.str.replace(r"^\((.+)\)$|^(.+)-$", "-$1$2")


def are_codes(cells: pl.Series) -> bool:
    """Whether digits would lose something as numbers: zeros in front, or their last places."""
    suspects = cells.str.contains(rf"^(?:0[0-9]+|\+[0-9]{{10,}}|[0-9]{{{_DIGITS_OF_AN_ID},}})$")
    if not suspects.any() or cells.str.contains(r"^-?\d*[.,]\d+$").any():
        return False
    digits = cells.filter(suspects)
    lengths = digits.str.len_bytes()
    if digits.str.contains("^[0+]").any() or (lengths > MOST_DIGITS).any():
        return True
    return len(digits) > 0.9 * cells.count() and lengths.n_unique() == 1


def _read(bare: pl.Series, decimal: str, thousands: str) -> pl.Series:
    fits = bare.str.contains(_pattern(decimal, thousands)).fill_null(False)
    digits = bare.set(~fits, None).str.replace_many([thousands, " ", decimal], ["", "", "."])
    return _finite(digits)


def _finite(digits: pl.Series) -> pl.Series:
    values = digits.cast(pl.Float64, strict=False)
    if math.isfinite(values.sum()):
        return values
    return values.set(~values.is_finite().fill_null(True), None)
