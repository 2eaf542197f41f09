"""Which rows and which axes show a result best."""

from dataclasses import replace

import numpy as np

from engine.core.messages import tr
from engine.core.progress import Progress
from engine.outliers.automatic import cell_cutoff, row_model
from engine.outliers.density import DensityModel
from engine.outliers.model import Floats, Indices, draw_rows, score_in_pieces
from engine.outliers.plane import Axis, Plane, bounds, label_axis
from engine.outliers.result import Outliers
from engine.outliers.rules import RuleModel
from engine.outliers.shapes import NumberShape

MOST_POINTS = 5000
_STRANGEST = 1000
_ROWS_FOR_CHOOSING = 1000
# How far an axis stretches to show a fence, in widths of its values.
_REACH_FOR_RULES, _REACH_FOR_ROWS = 8, 0.3


def rows_to_draw(odd: Outliers, row: int) -> Indices:
    count = len(odd.scores)
    if count <= MOST_POINTS:
        return np.arange(count)
    strangest = np.argpartition(odd.scores, -_STRANGEST)[-_STRANGEST:]
    sample = draw_rows(count, MOST_POINTS - _STRANGEST - 1, odd.parameters.seed)
    return np.unique(np.concatenate([[row], strangest, sample]))


def column_axis(odd: Outliers, place: int, row: int, drawn: Indices) -> Axis:
    model, table = odd.model, odd.model.inputs.table
    name, column, labels = table.names[place], table.values[:, place], table.categories[place]
    if labels is not None:
        return label_axis(name, column, place, tuple(map(str, labels)))
    if isinstance(model, RuleModel):
        fences = np.empty(0)
        if rule := model.rule_at(place):
            yardstick = rule.yardstick(np.array([row, model.strangest_row(rule)]))
            fences = model.fences(rule, yardstick, model.threshold).ravel()
        return Axis(name, column.take, *bounds(column[drawn], fences, _REACH_FOR_RULES), place)
    shape = row_model(model).space.shapes[place]
    assert isinstance(shape, NumberShape)
    fences = np.array(shape.fences(cell_cutoff(shape, table.values.size)))
    ends = bounds(column[drawn], fences, _REACH_FOR_ROWS)
    return Axis(name, column.take, *ends, place, shape=shape)


def row_number_axis(count: int) -> Axis:
    return Axis(
        tr("Row"), lambda rows: rows.astype(np.float64) + 1, *bounds(np.array([1.0, count]))
    )


def scaled_axis(axis: Axis, drawn: Indices) -> Axis:
    if (shape := axis.shape) is None:
        return axis

    def read(rows: Indices) -> Floats:
        values = axis.read(rows)
        return np.where(np.isinf(values), values, shape.scaled(values))

    low, high = bounds(read(drawn), np.array([-1.0, 1.0]), np.inf)
    title = tr("{name}, in spreads", name=axis.title)
    return replace(axis, title=title, read=read, low=low, high=high, shape=_AS_IT_IS)


def map_plane(model: DensityModel, drawn: Indices) -> Plane:
    values = model.inputs.table.values

    def places_of(rows: Indices) -> Floats:
        def place(piece: slice) -> Floats:
            return model.place(model.space.points(values[rows[piece]]))[:, :2].ravel()

        return score_in_pieces(place, (len(rows), len(model.centres)), Progress()).reshape(-1, 2)

    # By their number: the drawn rows, and all of them once a lasso asks.
    known = {len(drawn): places_of(drawn)}

    def axis(side: int) -> Axis:
        def read(rows: Indices) -> Floats:
            if len(rows) not in known:
                known[len(rows)] = places_of(rows)
            return known[len(rows)][:, side]

        rim = model.centres[:, side] + model.bandwidth * np.array([[-4], [4]])
        ends = bounds(read(drawn), rim.ravel(), _REACH_FOR_ROWS)
        return Axis(tr("Map {number}", number=side + 1), read, *ends, shape=_AS_IT_IS)

    return Plane(axis(0), axis(1))


def best_columns(
    odd: Outliers, row: int, across: str | None, up: str | None
) -> tuple[int, int | None]:
    """Those asked for, else those at fault, else the one that goes with the first most closely."""
    names = odd.columns
    if len(names) == 1:
        return 0, None
    first, second = (names.index(name) if name in names else None for name in (across, up))
    at_fault = odd.blame(np.array([row])).named().tolist()

    def beside(other: int | None) -> int:
        fresh = [place for place in at_fault if place != other]
        return int(fresh[0]) if fresh else _partner(odd, row, other)

    if first is None and second is None:
        worst = beside(None)
        left, right = sorted([worst, beside(worst)])
        return left, right
    first = beside(second) if first is None else first
    return first, beside(first) if second in (None, first) else second


def _partner(odd: Outliers, row: int, other: int | None) -> int:
    table = odd.model.inputs.table
    sample = table.values[draw_rows(len(table.values), _ROWS_FOR_CHOOSING, 0)]
    known = ~np.isnan(sample)
    variety = np.array([len(np.unique(each[~np.isnan(each)])) for each in sample.T])
    merit = np.minimum(variety, 20) / 20 * known.mean(axis=0) - table.is_category
    merit -= 4 * np.isnan(table.values[row])
    if other is not None:
        ranks = sample.argsort(axis=0).argsort(axis=0) / len(sample) - 0.5
        likeness = np.abs(ranks[:, other] @ ranks) / np.square(ranks[:, other]).sum()
        merit += likeness * (variety > 2)
        merit[other] = -np.inf
    return int(merit.argmax())


_AS_IT_IS = NumberShape((-1, 1), median=0.0, count=0)
