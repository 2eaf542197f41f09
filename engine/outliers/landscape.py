"""The score all over a plane, from which its contours are read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.progress import Progress
from engine.outliers.automatic import row_model
from engine.outliers.bell import Bell
from engine.outliers.contours import Field
from engine.outliers.curves import outline, rings
from engine.outliers.density import DensityModel
from engine.outliers.mahalanobis import MahalanobisModel
from engine.outliers.mixture import MixtureModel
from engine.outliers.model import FARTHEST, Floats, Indices, Model, score_in_pieces
from engine.outliers.plane import Axis, Plane
from engine.outliers.result import Outliers
from engine.outliers.rules import RuleModel

_TICKS = 70
_BULK = np.linspace(-7, 7, _TICKS)  # in spreads
_RADII = np.concatenate([[0], np.geomspace(0.05, 30, 70), np.geomspace(40, FARTHEST, 30)])
_SHARES_INSIDE = [0.3, 0.6, 0.9]
_POINTS_FOR_LEVELS = 1000


@dataclass(frozen=True, eq=False)
class Landscape:
    contour: Callable[[float], list[Floats]]  # the lines on which the score is this
    levels: Floats  # a few that show its form


def survey(odd: Outliers, plane: Plane, drawn: Indices, progress: Progress) -> Landscape:
    if isinstance(rules := odd.model, RuleModel):
        levels = rules.threshold * np.array([1 / 3, 2 / 3])
        return Landscape(lambda level: outline(plane, _fenced(rules, plane, level)), levels)
    # Without the flagged rows, or one that was scored without itself would lie inside the cut-off.
    model = odd.model_without(odd.flagged_rows)

    def score(places: Floats) -> Floats:
        width = len(odd.columns)
        return score_in_pieces(
            lambda piece: _score(model, plane, places[piece]), (len(places), 4 * width), progress
        )

    places = _grid(model, plane)
    field = Field(places, score(places.reshape(-1, 2)).reshape(places.shape[:2]))
    points = plane.positions(drawn)[~odd.flags[drawn]][:: 1 + len(drawn) // _POINTS_FOR_LEVELS]
    heights = score(points[~np.isnan(points).any(axis=1)])
    levels = np.unique(np.quantile(heights, _SHARES_INSIDE)) if len(heights) else heights
    return Landscape(lambda level: [field.contour(level)], levels)


def _fenced(model: RuleModel, plane: Plane, level: float) -> Floats:
    box = np.array([[-np.inf, np.inf]] * 2)
    for side, axis in enumerate(plane.axes):
        if axis.place is not None and (rule := model.rule_at(axis.place)):
            yardstick = rule.yardstick(np.array([model.strangest_row(rule)]))
            box[side] = model.fences(rule, yardstick, max(level, 0))[:, 0]
    return box


def _score(model: Model, plane: Plane, places: Floats) -> Floats:
    if isinstance(model, DensityModel) and model.has_map:
        return model.score_places(np.column_stack([places, np.zeros(len(places))]))
    values = np.full((len(places), len(model.inputs.table.names)), np.nan, order="F")
    for axis, column in zip(plane.axes, places.T, strict=True):
        if axis.place is not None:
            is_number = axis.labels is None
            values[:, axis.place] = column if is_number else _codes(axis, column)
    return model.score(values)


def _codes(axis: Axis, positions: Floats) -> Floats:
    return np.asarray(positions.round().clip(0, max(len(axis.labels or ()) - 1, 0)))


def _grid(model: Model, plane: Plane) -> Floats:
    """For ellipses it is laid in rings, as a square grid would miss a very thin one."""
    by_row, bells = row_model(model), tuple[Bell, ...]()
    if isinstance(by_row, MahalanobisModel):
        bells = (by_row.rounds[-1].bell,)
    elif isinstance(by_row, MixtureModel):
        bells = by_row.history[-1][0].bells
    if len(bells) == 1 and plane.across.shape and plane.up.shape:
        return rings(plane, bells[0], _RADII)
    return np.dstack(np.meshgrid(_ticks(plane.across), _ticks(plane.up)))


def _ticks(axis: Axis) -> Floats:
    """Closer where most rows are, which one wild value can squeeze into a sliver of the axis."""
    if axis.labels is not None and len(axis.labels) <= _TICKS:
        codes = np.arange(max(len(axis.labels), 1), dtype=np.float64)
        return np.union1d(codes - 0.499, codes + 0.499)
    even = np.linspace(axis.low, axis.high, _TICKS)
    if axis.shape is None:
        return even
    bulk = axis.shape.values_at(_BULK)
    return np.union1d(even, bulk[(axis.low < bulk) & (bulk < axis.high)])
