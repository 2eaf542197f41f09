"""What a model predicts all over the plane, with the other columns at their middle values."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.progress import Progress
from engine.distances import Nearest
from engine.neighbours.inputs import Inputs
from engine.neighbours.model import Model
from engine.neighbours.parameters import ModelParameters
from engine.neighbours.scene import Plane
from engine.tables.modelling.target import Floats

_ACROSS, _UP, _CURVE_POINTS = 150, 100, 600
_MOST_PAIRS, _MOST_NEIGHBOURS = 20_000_000, 1_000_000


@dataclass(frozen=True, eq=False)
class Regions:
    """It keeps each cell's neighbours, so a smaller k or other weights need no new search."""

    model: Model
    found: Nearest
    shape: tuple[int, int]

    def answers(self, parameters: ModelParameters) -> Floats:
        """As (up, across)."""
        return self.model.verdicts(self.found, parameters).answers.reshape(self.shape)


def middle_row(inputs: Inputs) -> Inputs:
    """The median of each number, the commonest label of each category, and the first texts."""
    some = inputs.take(slice(None, None, 1 + len(inputs) // 5000))
    numbers = [
        np.median(own[~np.isnan(own)] if not np.isnan(own).all() else own) for own in some.numbers.T
    ]
    codes = [np.bincount(own[own >= 0], minlength=1).argmax() for own in some.codes.T]
    return replace(
        inputs.take(slice(1)), numbers=np.array([numbers], float), codes=np.array([codes], np.int64)
    )


def regions_of(model: Model, plane: Plane, k: int, progress: Progress) -> Regions:
    columns = max(len(model.training.inputs.names) / 2, 1)
    has_tree = model.is_plain_euclid and columns <= 2 and not np.isnan(model.points.numbers).any()
    cells = min(
        _MOST_NEIGHBOURS / k, np.inf if has_tree else _MOST_PAIRS / columns / len(model.points)
    )
    zoom = min(max(cells / (_ACROSS * _UP), 0.04), 1) ** 0.5
    shape = (1, _CURVE_POINTS) if plane.is_curve else (int(_UP * zoom), int(_ACROSS * zoom))
    grid = middle_row(model.training.inputs).take(np.zeros(shape[0] * shape[1], np.int64))
    ticks = [
        low + (np.arange(count) + 0.5) / count * (high - low)
        for count, low, high in zip(shape[::-1], plane.extent[::2], plane.extent[1::2], strict=True)
    ]
    for place, values in zip(plane.places, np.meshgrid(*ticks), strict=False):
        grid.numbers[:, place] = values.ravel()
    return Regions(model, model.nearest(model.space.place(grid), k, progress), shape)
