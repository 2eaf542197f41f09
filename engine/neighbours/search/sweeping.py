"""A KD-tree for queries that come in small steps, as the cells of a picture do.

A query's k nearest lie within the last one's reach plus the step between them, and few other points
do. So they are collected and sorted once. The answers are the plain tree's.
"""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.halving import span
from engine.neighbours.search.journal import Answers
from engine.neighbours.search.nearest import finish_sorted, keep_sorted, squared_distance
from engine.neighbours.search.tree_growth import Tree
from engine.neighbours.search.tree_search import (
    Stack,
    best_order,
    list_near,
    new_stack,
    search_tree,
    square_to_box,
)
from engine.neighbours.search.trees import KDTree

_LONGEST_STEP = 0.5  # of the last reach
_MOST_COLLECTED = 2048  # sorting by counting takes the square of their number


@inlined
def collect(tree: Tree, query: Floats, reach: float, stack: Stack, most: int) -> int:
    """Offers the points within reach. Gives their number, or 0 if there are too many."""
    (nodes, _, offers), node, waiting, count = stack, 1, 0, 0
    while True:
        if square_to_box(tree, node, query) <= reach:
            if not node >> tree.depth:
                nodes[np.uint64(waiting)], node, waiting = 2 * node + 1, 2 * node, waiting + 1
                continue
            start, stop = span(node, tree.depth, tree.size)
            count = list_near(tree, start, stop, query, reach, offers, count)
        if count > most or not waiting:
            return count if count <= most else 0
        waiting -= 1
        node = nodes[np.uint64(waiting)]


@kernel
def sweep(tree: Tree, queries: Floats, answers: Answers) -> None:
    k = answers.ids.shape[1]
    most = min(3 * k + 16, _MOST_COLLECTED)
    stack, last, reach = new_stack(tree, most), 0, 0.0
    for row in best_order(tree, queries)[0]:
        query, squares, ids = queries[row], answers.distances[row], answers.ids[row]
        step, count = np.sqrt(squared_distance(queries, last, query)), 0
        if step < _LONGEST_STEP * reach and k < most:
            count = collect(tree, query, (reach + step) ** 2, stack, most)
        if count >= k:  # whatever rounding did to the reach, the k nearest are among them
            keep_sorted(squares, ids, stack[2], count)
            finish_sorted(squares, ids)
        else:
            search_tree(tree, query, stack, row, answers)
        last, reach = row, squares[-1]


class SweptTree(KDTree):
    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        sweep(self.tree, queries, answers)
