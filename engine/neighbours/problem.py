"""What is to be predicted, and from what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.neighbours.inputs import Inputs, Reader, Rows
from engine.tables.findings import some
from engine.tables.matrix import usable_columns
from engine.tables.modelling.target import Floats, plain_number, read_target


@dataclass(frozen=True, eq=False)
class Problem:
    """It holds only the rows whose answer is known, and counts them from 0."""

    frame: pl.DataFrame
    rows: Rows  # the place of each in `frame`
    target: str
    classes: tuple[str, ...] | None  # None if a number is predicted
    answers: Floats  # the number, or the place of the class
    reader: Reader
    inputs: Inputs
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Rows) -> "Problem":
        inputs = self.inputs.take(rows)
        return replace(self, rows=self.rows[rows], answers=self.answers[rows], inputs=inputs)

    def at_most(self, count: int, seed: int) -> "Problem":
        """A seeded sample of the rows, in their order."""
        if len(self) <= count:
            return self
        note = msg("This uses a sample of {n:,} of the {all:,} rows.", n=count, all=len(self))
        rows = np.sort(np.random.default_rng(seed).choice(len(self), count, replace=False))
        return replace(self.take(rows), notes=(*self.notes, note))

    def column(self, name: str) -> pl.Series:
        _require(self.frame, [name])
        return self.frame[name].gather(self.rows)

    def answer_words(self, answer: float) -> str:
        return plain_number(answer, 4) if self.classes is None else self.classes[int(answer)]


def pose(
    frame: pl.DataFrame,
    target: str,
    columns: Sequence[str] | None = None,
    task: str = "auto",
    texts: str = "auto",
) -> Problem:
    """Without `columns`, the inputs are the numbers and categories, or failing those the texts."""
    _require(frame, [target, *(columns or ())])
    classes, answers = read_target(frame[target], None if task == "auto" else task, True)
    if columns is None:
        columns = _usual_inputs(frame, target)
    names = [name for name in dict.fromkeys(columns) if name != target]
    if not names:
        raise StepglassError(msg("No column is left to predict “{name}” from.", name=target))
    reader, rows, notes = Reader.of(frame, names, texts), np.flatnonzero(~np.isnan(answers)), []
    if gaps := frame.height - len(rows):
        notes.append(
            counted(
                "{n:,} row is left out because its “{name}” is a gap.",
                "{n:,} rows are left out because their “{name}” is a gap.",
                n=gaps,
                name=target,
            )
        )
    inputs = reader.read(frame, reader.matrix)
    inputs = inputs.take(rows) if gaps else inputs
    return Problem(frame, rows, target, classes, answers[rows], reader, inputs, tuple(notes))


def _usual_inputs(frame: pl.DataFrame, target: str) -> list[str]:
    usual = [name for name in usable_columns(frame) if name != target]
    return usual or [each.name for each in frame if each.dtype == pl.String and each.name != target]


def _require(frame: pl.DataFrame, names: Sequence[str]) -> None:
    present = set(frame.columns)
    for name in names:
        if name not in present:
            raise StepglassError(
                msg(
                    "The table has no column named “{name}”. It has {has}.",
                    name=name,
                    has=some(frame.columns, 12),
                )
            )
