"""The nearest few from a table of distances."""

import numpy as np

from engine.core.kernels import kernel
from engine.distances.gap_index import Nearest
from engine.distances.gap_search import Exact, Indices, keep_if_near


@kernel
def _rank(table: Exact, ids: Indices, distances: Exact) -> None:
    for query in range(len(table)):
        limit = np.inf
        for point in range(table.shape[1]):
            if table[query, point] < limit:
                keep_if_near(ids[query], distances[query], point, table[query, point])
                limit = distances[query, -1]


def nearest_in(table: Exact, k: int) -> Nearest:
    found = Nearest(np.full((len(table), k), -1), np.full((len(table), k), np.inf))
    _rank(table, *found)
    return found
