"""`impute`: from a table with gaps to a filled one, with the record of how it was filled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, cast

import numpy as np
import polars as pl

from engine.core.blas import single_threaded_blas
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import method_named
from engine.core.progress import Progress
from engine.core.trace import Trace
from engine.imputation.cells import Cells, Rows, column_named, gap_rows, with_all_cells, with_cells
from engine.imputation.columns import Column, model_columns
from engine.imputation.filling import Explanation, Filling, Step, Unfilled
from engine.imputation.mice import fill_by_mice
from engine.imputation.neighbours import fill_from_neighbours
from engine.imputation.parameters import (
    ByColumnParameters,
    ConstantParameters,
    FillParameters,
    KnnParameters,
    MiceParameters,
    Rule,
)
from engine.imputation.rules import RULES, fill_by_rules
from engine.tables.roles import Role, role_of

METHODS: Mapping[str, FillParameters] = {
    **{rule: FillParameters() for rule in RULES},
    "constant": ConstantParameters(),
    "by_column": ByColumnParameters(),
    "knn": KnnParameters(),
    "mice": MiceParameters(),
}
"""Each method's default settings."""

DEFAULT_METHOD = "mice"


@dataclass(frozen=True, eq=False)
class Imputation:
    source: pl.DataFrame  # with its gaps
    method: str
    parameters: FillParameters
    filled: Mapping[str, Rows]  # by column; only those in which something was filled
    unfilled: tuple[Unfilled, ...]  # every gap that is left
    notes: tuple[Message, ...]
    _filling: Filling

    @property
    def trace(self) -> Trace[Step]:
        return self._filling.trace

    @cached_property
    def frame(self) -> pl.DataFrame:
        return with_all_cells(
            self.source, {name: self._filling.cells[name] for name in self.filled}
        )

    def cells(self, name: str) -> Cells:
        """A column's fills as `frame` has them, without making a second table."""
        rows, source = self.filled[name], column_named(self.source, name)
        return Cells(rows, with_cells(source, self._filling.cells[name]).gather(rows))

    @cached_property
    def marks(self) -> pl.DataFrame:
        """The table's shape, and true where a cell was filled."""
        marks = {name: np.zeros(self.source.height, np.bool_) for name in self.source.columns}
        for name, rows in self.filled.items():
            marks[name][rows] = True
        return pl.DataFrame(marks)

    @property
    def explainer(self) -> Callable[[int, str], Explanation]:
        """Like `explain`, but unchecked, and it does not keep the filled table in memory."""
        return self._filling.explain

    def explain(self, row: int, column: str) -> Explanation:
        """The donors or the model behind a filled cell. Rows count from 0."""
        if column not in self.filled or self._filling.cells[column].place_of(row) is None:
            raise StepglassError(
                msg("“{name}” was not filled in row {row:,}.", name=column, row=row + 1)
            )
        return self._filling.explain(int(row), column)


def impute(
    frame: pl.DataFrame,
    method: str = DEFAULT_METHOD,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Imputation:
    """Fill the gaps. `settings` are fields of the method's model in `METHODS`."""
    parameters = parameters_for(method, settings)
    names = parameters.columns
    if isinstance(parameters, ByColumnParameters):
        names = _ruled_columns(parameters)
    columns = model_columns(frame, names, progress=progress)
    filling = fill(frame, columns, method, parameters, progress or Progress())

    cells = {name: each for name, each in filling.cells.items() if len(each.rows)}
    for each in cells.values():
        each.rows.setflags(write=False)
    filled = MappingProxyType({name: each.rows for name, each in cells.items()})
    unfilled = [each for each in filling.failures if len(each.rows)]
    explained = {each.column for each in unfilled}
    gaps = {each.name: each.gaps for each in columns}
    for name in frame.columns:
        rows = gaps[name] if name in gaps else gap_rows(frame[name])
        done = filled.get(name, rows[:0])
        if name not in explained and len(rows) > len(done):
            reason = _why_left(frame[name], names is None or name in names, columns)
            unfilled.append(Unfilled(name, np.setdiff1d(rows, done), reason))
    notes = filling.notes + tuple(
        msg("The infinite values in “{name}” were kept, but not learnt from.", name=each.name)
        for each in columns
        if each.has_infinities
    )
    return Imputation(frame, method, parameters, filled, tuple(unfilled), notes, filling)


def parameters_for(method: str, settings: Mapping[str, Any]) -> FillParameters:
    return method_named(method, METHODS).changed(**settings)


@single_threaded_blas()
def fill(
    frame: pl.DataFrame,
    columns: list[Column],
    method: str,
    parameters: FillParameters,
    progress: Progress,
) -> Filling:
    """A method's values, not yet written into the table."""
    by_name = {each.name: each for each in columns}
    if isinstance(parameters, KnnParameters | MiceParameters):
        if not any(len(each.gaps) for each in columns):
            return fill_by_rules(frame, by_name, {}, {}, parameters, progress)
        if isinstance(parameters, KnnParameters):
            return fill_from_neighbours(columns, parameters, progress)
        return fill_by_mice(columns, parameters, progress)
    if isinstance(parameters, ByColumnParameters):
        rules = {name: parameters.rules[name] for name in _ruled_columns(parameters)}
        return fill_by_rules(frame, by_name, rules, parameters.values, parameters, progress)
    others = (each for each in frame if each.name not in by_name)
    empty = [each.name for each in others if len(gap_rows(each)) == frame.height]
    names = [*by_name, *empty] if parameters.columns is None else parameters.columns
    value = parameters.value if isinstance(parameters, ConstantParameters) else None
    rules, values = dict.fromkeys(names, cast(Rule, method)), dict.fromkeys(names, value)
    return fill_by_rules(frame, by_name, rules, values, parameters, progress)


def _ruled_columns(parameters: ByColumnParameters) -> tuple[str, ...]:
    if not parameters.rules:
        raise StepglassError(msg("Choose a rule for at least one column."))
    for name in parameters.values:
        if parameters.rules.get(name) != "constant":
            raise StepglassError(
                msg("“{name}” is given a constant, but its rule is not “constant”.", name=name)
            )
    chosen = parameters.columns
    return tuple(name for name in parameters.rules if chosen is None or name in chosen)


def _why_left(source: pl.Series, was_chosen: bool, columns: list[Column]) -> Message:
    if not was_chosen:
        return msg("The column was not chosen.")
    if any(each.name == source.name for each in columns):
        return msg("The column’s numbers are too large to calculate with.")
    return {
        Role.DATE: msg("Dates and times are filled only when their column is chosen by name."),
        Role.IDENTIFIER: msg(
            "The column looks like identifiers or free text, which are filled only when it is "
            "chosen by name."
        ),
    }.get(role_of(source), msg("The column has no value to learn from. Only a constant fills it."))
