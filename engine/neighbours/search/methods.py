"""The methods by name."""

from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Parameters, method_named
from engine.core.progress import Progress
from engine.neighbours.search.arrays import checked_rows
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.clusters import InvertedLists
from engine.neighbours.search.forest import Forest
from engine.neighbours.search.graph import Graph
from engine.neighbours.search.hashing import HashTables
from engine.neighbours.search.index import Index
from engine.neighbours.search.settings import (
    ClusterSettings,
    ExactSettings,
    ForestSettings,
    GraphSettings,
    HashSettings,
    TreeSettings,
)
from engine.neighbours.search.trees import BallTree, KDTree


class Method(NamedTuple):
    build: Any  # a kind of `Index`, made from the points, the settings and a progress
    settings: type[Parameters]


METHODS = {
    "brute": Method(BruteForce, ExactSettings),
    "kd_tree": Method(KDTree, TreeSettings),
    "ball_tree": Method(BallTree, TreeSettings),
    "forest": Method(Forest, ForestSettings),
    "graph": Method(Graph, GraphSettings),
    "ivf": Method(InvertedLists, ClusterSettings),
    "lsh": Method(HashTables, HashSettings),
}


def build_index(
    points: ArrayLike, method: str = "kd_tree", *, progress: Progress | None = None, **settings: Any
) -> Index:
    """The index keeps its own copy of the points, one to a row."""
    chosen = method_named(method, METHODS)
    rows = checked_rows(points, msg("points"), copy=chosen.build.keeps_points)
    if not len(rows):
        raise StepglassError(msg("There are no points to search. Give at least one row."))
    index: Index = chosen.build(rows, chosen.settings.checked(settings), progress or Progress())
    return index
