"""How a space of any dimension is laid on the screen while it bends."""

import numpy as np

from engine.neighbours.metrics.contrastive import Floats

_GRID_LINES = 11


def flat_view(mapped: Floats, last_seen: Floats | None) -> Floats:
    """(dimensions, 2): the two widest directions, turned so that the picture does not jump."""
    dimensions = mapped.shape[1]
    if dimensions <= 2:
        return np.eye(dimensions, 2)
    axes = np.linalg.eigh(mapped.T @ mapped)[1][:, [-1, -2]]
    if last_seen is None:
        return np.asarray(axes * np.where(axes.sum(axis=0) < 0, -1, 1))
    left, _, right = np.linalg.svd((mapped @ axes).T @ last_seen)
    return np.asarray(axes @ left @ right)


def square_grid(reach: float) -> Floats:
    """The ends of its lines, with a row of NaN after each line."""
    places = np.linspace(-reach, reach, _GRID_LINES)
    upright = np.array([[(at, -reach), (at, reach), (np.nan, np.nan)] for at in places])
    return np.vstack([upright, upright[..., ::-1]]).reshape(-1, 2)
