"""The KD-tree and the ball tree: halve the points again and again, and bound each half.

A query goes into the nearer half first, and skips any whose bound is beyond its k-th nearest.
"""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.extent import fit_box
from engine.neighbours.search.halving import depth_for, find_ranked, span
from engine.neighbours.search.index import Index, in_pieces, taken
from engine.neighbours.search.journal import MEASURED, OPENED, SKIPPED, Answers, note
from engine.neighbours.search.nearest import (
    Offers,
    clear,
    comes_before,
    finish,
    measure_run,
    offer_all,
    room_for_offers,
    slide_in,
    squared_distance,
)
from engine.neighbours.search.settings import TreeSettings

_ROUNDING = 1e-12  # a ball is taken to be this much nearer, lest rounding hide a tie
_QUERIES_WORTH_SORTING = 2000
_NUMBERS_IN_CACHE = 1 << 15  # a node of no more is grown down to its leaves at once

Stack = tuple[Ids, Floats, Offers]  # the halves that wait, their bounds, and a leaf's points


class Tree(NamedTuple):
    points: Floats  # leaf after leaf
    ids: Ids
    bounds: Floats  # for each node, a box's lows and then its highs, or a ball's centre and radius
    first_ids: Ids  # the lowest in each node, so that a crowd of duplicates can be skipped
    axes: Ids  # across which each box is cut
    cuts: Floats
    depth: int
    has_balls: bool


@inlined
def farthest_from(points: Floats, place: Floats) -> int:
    farthest, largest = 0, 0.0
    for row in range(len(points)):
        square = squared_distance(points, row, place)
        if square > largest:
            farthest, largest = row, square
    return farthest


@inlined
def fit_ball(points: Floats, ball: Floats) -> int:
    """Gives the point on its rim."""
    centre = ball[:-1]
    for row in range(len(points)):
        for axis in range(len(centre)):
            centre[axis] += points[row, axis] / len(points)
    rim = farthest_from(points, centre)
    ball[-1] = np.sqrt(squared_distance(points, rim, centre))
    return rim


@inlined
def bound_node(tree: Tree, node: int, points: Floats) -> int:
    """Gives the point on a ball's rim, or a box's widest axis."""
    if tree.has_balls:
        return fit_ball(points, tree.bounds[node])
    tree.axes[node] = fit_box(points, tree.bounds[node])
    return int(tree.axes[node])


@inlined
def fill_keys(
    tree: Tree, node: int, points: Floats, lead: int, keys: Floats
) -> tuple[float, float]:
    """By which the node is halved, given what `bound_node` found. Gives about their range."""
    if tree.has_balls:
        one_end = points[lead]
        other_end = points[farthest_from(points, one_end)]
        for row in range(len(points)):
            keys[row] = squared_distance(points, row, one_end)
            keys[row] -= squared_distance(points, row, other_end)
        return keys[lead], -keys[lead]
    for row in range(len(points)):
        keys[row] = points[row, np.uint64(lead)]
    return tree.bounds[node, lead], tree.bounds[node, points.shape[1] + lead]


@inlined
def halve(points: Floats, ids: Ids, middle: int, keys: Floats, median: int, rows: Ids) -> None:
    """Rows on the wrong side of the median's row trade places in pairs."""
    strays, partners, cut = 0, middle, keys[median]
    for row in range(middle):
        rows[np.uint64(strays)] = row
        strays += not comes_before(keys[row], row, cut, median)
    for row in range(middle, len(points)):
        rows[np.uint64(partners)] = row
        partners += comes_before(keys[np.uint64(row)], row, cut, median)
    for pair in range(strays):
        a, b = np.uint64(rows[pair]), np.uint64(rows[np.uint64(middle + pair)])
        ids[a], ids[b] = ids[b], ids[a]
        for axis in range(points.shape[1]):
            points[a, axis], points[b, axis] = points[b, axis], points[a, axis]


@kernel
def grow_nodes(tree: Tree, top: int, bottom: int, first: int, last: int) -> None:
    """Some nodes at the depth `top`, each with those under it down to the depth `bottom`."""
    most = (len(tree.ids) >> top) + 1 + LANES
    keys, spare, rows = np.empty(most), np.empty(most), np.empty(most, np.int64)
    for root in range((1 << top) + first, (1 << top) + last):
        for depth in range(top, bottom + 1):
            for node in range(root << (depth - top), (root + 1) << (depth - top)):
                start, stop = span(node, depth, len(tree.ids))
                points, ids = tree.points[start:stop], tree.ids[start:stop]
                lead = bound_node(tree, node, points)
                tree.first_ids[node] = lowest(ids)
                if depth < tree.depth:
                    middle = span(2 * node, depth + 1, len(tree.ids))[1] - start
                    low, high = fill_keys(tree, node, points, lead, keys)
                    median = find_ranked(keys, len(ids), middle, low, high, spare, rows)
                    halve(points, ids, middle, keys, median, rows)
                    tree.cuts[node] = keys[median]


@inlined
def lowest(ids: Ids) -> int:
    least = ids[0]
    for place in range(len(ids)):
        least = min(least, ids[place])
    return int(least)


