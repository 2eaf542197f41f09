"""Filling a column from itself: its mean, its most common value, a constant and so on."""

from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from typing import cast

import numpy as np
import polars as pl

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.imputation.cells import Cells, Rows, gap_rows
from engine.imputation.columns import Column
from engine.imputation.filling import Donor, Explanation, Filling, Step, StepTrace, Unfilled, shown
from engine.imputation.parameters import Constant, FillParameters, Rule
from engine.tables.numbers import read_numbers

RULES: dict[Rule, Message] = {
    "mean": msg("the mean of the known values"),
    "median": msg("the median of the known values"),
    "mode": msg("the most common value"),
    "min_minus_one": msg("the smallest value minus one"),
    "max_plus_one": msg("the largest value plus one"),
    "constant": msg("a constant"),
    "random": msg("a known value drawn at random"),
}
_MISSING = "missing"  # data, so a recipe writes it in every language
_FOR_ANY_COLUMN = ("mode", "constant", "random")


def fill_by_rules(
    frame: pl.DataFrame,
    columns: Mapping[str, Column],
    rules: Mapping[str, Rule],
    constants: Mapping[str, Constant | None],
    parameters: FillParameters,
    progress: Progress,
) -> Filling:
    """`columns` lacks those with no known value, which only a constant can fill."""
    random = np.random.default_rng(parameters.seed)
    cells: dict[str, Cells] = {}
    used: dict[str, Rule] = {}
    donors: dict[str, Rows] = {}
    failures, notes = [], []
    progress.begin(msg("Filling the gaps"))
    for done, (name, rule) in enumerate(rules.items()):
        progress.advance(done, len(rules))
        rows = columns[name].gaps if name in columns else gap_rows(frame[name])
        if not len(rows) or (name not in columns and rule != "constant"):
            continue
        if rule not in _FOR_ANY_COLUMN and not _can_apply(rule, columns[name]):
            notes.append(
                msg("“{name}” does not hold numbers, so it got its most common value.", name=name)
            )
            rule = "mode"
        values: pl.Series | None
        if rule == "constant":
            values = _constant(frame[name].dtype, constants.get(name))
        elif rule == "random":
            donors[name] = random.choice(columns[name].known(), len(rows))
            values = columns[name].source.gather(donors[name])
        else:
            values = _statistic(columns[name], rule, parameters.fit_column)
        if values is None:
            reason = msg("The constant is not the kind of value that this column holds.")
            failures.append(Unfilled(name, rows, reason))
        else:
            repeated = values if rule == "random" else values.new_from_index(0, len(rows))
            cells[name], used[name] = Cells(rows, repeated), rule

    def explain(row: int, name: str) -> Explanation:
        place = int(np.searchsorted(cells[name].rows, row))
        value, source = cells[name].values[place], RULES[used[name]]
        if used[name] in ("mean", "median") and parameters.fit_column and columns[name].whole:
            source = msg("{source}, as a whole number", source=source)
        drawn = (Donor(int(donors[name][place]), value, 1.0),) if name in donors else ()
        return Explanation(msg("{value} is {source}.", value=shown(value), source=source), drawn)

    def step_at(index: int) -> Step:
        name = list(cells)[index]
        return _step(name, cells[name], used[name])

    gaps = sum(len(each.rows) for each in cells.values())
    trace = StepTrace(gaps, len(cells), step_at)
    return Filling(cells, trace, explain, tuple(failures), tuple(notes))


def _can_apply(rule: Rule, column: Column) -> bool:
    has_a_middle = rule in ("mean", "median") and not column.is_category
    return has_a_middle or column.source.dtype.is_numeric()


def _statistic(column: Column, rule: Rule, fit_column: bool) -> pl.Series:
    if rule in ("mean", "median"):
        middle = column.centre if rule == "mean" else np.median(column.values[column.known()])
        value = np.array([middle])
        return column.as_series(column.fitted(value) if fit_column else value)
    if rule == "mode" and column.labels is not None:
        return column.labels.head(1)
    # From the column itself, because an array of floats would round long integers.
    known = column.source.gather(column.known())
    if rule == "mode":
        return known.mode().sort().head(1)
    end, step = (known.min(), -1) if rule == "min_minus_one" else (known.max(), 1)
    beyond = cast(float, end) + step
    if known.dtype.is_float():  # a large one has no neighbour as near as 1
        own = known.head(1).to_numpy().dtype.type
        if own(beyond) == end:
            beyond = float(np.nextafter(own(end), own(step * np.inf)))
    return pl.Series([beyond], dtype=pl.Int128 if known.dtype.is_integer() else None)


def _constant(kind: pl.DataType, value: Constant | None) -> pl.Series | None:
    """None if the value does not suit the column."""
    if kind.is_numeric() or (kind == pl.Null and not isinstance(value, str)):
        return _as_number(0 if value is None else value)
    if kind == pl.Boolean:
        truths = {"true": True, "1": True, "false": False, "0": False, "none": False}
        truth = truths.get(str(value).lower())
        return None if truth is None else pl.Series([truth])
    text = pl.Series([_MISSING if value is None else str(value)])
    if kind.is_temporal():
        with suppress(pl.exceptions.PolarsError):
            if isinstance(kind, pl.Date | pl.Datetime | pl.Time):
                return text.str.strptime(kind)
        return None
    return text


def _as_number(value: Constant) -> pl.Series | None:
    with suppress(ValueError, OverflowError, TypeError):
        return pl.Series([int(str(value))], dtype=pl.Int128)
    with suppress(ValueError, OverflowError):
        if isfinite(float(value)):
            return pl.Series([float(value)])
    # With a decimal comma, unless it may as well separate thousands.
    numbers = read_numbers(pl.Series([str(value).strip()]), stored_with_point=False)
    number = numbers.preferring("point")
    return None if number.has_nulls() or len(numbers.doubtful()) else number


def _step(name: str, cells: Cells, rule: Rule) -> Step:
    source = RULES[rule]
    if rule != "random":
        source = msg("{source}: {value}", source=source, value=shown(cells.values[0]))
    caption = counted(
        "{n} gap in “{name}” gets {source}.",
        "{n:,} gaps in “{name}” each get {source}.",
        len(cells.rows),
        name=name,
        source=source,
    )
    return Step(caption, {name: cells})
