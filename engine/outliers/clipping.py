"""Moves odd numbers inward, just until they are no longer flagged."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.automatic import row_model
from engine.outliers.model import FARTHEST, Floats, Indices, Mask, Model, finite, row_pieces
from engine.outliers.rules import RuleModel
from engine.outliers.shapes import NumberShape, scaled, wild_limit
from engine.tables.precision import decimals_of

if TYPE_CHECKING:
    from engine.outliers.result import Outliers

_HALVINGS = 16
_MOST_DECIMALS = 12
_HAIR = 1e-9


def clip(odd: "Outliers", rows: Indices, cells: Mask, progress: Progress) -> Floats:
    table = odd.model.inputs.table
    values = table.values[rows]
    marked = cells & ~table.is_category & ~np.isnan(values)
    marked &= odd.flags[rows, None] | np.isinf(values)
    columns = (pl.Series(column, nan_to_null=True) for column in table.values.T)
    decimals = np.array(
        [decimals_of(column, _MOST_DECIMALS) for column in columns], float
    )  # None is NaN
    busy = np.flatnonzero(marked.any(axis=1))
    model = odd.model_without(rows[busy])

    def clip_piece(piece: slice) -> None:
        own = busy[piece]
        if isinstance(model, RuleModel):
            values[own] = _to_fences(model, rows[own], marked[own], odd.threshold, decimals)
        else:
            values[own] = _towards_expected(odd, model, rows[own], marked[own], decimals)

    progress.begin(msg("Clipping the values"))
    run_pieces(clip_piece, row_pieces(len(busy), _HALVINGS * len(table.names)), progress)
    for place in np.flatnonzero((marked & np.isinf(values)).any(axis=0)):  # an unchecked column
        known, own = finite(table.values[:, place]), marked[:, place]
        ends = (known.min(), known.max()) if len(known) else (0, 0)
        values[own, place] = values[own, place].clip(*ends)
    return values


def _rounded(values: Floats, decimals: Floats, towards: Floats) -> Floats:
    """To each column's precision, on the side of `towards`, without passing it by half a step."""
    scale = 10.0**decimals
    steps, nearest = values * scale, np.round(towards * scale)
    down, up = np.maximum(np.floor(steps), nearest), np.minimum(np.ceil(steps), nearest)
    return np.where(np.isnan(scale), values, np.where(values > towards, down, up) / scale + 0.0)


def _to_fences(
    model: RuleModel, rows: Indices, marked: Mask, threshold: float, decimals: Floats
) -> Floats:
    values = model.inputs.table.values[rows]
    past = marked & ((model.cell_scores(rows) > threshold) | np.isinf(values))
    for rule in model.rules:
        # A hair inside, or the arithmetic could leave a value on the fence flagged.
        low, high = model.fences(rule, rule.yardstick(rows), max(threshold, 0) * (1 - _HAIR))
        column = values[:, rule.place]
        moved = _rounded(column.clip(low, high), decimals[rule.place], (low + high) / 2)
        values[:, rule.place] = np.where(past[:, rule.place], moved, column)
    return values


def _towards_expected(
    odd: "Outliers", model: Model, rows: Indices, marked: Mask, decimals: Floats
) -> Floats:
    """Finds the widest reach around the expected values that leaves the row unflagged.

    All its marked cells share that reach, so the farthest moves first and a near one not at all.
    """
    by_row = row_model(model)
    values, shapes = model.inputs.table.values[rows], by_row.space.shapes
    wild = np.abs(scaled(values, shapes)) > wild_limit(len(by_row.space.rows))
    if (cell_scores := odd.model.cell_scores(rows)) is not None:
        wild = cell_scores > odd.threshold
    judged = np.where(wild & ~marked, np.nan, values)  # another error must not drag these along
    expected = by_row.expected(np.where(marked, np.nan, judged), rows)
    numbers = [
        (place, shape)
        for place, shape in enumerate(shapes)
        if isinstance(shape, NumberShape) and marked[:, place].any()
    ]

    def within(reach: Floats) -> Floats:
        moved = judged.copy(order="F")
        for place, shape in numbers:
            own = np.flatnonzero(marked[:, place])
            ends = shape.values_at(expected[own, place] + np.outer([-1, 0, 1], reach[own]))
            column = judged[own, place]
            inward = _rounded(column.clip(ends[0], ends[2]), decimals[place], ends[1])
            moved[own, place] = np.where((column < ends[0]) | (column > ends[2]), inward, column)
        return moved

    def passes(reach: Floats) -> Mask:
        return model.score_instead(within(reach), rows) <= odd.threshold

    near, far = np.zeros(len(rows)), np.full(len(rows), np.log1p(FARTHEST))
    for _ in range(_HALVINGS):
        middle = (near + far) / 2
        passed = passes(np.expm1(middle))
        near, far = np.where(passed, middle, near), np.where(passed, far, middle)
    moving = marked.copy()
    if len(stuck := np.flatnonzero(near == 0)):  # the fault may lie in cells that are not marked
        at_fault = odd.model.blame(rows[stuck], odd.threshold).cells | wild[stuck]
        moving[stuck] &= at_fault | np.isinf(values[stuck]) | passes(near)[stuck, None]
    return np.where(moving, within(np.expm1(near)), values)
