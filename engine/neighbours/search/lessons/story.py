"""What a method tells about itself: its building, and the entries in a query's journal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from engine.core.lesson import Chapter
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.index import Index
from engine.neighbours.search.journal import MEASURED, entries
from engine.neighbours.search.lessons.geometry import NOTHING

ANSWER_LINE = (0, msg("answer with the k nearest"))


@dataclass(frozen=True, eq=False)
class Drawing(Chapter):
    """A step's words, and what it shows of the index."""

    structure: Floats = field(default_factory=NOTHING.copy)  # cuts, cells or links, as one line
    fresh: Floats = field(default_factory=NOTHING.copy)  # what this step is about, likewise
    marks: Floats = field(default_factory=NOTHING.copy)  # centres, or the points that matter now
    present: Ids | None = None  # the points that take part, if not all


class Visit(NamedTuple):
    """An entry in the journal, with the points that were measured because of it."""

    kind: int
    item: int
    value: float
    measured: Ids


class Moment(NamedTuple):
    """The search, just after a visit."""

    query: Floats
    number: int  # of the visit, from 1
    news: int  # points that it measured for the first time
    better: int  # of those, how many are among the nearest so far
    reach_before: float  # the distance of the k-th nearest, or infinity while there are fewer


class Story:
    """Its pseudocode ends with the line that gives the answer."""

    pseudocode: ClassVar[tuple[tuple[int, Message], ...]]
    why_unmeasured: ClassVar[Message]
    index: Index
    building_steps: int

    def __init__(self, points: Floats, room: Floats, settings: Any, progress: Progress) -> None:
        """`room` is the shape of what can be seen of the plane."""
        self.points, self.room, self.settings = points, room, settings
        self._build(progress)

    def _build(self, progress: Progress) -> None:
        raise NotImplementedError

    def building(self, step: int) -> Drawing:
        raise NotImplementedError

    def visits(self, journal: Floats) -> Iterator[Visit]:
        return with_measured(journal)

    def area(self, visit: Visit) -> Floats:
        """The shape that it has dealt with for good."""
        return NOTHING

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        raise NotImplementedError


def with_measured(journal: Floats) -> Iterator[Visit]:
    """Each entry takes the measurements that follow it."""
    noted = entries(journal)
    starts = [at for at, (kind, _, _) in enumerate(noted) if kind != MEASURED]
    for start, stop in zip(starts, [*starts[1:], len(noted)], strict=False):
        measured = [item for _, item, _ in noted[start + 1 : stop]]
        yield Visit(*noted[start], np.array(measured, np.int64))


def some_points(count: int) -> Message:
    return counted("{n:,} point", "{n:,} points", int(count))


def new_points(count: int) -> Message:
    return counted("{n:,} new point", "{n:,} new points", int(count))


def gains(moment: Moment) -> Message:
    return counted(
        "{n:,} is among the nearest so far", "{n:,} are among the nearest so far", moment.better
    )
