"""How a KD-tree or a ball tree grows: bound a node's points, and halve them at the median."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import (
    LANES,
    Lanes,
    from_bits,
    load,
    spread,
    store,
    to_bits,
    where,
)
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.extent import range_of
from engine.neighbours.search.halving import find_ranked, list_strays, span
from engine.neighbours.search.wide import first_bits, lanes_total

NUMBERS_IN_CACHE = 1 << 15

Room = tuple[Floats, Floats, Floats, Ids]  # for a point, the keys, and some keys and places


class Tree(NamedTuple):
    columns: Floats  # by axis and point, leaf after leaf, with spare places to fill the last lanes
    ids: ShortIds  # likewise
    size: int  # the number of points
    bounds: Floats  # for each node, a box's lows and then its highs, or a ball's centre and radius
    first_ids: Ids  # the lowest in each node, so that a crowd of duplicates can be skipped
    axes: Ids  # across which each box is cut
    cuts: Floats
    depth: int
    has_balls: bool


@inlined
def squares_to(tree: Tree, first: int, place: Floats) -> Lanes:
    """`squared_distance` to eight points, to the last bit."""
    totals = spread(0.0)
    for axis in range(len(place)):
        gaps = load(tree.columns, axis * len(tree.ids) + first, None) - place[axis]
        totals += gaps * gaps
    return totals


@inlined
def farthest_from(tree: Tree, start: int, stop: int, place: Floats, squares: Floats) -> float:
    """Fills in the squares, moves `place` to the farthest point, and gives the square of that."""
    for first in range(start, stop, LANES):
        store(squares, first - start, squares_to(tree, first, place))
    largest, first = range_of(squares, 0, stop - start)[1], 0
    while not to_bits(load(squares, first, None) >= largest):
        first += LANES
    found = to_bits(load(squares, first, None) >= largest)
    for axis in range(len(place)):
        place[axis] = tree.columns[axis, start + first + np.int64(trailing_zeros(found))]
    return largest


@inlined
def fit_ball(tree: Tree, node: int, start: int, stop: int, rim: Floats, squares: Floats) -> None:
    """Also finds the point on its rim."""
    for axis in range(len(rim)):
        rim[axis] = tree.bounds[node, axis] = mean_of(tree.columns[axis], start, stop)
    tree.bounds[node, len(rim)] = np.sqrt(farthest_from(tree, start, stop, rim, squares))


@inlined
def mean_of(values: Floats, start: int, stop: int) -> float:
    sums = spread(0.0)
    for first in range(start, stop, LANES):
        sums += where(from_bits(first_bits(stop - first)), load(values, first, None), 0.0)
    return lanes_total(sums) / (stop - start)  # type: ignore[no-any-return]


@inlined
def lean_to_rim(tree: Tree, start: int, stop: int, rim: Floats, keys: Floats) -> float:
    """Keys that grow from the rim to the point farthest from it. Gives about the largest."""
    largest = farthest_from(tree, start, stop, rim, keys)
    for first in range(0, stop - start, LANES):
        store(keys, first, load(keys, first, None) - squares_to(tree, start + first, rim))
    return largest


@inlined
def fit_box(tree: Tree, node: int, start: int, stop: int) -> int:
    """Gives its widest axis."""
    dimensions, widest, width = len(tree.columns), 0, 0.0
    for axis in range(dimensions):
        low, high = range_of(tree.columns[axis], start, stop)
        tree.bounds[node, axis], tree.bounds[node, dimensions + axis] = low, high
        widest, width = axis if high - low > width else widest, max(width, high - low)
    return widest


@inlined
def trade_places(values: Floats | ShortIds, places: Ids, pairs: int) -> None:
    for pair in range(pairs):
        a, b = np.uint64(places[pair]), np.uint64(places[np.uint64(pairs + pair)])
        values[a], values[b] = values[b], values[a]


@inlined
def grow_node(tree: Tree, node: int, depth: int, room: Room) -> None:
    (start, stop), (rim, keys, spare, places) = span(node, depth, tree.size), room
    if tree.has_balls:
        fit_ball(tree, node, start, stop, rim, keys)
    else:
        tree.axes[node] = fit_box(tree, node, start, stop)
    if depth == tree.depth:
        tree.first_ids[node] = lowest(tree.ids[start:stop])
        return
    if tree.has_balls:
        high = lean_to_rim(tree, start, stop, rim, keys)
        low = -high
    else:
        axis = tree.axes[node]
        keys = tree.columns[axis][start:]
        low, high = tree.bounds[node, axis], tree.bounds[node, len(rim) + axis]
    middle = span(2 * node, depth + 1, tree.size)[1] - start
    median = find_ranked(keys, stop - start, middle, low, high, spare, places)
    tree.cuts[node] = keys[median]
    pairs = list_strays(keys, stop - start, middle, median, places)
    trade_places(tree.ids[start:], places, pairs)
    for axis in range(len(rim)):
        trade_places(tree.columns[axis][start:], places, pairs)


@kernel
def grow_nodes(tree: Tree, top: int, bottom: int, first: int, last: int) -> None:
    """Some nodes at the depth `top`, each with those under it down to the depth `bottom`."""
    most = (tree.size >> top) + 8 * LANES
    room = np.empty(len(tree.columns)), np.empty(most), np.empty(most), np.empty(most, np.int64)
    for root in range((1 << top) + first, (1 << top) + last):
        for depth in range(top, bottom + 1):
            for node in range(root << (depth - top), (root + 1) << (depth - top)):
                grow_node(tree, node, depth, room)


@inlined
def lowest(ids: ShortIds) -> int:
    least = ids[0]
    for place in range(len(ids)):
        least = min(least, ids[place])
    return int(least)


@kernel
def pass_up(first_ids: Ids) -> None:
    """From the leaves to the root."""
    for node in range(len(first_ids) // 2 - 1, 0, -1):
        first_ids[node] = min(first_ids[2 * node], first_ids[2 * node + 1])
