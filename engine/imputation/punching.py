"""Making gaps on purpose, so that the truth behind them is known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed
from engine.imputation.cells import Numbers, Rows
from engine.imputation.columns import Column, model_columns
from engine.tables.roles import unnamed

GAP_KINDS = {
    "completely_random": msg(
        "Every cell is as likely to be missing as any other (MCAR), as when a sample is dropped. "
        "The rows that are left still stand for the whole table."
    ),
    "given_others": msg(
        "Whether a cell is missing depends on another, known column (MAR), as when older people "
        "skip a question. A mean is biased, but methods that use that column can mend it."
    ),
    "not_random": msg(
        "Whether a cell is missing depends on its own value (MNAR), as when high earners hide "
        "their pay. The table alone cannot reveal this, and every method stays biased."
    ),
}
KIND_NAMES = {
    "completely_random": msg("Completely random"),
    "given_others": msg("Random given other columns"),
    "not_random": msg("Not random"),
}
_STEEPNESS = 4  # the largest value is e⁴ times as likely to go as the smallest


class PunchParameters(Parameters):
    kind: Annotated[
        Literal["completely_random", "given_others", "not_random"],
        Ask(
            msg("Kind of gap"),
            msg("What decides which cells are hidden."),
            choices=KIND_NAMES,
        ),
    ] = "completely_random"
    share: Annotated[
        float,
        Field(ge=0.001, le=0.9),
        Ask(msg("Share hidden"), msg("Of each column’s known cells."), step=0.05),
    ] = 0.1
    targets: tuple[str, ...] | None = None  # the columns to hide cells in; None: all
    cause: str | None = None  # for "given_others"; it gets no gaps itself
    seed: Seed = 0


@dataclass(frozen=True, eq=False)
class Punched:
    frame: pl.DataFrame
    hidden: Mapping[str, Rows]
    cause: str | None


def punch_gaps(frame: pl.DataFrame, **settings: Any) -> Punched:
    """Hide known cells. `settings` are fields of `PunchParameters`."""
    parameters = PunchParameters.checked(settings)
    random = np.random.default_rng(parameters.seed)
    targets = model_columns(frame, parameters.targets)
    cause = _cause(frame, targets, parameters) if parameters.kind == "given_others" else None
    hidden = {}
    for column in targets:
        known = column.known()
        if len(known) < 2 or (cause is not None and cause.name == column.name):
            continue
        # The largest of these keys are a draw without replacement, by each cell's odds.
        keys = random.gumbel(size=len(known))
        if parameters.kind != "completely_random":
            keys += _STEEPNESS * _standing((cause or column).values[known])
        count = min(max(round(parameters.share * len(known)), 1), len(known) - 1)
        hidden[column.name] = np.sort(known[np.argpartition(keys, -count)[-count:]])
    if not hidden:
        raise StepglassError(msg("The table has too few known numbers or categories to hide any."))
    blanked = (_blanked(frame[name], rows) for name, rows in hidden.items())
    return Punched(frame.with_columns(blanked), hidden, cause.name if cause else None)


def _cause(frame: pl.DataFrame, targets: list[Column], parameters: PunchParameters) -> Column:
    """Unless one is named: the fullest column, and if possible one that is no target."""
    named = None if parameters.cause is None else [parameters.cause]
    varied = [each for each in model_columns(frame, named) if each.low < each.high]
    if not varied:
        raise StepglassError(msg("This kind of gap needs another column whose values vary."))
    punched = {each.name for each in targets}
    return min(varied, key=lambda each: (each.name in punched, len(each.unknown), each.is_category))


def _standing(values: Numbers) -> Numbers:
    """From 0 for the smallest to 1 for the largest; an unknown value stands in the middle."""
    series = pl.Series(values, nan_to_null=True)
    return ((series.rank() - 0.5) / max(series.count(), 1)).fill_null(0.5).to_numpy()


def _blanked(column: pl.Series, rows: Rows) -> pl.Series:
    order = pl.int_range(len(column), eager=True).scatter(rows, None)
    return unnamed(column).gather(order).alias(column.name)
