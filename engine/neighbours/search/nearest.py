"""The nearest points so far: a heap of squared distances and ids, with the farthest on top.

A short heap is kept sorted, which costs less than sifting it and then sorting it at the end.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import (
    LANES,
    LINE,
    convert,
    load,
    multiply_add,
    prefetch,
    spread,
    store,
    store_transposed,
    where,
)
from engine.neighbours.search.arrays import Floats, Ids, Singles
from engine.neighbours.search.wide import (
    WIDE,
    below,
    lanes_total,
    load_wide,
    spread_wide,
    store_wide,
)

NOBODY = -1
ROWS_AHEAD = 8  # that are on their way from memory while one is worked on
_MOST_KEPT_SORTED = 32
_MOST_RANKED, _FEWEST_RANKED = 64, 3  # in all, and newcomers
_GROUPS = 4 * LANES


class Offers(NamedTuple):
    """Points that are offered to a heap together. The arrays have room to work in."""

    squares: Floats
    ids: Ids
    ranks: Ids
    block: Floats  # eight columns of eight points


@kernel
def room_for_offers(count: int) -> Offers:
    size = max(count, _MOST_RANKED) + WIDE
    ranks, block = np.empty(2 * size, np.int64), np.empty(LANES * LANES)
    return Offers(np.empty(size), np.empty(size, np.int64), ranks, block)


@inlined
def squared_distance(points: Floats, row: int, query: Floats) -> float:
    """Every method measures with this one sum, so that all agree on what is a tie."""
    total = 0.0
    for column in range(len(query)):
        gap = points[np.uint64(row), column] - query[column]
        total += gap * gap
    return total


@inlined
def measure_offers(points: Floats, offers: Offers, count: int, query: Floats) -> None:
    """`squared_distance` to the rows `offers.ids`, to the last bit, with a point in each lane."""
    dimensions = len(query)
    if dimensions < LANES:
        for place in range(count):
            offers.squares[place] = squared_distance(points, offers.ids[place], query)
        return
    store(offers.ids, count, spread(np.int64(0)))
    for first in range(0, count, LANES):
        starts, totals = load(offers.ids, first, None) * dimensions, spread(0.0)
        for column in range(0, dimensions, LANES):
            shift = min(column, dimensions - LANES)  # the last block may overlap the one before
            store_transposed(offers.block, 0, points, starts, shift)
            for each in range(LANES):
                gaps = load(offers.block, LANES * each, None) - query[np.uint64(shift + each)]
                if shift + each >= column:
                    totals += gaps * gaps
        store(offers.squares, first, totals)


@inlined
def fetch_row_soon(points: Floats, row: int) -> None:
    for column in range(0, points.shape[1], LINE // 8):
        prefetch(points, row * points.shape[1] + column)


@inlined
def quick_square(point: Floats, other: Floats) -> float:
    """Summed in another order, so it serves for estimates but not for answers."""
    sums, whole, total = spread(0.0), len(point) - len(point) % LANES, 0.0
    for column in range(0, whole, LANES):
        gaps = load(point, column, None) - load(other, column, None)
        sums = multiply_add(gaps, gaps, sums)
    for column in range(whole, len(point)):
        total += (point[column] - other[column]) ** 2
    return total + lanes_total(sums)  # type: ignore[no-any-return]


@inlined
def comes_before(key: float, item: int, other_key: float, other_item: int) -> bool:
    """Among equal keys, the lower id wins."""
    return (key < other_key) | ((key == other_key) & (item < other_item))


@inlined
def replace_top(keys: Floats, items: Ids, size: int, key: float, item: int) -> None:
    """The newcomer sinks from the top until both its children come before it."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        left, right = np.uint64(child), np.uint64(min(child + 1, size - 1))
        child += comes_before(keys[left], items[left], keys[right], items[right])
        source, target = np.uint64(child), np.uint64(place)
        if not comes_before(key, item, keys[source], items[source]):
            break
        keys[target], items[target] = keys[source], items[source]
        place = child
    keys[place], items[place] = key, item


@inlined
def push(keys: Floats, items: Ids, size: int, key: float, item: int) -> int:
    """Gives the new size."""
    place = size
    while place:
        parent = (place - 1) >> 1
        if not comes_before(keys[parent], items[parent], key, item):
            break
        keys[place], items[place] = keys[parent], items[parent]
        place = parent
    keys[place], items[place] = key, item
    return size + 1


@inlined
def pop(keys: Floats, items: Ids, size: int) -> int:
    """Drops the top, and gives the new size."""
    replace_top(keys, items, size - 1, keys[size - 1], items[size - 1])
    return size - 1


@inlined
def clear(squares: Floats, ids: Ids) -> None:
    for place in range(len(ids)):
        squares[place], ids[place] = np.inf, NOBODY


@inlined
def offer(squares: Floats, ids: Ids, square: float, point: int) -> None:
    if square > squares[0]:
        return
    if len(ids) <= _MOST_KEPT_SORTED:
        slide_in(squares, ids, square, point)
    elif comes_before(square, point, squares[0], ids[0]):
        replace_top(squares, ids, len(ids), square, point)


