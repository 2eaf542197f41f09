"""A grown tree with the rows that were held out, and what one step shows of it."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from engine.core.lesson import Chapter
from engine.core.messages import Message, counted, msg, numeral
from engine.trees.choosing import Parts
from engine.trees.layout import Layout
from engine.trees.parameters import GrowParameters
from engine.trees.tree import Floats, Mask, Problem, Rows, Tree
from engine.trees.wording import number

_ROWS_TO_DRAW, _POINTS_TO_DRAW = 1500, 20_001
_ROWS_TO_JUDGE = 5000


@dataclass(frozen=True, eq=False)
class Grown:
    frame: pl.DataFrame
    file_rows: pl.Series
    parameters: GrowParameters
    parts: Parts
    tree: Tree
    layout: Layout
    notes: tuple[Message, ...]
    is_painted: bool

    @property
    def problem(self) -> Problem:
        return self.tree.problem

    @cached_property
    def signature(self) -> str:
        """Hand cuts name nodes by their numbers, which hold only for this very tree."""
        shape = self.tree.column.tobytes() + self.tree.weight.tobytes()
        return blake2b(shape + self.problem.target.encode(), digest_size=8).hexdigest()

    @cached_property
    def judging_values(self) -> Floats:
        return np.asfortranarray(self.problem.inputs.values[self.judging_rows])

    @property
    def judging_rows(self) -> Rows:
        """Never the test rows: whoever watches them while pruning lets them choose."""
        rows = self.parts.validation if len(self.parts.validation) else self.parts.train
        return rows[:: 1 + len(rows) // _ROWS_TO_JUDGE]

    @property
    def drawn_rows(self) -> Rows:
        """The training rows. Painted points are all drawn, or some would seem not to take."""
        rows = np.arange(len(self.problem.answers)) if self.is_painted else self.parts.train
        return rows[:: 1 + len(rows) // (_POINTS_TO_DRAW if self.is_painted else _ROWS_TO_DRAW)]

    @property
    def measure(self) -> Message:
        return msg("RMS error") if self.problem.classes is None else msg("error")

    @property
    def error_title(self) -> Message:
        return msg("Error (RMSE)") if self.problem.classes is None else msg("Error, %")

    def as_shown(self, errors: ArrayLike) -> Floats:
        """In per cent; or in the target's own unit, which is the root of a mean squared error."""
        own = np.asarray(errors, np.float64)
        return np.sqrt(np.maximum(own, 0)) if self.problem.classes is None else 100 * own

    def error_text(self, error: float) -> str:
        if np.isnan(error):
            return "–"
        is_number = self.problem.classes is None
        return number(float(self.as_shown(error))) if is_number else numeral(error, ".1%")


@dataclass(frozen=True, eq=False)
class Scene(Chapter):
    tree: Tree
    layout: Layout
    closed: Mask
    lit: int | None = None
    weakness: Floats | None = None  # from 0 to 1 for a shaded node, else NaN
    unreached: Mask | None = None


def leaf_count(leaves: int) -> Message:
    return counted("{n:,} leaf", "{n:,} leaves", int(leaves))


def named(question: str) -> Message:
    return msg("“{question}”", question=question if len(question) < 34 else question[:32] + "…")
