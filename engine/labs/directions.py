"""The directions in which rows reach farthest."""

import numpy as np

from engine.labs.network import Array


def main_directions(rows: Array, count: int) -> Array:
    """As columns, the farthest first; of centred rows, PCA's. Zeros where there are too few."""
    directions = np.linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :count]
    # The sign of a direction is arbitrary; fixing it keeps a map the same on every computer.
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), range(directions.shape[1])])
    return np.pad(directions * signs, ((0, 0), (0, count - directions.shape[1])))
