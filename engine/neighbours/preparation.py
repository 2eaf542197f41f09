"""Gets the kernels compiled, or loaded from disk, at a moment when the user can be told so."""

from functools import cache

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.distances import GapIndex
from engine.distances.mixed_search import Mix, MixedIndex
from engine.distances.preparation import prepare_all as prepare_measures
from engine.distances.ranking import nearest_in
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.preparation import prepare_search
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.sweeping import SweptTree
from engine.neighbours.voting import decide


def prepare_kernels(progress: Progress) -> None:
    progress.begin(msg("Preparing the neighbours (slow only the first time)"))
    _run_the_models_kernels()


def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    _run_the_models_kernels()
    prepare_search()


@cache
def _run_the_models_kernels() -> None:
    prepare_measures()
    points = np.eye(2)
    ids, _ = nearest_in(points, 2)
    for classes in (None, 2):
        decide(ids, points, points[0], classes)
    GapIndex(points, np.zeros(2, bool)).nearest(points, 1)
    MixedIndex(points, ids, Mix(1.0, 1.0, 1.0)).nearest(points, ids, 1)
    for kind in (SweptTree, BruteForce):
        kind(points, TreeSettings(), Progress()).query(points, 1)
