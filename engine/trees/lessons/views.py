"""What a tree predicts: over two columns, and on held-out rows."""

from dataclasses import dataclass

import numpy as np

from engine.tables.planes import SIDE
from engine.trees.lessons.scene import Grown
from engine.trees.tree import Floats, Mask, Rows, Tree
from engine.trees.walking import importance, likeliest_classes, predict

Extent = tuple[float, float, float, float]

_ACROSS, _UP, _CURVE_POINTS = 200, 130, 800
_MOST_CELLS = 3_000_000
_JITTER = 0.3


@dataclass(frozen=True, eq=False)
class Plane:
    """Two columns, with the others at their middle values. With one column, the answer runs up."""

    names: tuple[str, str]
    labels: tuple[tuple[str, ...], tuple[str, ...]]
    extent: Extent
    grid: Floats  # rows to predict
    shape: tuple[int, int]
    rows: Rows
    points: Floats
    trained_on: Mask  # one a point

    @property
    def is_curve(self) -> bool:
        return self.shape[0] == 1

    def answers(self, tree: Tree, closed: Mask) -> Floats:
        """A class's place or a number, as (up, across)."""
        return answers_of(tree, self.grid, closed).reshape(self.shape)


def answers_of(tree: Tree, values: Floats, closed: Mask) -> Floats:
    found = predict(tree, values, closed)
    return found[:, 0] if tree.problem.classes is None else likeliest_classes(found).astype(float)


def plane_of(grown: Grown, wanted: tuple[str, str] | None) -> Plane:
    """By default, of the two columns that matter most."""
    problem, inputs = grown.problem, grown.problem.inputs
    places = np.argsort(-importance(grown.tree, None), kind="stable")[:2].tolist()
    if wanted is not None and set(wanted) <= set(inputs.names):
        places = [inputs.names.index(name) for name in wanted]
    elif len(inputs.names) == 2:
        places = [0, 1]
    rows, random = grown.drawn_rows, np.random.default_rng(0)
    sample = inputs.values[rows]
    axes = [
        (
            inputs.names[at],
            sample[:, at],
            () if (own := inputs.categories[at]) is None else tuple(map(str, own.head(2000))),
        )
        for at in places
    ]
    axes = [*axes, (problem.target, problem.answers[rows], problem.classes or ())][:2]
    ends = [_ends(values, labels) for _, values, labels in axes]
    extent = (0, SIDE, 0, SIDE) if grown.is_painted else (*ends[0], *ends[1])
    points = np.column_stack(
        [
            values + bool(labels) * random.uniform(-_JITTER, _JITTER, len(rows))
            for _, values, labels in axes
        ]
    )
    shrink = max((_ACROSS * _UP * len(inputs.names) / _MOST_CELLS) ** 0.5, 1)
    shape = (1, _CURVE_POINTS) if len(places) == 1 else (int(_UP / shrink), int(_ACROSS / shrink))
    grid = np.empty((shape[0] * shape[1], len(inputs.names)), order="F")
    grid[:] = [
        _middle(values, labels is not None)
        for values, labels in zip(sample.T, inputs.categories, strict=True)
    ]
    ticks = [
        low + (np.arange(count) + 0.5) / count * (high - low)
        for count, low, high in zip(shape[::-1], extent[::2], extent[1::2], strict=True)
    ]
    for place, spread in zip(places, np.meshgrid(*ticks), strict=False):
        grid[:, place] = (
            spread.ravel()
            if inputs.categories[place] is None
            else spread.ravel().round().clip(min=0)
        )
    known = np.isfinite(points).all(axis=1)
    return Plane(
        (axes[0][0], axes[1][0]),
        (axes[0][2], axes[1][2]),
        extent,
        grid,
        shape,
        rows[known],
        points[known],
        np.isin(rows[known], grown.parts.train),
    )


def _ends(values: Floats, labels: tuple[str, ...]) -> tuple[float, float]:
    known = values[np.abs(values) < 1e150]
    if labels or not len(known):
        return -0.5, max(len(labels), 1) - 0.5
    margin = 0.06 * np.ptp(known) or max(abs(known[0]) * 0.06, 0.5)
    return float(known.min() - margin), float(known.max() + margin)


def _middle(values: Floats, is_category: bool) -> float:
    known = values[np.isfinite(values)]
    if not len(known):
        return np.nan
    return float(np.bincount(known.astype(np.int64)).argmax() if is_category else np.median(known))


def judged(grown: Grown, tree: Tree, closed: Mask) -> tuple[Floats, Floats]:
    """The truth and the prediction for each held-out row."""
    rows = grown.judging_rows
    return grown.problem.answers[rows], answers_of(tree, grown.judging_values, closed)
