"""An interaction log from a table, whose columns are guessed and can be chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.labs.controls import Choice, Control
from engine.labs.embed.recall import is_later
from engine.labs.embed.vectors import Flags, Floats, Places
from engine.labs.lab import Given

MOST_USERS, MOST_ITEMS, MOST_ROWS, MOST_EACH = 2000, 4000, 60_000, 300
_FEWEST_ITEMS = 4
_USER = re.compile(
    "user|customer|client|person|member|visitor|reader|buyer|account|пользоват|клиент|покупат", re.I
)
_ITEM = re.compile(
    "item|product|movie|film|book|song|track|article|title|sku|page|товар|фильм|книг", re.I
)
_TIME = re.compile("time|date|day|when|year|время|дата|^ts?$", re.I)
_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Log:
    users: Places
    items: Places
    times: Floats  # in days, where the table has dates
    later: Flags  # held out
    user_names: list[str]
    item_names: list[str]
    notes: Sequence[Message]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user_names), len(self.item_names)


def as_names(column: pl.Series) -> pl.Series:
    """7 and 7.0 name the same thing, as one file may hold each."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def name_columns(frame: pl.DataFrame) -> list[str]:
    kinds = (pl.String, pl.Categorical, pl.Enum)
    return [each.name for each in frame if each.dtype.is_numeric() or each.dtype in kinds]


def interactions(frame: pl.DataFrame, given: Given) -> tuple[pl.DataFrame, list[Control]]:
    """The columns user, item and time, and the controls that choose them."""
    names = name_columns(frame)
    if len(names) < 2:
        raise StepglassError(msg("A log needs a column of users and a column of items."))

    def likeliest(options: Sequence[str], pattern: re.Pattern[str]) -> str:
        def doubt(name: str) -> tuple[bool, ...]:
            is_other = any(each.search(name) for each in (_USER, _ITEM, _TIME))
            is_unique = frame[name].n_unique() == frame.height
            return not pattern.search(name), is_other, is_unique, frame[name].dtype.is_float()

        return min(options, key=doubt)

    user = given.choice("user", names, likeliest(names, _USER))
    others = [name for name in names if name != user]
    item = given.choice("item", others, likeliest(others, _ITEM))
    rest = frame.drop(user, item)
    dates = [each.name for each in rest if each.dtype in (pl.Date, pl.Datetime)]
    clocks = dates + [each.name for each in rest if each.dtype.is_numeric()]
    usual = [name for name in dates + list(filter(_TIME.search, clocks)) if frame[name].count()]
    time = given.choice("time", ["", *clocks], usual[0] if usual else "")
    pairs = pl.DataFrame({"user": as_names(frame[user]), "item": as_names(frame[item])})
    times = _days(frame[time]) if time else pl.int_range(pl.len()).over("user").cast(pl.Float64)
    controls: list[Control] = [
        Choice("user", msg("Users"), names, user),
        Choice("item", msg("Items"), others, item),
        Choice("time", msg("Time"), clocks, time, msg("Row order")),
    ]
    return pairs.with_columns(time=times), controls


def _days(column: pl.Series) -> pl.Series:
    if column.dtype.is_temporal():
        return column.dt.epoch("s") / _DAY
    numbers = column.cast(pl.Float64)
    middle = float(str(numbers.median() or 0))
    # Numbers of this size are seconds or milliseconds since 1970.
    return numbers / (1000 * _DAY if middle > 1e11 else _DAY if middle > 1e8 else 1)


def read_log(rows: pl.DataFrame, catalogue: pl.Series | None, seed: int, progress: Progress) -> Log:
    """`catalogue` names the items that have vectors; without it, they are those of the log."""
    notes, count = [], rows.height
    rows = rows.drop_nulls().filter(pl.col("time").is_finite())
    if catalogue is not None:
        rows = rows.filter(pl.col("item").is_in(catalogue.implode()))
    if rows.height < count:
        lost = count - rows.height
        notes.append(msg("Rows left out for a gap or an unknown item: {n:,}.", n=lost))
    count = rows.height
    rows = rows.sort("time", maintain_order=True)
    progress.check()
    rows = rows.filter(pl.struct("user", "item").is_first_distinct())
    if rows.height < count:
        notes.append(msg("Repeats of a user and item left out: {n:,}.", n=count - rows.height))
    count = rows.height
    progress.check()
    used = rows["item"].value_counts().sort("count", "item", descending=[True, False])["item"]
    items = used if catalogue is None else pl.concat([used, catalogue]).unique(maintain_order=True)
    is_cut, items = len(items) > MOST_ITEMS, items.head(MOST_ITEMS).sort()
    rows = rows.filter(pl.col("item").is_in(items.implode()))
    rows = rows.filter(pl.int_range(pl.len(), 0, -1).over("user") <= MOST_EACH)
    progress.check()
    people = rows["user"].value_counts().sort("user")
    people = people[np.random.default_rng(seed).permutation(people.height)[:MOST_USERS]]
    users = people.filter(pl.col("count").cum_sum() <= MOST_ROWS)["user"].sort()
    rows = rows.filter(pl.col("user").is_in(users.implode()))
    if is_cut or rows.height < count:
        notes.append(
            msg(
                "The data is large, so {n:,} interactions of {users:,} users and {items:,} items "
                "stand for it.",
                n=rows.height,
                users=len(users),
                items=len(items),
            )
        )
    if rows.height == len(users) or len(items) < _FEWEST_ITEMS:
        raise StepglassError(
            msg(
                "A log needs a row for each time that a user chose an item, {n} items or more, "
                "and a user who chose two of them.",
                n=_FEWEST_ITEMS,
            )
        )
    who, what = (
        rows[name].cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
        for name, names in (("user", users), ("item", items))
    )
    times = rows["time"].to_numpy()
    return Log(who, what, times, is_later(who, times), users.to_list(), items.to_list(), notes)
