"""The rows and classes to learn from, and the α that the user edits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.controls import Cells, Choice, Columns, Control
from engine.labs.lab import Given, cell_number
from engine.labs.numbers import numbers_of, some_rows
from engine.labs.ranks import sample
from engine.labs.ranks.losses import Floats, Whole
from engine.labs.ranks.settings import RankSettings
from engine.tables.modelling.data import Data

MOST_ROWS, MOST_CLASSES = 5000, 1000
_FEWEST_ROWS, _FEWEST_CLASSES = 8, 3
PRESETS = {
    "falling": (("1", "1/i"),),
    "first": (("1", "1"), ("2", "0")),
    "top": (("1", "0"), ("m", "1"), ("m+1", "0")),
    "equal": (("1", "1"),),
}


@dataclass(frozen=True, eq=False)
class Task:
    values: Floats  # NaN is a gap
    labels: Whole
    classes: Sequence[str]
    columns: Sequence[str]
    row_numbers: Whole
    controls: Sequence[Control] = ()
    notes: Sequence[Message] = ()


def task_of(given: Given, settings: RankSettings, progress: Progress) -> Task:
    if data := given.table("table", progress):
        return _of_table(data, given, settings.seed)
    values, labels = sample.generated(settings.classes, settings.seed)
    classes = [tr("class {n}", n=each + 1) for each in range(settings.classes)]
    columns = [f"x{each + 1}" for each in range(sample.COLUMNS)]
    return Task(values, labels, classes, columns, np.arange(1, len(labels) + 1))


def _of_table(data: Data, given: Given, seed: int) -> Task:
    frame, sizes = data.frame, {}
    for column in (each.drop_nulls() for each in frame):
        is_fraction = column.dtype.is_float() and (column % 1 != 0).any()
        is_label = not (is_fraction or column.dtype.is_temporal() or column.dtype.is_nested())
        if is_label and _FEWEST_CLASSES <= column.n_unique() <= min(MOST_CLASSES, len(column) / 2):
            sizes[column.name] = not column.dtype.is_numeric(), column.n_unique()
    if not sizes or frame.width < 2:
        raise StepglassError(
            msg(
                "The table needs a column of {least} to {most:,} classes, with two rows a class "
                "on average, and another column to learn from.",
                least=_FEWEST_CLASSES,
                most=MOST_CLASSES,
            )
        )
    # Words are likelier to be classes than numbers are, and this lab wants many.
    guess = max(sizes, key=lambda name: sizes[name])
    if not sizes[guess][0] and data.usual_target in sizes:
        guess = data.usual_target
    target = given.choice("target", list(sizes), guess)
    others = [name for name in data.usable if name != target]
    inputs = given.columns("inputs", others, others) or others
    rows, notes = some_rows(np.flatnonzero(frame[target].is_not_null().to_numpy()), MOST_ROWS, seed)
    words = frame[target].gather(rows).cast(pl.String).to_list()
    classes, labels = np.unique(np.array(words, object), return_inverse=True)
    if len(rows) < _FEWEST_ROWS or len(classes) < _FEWEST_CLASSES:
        raise StepglassError(
            msg(
                "“{name}” needs at least {rows} rows and {least} classes. Choose another table.",
                name=target,
                rows=_FEWEST_ROWS,
                least=_FEWEST_CLASSES,
            )
        )
    numbers = numbers_of(frame[rows], inputs)
    controls = (
        Choice("target", msg("Classes"), list(sizes), target),
        Columns("inputs", msg("From"), others, inputs),
    )
    notes = [*notes, *numbers.notes, *data.notes]
    row_numbers = data.file_rows.gather(rows).to_numpy()
    return Task(
        numbers.values, labels, classes.tolist(), numbers.names, row_numbers, controls, notes
    )


def alpha_of(given: Given, weights: str, top: int, classes: int) -> tuple[Floats, Cells]:
    """Each row of the editor holds from its place until a later place's row takes over."""
    key, places, alpha = f"alpha-{weights}", np.arange(1, classes), np.zeros(classes - 1)
    cells, pieces = given.cells(key, PRESETS[weights]), []
    for number, row in enumerate(cells, 1):
        start, value = (each.replace(" ", "") for each in row)
        where = msg("Row {n} of α", n=number)
        first = {"m": top, "m+1": top + 1}.get(start) or cell_number(start, where)
        size = cell_number(value.removesuffix("/i"), where)
        if first < 1 or first % 1 or size < 0:
            raise StepglassError(
                msg("{where} needs a whole i from 1, and an α of 0 or more.", where=where)
            )
        pieces.append((first, size / places if value.endswith("/i") else size))
    for first, own in sorted(pieces, key=lambda piece: piece[0]):
        alpha = np.where(places >= first, own, alpha)
    if not alpha.any():
        raise StepglassError(
            msg(
                "Every α up to i = {n} is 0, so there is nothing to learn. Raise one.",
                n=classes - 1,
            )
        )
    new_row = str(int(max(first for first, _ in pieces)) + 10), "0"
    return alpha, Cells(
        key, msg("Your α"), (msg("From i ="), "αᵢ"), cells, new_row=new_row, most_rows=12
    )
