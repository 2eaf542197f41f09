"""Generated classes on which no linear model can be best by every measure."""

import numpy as np

from engine.labs.ranks.losses import Floats, Whole

ROWS, COLUMNS = 1200, 6
_AT_HOME, _NOISE = 0.7, 0.15


def generated(classes: int, seed: int) -> tuple[Floats, Whole]:
    """Each class has a tight home, and a second place far away, where its other rows lie.

    To rank the homes first, a linear model must give up on the others; to rank all rows
    tolerably, it must aim between the two.
    """
    rng = np.random.default_rng(seed)
    places = rng.normal(size=(2, classes, COLUMNS))
    places /= np.linalg.norm(places, axis=2, keepdims=True) / np.sqrt(COLUMNS)
    labels = rng.permutation(ROWS) % classes
    is_away = (rng.random(ROWS) > _AT_HOME).astype(int)
    return places[is_away, labels] + rng.normal(0, _NOISE, (ROWS, COLUMNS)), labels
