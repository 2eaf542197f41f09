"""The five families of Haar features, and every one that fits a window.

Each is a pattern down the window times a pattern across it. A pattern is a plain run, an edge (two
halves) or a line (a centre between two sides), so an edge times an edge is the checker.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import msg
from engine.vision.cascade import LEAF, NODE

Family = Literal["vertical_edge", "horizontal_edge", "vertical_line", "horizontal_line", "checker"]

PLAIN, EDGE, LINE = 1, 2, 3  # how many parts a pattern has
FAMILIES: dict[Family, tuple[int, int]] = {  # its pattern down, and across
    "vertical_edge": (PLAIN, EDGE),
    "horizontal_edge": (EDGE, PLAIN),
    "vertical_line": (PLAIN, LINE),
    "horizontal_line": (LINE, PLAIN),
    "checker": (EDGE, EDGE),
}
FAMILY_NAMES = {
    "vertical_edge": msg("vertical edge"),
    "horizontal_edge": msg("horizontal edge"),
    "vertical_line": msg("vertical line"),
    "horizontal_line": msg("horizontal line"),
    "checker": msg("checker"),
}
# Where the whole and the inner part of a pattern start and end, and the weight of each.
TAPS = np.dtype([("cuts", np.int32, 4), ("weights", np.float32, 2)])


class Pattern(NamedTuple):
    parts: int
    start: int
    length: int
    side: int  # the length of its first part

    @property
    def inner(self) -> tuple[int, int]:
        """The start and length of the part that is compared with the rest."""
        if self.parts == PLAIN:
            return self.start, self.length
        return self.start + self.side, self.length - (self.parts - 1) * self.side

    @property
    def weights(self) -> tuple[int, int]:
        """Of the whole and of the inner part. They cancel, so mean intensities are compared."""
        shared = math.gcd(self.length, self.inner[1])
        return -self.inner[1] // shared, self.length // shared

    @property
    def taps(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        first, length = self.inner
        cuts = self.start, first, first + length, self.start + self.length
        return cuts, (0, 1) if self.parts == PLAIN else self.weights


class Feature(NamedTuple):
    down: Pattern
    across: Pattern

    @staticmethod
    def within(family: Family, x: int, y: int, width: int, height: int) -> "Feature":
        """The largest of a family in a rectangle, which must have a pixel for each part."""
        down, across = (
            Pattern(parts, start, length // parts * parts, length // parts)
            for parts, start, length in zip(FAMILIES[family], (y, x), (height, width), strict=True)
        )
        return Feature(down, across)

    def node(self, threshold: float = 0, votes: tuple[float, float] = (0, 0)) -> NDArray[np.void]:
        """As a cascade holds it: the whole rectangle counts against the inner ones."""
        down, across = self
        (y, height), (x, width) = down.inner, across.inner
        whole, inner = (across if down.parts == PLAIN else down).weights
        rects = [(across.start, down.start, across.length, down.length), (x, y, width, height)]
        is_checker = down.parts == across.parts
        rects.append((across.start, down.start, width, height) if is_checker else (0, 0, 0, 0))
        weights = whole, inner, inner * is_checker
        return np.array([(rects, weights, False, threshold, 0, LEAF, votes, 0)], NODE)


def family_of(node: np.void) -> Family:
    whole, inner, other = node["rects"].tolist()
    if other[2]:
        return "checker"
    is_edge = all(whole[axis] + whole[axis + 2] == inner[axis] + inner[axis + 2] for axis in (0, 1))
    if whole[3] == inner[3]:
        return "vertical_edge" if is_edge else "vertical_line"
    return "horizontal_edge" if is_edge else "horizontal_line"


@dataclass(frozen=True, eq=False)
class Pool:
    """Features with the same pattern down are neighbours, and larger ones come first."""

    down: list[Pattern]
    across: list[Pattern]
    pairs: NDArray[np.int32]  # for each feature, its place in `down` and in `across`
    down_taps: NDArray[np.void]
    across_taps: NDArray[np.void]

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, index: int) -> Feature:
        down, across = self.pairs[index]
        return Feature(self.down[down], self.across[across])


@lru_cache(maxsize=2)
def feature_pool(width: int, height: int, wide_lines: bool = False) -> Pool:
    down, across = _patterns(height, wide_lines), _patterns(width, wide_lines)
    allowed = np.zeros((LINE + 1, LINE + 1), bool)
    allowed[tuple(zip(*FAMILIES.values(), strict=True))] = True
    parts = [[pattern.parts for pattern in patterns] for patterns in (down, across)]
    pairs = np.ascontiguousarray(np.argwhere(allowed[np.ix_(*parts)]), np.int32)
    down_taps, across_taps = (np.array([p.taps for p in each], TAPS) for each in (down, across))
    return Pool(down, across, pairs, down_taps, across_taps)


def count_features(width: int, height: int, wide_lines: bool = False) -> int:
    """Without listing them."""
    down, across = (
        np.bincount([pattern.parts for pattern in _patterns(extent, wide_lines)])
        for extent in (height, width)
    )
    return sum(int(down[first]) * int(across[second]) for first, second in FAMILIES.values())


def _patterns(extent: int, wide_lines: bool) -> list[Pattern]:
    def sides(parts: int, length: int) -> range:
        if parts == LINE and wide_lines:
            return range(1, (length + 1) // 2)
        return range(length // parts, length // parts + (length % parts == 0))

    return [
        Pattern(parts, start, length, side)
        for length in range(extent, 0, -1)
        for parts in (PLAIN, EDGE, LINE)
        for side in sides(parts, length)
        for start in range(extent - length + 1)
    ]
