"""Gets the search kernels compiled, or loaded from disk."""

from functools import cache

import numpy as np

from engine.core.progress import Progress
from engine.neighbours.search.methods import METHODS, build_index
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.sweeping import SweptTree


@cache
def prepare_search() -> None:
    points = np.random.default_rng(0).random((300, 2))  # more than a leaf holds
    for method in METHODS:
        build_index(points, method).query(points[:2])
    SweptTree(points, TreeSettings(), Progress()).query(points[:2])
    build_index(points, "kd_tree").query(np.tile(points, (7, 1)), k=1)  # enough to be sorted
