"""A query goes into the nearer half first, and skips any whose bound is out of reach."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from engine.core.kernels import inlined, kernel
from engine.core.lanes import (
    LANES,
    load,
    prefetch,
    spread,
    store,
    to_bits,
)
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.halving import span
from engine.neighbours.search.journal import MEASURED, OPENED, SKIPPED, Answers, note
from engine.neighbours.search.lists import fill_lists
from engine.neighbours.search.nearest import (
    Offers,
    clear,
    finish,
    offer_all,
    room_for_offers,
    squared_distance,
)
from engine.neighbours.search.tree_growth import (
    NUMBERS_IN_CACHE,
    Tree,
    squares_to,
)
from engine.neighbours.search.wide import WORD, first_bits

_ROUNDING = 1e-12  # a ball is taken to be this much nearer, lest rounding hide a tie
_MOST_FETCHED, _LEVELS_FETCHED = 64, 6

Stack = tuple[Ids, Floats, Offers]  # the halves that wait, their bounds, and a leaf's points


@inlined
def square_to_box(tree: Tree, node: int, query: Floats) -> float:
    """No point in it has a smaller squared distance."""
    row, dimensions, total = np.uint64(node), len(query), 0.0
    for axis in range(dimensions):
        low, high = tree.bounds[row, axis], tree.bounds[row, np.uint64(dimensions + axis)]
        gap = min(max(query[axis], low), high) - query[axis]
        total += gap * gap
    return total


@inlined
def squares_to_ball(tree: Tree, node: int, query: Floats) -> tuple[float, float]:
    """Likewise, and then the square to its centre."""
    to_centre = squared_distance(tree.bounds, node, query)
    gap = np.sqrt(to_centre) * (1 - _ROUNDING) - tree.bounds[np.uint64(node), len(query)]
    return max(gap, 0.0) ** 2, to_centre


@inlined
def note_node(tree: Tree, node: int, query: Floats, kind: int, journal: Floats) -> None:
    if len(journal) and tree.has_balls:
        note(journal, kind, node, squares_to_ball(tree, node, query)[0])
    elif len(journal):
        note(journal, kind, node, square_to_box(tree, node, query))


@inlined
def list_near(
    tree: Tree, start: int, stop: int, query: Floats, reach: float, offers: Offers, count: int
) -> int:
    """Adds a leaf's points that are within reach to the offers, and gives their new number."""
    prefetch(tree.ids, start)
    prefetch(tree.ids, stop - 1)
    for base in range(start, stop, WORD):
        near, measured = 0, offers.block
        for first in range(0, min(WORD, stop - base), LANES):
            own = squares_to(tree, base + first, query)
            store(measured, first, own)
            near |= (to_bits(spread(reach) >= own) & first_bits(stop - base - first)) << first
        while near:
            place, near = np.int64(trailing_zeros(near)), near & (near - 1)
            offers.squares[np.uint64(count)] = measured[np.uint64(place)]
            offers.ids[np.uint64(count)], count = tree.ids[np.uint64(base + place)], count + 1
    return count


@inlined
def search_tree(tree: Tree, query: Floats, stack: Stack, row: int, answers: Answers) -> None:
    squares, ids, (nodes, bounds, offers) = answers.distances[row], answers.ids[row], stack
    clear(squares, ids)
    node, bound, waiting, work = 1, 0.0, 0, 0
    while True:
        reach = squares[0]
        if bound >= reach and (bound > reach or tree.first_ids[node] > ids[0]):
            note_node(tree, node, query, SKIPPED, answers.journal)
        else:
            note_node(tree, node, query, OPENED, answers.journal)
            if not node >> tree.depth:
                if tree.has_balls:
                    node, bound, farther = nearer_ball(tree, node, query)
                else:
                    node, bound, farther = nearer_box(tree, node, query, reach)
                nodes[np.uint64(waiting)], bounds[np.uint64(waiting)] = node ^ 1, farther
                waiting, work = waiting + 1, work + 2
                continue
            start, stop = span(node, tree.depth, tree.size)
            offer_all(squares, ids, offers, list_near(tree, start, stop, query, reach, offers, 0))
            for place in range(start, stop if len(answers.journal) else 0):
                note(answers.journal, MEASURED, tree.ids[place], 0.0)
            work += stop - start
        left = last_in_reach(bounds, waiting, squares[0])
        for place in range(waiting - 1 if len(answers.journal) else left, left, -1):
            note_node(tree, nodes[place], query, SKIPPED, answers.journal)
        if left < 0:
            break
        node, bound, waiting = nodes[np.uint64(left)], bounds[np.uint64(left)], left
    finish(squares, ids)
    answers.work[row] = work


