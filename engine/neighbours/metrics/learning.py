"""Metric learning: a linear map under which similar rows are near, and dissimilar rows are not."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed
from engine.core.progress import Progress
from engine.neighbours.metrics.contrastive import Floats, Loss, Objective, descend
from engine.neighbours.metrics.pairs import Pairs, checked_pairs, draw_pairs

MOST_DIRECTIONS = 100  # wider data is first cut down to its principal components
_MOST_ROWS_FOR_SPREAD = 2000


class LearningParameters(Parameters):
    form: Annotated[
        Literal["linear", "convex"],
        Ask(
            msg("Learn"),
            msg("The convex form has no false minimum to get stuck in."),
            choices={"linear": msg("A map M"), "convex": msg("S (convex)")},
        ),
    ] = "linear"
    steps: Annotated[
        int,
        Field(ge=1, le=1000),
        Ask(msg("Steps"), msg("Of gradient descent."), slider=(20, 300)),
    ] = 80
    pair_count: Annotated[
        int,
        Field(ge=2, le=20_000),
        Ask(
            msg("Pairs to draw"),
            msg("Half from one class (similar), half from two (dissimilar)."),
            step=2,
            slider=(2, 2000),
        ),
    ] = 1000
    penalty: Annotated[
        float,
        Field(ge=0, le=10),
        Ask(
            msg("Penalty (λ)"),
            msg("The regulariser: what it costs to stretch the space."),
            step=0.001,
            slider=(0, 0.05),
        ),
    ] = 0.001
    rate: Annotated[
        float,
        Field(ge=0.01, le=0.2),
        Ask(
            msg("Step length"),
            msg("Of the first step, against the matrix’s size. Later steps are shorter."),
            step=0.01,
            advanced=True,
        ),
    ] = 0.05
    seed: Seed = 0


@dataclass(frozen=True, eq=False)
class LearnedMetric:
    centre: Floats  # the columns' means, which also fill gaps
    scaling: Floats  # to standardised columns, in which two rows are typically 1 apart
    maps: Floats  # M on the standardised columns: at the start, and after each step
    losses: tuple[Loss, ...]
    pairs: Pairs

    @property
    def matrix(self) -> Floats:
        """M in the columns' own units: the distance is ‖M(x − x')‖."""
        return self.matrix_at(-1)

    @property
    def square(self) -> Floats:
        """S = MᵀM."""
        return self.matrix.T @ self.matrix

    def matrix_at(self, step: int) -> Floats:
        return np.asarray(self.maps[step] @ self.scaling)

    def transform(self, points: ArrayLike, step: int = -1) -> Floats:
        """Rows between which Euclid's distance is the learned one."""
        rows = _as_rows(points)
        if rows.shape[1] != len(self.centre):
            raise StepglassError(msg("The points must have {n:,} columns.", n=len(self.centre)))
        return _centred(rows, self.centre) @ self.matrix_at(step).T


def _as_rows(points: ArrayLike) -> Floats:
    try:
        rows = np.asarray(points, np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or not rows.size:
        raise StepglassError(msg("The points must be a table of numbers, a row for each."))
    return rows


def _centred(rows: Floats, centre: Floats) -> Floats:
    return np.where(np.isfinite(rows), rows - centre, 0)


def _standardising(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """The centre, the scaling, and the covariance of the differences of scaled rows."""
    known = np.isfinite(rows)
    counts = known.sum(axis=0).clip(min=1)
    centre = np.sum(rows / counts, axis=0, where=known)
    centred = _centred(rows, centre)
    varies = rows.max(axis=0, where=known, initial=-np.inf) > rows.min(
        axis=0, where=known, initial=np.inf
    )
    if not varies.any():
        raise StepglassError(msg("All rows are alike, so there is no distance to learn."))
    largest = np.where(varies, np.abs(centred).max(axis=0), 1)  # or the squares could overflow
    deviations = np.where(varies, (centred / largest).std(axis=0) * largest, np.inf)
    scales = 1 / deviations / np.sqrt(2 * varies.sum())
    places = np.random.default_rng(0).permutation(len(rows))[:_MOST_ROWS_FOR_SPREAD]
    some = centred[places] * scales
    if len(scales) > MOST_DIRECTIONS:
        axes = np.linalg.svd(some, full_matrices=False)[2][:MOST_DIRECTIONS]
    else:
        axes = np.eye(len(scales))
    some = some @ axes.T
    return centre, axes * scales, 2 * some.T @ some / len(some)


def _pairs_by_label(labels: NDArray[Any], rows: int, parameters: LearningParameters) -> Pairs:
    """Rows with None or NaN for a label are no class of their own, and join no pair."""
    if labels.shape != (rows,):
        raise StepglassError(msg("Give one label for each of the {n:,} rows.", n=rows))
    known = np.flatnonzero([each is not None and each == each for each in labels.tolist()])
    classes = np.unique(labels[known].astype(str), return_inverse=True)[1]
    pairs = draw_pairs(classes, parameters.pair_count, parameters.seed)
    pairs[:, :2] = known[pairs[:, :2]]
    return pairs


def learn_metric(
    points: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    pairs: ArrayLike | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> LearnedMetric:
    """From a label for each row, or else from `pairs`, each (row, row, similar)."""
    parameters, rows = LearningParameters.checked(settings), _as_rows(points)
    progress = progress or Progress()
    progress.begin(msg("Learning the distance"))
    if (labels is None) == (pairs is None):
        raise StepglassError(msg("Give either labels or pairs."))
    if pairs is None:
        pairs = _pairs_by_label(np.asarray(labels), len(rows), parameters)
    pairs = checked_pairs(pairs, len(rows))
    centre, scaling, spread = _standardising(rows)
    firsts, seconds = (_centred(rows[pairs[:, side]], centre) for side in (0, 1))
    objective = Objective((firsts - seconds) @ scaling.T, pairs[:, 2] == 1, parameters.penalty)
    maps, losses = [], []
    for matrix, loss in descend(
        objective, spread, parameters.form == "convex", parameters.steps, parameters.rate
    ):
        maps.append(matrix)
        losses.append(loss)
        progress.advance(len(maps), parameters.steps + 1)
    return LearnedMetric(centre, scaling, np.array(maps), tuple(losses), pairs)
