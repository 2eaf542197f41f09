"""The nearest rows by Euclid's distance between their numbers plus a count of differing labels.

It gives what the tables of `measures.py` would, in one pass and without the tables. Rows are worked
on in tiles, column by column, and only those that may be among the nearest get a square root.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.distances.gap_index import Nearest
from engine.distances.gap_search import Exact, Indices, keep_if_near

Codes = NDArray[np.int32]

_TILE = 128
_ROUNDING = 1 + 1e-9


class Mix(NamedTuple):
    numbers_weight: float
    labels_weight: float
    unknown: float  # the distance between rows that share no number


class _Tile(NamedTuple):
    squares: Exact
    shared: Exact
    penalties: Exact


@inlined
def _add_numbers(tile: _Tile, columns: Exact, query: Exact) -> None:
    for at in range(_TILE):
        tile.squares[at] = tile.shared[at] = 0
    for column in range(len(query)):
        value = query[column]
        for at in range(_TILE):
            square = (columns[column, at] - value) ** 2
            is_known = square >= 0  # false for NaN
            tile.squares[at] += square if is_known else 0.0
            tile.shared[at] += 1.0 if is_known else 0.0


@inlined
def _count_labels(tile: _Tile, columns: Codes, query: Codes) -> None:
    for at in range(_TILE):
        tile.penalties[at] = 0
    for column in range(len(query)):
        code = query[column] if query[column] >= 0 else np.int32(-2)  # a gap equals nothing
        for at in range(_TILE):
            tile.penalties[at] += 1.0 if columns[column, at] != code else 0.0


@inlined
def _may_be_within(tile: _Tile, at: int, limit: float, columns: int, mix: Mix) -> bool:
    room = limit * _ROUNDING - mix.labels_weight * tile.penalties[at]
    needed = mix.numbers_weight**2 * columns * tile.squares[at]
    return bool((room >= 0) & (not needed > room * room * tile.shared[at]))


@kernel
def _search(
    points: tuple[Exact, Codes], count: int, queries: tuple[Exact, Codes], mix: Mix, found: Nearest
) -> None:
    tile, columns = _Tile(np.empty(_TILE), np.empty(_TILE), np.empty(_TILE)), points[0].shape[1]
    for number in range(len(points[0])):
        for query in range(len(found.ids)):
            _add_numbers(tile, points[0][number], queries[0][query])
            _count_labels(tile, points[1][number], queries[1][query])
            limit, hopeful = found.distances[query, -1], 0
            for at in range(_TILE):
                hopeful += _may_be_within(tile, at, limit, columns, mix)
            for at in range(min(_TILE, count - number * _TILE) if hopeful else 0):
                if _may_be_within(tile, at, limit, columns, mix):
                    shared = tile.shared[at]
                    apart = (
                        np.sqrt(tile.squares[at] * (columns / shared)) if shared else mix.unknown
                    )
                    distance = mix.numbers_weight * apart + mix.labels_weight * tile.penalties[at]
                    keep_if_near(
                        found.ids[query], found.distances[query], number * _TILE + at, distance
                    )


class MixedIndex:
    def __init__(self, numbers: Exact, codes: Indices, mix: Mix) -> None:
        self._count, self._mix = len(numbers), mix
        self._tiles = _in_tiles(numbers), _in_tiles(codes.astype(np.int32))

    def nearest(self, numbers: Exact, codes: Indices, k: int) -> Nearest:
        found = Nearest(np.full((len(numbers), k), -1), np.full((len(numbers), k), np.inf))
        queries = np.ascontiguousarray(numbers), np.ascontiguousarray(codes, np.int32)
        _search(self._tiles, self._count, queries, self._mix, found)
        return found


def _in_tiles(rows: np.ndarray) -> np.ndarray:
    tiles = -(-len(rows) // _TILE)
    padded = np.zeros((tiles * _TILE, rows.shape[1]), rows.dtype)
    padded[: len(rows)] = rows
    return padded.reshape(tiles, _TILE, rows.shape[1]).transpose(0, 2, 1).copy()