@inlined
def last_in_reach(bounds: Floats, count: int, reach: float) -> int:
    """Its place, or −1."""
    near = 0
    for first in range(0, len(bounds), LANES):
        near |= to_bits(spread(reach) >= load(bounds, first, None)) << first
    return 63 - np.int64(leading_zeros(near & (1 << count) - 1))  # type: ignore[return-value]


@inlined
def own_half(tree: Tree, node: int, query: Floats) -> int:
    row = np.uint64(node)
    return 2 * node + (query[np.uint64(tree.axes[row])] > tree.cuts[row])  # type: ignore[no-any-return]


@inlined
def nearer_box(tree: Tree, node: int, query: Floats, reach: float) -> tuple[int, float, float]:
    """The half on the query's side, its bound if there is a reach yet, and the other's bound."""
    nearer = own_half(tree, node, query)
    bound = square_to_box(tree, nearer, query) if reach < np.inf else 0.0
    return nearer, bound, square_to_box(tree, nearer ^ 1, query)


@inlined
def nearer_ball(tree: Tree, node: int, query: Floats) -> tuple[int, float, float]:
    """The nearer half of a node, its bound, and the other's bound."""
    left, to_left = squares_to_ball(tree, 2 * node, query)
    right, to_right = squares_to_ball(tree, 2 * node + 1, query)
    # Inside both balls, the centres decide.
    nearer = 2 * node + ((right < left) | (right == left) & (to_right < to_left))
    return nearer, min(left, right), max(left, right)


@kernel
def new_stack(tree: Tree, more_offers: int) -> Stack:
    offers = room_for_offers((tree.size >> tree.depth) + 1 + more_offers)
    room = tree.depth + -tree.depth % LANES
    return np.empty(room, np.int64), np.zeros(room), offers


@kernel
def best_order(tree: Tree, queries: Floats) -> tuple[Ids, Ids]:
    """By the leaf that each falls into, so that it finds its leaves in the processor's cache.

    Also gives each query's leaf, or 1 where that would be no help.
    """
    rows, nodes = np.arange(len(queries)), np.ones(len(queries), np.int64)
    if tree.has_balls or tree.columns.size <= NUMBERS_IN_CACHE:
        return rows, nodes
    for _ in range(tree.depth):  # level by level, so that the waits for memory overlap
        for row in range(len(queries)):
            nodes[row] = own_half(tree, nodes[row], queries[row])
    shift, order = 0, np.empty(len(queries), np.int64)
    while 1 << tree.depth >> shift > max(len(queries), 1):
        shift += 1
    fill_lists(rows, nodes >> shift, np.empty((2 << tree.depth >> shift) + 1, np.int64), order)
    return order, nodes


@inlined
def fetch_home_soon(tree: Tree, leaf: int) -> None:
    """The points of the leaf and its sibling, and the boxes on the way down to them."""
    start, stop = span(leaf >> 1, tree.depth - 1, tree.size)
    for place in range(start, min(stop, start + _MOST_FETCHED), LANES):
        prefetch(tree.ids, place)
        for axis in range(min(len(tree.columns), LANES)):
            prefetch(tree.columns, axis * len(tree.ids) + place)
    for level in range(min(tree.depth, _LEVELS_FETCHED)):
        prefetch(tree.bounds, (leaf >> level ^ 1) * tree.bounds.shape[1])
        prefetch(tree.bounds, ((leaf >> level ^ 1) + 1) * tree.bounds.shape[1] - 1)


@kernel
def search_trees(tree: Tree, queries: Floats, answers: Answers) -> None:
    stack, (order, leaves) = new_stack(tree, 0), best_order(tree, queries)
    for place, row in enumerate(order):
        if place + 1 < len(order) and leaves[order[place + 1]] > 1:
            fetch_home_soon(tree, leaves[order[place + 1]])
        search_tree(tree, queries[row], stack, row, answers)
