"""For labs that predict yes or no: the table as numbers, and its columns as inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, numeral
from engine.core.progress import Progress
from engine.labs.numbers import LARGEST, some_rows
from engine.tables.matrix import Matrix, to_matrix
from engine.tables.modelling.data import Data
from engine.tables.modelling.scaler import standardised
from engine.tables.modelling.target import Floats

Flags = NDArray[np.bool_]
Places = NDArray[np.intp]

FEWEST_ROWS, MOST_ROWS, MOST_COLUMNS, MOST_LABELS = 20, 20_000, 60, 12
SEEDS, HELD_OUT = 5, 3  # one row in so many
_WORDS_FOR_YES = ("1", "yes", "true", "y", "да")


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Floats]  # NaN is a gap
    labels: dict[str, list[str]]  # of the categories, behind their codes 0, 1…
    file_rows: Places
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.file_rows)

    def words(self, name: str, value: float) -> str:
        if np.isnan(value):
            return "–"
        return self.labels[name][int(value)] if name in self.labels else numeral(value, ",.10g")

    def outcomes(self, name: str) -> dict[str, float]:
        """A column's values by name, the likeliest to mean yes first. None if it has many."""
        column = self.columns[name]
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        if len(values) > MOST_LABELS:
            return {}
        named = [(self.words(name, each), each) for each in values[counts.argsort(kind="stable")]]
        return dict(sorted(named, key=lambda each: each[0].casefold() not in _WORDS_FOR_YES))

    def possible_outcomes(self) -> list[str]:
        """The columns of few values that are filled in often enough."""
        return [
            name
            for name, column in self.columns.items()
            if self.outcomes(name) and (~np.isnan(column)).sum() >= FEWEST_ROWS
        ]

    def is_yes(self, name: str, label: str) -> Floats:
        """1, 0, or NaN for a gap."""
        column = self.columns[name]
        return np.where(np.isnan(column), np.nan, column == self.outcomes(name)[label])


def table_of(data: Data, progress: Progress) -> Table:
    """The columns that vary, and no more rows and columns than the limits."""
    height, notes = data.frame.height, list(data.notes)
    if height < FEWEST_ROWS:
        raise StepglassError(
            msg("Too few rows to hold some out: {n}. Open a table of 20 or more.", n=height)
        )
    rows, sampled = some_rows(np.arange(height), MOST_ROWS, 0)
    notes += sampled
    names = data.usable
    if len(names) > MOST_COLUMNS:
        names = [*names[: MOST_COLUMNS - 5], *names[-5:]]  # the answer tends to come last
        notes.append(msg("Only the first 55 and the last 5 columns are used."))
    columns, labels = {}, {}
    for name in names:
        progress.check()
        matrix: Matrix = to_matrix(data.frame[name].to_frame()[rows], [name])
        column = np.where(np.abs(matrix.values[:, 0]) < LARGEST, matrix.values[:, 0], np.nan)
        if len(np.unique(column[~np.isnan(column)])) > 1:
            columns[name] = column
            if (own := matrix.categories[0]) is not None:
                labels[name] = [str(each) for each in own]
    if len(columns) < 2:
        raise StepglassError(
            msg(
                "This lab needs two columns of numbers or categories that vary. Open another table."
            )
        )
    return Table(columns, labels, data.file_rows.to_numpy()[rows].astype(np.intp), tuple(notes))


def commonest(column: Floats) -> Floats:
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return values[np.argsort(-counts, kind="stable")][:MOST_LABELS]


def encoded(table: Table, names: Sequence[str], training: Places) -> tuple[Floats, list[str]]:
    """Standardised by the training rows, so 0 is typical and fills a gap; and whose each is."""
    parts, owners = list[Floats](), list[str]()
    for name in names:
        column = table.columns[name]
        if name in table.labels:
            own = [(column == code).astype(float) for code in commonest(column[training])]
        else:
            own = [column]
        parts += own
        owners += [name] * len(own)
    values = np.column_stack(parts or [np.zeros(len(table))])
    values = standardised(values, values[training]).clip(-1e6, 1e6)
    varying = np.flatnonzero(values.any(axis=0)).tolist()
    if not varying:
        return np.zeros((len(table), 1)), [""]
    return values[:, varying], [owners[each] for each in varying]
