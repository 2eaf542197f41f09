"""Locality-sensitive hashing on a plane."""

import math
from collections.abc import Iterator

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.hashing import HashTables
from engine.neighbours.search.lessons.geometry import cut, outlines
from engine.neighbours.search.lessons.story import (
    ANSWER_LINE,
    Drawing,
    Moment,
    Story,
    Visit,
    gains,
    new_points,
    some_points,
    with_measured,
)


class HashStory(Story):
    pseudocode = (
        (0, msg("for each table:")),
        (1, msg("for each random plane:")),
        (2, msg("add a bit: a point’s side")),
        (1, msg("equal codes share a bucket")),
        (0, msg("while effort is left:")),
        (1, msg("open the cheapest bucket to reach")),
        (1, msg("measure its points")),
        ANSWER_LINE,
    )
    why_unmeasured = msg("In every table, its bucket was not among those opened.")

    def _build(self, progress: Progress) -> None:
        self.index = index = HashTables(self.points, self.settings, progress)
        self.tables, self.bits = index.tables, index.tables.bits
        self.building_steps = self.bits + self.settings.tables - 1

    def building(self, step: int) -> Drawing:
        table, bits = max(step - self.bits + 1, 0), min(step + 1, self.bits)
        # A bucket of the first few planes is all the final ones whose codes end alike.
        sizes = np.diff(self.tables.starts[table]).reshape(-1, 1 << bits).sum(axis=0)
        buckets = counted("{n:,} bucket", "{n:,} buckets", int(np.count_nonzero(sizes)))
        points = some_points(sizes.max())
        formula = (
            msg("bit = 1 if normal · x > offset"),
            msg(
                "2^{bits} = {codes:,} codes, {buckets} in use",
                bits=bits,
                codes=1 << bits,
                buckets=buckets,
            ),
        )
        if table:
            caption = msg(
                "Table {n} has other planes, and {buckets} of at most {points}.",
                n=table + 1,
                buckets=buckets,
                points=points,
            )
            return Drawing(caption, (0, 3), formula, self._lines(table - 1), self._lines(table))
        caption = msg(
            "Table 1, plane {n}: the codes fill {buckets} of at most {points}.",
            n=bits,
            buckets=buckets,
            points=points,
        )
        shown = self._lines(0, slice(step)), self._lines(0, slice(step, bits))
        return Drawing(caption, (1, 2), formula, *shown)

    def visits(self, journal: Floats) -> Iterator[Visit]:
        for visit in with_measured(journal):  # the kernel measures once all buckets are chosen
            table, code = divmod(visit.item, 1 << self.bits)
            start, stop = self.tables.starts[table, code : code + 2]
            yield visit._replace(measured=self.tables.ids[table, start:stop].astype(np.int64))

    def area(self, visit: Visit) -> Floats:
        shape, (table, code) = self.room, divmod(visit.item, 1 << self.bits)
        for bit, (normal, offset) in enumerate(self._planes(table)):
            side = -1 if code >> bit & 1 else 1
            shape = cut(shape, side * normal, side * offset)[0]
        return shape

    def visiting(self, visit: Visit, moment: Moment) -> Drawing:
        (table, code), cost = divmod(visit.item, 1 << self.bits), math.sqrt(visit.value)
        digits = f"{code:0{self.bits}b}"[::-1]
        caption = msg(
            "Bucket {code} is {where} in table {table} and brings {news}; {gains}.",
            code=digits,
            where=msg("{cost:.2f} away", cost=cost) if cost else msg("the query’s own"),
            table=table + 1,
            news=new_points(moment.news),
            gains=gains(moment),
        )
        formula = (
            msg("cost = √Σ (gap to a plane crossed)² = {cost:.2f}", cost=cost),
            msg("effort: {n} of {effort} buckets", n=moment.number, effort=self.settings.effort),
        )
        return Drawing(caption, (5, 6), formula, self._lines(table), outlines([self.area(visit)]))

    def _planes(self, table: int) -> list[tuple[Floats, float]]:
        own = slice(table * self.bits, (table + 1) * self.bits)
        return list(zip(self.tables.normals.T[own], self.tables.offsets[own], strict=True))

    def _lines(self, table: int, some: slice = slice(None)) -> Floats:
        return outlines(cut(self.room, *plane)[1] for plane in self._planes(table)[some])
