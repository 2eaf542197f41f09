"""What a step of a lab shows. Colours are named as in the theme, and mean the same everywhere:

`candidate` is in the race, `accepted` is right or kept, `rejected` is wrong or cut, `chosen` is
clicked, `gap` is missing; `text`, `muted` and `faint` are greys.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.core.layers import Extent, Layer, Points
from engine.core.lesson import Chapter
from engine.core.messages import Message

SERIES = ("candidate", "rejected", "accepted", "gap", "chosen", "text", "faint")
"""For things that only need telling apart, such as methods."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: object
    layers: Sequence[Layer]
    extent: Extent
    across: object = ""
    up: object = ""
    legend: Sequence[tuple[str, Message]] = ()  # a colour, and what it stands for
    names: tuple[Sequence[str], Sequence[str]] = ((), ())  # in place of 0, 1, 2… on each axis
    logarithmic: tuple[bool, bool] = (False, False)  # the values on that axis are powers of ten
    counts_across: bool = False  # ticks on whole numbers only
    ticks_across: Sequence[tuple[float, str]] = ()  # a few places and labels, such as dates
    has_axes: bool = True
    is_even: bool = False  # a unit is equally long both ways
    steps_at: Sequence[float] = ()  # a click goes to the step whose place across is nearest
    picks: Points | None = None  # a click near one of these makes it the `picked`


@dataclass(frozen=True)
class Row:
    text: object
    figure: object = ""
    colour: str = ""
    share: float | None = None  # the length of a bar under it
    is_muted: bool = False


@dataclass(frozen=True, eq=False)
class Ranking:
    """A list, with bars if its rows have shares."""

    title: object
    rows: Sequence[Row]
    marked: int | None = None
    picks: Sequence[int] = ()  # what a click on each row makes the `picked`


@dataclass(frozen=True, eq=False)
class Sheet:
    """A small table that fits its panel, and shows as many rows as there is room for."""

    title: object
    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    washes: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    legend: Sequence[tuple[str, Message]] = ()


@dataclass(frozen=True, eq=False)
class Photo:
    title: object
    pixels: NDArray[np.uint8]  # grey or RGB; about the size of a screen, so that it draws at once


Panel = Chart | Ranking | Sheet | Photo


@dataclass(frozen=True, eq=False)
class View(Chapter):
    """Keep the same kinds of panel from step to step where you can, so that nothing jumps."""

    main: Panel
    charts: Sequence[Panel] = ()  # up to two, below it
    notes: Sequence[Message] = ()  # in the Why panel: about the picked thing, or the data
