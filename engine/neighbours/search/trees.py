"""The KD-tree and the ball tree: halve the points again and again, and bound each half."""

from functools import partial
from typing import ClassVar

import numpy as np

from engine.core.lanes import (
    LANES,
)
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.halving import depth_for
from engine.neighbours.search.index import Index, by_rows, in_pieces
from engine.neighbours.search.journal import Answers
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.tree_growth import (
    NUMBERS_IN_CACHE,
    Tree,
    grow_nodes,
    pass_up,
)
from engine.neighbours.search.tree_search import search_trees


class BallTree(Index):
    is_exact, keeps_points = True, False
    has_balls: ClassVar[bool] = True

    def __init__(self, points: Floats, settings: TreeSettings, progress: Progress) -> None:
        super().__init__(points)
        depth = depth_for(self.count, settings.leaf_size)
        nodes, width = 2 << depth, self.dimensions + (1 if self.has_balls else self.dimensions)
        ids = np.arange(self.count + LANES, dtype=np.int32)
        columns = np.empty((self.dimensions, len(ids)))
        columns[:, self.count :] = 0
        by_rows(lambda own: np.copyto(columns[:, own], points[own].T), points, progress)
        self.tree = Tree(
            *(columns, ids, self.count, np.zeros((nodes, width))),
            *(np.zeros(nodes, np.int64), np.zeros(nodes, np.int64), np.zeros(nodes)),
            *(depth, self.has_balls),
        )
        # A node that fits the cache is grown down to its leaves at once.
        small = min((points.size // NUMBERS_IN_CACHE).bit_length(), depth)
        for top in range(small + 1):
            progress.advance(top, small + 1)
            bottom = depth if top == small else top
            each = (self.count >> top) * (bottom - top + 1) * (2 + self.dimensions)
            in_pieces(partial(self._grow, top, bottom), 1 << top, each, progress.silent())
        pass_up(self.tree.first_ids)

    def _grow(self, top: int, bottom: int, nodes: slice) -> None:
        grow_nodes(self.tree, top, bottom, nodes.start, nodes.stop)

    def _nanoseconds(self, k: int, effort: int) -> float:
        measured = min(self.count, (k + 30) * 1.8 ** min(self.dimensions, 40))
        return measured * (2 + self.dimensions / 2) + 60 * k

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_trees(self.tree, queries, answers)


class KDTree(BallTree):
    has_balls = False
