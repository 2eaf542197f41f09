"""What `find_outliers` returns."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from engine.core.blas import single_threaded_blas
from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.blame import Blame, narrowed
from engine.outliers.clipping import clip
from engine.outliers.model import (
    Floats,
    Indices,
    Mask,
    Model,
    Step,
    Steps,
    row_pieces,
    score_in_pieces,
)
from engine.outliers.parameters import OutlierParameters
from engine.tables.matrix import to_matrix_like

_ROWS_A_PIECE = 10_000
_MOST_LEFT_OUT = 5000


@dataclass(frozen=True, eq=False)
class Outliers:
    method: str
    parameters: OutlierParameters
    scores: Floats  # one a row; higher is stranger
    threshold: float  # a score above it is flagged
    notes: tuple[Message, ...]
    model: Model

    @property
    def columns(self) -> tuple[str, ...]:
        return self.model.inputs.table.names

    @cached_property
    def flags(self) -> Mask:
        flags = self.scores > self.threshold
        flags.setflags(write=False)
        return flags

    @property
    def flagged_rows(self) -> Indices:
        """The strangest first."""
        rows = np.flatnonzero(self.flags)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    @cached_property
    def cells(self) -> Mask | None:
        """Flags, rows by `columns`. None for a method that judges only whole rows."""
        cells = np.zeros((len(self.scores), len(self.columns)), np.bool_)
        for start in range(0, len(cells), _ROWS_A_PIECE):
            rows = slice(start, start + _ROWS_A_PIECE)
            if (scores := self.model.cell_scores(rows)) is None:
                return None
            cells[rows] = scores > self.threshold
        cells.setflags(write=False)
        return cells

    def with_threshold(self, threshold: float) -> "Outliers":
        """The same scores, cut elsewhere. Nothing is refitted."""
        if not math.isfinite(threshold):
            raise StepglassError(msg("The cut-off must be a finite number."))
        return replace(self, threshold=threshold)

    def reason(self, row: int) -> Message:
        if row not in self._reasons:
            self._reasons[row] = self._reason(row)
        return self._reasons[row]

    @cached_property
    def _reasons(self) -> dict[int, Message]:
        return {}

    def _reason(self, row: int) -> Message:
        if np.isnan(self.model.inputs.table.values[row]).all():
            return msg("The row is blank in every column that was checked.")
        reason = self.model.reason(int(row), self.blame(np.array([row])), self.threshold)
        return reason if self.flags[row] else msg("Not flagged. {reason}", reason=reason)

    @single_threaded_blas()
    def blamed(self, rows: Indices, progress: Progress | None = None) -> Mask:
        """The cells at fault, `rows` by `columns`. Of a row that is not flagged, its oddest."""
        rows, columns, progress = (
            np.asarray(rows, np.int64),
            len(self.columns),
            progress or Progress(),
        )
        progress.begin(msg("Finding the odd cells"))
        pieces = row_pieces(len(rows), columns**2)  # a row may be tried without each of its cells
        found = run_pieces(lambda piece: self.blame(rows[piece]).cells, pieces, progress)
        return np.concatenate([np.empty((0, columns), np.bool_), *found])

    def blame(self, rows: Indices) -> Blame:
        """The same cells, with their weights."""
        return narrowed(self.model.blame(rows, self.threshold), self.flags[rows])

    @single_threaded_blas()
    def clipped(self, rows: Indices, cells: Mask, progress: Progress | None = None) -> Floats:
        """The rows' values, with the marked numbers moved inward until they are not flagged."""
        return clip(self, np.asarray(rows, np.int64), cells, progress or Progress())

    def model_without(self, rows: Indices) -> Model:
        """For judging other values in these rows, where a row was scored without itself."""
        values = self.model.inputs.table.values
        rows = np.unique(rows)
        most = min(_MOST_LEFT_OUT, len(values) // 4)
        rows = rows[np.argsort(-self.scores[rows], kind="stable")[:most]]
        if not len(rows) or not self.model.inputs.fits_itself:
            return self.model
        is_fair = np.allclose(self.model.score(values[rows]), self.scores[rows])
        return self.model if is_fair else self.model.without(rows)

    @single_threaded_blas()
    def score(self, points: pl.DataFrame) -> Floats:
        """Of new rows, such as a grid for contours. A column that they lack counts as blank."""
        blanks = [pl.lit(None).alias(name) for name in self.columns if name not in points.schema]
        if len(blanks) == len(self.columns):
            raise StepglassError(msg("The new rows have none of the columns that were checked."))
        values = to_matrix_like(points.with_columns(blanks), self.model.inputs.table).values
        return score_in_pieces(
            lambda rows: self.model.score(values[rows]), values.shape, Progress()
        )

    @cached_property
    def trace(self) -> Steps:
        """Where the steps follow one row, it is the strangest."""
        return self.trace_of(int(self.scores.argmax()))

    def trace_of(self, row: int) -> Steps:
        verdict = counted(
            "{n:,} row of {rows:,} scores above {threshold:.3g} and is flagged.",
            "{n:,} rows of {rows:,} score above {threshold:.3g} and are flagged.",
            int(self.flags.sum()),
            rows=len(self.scores),
            threshold=self.threshold,
        )
        return Steps((*self.model.steps(row), Step("flags", verdict, {"flags": self.flags})))
