"""Gets the search kernels compiled, or loaded from disk."""

from functools import cache

import numpy as np

from engine.neighbours.search.methods import METHODS, build_index


@cache
def prepare_search() -> None:
    # Enough rows to join a graph in batches, and enough columns for a sketch in bytes.
    points = np.random.default_rng(0).random((800, 20))
    for method in METHODS:
        build_index(points, method).query(points[:2])
