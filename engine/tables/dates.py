"""Dates as people write them: 2020-04-03, 03/04/20, 3 Apr 2020, April 3, 2020 at 5:00 pm."""

import re
from datetime import date

import polars as pl

ORDERS = ("dmy", "mdy", "ymd")

_MONTH_NAMES = (
    "january januar janvier janv enero ene январь января янв",
    "february februar février févr febrero февраль февраля фев",
    "march märz mär mrz mars marzo март марта мар",
    "april avril avr abril abr апрель апреля апр",
    "may mai mayo май мая",
    "june juni juin junio июнь июня июн",
    "july juli juillet juil julio июль июля июл",
    "august août agosto ago август августа авг",
    "september sept septembre septiembre сентябрь сентября сен",
    "october oktober okt octobre octubre октябрь октября окт",
    "november novembre noviembre ноябрь ноября ноя",
    "december dezember dez décembre déc diciembre dic декабрь декабря дек",
)
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in (names[:3], *names.split())
}
_WORD = r"[^\W\d_]{3,10}"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_WORD})(?:st|nd|rd|th)?[-/. ]+(?:de |of )?"
    rf"(?P<b>[0-9]{{1,2}}|{_WORD})(?:st|nd|rd|th)?[-/., ]+(?:de )?(?P<c>[0-9]{{1,4}})(?: ?г\.?)?"
    r"(?:(?:t|,? +|,? at )(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2}(?:[.,][0-9]+)?))? ?(?P<half>am|pm)?"
    r" ?(?P<zone>z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?)?)?$"
)
ANY_DATE = re.compile(_DATE)
TURN_OF_CENTURY = 69  # as POSIX has it: 68 is 2068, and 69 is 1969


def looks_like_date(text: str) -> bool:
    found = ANY_DATE.match(text.lower())
    return found is not None and all(
        part.isdigit() or part in MONTHS for part in found.group("a", "b")
    )


def has_zone(text: str) -> bool:
    found = ANY_DATE.match(text.lower())
    return bool(found and found["zone"])


def standard_dates(cells: pl.Series) -> dict[str, pl.Series]:
    """Like `read_dates` but quicker, if every cell is like 2020-04-03. Otherwise empty."""
    if not cells.count() or not (cells.str.len_bytes() == len("2020-04-03")).all():
        return {}
    days = cells.str.to_date("%Y-%m-%d", strict=False, cache=False)
    fits = days.null_count() == cells.null_count() and (days >= date(1000, 1, 1)).all()
    return dict.fromkeys(ORDERS, days) if fits else {}


def read_dates(cells: pl.Series, orders: tuple[str, ...] = ORDERS) -> dict[str, pl.Series]:
    """The cells read in each order; null where that fails. Times with a zone become UTC."""
    distinct = cells.drop_nulls().unique()
    parts = distinct.str.to_lowercase().str.extract_groups(_DATE).struct.unnest()
    read = parts.lazy().select(**{order: _day(order) for order in orders}, time=_time()).collect()
    timed = (read["time"].to_physical() != 0).any() or read["time"].has_nulls()
    places = cells.replace_strict(distinct, range(len(distinct)), return_dtype=pl.UInt32)
    return {
        order: (
            read[order].cast(pl.Datetime("us")) + read["time"] if timed else read[order]
        ).gather(places)
        for order in orders
    }


def _day(order: str) -> pl.Expr:
    a, b, c = pl.col("a"), pl.col("b"), pl.col("c")
    year_first, month_first = a.str.contains("^[0-9]{4}$"), a.str.contains("^[^0-9]")
    if order == "ymd":
        year_first |= ~month_first & (c.str.len_bytes() < 4)
    if order == "mdy":
        month_first |= ~year_first & b.str.contains("^[0-9]")
    year = pl.when(year_first).then(a).otherwise(c)
    month = pl.when(month_first).then(a).otherwise(b)
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    century = pl.when(year >= str(TURN_OF_CENTURY)).then(pl.lit("19")).otherwise(pl.lit("20"))
    digits = year.str.len_bytes()
    year = pl.when(digits == 2).then(century + year).when(digits == 4).then(year)
    month = month.replace({name: str(number) for name, number in MONTHS.items()})
    return pl.concat_str(year, month, day, separator="-").str.to_date("%Y-%m-%d", strict=False)


def _time() -> pl.Expr:
    hour, minute = (pl.col(name).cast(pl.Int64).fill_null(0) for name in ("hour", "minute"))
    second = pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0)
    valid = (hour < 24) & (minute < 60) & (second < 61)
    half = pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + (half == "pm") * 12)
    zone = pl.col("zone").str.replace(":", "").str.pad_end(5, "0").cast(pl.Int64, strict=False)
    ahead = (zone.sign() * (zone.abs() // 100 * 60 + zone.abs() % 100)).fill_null(0)
    seconds = (hour * 60 + minute - ahead) * 60 + second
    return pl.when(valid).then((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))
