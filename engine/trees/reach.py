"""Which nodes some rows never come to."""

import numpy as np

from engine.core.kernels import kernel
from engine.trees.routing import Routes, Trail, cells_of, follow_from_root, new_trail, routes_of
from engine.trees.tree import Floats, Mask, Rows, Tree


def unreached_by(tree: Tree, rows: Rows) -> Mask:
    unreached, cells = np.ones(len(tree), np.bool_), cells_of(tree.problem.inputs.values)
    _cross_off(routes_of(tree), cells, rows, new_trail(tree), unreached)
    return unreached


@kernel
def _cross_off(routes: Routes, cells: Floats, rows: Rows, trail: Trail, unreached: Mask) -> None:
    for row in rows:
        for visit in range(follow_from_root(routes, cells, row, trail)):
            unreached[trail.nodes[visit]] = False
