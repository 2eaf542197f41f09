"""A KD-tree for queries that come in small steps, as the cells of a picture do.

Each starts from the neighbours of the one before. They are nearly the right points in nearly the
right order, so there is little left to find and to sort. The answers are the plain tree's.
"""

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.journal import Answers
from engine.neighbours.search.nearest import clear, finish_sorted, slide_in, squared_distance
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.trees import KDTree, Stack, Tree, new_stack, search_tree, walk_tree

# A step counts as small up to this share of the last reach, and this many places in the order.
_LONGEST_STEP, _MOST_PLACES = 0.5, 32


@inlined
def inherit(points: Floats, query: Floats, before: Ids, squares: Floats, ids: Ids) -> None:
    """Sorts the last query's neighbours for this one, farthest first."""
    clear(squares, ids)
    for rank in range(len(before)):
        top, point = len(before) - 1 - rank, before[rank]
        slide_in(squares[top:], ids[top:], squared_distance(points, point, query), point)


@inlined
def follow(
    tree: Tree,
    points: Floats,
    query: Floats,
    stack: Stack,
    row: int,
    answers: Answers,
    held: Floats,
) -> None:
    before, squares, ids = answers.ids[row - 1], answers.distances[row], answers.ids[row]
    inherit(points, query, before, squares, ids)
    for point in before:
        held[np.uint64(point)] = np.inf
    walk_tree(tree, query, stack, row, answers, held)
    for point in before:
        held[np.uint64(point)] = 0
    finish_sorted(squares, ids)


@kernel
def sweep(tree: Tree, points: Floats, queries: Floats, answers: Answers, held: Floats) -> None:
    stack = new_stack(tree)
    share = min(_LONGEST_STEP, _MOST_PLACES / answers.ids.shape[1])
    for row in range(len(queries)):
        step = np.sqrt(squared_distance(queries, row - 1, queries[row])) if row else np.inf
        if row and step < share * answers.distances[row - 1, -1]:
            follow(tree, points, queries[row], stack, row, answers, held)
        else:
            search_tree(tree, queries[row], stack, row, answers)


class SweptTree(KDTree):
    def __init__(self, points: Floats, settings: TreeSettings, progress: Progress) -> None:
        super().__init__(points, settings, progress)
        self._points = points.copy()  # by id

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        sweep(self.tree, self._points, queries, answers, np.zeros(self.count))