@inlined
def least_square(tree: Tree, node: int, query: Floats) -> float:
    """No point of the node has a smaller squared distance."""
    row, dimensions, total = np.uint64(node), len(query), 0.0
    if tree.has_balls:
        to_centre = np.sqrt(squared_distance(tree.bounds, node, query)) * (1 - _ROUNDING)
        return max(to_centre - tree.bounds[row, dimensions], 0.0) ** 2
    for axis in range(dimensions):
        low, high = tree.bounds[row, axis], tree.bounds[row, np.uint64(dimensions + axis)]
        gap = min(max(query[axis], low), high) - query[axis]
        total += gap * gap
    return total


@inlined
def walk_tree(
    tree: Tree, query: Floats, stack: Stack, row: int, answers: Answers, held: Floats | None
) -> None:
    """Improves on the row's answer so far, which is a heap unless `held` is given.

    Then it is sorted, farthest first, and `held` is infinite for its points and 0 for the others.
    """
    squares, ids, (nodes, bounds, offers) = answers.distances[row], answers.ids[row], stack
    nodes[0], bounds[0], waiting, work = 1, 0.0, 1, 0
    while waiting:
        waiting -= 1
        node, bound = nodes[waiting], bounds[waiting]
        if bound >= squares[0] and (bound > squares[0] or tree.first_ids[node] > ids[0]):
            note(answers.journal, SKIPPED, node, bound)
            continue
        note(answers.journal, OPENED, node, bound)
        if node >> tree.depth:
            start, stop = span(node, tree.depth, len(tree.ids))
            count, reach = 0, squares[0]
            measure_run(tree.points, start, stop, query, offers.squares)
            for place in range(stop - start):
                square, point = offers.squares[place], tree.ids[np.uint64(start + place)]
                note(answers.journal, MEASURED, point, square)
                if held is None:
                    offers.squares[np.uint64(count)], offers.ids[np.uint64(count)] = square, point
                    count += square <= reach
                elif square + held[np.uint64(point)] <= squares[0]:
                    slide_in(squares, ids, square, point)
            offer_all(squares, ids, offers, count)
            work += stop - start
        else:
            left, right = (
                least_square(tree, 2 * node, query),
                least_square(tree, 2 * node + 1, query),
            )
            nearer = 2 * node + (right < left)
            if tree.has_balls and left == right:  # inside both balls, so the centres decide
                to_left = squared_distance(tree.bounds, 2 * node, query)
                nearer += squared_distance(tree.bounds, 2 * node + 1, query) < to_left
            nodes[waiting], bounds[waiting] = nearer ^ 1, max(left, right)
            nodes[waiting + 1], bounds[waiting + 1] = nearer, min(left, right)
            waiting, work = waiting + 2, work + 2
    answers.work[row] = work


@inlined
def search_tree(tree: Tree, query: Floats, stack: Stack, row: int, answers: Answers) -> None:
    clear(answers.distances[row], answers.ids[row])
    walk_tree(tree, query, stack, row, answers, None)
    finish(answers.distances[row], answers.ids[row])


@kernel
def new_stack(tree: Tree) -> Stack:
    offers = room_for_offers((len(tree.ids) >> tree.depth) + 1)
    return np.empty(tree.depth + 2, np.int64), np.empty(tree.depth + 2), offers


@kernel
def search_trees(tree: Tree, queries: Floats, answers: Answers) -> None:
    stack = new_stack(tree)
    for row in range(len(queries)):
        search_tree(tree, queries[row], stack, row, answers)


@kernel
def find_homes(tree: Tree, queries: Floats, depth: int, homes: Ids) -> None:
    """The box at that depth into which each query falls."""
    for row in range(len(queries)):
        node = 1
        for _ in range(depth):
            node = 2 * node + (queries[row, tree.axes[node]] >= tree.cuts[node])
        homes[row] = node


class BallTree(Index):
    is_exact = True
    has_balls: ClassVar[bool] = True

    def __init__(self, points: Floats, settings: TreeSettings, progress: Progress) -> None:
        super().__init__(points)
        depth = depth_for(self.count, settings.leaf_size)
        nodes, width = 2 << depth, self.dimensions + (1 if self.has_balls else self.dimensions)
        ids = np.arange(self.count)
        self.tree = Tree(
            *(taken(points, ids, progress), ids, np.zeros((nodes, width))),
            *(np.zeros(nodes, np.int64), np.zeros(nodes, np.int64), np.zeros(nodes)),
            *(depth, self.has_balls),
        )
        small = min((points.size // _NUMBERS_IN_CACHE).bit_length(), depth)
        for top in range(small + 1):
            progress.advance(top, small + 1)
            bottom = depth if top == small else top
            each = (self.count >> top) * (bottom - top + 1) * (2 + self.dimensions)
            in_pieces(partial(self._grow, top, bottom), 1 << top, each, progress.silent())

    def _grow(self, top: int, bottom: int, nodes: slice) -> None:
        grow_nodes(self.tree, top, bottom, nodes.start, nodes.stop)

    def _nanoseconds(self, k: int, effort: int) -> float:
        measured = min(self.count, (k + 30) * 1.8 ** min(self.dimensions, 40))
        return measured * (2 + self.dimensions / 2) + 60 * k

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_trees(self.tree, queries, answers)


class KDTree(BallTree):
    has_balls = False

    def _best_order(self, queries: Floats) -> Ids:
        """Queries that follow a near one find its leaves still in the processor's cache."""
        if len(queries) < _QUERIES_WORTH_SORTING:
            return super()._best_order(queries)
        homes = np.empty(len(queries), np.int64)
        find_homes(self.tree, queries, min(self.tree.depth, 12), homes)
        return np.argsort(homes.astype(np.uint16), kind="stable")
