"""The KD-tree and the ball tree: halve the points again and again, and bound each half.

A query goes into the nearer half first, and skips any whose bound is beyond its k-th nearest.
"""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.extent import fit_box
from engine.neighbours.search.halving import depth_for, select, span
from engine.neighbours.search.index import Index, in_pieces, taken
from engine.neighbours.search.journal import MEASURED, OPENED, SKIPPED, Answers, note
from engine.neighbours.search.nearest import clear, finish, offer, slide_in, squared_distance
from engine.neighbours.search.settings import TreeSettings

_ROUNDING = 1e-12  # a ball is taken to be this much nearer, lest rounding hide a tie
_QUERIES_WORTH_SORTING = 2000

Stack = tuple[Ids, Floats]  # the halves that wait, and their bounds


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
def bound_node(tree: Tree, node: int, points: Floats, keys: Floats) -> None:
    """Also gives each point the key by which the node is halved."""
    if tree.has_balls:
        one_end = points[fit_ball(points, tree.bounds[node])]
        other_end = points[farthest_from(points, one_end)]
        for row in range(len(points)):
            keys[row] = squared_distance(points, row, one_end)
            keys[row] -= squared_distance(points, row, other_end)
    else:
        axis = tree.axes[node] = fit_box(points, tree.bounds[node])
        for row in range(len(points)):
            keys[row] = points[row, np.uint64(axis)]


@inlined
def halve(points: Floats, ids: Ids, middle: int, keys: Floats, rows: Ids) -> None:
    """Rows on the wrong side of the middle trade places in pairs."""
    for row in range(len(points)):
        rows[row] = row
    select(keys, rows, 0, len(points), middle)
    strays, partners = 0, middle
    for place in range(middle):
        rows[np.uint64(strays)] = rows[place]
        strays += rows[place] >= middle
    for place in range(middle, len(points)):
        rows[np.uint64(partners)] = rows[np.uint64(place)]
        partners += rows[np.uint64(place)] < middle
    for pair in range(strays):
        a, b = np.uint64(rows[pair]), np.uint64(rows[middle + pair])
        ids[a], ids[b] = ids[b], ids[a]
        for axis in range(points.shape[1]):
            points[a, axis], points[b, axis] = points[b, axis], points[a, axis]


@kernel
def grow_nodes(tree: Tree, depth: int, first: int, last: int, keys: Floats, rows: Ids) -> None:
    for node in range((1 << depth) + first, (1 << depth) + last):
        start, stop = span(node, depth, len(tree.ids))
        points, ids = tree.points[start:stop], tree.ids[start:stop]
        bound_node(tree, node, points, keys)
        if depth < tree.depth:
            middle = span(2 * node, depth + 1, len(tree.ids))[1] - start
            halve(points, ids, middle, keys, rows)
            tree.cuts[node] = keys[middle]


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
    squares, ids, (nodes, bounds) = answers.distances[row], answers.ids[row], stack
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
            for place in range(start, stop):
                square = squared_distance(tree.points, place, query)
                point = tree.ids[np.uint64(place)]
                note(answers.journal, MEASURED, point, square)
                if held is None:
                    offer(squares, ids, square, point)
                elif square + held[np.uint64(point)] <= squares[0]:
                    slide_in(squares, ids, square, point)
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
def search_trees(tree: Tree, queries: Floats, answers: Answers) -> None:
    stack = np.empty(tree.depth + 2, np.int64), np.empty(tree.depth + 2)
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
        self.tree = tree = Tree(
            *(taken(points, ids, progress), ids, np.zeros((nodes, width))),
            *(np.zeros(nodes, np.int64), np.zeros(nodes, np.int64), np.zeros(nodes)),
            *(depth, self.has_balls),
        )
        for level in range(depth + 1):
            progress.advance(level, depth + 1)
            each = (self.count >> level) * (6 + 2 * self.dimensions)
            in_pieces(partial(self._grow, level), 1 << level, each, progress.silent())
        lowest = np.minimum.reduceat(tree.ids, (np.arange(1 << depth) * self.count) >> depth)
        for level in range(depth, -1, -1):
            tree.first_ids[1 << level : 2 << level] = lowest
            lowest = np.minimum(lowest[::2], lowest[1::2])

    def _grow(self, level: int, nodes: slice) -> None:
        most = (self.count >> level) + 1
        scratch = np.empty(most), np.empty(most, np.int64)
        grow_nodes(self.tree, level, nodes.start, nodes.stop, *scratch)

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
