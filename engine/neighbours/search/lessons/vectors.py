"""Points of any dimension for the methods to race on, with some rows held out as queries."""

from dataclasses import dataclass

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.neighbours.search.arrays import Floats, Ids

_FEWEST_ROWS, _MOST_ROWS, _MOST_NUMBERS = 20, 200_000, 25_000_000
_MOST_QUERIES, _MOST_SHUFFLED = 400, 10_000_000
_CLUMPS = 24
_TELLING_COLUMNS = 2
_BANDS = 5


@dataclass(frozen=True, eq=False)
class Vectors:
    points: Floats
    queries: Floats
    kinds: tuple[Ids, Ids] | None  # of the points and of the queries: a good match shares it
    match: Message | None  # what that means, in words
    rows_given: int

    @property
    def summary(self) -> Message:
        used = len(self.points) + len(self.queries)
        words = msg(
            "{points:,} points of {columns:,} numbers each, and {queries:,} held out as queries.",
            points=len(self.points),
            columns=self.points.shape[1],
            queries=len(self.queries),
        )
        if used == self.rows_given:
            return words
        return msg("A sample of the {all:,} rows: {words}", all=self.rows_given, words=words)


def held_out(
    rows: Floats, seed: int, kinds: Ids | None = None, match: Message | None = None
) -> Vectors:
    if len(rows) < _FEWEST_ROWS or not rows.shape[1]:
        raise StepglassError(
            msg(
                "Comparing searches takes at least {fewest} rows and a column of numbers, and this "
                "has {rows:,} × {columns:,}. Choose other data.",
                fewest=_FEWEST_ROWS,
                rows=len(rows),
                columns=rows.shape[1],
            )
        )
    most = max(min(_MOST_ROWS, _MOST_NUMBERS // rows.shape[1]), _FEWEST_ROWS) + _MOST_QUERIES
    random = np.random.default_rng(seed)
    # Shuffling all of a long file would take seconds that Cancel cannot cut short.
    is_long = len(rows) > _MOST_SHUFFLED
    order = (
        random.choice(len(rows), most, False) if is_long else random.permutation(len(rows))[:most]
    )
    asked, kept = np.split(order, [min(len(order) // 5, _MOST_QUERIES)])
    own = None if kinds is None else (kinds[kept], kinds[asked])
    return Vectors(rows[kept], rows[asked], own, match, len(rows))


def generated(count: int, dimensions: int, seed: int) -> Vectors:
    """Overlapping clumps. Only two columns decide a point's kind, which distance cannot know."""
    random, rows = np.random.default_rng(seed), count + min(count // 4, _MOST_QUERIES)
    clumps = 0.7 * random.normal(size=(_CLUMPS, dimensions))
    points = clumps[random.integers(_CLUMPS, size=rows)] + random.normal(size=(rows, dimensions))
    signs = points[:, :_TELLING_COLUMNS] > 0
    match = msg("lies in the query’s quarter of the first two columns")
    return held_out(points, seed, signs @ (1 << np.arange(signs.shape[1])), match)


def from_table(rows: Floats, answers: Floats, are_classes: bool, target: str, seed: int) -> Vectors:
    if are_classes:
        match = msg("has the query’s “{name}”", name=target)
        return held_out(rows, seed, answers.astype(np.int64), match)
    borders = np.quantile(answers, np.arange(1, _BANDS) / _BANDS) if len(answers) else answers
    match = msg("is in the query’s fifth of “{name}”", name=target)
    return held_out(rows, seed, np.searchsorted(borders, answers), match)
