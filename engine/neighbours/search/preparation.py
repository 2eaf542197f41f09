"""Gets the search kernels compiled, or loaded from disk."""

from functools import cache

import numpy as np

from engine.neighbours.search.methods import METHODS, build_index


@cache
def prepare_search() -> None:
    points = np.random.default_rng(0).random((800, 2))  # enough to join a graph in batches
    for method in METHODS:
        build_index(points, method).query(points[:2])