@inlined
def slide_in(squares: Floats, ids: Ids, square: float, point: int) -> None:
    """As `offer`, for a heap that is kept sorted. It is quick if the point belongs near the top."""
    if not comes_before(square, point, squares[0], ids[0]):
        return
    place, one = np.uint64(0), np.uint64(1)
    for under in range(one, np.uint64(len(ids))):
        if not comes_before(square, point, squares[under], ids[under]):
            break
        squares[place], ids[place], place = squares[under], ids[under], under  # type: ignore[assignment]
    squares[place], ids[place] = square, point


@inlined
def rank_all(values: Floats, count: int, ranks: Ids) -> bool:
    """Counts for each value how many are less. Tells whether all differ. Needs 16 spare places."""
    one = spread_wide(np.int64(1))
    for first in range(0, count, WIDE):
        own, less = load_wide(values, first), spread_wide(np.int64(0))
        for other in range(count):
            less = where(below(spread_wide(values[other]), own), less + one, less)
        store_wide(ranks, first, less)
    total = 0
    for place in range(count):
        total += ranks[place]
    return 2 * total == count * (count - 1)


@inlined
def break_ties(offers: Offers, count: int) -> None:
    """Equal squares have equal ranks. Each moves up by the number of those with a lower id."""
    for first in range(0, count, LANES):
        own, ids = load(offers.squares, first, None), load(offers.ids, first, None)
        ranks = load(offers.ranks, first, None)
        for other in range(count):
            square = spread(offers.squares[other])
            ties = (square >= own) & (own >= square) & (spread(offers.ids[other]) < ids)
            ranks = where(ties, ranks + 1, ranks)
        store(offers.ranks, first, ranks)


@inlined
def keep_sorted(squares: Floats, ids: Ids, offers: Offers, count: int) -> None:
    """The best of the offers, farthest first. Counting needs no branch to guess wrong."""
    if not rank_all(offers.squares, count, offers.ranks):
        break_ties(offers, count)
    by_rank, k = offers.ranks[len(offers.ids) :], len(ids)
    for place in range(count):
        by_rank[np.uint64(offers.ranks[place])] = place
    for rank in range(min(k, count)):
        source, target = np.uint64(by_rank[rank]), np.uint64(k - 1 - rank)
        squares[target], ids[target] = offers.squares[source], offers.ids[source]


@inlined
def offer_all(squares: Floats, ids: Ids, offers: Offers, count: int) -> None:
    """As `offer` for each."""
    if len(ids) <= _MOST_KEPT_SORTED and _FEWEST_RANKED <= count <= _MOST_RANKED - len(ids):
        for place in range(len(ids)):
            at = np.uint64(count)
            offers.squares[at], offers.ids[at] = squares[place], ids[place]
            count += ids[place] != NOBODY
        keep_sorted(squares, ids, offers, count)
    else:
        for place in range(count):
            offer(squares, ids, offers.squares[place], offers.ids[place])


@inlined
def kth_least_or_more(values: Singles, squares: Floats, ids: Ids, offers: Offers) -> float:
    """A bound that few more than k values are under: the k-th of the least of each group."""
    if len(values) < _GROUPS or 2 * len(ids) > _GROUPS:
        return kth_least(values, squares, ids)
    for group in range(0, _GROUPS, LANES):
        least = load(values, group, None)
        for first in range(group + _GROUPS, len(values) - LANES + 1, _GROUPS):
            more = load(values, first, None)
            least = where(more < least, more, least)
        store(offers.squares, group, convert(least, np.float64))
    rank_all(offers.squares, _GROUPS, offers.ranks)
    bound = 0.0
    for group in range(_GROUPS):
        bound = max(bound, offers.squares[group] if offers.ranks[group] < len(ids) else 0.0)
    return bound


@inlined
def kth_least(values: Singles, squares: Floats, ids: Ids) -> float:
    """Infinite if there are too few. The heap, of k places, is only room to work in."""
    clear(squares, ids)
    for place in range(len(values)):
        value = np.float64(values[place])
        if value >= squares[0]:
            continue
        if len(ids) > _MOST_KEPT_SORTED:
            replace_top(squares, ids, len(ids), value, place)
        else:  # with no ids to move, it slides in without a branch
            for rank in range(len(ids) - 1):
                squares[rank] = max(squares[rank + 1], min(squares[rank], value))
            squares[-1] = min(squares[-1], value)
    return float(squares[0])


@inlined
def finish_sorted(squares: Floats, ids: Ids) -> None:
    """As `finish`, for a heap that is kept sorted."""
    for near in range((len(ids) + 1) // 2):
        far = len(ids) - 1 - near
        squares[near], squares[far] = np.sqrt(squares[far]), np.sqrt(squares[near])
        ids[near], ids[far] = ids[far], ids[near]


@inlined
def finish(squares: Floats, ids: Ids) -> None:
    """Turns the heap into distances, nearest first."""
    if len(ids) <= _MOST_KEPT_SORTED:
        finish_sorted(squares, ids)
        return
    for size in range(len(ids), 0, -1):
        square, point = squares[0], ids[0]
        pop(squares, ids, size)
        squares[size - 1], ids[size - 1] = np.sqrt(square), point
