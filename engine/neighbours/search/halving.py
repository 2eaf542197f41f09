"""Balanced binary trees that need no pointers: node i has the children 2i and 2i + 1.

The root is node 1. The points are kept in such an order that those of any node lie together.
"""

import numpy as np

from engine.core.kernels import inlined
from engine.core.lanes import LANES, count_bits, load, pick, spread, store, to_bits
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.nearest import comes_before, rank_all
from engine.neighbours.search.wide import first_bits, places_of

_SAMPLE = 9
_MOST_GUESSES = 8
_FEW = 2 * LANES  # keys, which are ranked by counting

AnyIds = Ids | ShortIds


def depth_for(count: int, leaf_size: int) -> int:
    """No leaf is then empty, or larger than `leaf_size`, which is at least 2."""
    return (-(-count // leaf_size) - 1).bit_length()


def span_of(node: int, depth: int, count: int) -> tuple[int, int]:
    """Where the points of a node at that depth start and stop."""
    place = node - (1 << depth)
    return (place * count) >> depth, ((place + 1) * count) >> depth


span = inlined(span_of)


@inlined
def swap(keys: Floats, items: AnyIds, first: int, second: int) -> None:
    a, b = np.uint64(first), np.uint64(second)
    keys[a], keys[b] = keys[b], keys[a]
    items[a], items[b] = items[b], items[a]


@inlined
def partition(keys: Floats, items: AnyIds, start: int, stop: int, pivot: int) -> int:
    """Moves what comes before the pivot to its left, and gives its new place."""
    key, item, border = keys[pivot], items[pivot], start
    swap(keys, items, pivot, stop - 1)
    for place in range(start, stop - 1):
        # Always swapping is faster than a branch that goes either way at random.
        is_before = comes_before(keys[np.uint64(place)], items[np.uint64(place)], key, item)
        swap(keys, items, place, border)
        border += is_before
    swap(keys, items, border, stop - 1)
    return border


@inlined
def good_pivot(keys: Floats, items: AnyIds, start: int, stop: int, middle: int) -> int:
    """Of a few points spread over the range, the one that ranks among them as `middle` does."""
    stride = (stop - start) // _SAMPLE
    if stride < 4:
        return middle
    wanted, end = (middle - start) * _SAMPLE // (stop - start), start + _SAMPLE * stride
    for place in range(start, end, stride):
        rank = 0
        for other in range(start, end, stride):
            rank += comes_before(keys[other], items[other], keys[place], items[place])
        if rank == wanted:
            return place
    return middle


@inlined
def select(keys: Floats, items: AnyIds, start: int, stop: int, middle: int) -> None:
    """Puts at `middle` what sorting would, with all that come before it on its left."""
    while stop - start > 1:
        border = partition(keys, items, start, stop, good_pivot(keys, items, start, stop, middle))
        if border == middle:
            break
        start, stop = (border + 1, stop) if border < middle else (start, border)


@inlined
def count_below(keys: Floats, count: int, limit: float) -> int:
    below, last = 0, (count - 1) // LANES * LANES
    for first in range(0, last, LANES):
        below += count_bits(to_bits(load(keys, first, None) < limit))
    return below + count_bits(to_bits(load(keys, last, None) < limit) & first_bits(count - last))  # type: ignore[no-any-return]


@inlined
def find_ranked(
    keys: Floats, count: int, rank: int, low: float, high: float, spare: Floats, places: Ids
) -> int:
    """The place of the key that a stable sort would put at `rank`. Arrays need spare places.

    Counting is far cheaper than moving. So guesses between `low` and `high`, which need only be
    about the keys' range, close in on it from both sides, until few are left in between.
    """
    floor, ceiling, under_floor, under_ceiling = -np.inf, np.inf, 0, count
    for _ in range(_MOST_GUESSES):
        between = under_ceiling - under_floor
        if between <= _FEW + count // 64:
            break
        # Aim a little past it, so that the farther side is the one that moves.
        past = 0.7 * np.sqrt(between) * (1 if 2 * rank < under_floor + under_ceiling else -1)
        guess = low + (high - low) * ((rank + 0.5 + past - under_floor) / between)
        under = count_below(keys, count, guess)
        if under <= rank:
            floor, low, under_floor = guess, guess, under
        else:
            ceiling, high, under_ceiling = guess, guess, under
    kept, rank = 0, rank - under_floor
    for first in range(0, count, LANES):
        some = load(keys, first, None)
        inside = to_bits(some >= floor) & to_bits(some < ceiling) & first_bits(count - first)
        store(spare, kept, pick(some, places_of(inside)))
        store(places, kept, places_of(inside) + first)
        kept += count_bits(inside)
    ranks = places[kept:]
    if kept <= 2 * _FEW and rank_all(spare, kept, ranks):
        found = 0
        for place in range(kept):
            found += places[place] * (ranks[place] == rank)
        return found
    select(spare, places, 0, kept, rank)
    return int(places[rank])


@inlined
def list_strays(keys: Floats, count: int, middle: int, median: int, places: Ids) -> int:
    """The places on the wrong side of `middle`: first those before it, then as many after."""
    cut, strays = keys[median], 0
    for start, stop, flip in ((0, middle, 255), (middle, count, 0)):
        for first in range(start, stop, LANES):
            some = load(keys, first, None)
            ties = to_bits(spread(cut) >= some) & first_bits(max(median - first, 0))
            wrong = ((to_bits(some < cut) | ties) ^ flip) & first_bits(stop - first)
            store(places, strays, places_of(wrong) + first)
            strays += count_bits(wrong)
    return strays // 2
