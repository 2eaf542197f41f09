"""What every method is given, and what it hands back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.blame import Blame
from engine.tables.matrix import Matrix

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]
Rows = slice | Indices

FEWEST_VALUES = 3  # so that each has two others to be compared with
SMALL_TABLE = 200  # up to this many rows, each is scored by statistics computed without it
FARTHEST = 1e6  # in spreads: where an infinity counts as lying
LARGEST_VALUE = 1e100  # its square still fits a float
_CELLS_A_PIECE = 160_000


@dataclass(frozen=True, eq=False)
class Inputs:
    table: Matrix  # the rows to score
    basis: Matrix  # the rows to learn from: the table itself, or a clean reference

    @property
    def fits_itself(self) -> bool:
        return self.table is self.basis


@dataclass(frozen=True, eq=False)
class Step:
    """One frame of a trace. docs/outliers.md lists the stages and what each shows."""

    stage: str
    caption: Message
    shown: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Steps:
    steps: tuple[Step, ...]

    def __len__(self) -> int:
        return len(self.steps)

    def frame(self, step: int) -> Step:
        return self.steps[step]

    def caption(self, step: int) -> Message:
        return self.steps[step].caption


@dataclass(frozen=True, eq=False)
class Model(ABC):
    inputs: Inputs

    @abstractmethod
    def score(self, values: Floats) -> Floats:
        """Of new points, in the table's own columns and units."""

    @abstractmethod
    def blame(self, rows: Indices, threshold: float) -> Blame: ...

    @abstractmethod
    def reason(self, row: int, blame: Blame, threshold: float) -> Message:
        """That row's blame, in words."""

    @abstractmethod
    def steps(self, row: int) -> list[Step]:
        """How it was fitted, or how it treats this row."""

    def cell_scores(self, rows: Rows) -> Floats | None:
        """Of the table's cells, where the method judges them one by one."""
        return None

    def score_instead(self, values: Floats, rows: Indices) -> Floats:
        """Of other values in these rows of the table."""
        return self.score(values)

    def without(self, rows: Indices) -> Self:
        """As if these rows of the table had not been learnt from. The scaling stays."""
        return self


@dataclass(frozen=True, eq=False)
class Fit:
    model: Model
    scores: Floats
    threshold: float
    notes: tuple[Message, ...] = ()


def score_in_pieces(
    score: Callable[[slice], Floats],
    shape: tuple[int, ...],
    progress: Progress,
    cells: int = _CELLS_A_PIECE,
) -> Floats:
    progress.begin(msg("Scoring the rows"))
    pieces = row_pieces(shape[0], shape[1], cells)
    found = run_pieces(score, pieces, progress)
    return found[0] if len(found) == 1 else np.concatenate([np.empty(0), *found])


def row_pieces(rows: int, cells_a_row: int, cells: int = _CELLS_A_PIECE) -> list[slice]:
    """A few rows at a time, so that memory stays bounded and Cancel is prompt."""
    size = max(16, cells // max(cells_a_row, 20))
    return [slice(start, start + size) for start in range(0, rows, size)]


def column_pieces(places: Indices, rows: int, cells: int) -> list[Indices]:
    size = max(cells // rows, 1)
    return [places[start : start + size] for start in range(0, len(places), size)]


def finite(values: Floats) -> Floats:
    """The values that statistics can be computed from."""
    if len(values) and values.min() > -LARGEST_VALUE and values.max() < LARGEST_VALUE:
        return values
    return values[np.isfinite(values)].clip(-LARGEST_VALUE, LARGEST_VALUE)


def draw_rows(rows: int, most: int, seed: int) -> Indices:
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def take_rows(values: Floats, rows: Indices) -> Floats:
    """Of rows in rising order. Each column stays in one piece in memory."""
    return values if len(rows) == len(values) else values.T.take(rows, axis=1).T


def sample_notes(used: int, rows: int) -> tuple[Message, ...]:
    note = counted(
        "Fitted on a random sample of {n:,} row out of {rows:,}. Every row is scored.",
        "Fitted on a random sample of {n:,} rows out of {rows:,}. Every row is scored.",
        used,
        rows=rows,
    )
    return (note,) if used < rows else ()
