"""The default: each cell against its column's own shape, then each row as a combination."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.outliers.blame import Blame, of_cells
from engine.outliers.cutoffs import FALSE_ALARMS, student_cutoff
from engine.outliers.mahalanobis import fit_distances, fit_round
from engine.outliers.model import (
    FARTHEST,
    SMALL_TABLE,
    Fit,
    Floats,
    Indices,
    Inputs,
    Model,
    Rows,
    Step,
    score_in_pieces,
)
from engine.outliers.parameters import OutlierParameters
from engine.outliers.shapes import STRAY, LabelShape, NumberShape, Shape, relearnt, scaled
from engine.outliers.space import RowModel, Space, fit_space
from engine.outliers.wording import span

THRESHOLD = 1.0  # a score is a distance as a share of its cut-off
_CURVE_ALLOWANCE = 1.3  # real columns are seldom related by straight lines


@dataclass(frozen=True, eq=False)
class AutomaticModel(Model):
    combinations: RowModel
    combination_cutoff: float
    shapes: tuple[Shape, ...]
    cutoffs: tuple[float, ...]  # of each column, in spreads

    def score(self, values: Floats) -> Floats:
        together = self.combinations.score(values) / self.combination_cutoff
        alone: Floats = self._cells(values, leave_out=False).max(axis=1)
        return np.maximum(alone, together)

    def cell_scores(self, rows: Rows) -> Floats:
        return self._cells(self.inputs.table.values[rows], self._leaves_out)

    def cell_distance(self, row: int, place: int) -> float:
        return float(self._distances(self.inputs.table.values[[row]], self._leaves_out)[0, place])

    @property
    def _leaves_out(self) -> bool:
        return self.inputs.fits_itself and len(self.inputs.table.values) <= SMALL_TABLE

    def _cells(self, values: Floats, leave_out: bool) -> Floats:
        scores = self._distances(values, leave_out)
        scores /= self.cutoffs
        return np.fmax(scores, 0, out=scores)

    def _distances(self, values: Floats, leave_out: bool) -> Floats:
        """From each column's centre, in spreads."""
        distances = scaled(values, self.shapes)
        np.abs(distances, out=distances)
        for place, shape in enumerate(self.shapes if leave_out else ()):
            if isinstance(shape, NumberShape):
                distances[:, place] = _without_each(values[:, place], distances[:, place], shape)
        return distances

    def without(self, rows: Indices) -> Self:
        space = self.combinations.space
        others = self.inputs.basis.values[np.setdiff1d(space.rows, rows)]
        shapes = tuple(map(relearnt, self.shapes, others.T))
        return replace(self, combinations=self.combinations.without(rows), shapes=shapes)

    def blame(self, rows: Indices, threshold: float) -> Blame:
        scores, limit = self.cell_scores(rows), max(threshold, 0)
        blame, subtle = of_cells(scores, limit), scores.max(axis=1) <= limit
        blame.weights[subtle], blame.together[subtle] = self.combinations.blame(rows[subtle], limit)
        return blame

    def reason(self, row: int, blame: Blame, threshold: float) -> Message:
        return self.combinations.reason(row, blame, threshold)

    def steps(self, row: int) -> list[Step]:
        scaling, *ellipse = self.combinations.steps(row)
        shapes, columns = self.shapes, []
        for name, shape, cutoff in zip(self.inputs.table.names, shapes, self.cutoffs, strict=True):
            shown = {"column": name, "shape": shape, "cutoff": cutoff}
            columns.append(Step("column", _column_caption(name, shape, cutoff), shown))
        return [scaling, *columns, *ellipse]


def row_model(model: Model) -> RowModel:
    """The part that judges whole rows, of any method but a column rule."""
    part = model.combinations if isinstance(model, AutomaticModel) else model
    assert isinstance(part, RowModel)
    return part


def _column_caption(name: str, shape: Shape, cutoff: float) -> Message:
    if isinstance(shape, LabelShape):
        return counted(
            "“{name}” has {n:,} label. Strays among the common ones: {strays:,}.",
            "“{name}” has {n:,} labels. Strays among the common ones: {strays:,}.",
            int((shape.counts > 0).sum()),
            name=name,
            strays=int((shape.rarity[shape.counts > 0] == STRAY).sum()),
        )
    return msg(
        "Most of “{name}” is {usual}. A value is flagged at {cutoff:.3g} times its spread from "
        "the centre.",
        name=name,
        usual=span(*shape.usual),
        cutoff=cutoff,
    )


def _without_each(values: Floats, distances: Floats, shape: NumberShape) -> Floats:
    (low, high), count = shape.learnt_from, shape.count
    growth = count / (count - 1)
    variance = (count - 1 - growth * distances**2) / (count - 2)
    spread = np.sqrt(np.maximum(variance, (shape.least_spread / shape.spread) ** 2 + 1e-12))
    low, high = max(low, shape.slips_below), min(high, shape.slips_above)
    counted_in = (low <= values) & (values <= high) & (values != shape.pile)
    return np.where(counted_in, growth * distances / spread, distances)


def cell_cutoff(shape: Shape, cells: int) -> float:
    if isinstance(shape, LabelShape):
        return STRAY / 2
    return min(student_cutoff(FALSE_ALARMS / cells, shape.count - 1), FARTHEST / 2)


def fit_automatic(inputs: Inputs, parameters: OutlierParameters, progress: Progress) -> Fit:
    return fit_in_space(inputs, fit_space(inputs.basis, True, parameters.seed, progress), progress)


def fit_in_space(inputs: Inputs, space: Space, progress: Progress) -> Fit:
    values = inputs.table.values
    together = fit_distances(inputs, space, [fit_round(space, space.tame)], progress)
    assert isinstance(together.model, RowModel)
    cutoffs = tuple(cell_cutoff(shape, values.size) for shape in space.shapes)
    model = AutomaticModel(
        inputs, together.model, together.threshold * _CURVE_ALLOWANCE, space.shapes, cutoffs
    )
    alone = score_in_pieces(
        lambda rows: model.cell_scores(rows).max(axis=1), values.shape, progress
    )
    scores = np.maximum(alone, together.scores / model.combination_cutoff)
    return replace(together, model=model, scores=scores, threshold=THRESHOLD)
