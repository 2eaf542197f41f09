"""Spells dates the way that a column's own are spelled."""

import re
from collections import Counter

import polars as pl

from engine.tables.dates import ANY_DATE, MONTHS, TURN_OF_CENTURY
from engine.tables.spelling import Spelling

_ANY_CASE = re.compile(ANY_DATE.pattern, re.IGNORECASE)
_ORDINAL = re.compile("^(st|nd|rd|th)", re.IGNORECASE)
_PLAIN = "2020-04-03"
_MOMENT = pl.col("moment")


def spell_dates(values: pl.Series, spelling: Spelling) -> pl.Series:
    found = [parts for cell in spelling.examples or [_PLAIN] if (parts := _ANY_CASE.match(cell))]
    layout = Counter(map(_layout, found)).most_common(1)[0][0]
    alike = [parts for parts in found if _layout(parts) == layout]
    model = alike[0]
    a, b, c = (
        _part(role, [parts[group] for parts in alike], _padded(alike))
        for role, group in zip(_roles(model, spelling.date_order), "abc", strict=True)
    )
    day = a + _between(model, "a", "b") + b + _between(model, "b", "c") + c
    moments = values.cast(pl.Datetime("us")).to_frame("moment")
    return moments.select(day + _time(model, alike)).to_series()


def _layout(parts: re.Match[str]) -> tuple[object, ...]:
    shapes = ((parts[group].isdigit(), len(parts[group]) == 4) for group in "ac")
    years = [is_digits and is_long for is_digits, is_long in shapes]
    named = [parts[group].isdigit() for group in "ab"]
    return (*years, *named, _between(parts, "a", "b"), bool(parts["hour"]))


def _between(parts: re.Match[str], left: str, right: str) -> str:
    return _ORDINAL.sub("", parts.string[parts.end(left) : parts.start(right)])


def _padded(alike: list[re.Match[str]]) -> bool:
    return not any(len(parts[group]) == 1 for parts in alike for group in "abc")


def _roles(model: re.Match[str], order: str) -> str:
    if not model["a"].isdigit():
        return "mdy"
    if len(model["a"]) == 4 or (order == "ymd" and len(model["c"]) < 4):
        return "ymd"
    return "mdy" if order == "mdy" and model["b"].isdigit() else "dmy"


def _part(role: str, written: list[str], padded: bool) -> pl.Expr:
    if role == "y":
        in_century = (_MOMENT.dt.year() - 1900 - TURN_OF_CENTURY).is_between(0, 99)
        short = in_century & (len(written[0]) == 2)
        return pl.when(short).then(_formatted("%y")).otherwise(_formatted("%Y"))
    if written[0].isdigit():
        return _formatted(f"%{role}" if padded else f"%-{role}")
    # The column's own words, in whatever language. English stands in for a month that it lacks.
    words = {MONTHS[word.lower()]: word for word in written}
    english = _formatted("%B" if max(map(len, written)) > 4 else "%b")
    return _MOMENT.dt.month().replace_strict(words, default=english, return_dtype=pl.String)


def _time(model: re.Match[str], alike: list[re.Match[str]]) -> pl.Expr:
    if not model["hour"]:
        is_midnight = _MOMENT.dt.truncate("1d") == _MOMENT
        ending = pl.lit(model.string[model.end("c") :])
        return pl.when(is_midnight).then(ending).otherwise(_formatted(" %H:%M:%S%.f"))
    padding = "-" if any(len(parts["hour"]) == 1 for parts in alike) else ""
    clock = f"%{padding}{'I' if model['half'] else 'H'}:%M"
    half = ""
    if model["half"]:
        half = _between(model, "second" if model["second"] else "minute", "half")
        half += "%p" if model["half"].isupper() else "%P"
    with_seconds = (_MOMENT.dt.truncate("1m") != _MOMENT) | bool(model["second"])
    time = pl.when(with_seconds).then(_formatted(f"{clock}:%S%.f{half}"))
    zone = model["zone"] or ""  # the values are in UTC
    zone = zone if zone.isalpha() else re.sub(r"\d", "0", zone.replace("-", "+"))
    space = " " if zone and model.string[model.start("zone") - 1] == " " else ""
    return _between(model, "c", "hour") + time.otherwise(_formatted(clock + half)) + space + zone


def _formatted(template: str) -> pl.Expr:
    return _MOMENT.dt.strftime(template)
