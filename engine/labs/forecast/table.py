"""Series from a table, whose columns are guessed and can be chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns, Control
from engine.labs.forecast.axis import TimeAxis
from engine.labs.forecast.clock import Clock, as_times, clock_of
from engine.labs.forecast.rows import Floats, History
from engine.labs.lab import Given
from engine.labs.numbers import LARGEST
from engine.tables.roles import Role, role_of

MOST_SERIES, MOST_TIMES, FEWEST_TIMES, MOST_FACTORS = 50, 10_000, 16, 24
_MOST_LABELS = 12
_MOST_AHEAD = 100  # steps past the last value
_TIME = re.compile(
    r"^(t|ds|time\w*|date|year|month|week|day|hour|period|step"
    r"|время|дата|год|месяц|неделя|день|час|период|шаг)$",
    re.I,
)
_VALUE = re.compile(r"^(y|value|target|sales|demand|значение|продажи|спрос)$", re.I)


@dataclass(frozen=True, eq=False)
class Table:
    history: History
    length: int  # up to the last value; later times hold only outside factors
    value: str
    names: list[str]  # of the series
    factors: list[str]
    shown: int
    clock: Clock
    first: int  # the clock's step at which the history starts
    axis: TimeAxis
    controls: Sequence[Control]
    notes: Sequence[Message]


def read_series(frame: pl.DataFrame, given: Given, progress: Progress) -> Table:
    times = {each.name: own for each in frame if (own := as_times(each)) is not None}
    times = {name: own for name, own in times.items() if own.count()}
    numbers = [name for name in times if frame[name].dtype.is_numeric()]
    if not numbers:
        raise StepglassError(msg("The table has no column of numbers to forecast."))
    clocks = [name for name in times if [name] != numbers]
    time = given.choice("time", ["", *clocks], _usual_time([times[name] for name in clocks]))
    progress.check()
    numbers = [name for name in numbers if name != time]
    value = given.choice("value", numbers, _usual_value(frame.select(numbers)))
    others = [each for each in frame if each.name not in (time, value) and each.count()]
    others = [each for each in others if not (each.dtype.is_temporal() or each.dtype.is_nested())]
    keys = [each.name for each in others if 1 < each.n_unique() <= frame.height / 4]
    progress.check()
    key = given.choice("key", ["", *keys], _usual_key(frame, time, keys))
    usable = [
        each.name
        for each in others
        if each.name != key and (each.dtype.is_numeric() or each.n_unique() <= _MOST_LABELS)
    ]
    # Flags, such as holidays, are usually planned. A measured column would leak the future.
    flags = [name for name in usable if frame[name].drop_nulls().n_unique() == 2]
    factors = given.columns("factors", usable, flags[:4])

    progress.check()
    notes: list[Message] = []
    if time and (lost := times[time].null_count()):
        notes.append(counted("{n} row has no time.", "{n:,} rows have no time.", lost))
        frame = frame.filter(times[time].is_not_null())
    labels = frame[key].cast(pl.String).fill_null("?") if key else pl.Series([value] * len(frame))
    names = labels.unique(maintain_order=True).to_list()
    series = labels.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
    if time:
        clock = clock_of(times[time].drop_nulls())
    else:
        counts = pl.DataFrame({"own": series}).select(pl.int_range(pl.len()).over("own"))
        clock = Clock(counts.to_series().to_numpy())
    progress.check()
    if len(names) > MOST_SERIES:
        notes.append(msg("Only the first {n} series are used.", n=MOST_SERIES))
        names = names[:MOST_SERIES]
    columns = [part for name in (value, *factors) for part in _as_numbers(frame[name])]
    if len(columns) > MOST_FACTORS + 1:
        raise StepglassError(
            msg("Choose fewer outside factors: at most {n} columns or labels.", n=MOST_FACTORS)
        )
    has_value = clock.places[~np.isnan(columns[0]) & (series < len(names))]
    if len(np.unique(has_value)) < FEWEST_TIMES:
        raise StepglassError(
            msg("“{name}” needs values at {n} different times or more.", name=value, n=FEWEST_TIMES)
        )
    end = int(has_value.max()) + 1
    first = max(int(has_value.min()), end - MOST_TIMES)
    if first > has_value.min():
        notes.append(msg("Only the last {n:,} times are used.", n=MOST_TIMES))
    shape = len(names), min(int(clock.places.max()) + 1, end + _MOST_AHEAD) - first
    places = clock.places - first
    kept = (series < shape[0]) & (places >= 0) & (places < shape[1])
    cells = (series * shape[1] + places)[kept]
    if len(np.unique(cells)) < len(cells):
        notes.append(msg("Rows of the same time and series are averaged."))
    progress.check()
    grid = np.stack([_averaged(each[kept], cells, shape) for each in columns], axis=-1)
    if gaps := int(np.isnan(grid[:, : end - first, 0]).sum()):
        notes.append(msg("Gaps: {n:,}. Each takes the value before it, and is not scored.", n=gaps))
    shown = given.choice("shown", names, names[int(np.isnan(grid[..., 0]).sum(axis=1).argmin())])
    controls: list[Control] = [
        Choice("value", msg("Predict"), numbers, value),
        Choice("time", msg("Time"), clocks, time, msg("Row order")),
    ]
    if keys:
        controls.append(Choice("key", msg("Series ID"), keys, key, msg("One series")))
    if key:
        controls.append(Choice("shown", msg("Show"), names, shown))
    if usable:
        controls.append(Columns("factors", msg("Known in advance"), usable, factors))
    history = History(grid[..., 0].copy(), grid[..., 1:])
    place = names.index(shown)
    title = time or msg("Steps since the first row")
    axis = TimeAxis(title, first, clock.times_between(first, end + _MOST_AHEAD))
    return Table(
        history, end - first, value, names, factors, place, clock, first, axis, controls, notes
    )


def _usual_time(columns: Sequence[pl.Series]) -> str:
    dates = [each for each in columns if each.dtype.is_temporal()]
    named = [each for each in columns if _TIME.match(each.name)]
    rising = [each for each in columns[:1] if each.is_sorted() and each.is_unique().all()]
    fit = (each.name for each in dates + named + rising if each.n_unique() >= FEWEST_TIMES)
    return next(fit, "")


def _usual_value(numbers: pl.DataFrame) -> str:
    def doubt(column: pl.Series) -> tuple[bool, ...]:
        is_label = role_of(column) is not Role.NUMBER or bool(_TIME.match(column.name))
        return not _VALUE.match(column.name), is_label, column.n_unique() <= _MOST_LABELS

    return min(numbers, key=doubt).name


def _usual_key(frame: pl.DataFrame, time: str, keys: Sequence[str]) -> str:
    """Where times repeat, a column that tells their rows apart."""
    if not time or frame[time].n_unique() > 0.9 * frame.height:
        return ""
    fit = (key for key in keys if frame.select(time, key).n_unique() > 0.95 * frame.height)
    return min(fit, key=lambda key: frame[key].n_unique(), default="")


def _as_numbers(column: pl.Series) -> list[Floats]:
    """A category gives a column of 0 and 1 for each label but the first."""
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64).to_numpy()
        return [np.where(np.abs(numbers) < LARGEST, numbers, np.nan)]
    words = column.cast(pl.String)
    labels = words.drop_nulls().unique().sort()[1:]
    return [(words == label).cast(pl.Float64).to_numpy() for label in labels]


def _averaged(numbers: Floats, cells: np.ndarray, shape: tuple[int, int]) -> Floats:
    known, size = ~np.isnan(numbers), shape[0] * shape[1]
    counts = np.bincount(cells[known], minlength=size)
    sums = np.bincount(cells[known], numbers[known], size)
    return (sums / np.where(counts, counts, np.nan)).reshape(shape)
