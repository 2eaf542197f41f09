"""A table's columns as numbers for a model, scaled by the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.tables.matrix import to_matrix
from engine.tables.modelling.data import Data
from engine.tables.modelling.scaler import mean_and_deviation, standardised

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

MOST_COLUMNS, MOST_LABELS = 200, 20
_FURTHEST = 6  # standard deviations
LARGEST = 1e100  # beyond it, sums of squares overflow


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN is a gap
    names: list[str]
    notes: list[Message]


def as_data(sample: pl.DataFrame) -> Data:
    """As if it had been read from a file."""
    return Data(sample, pl.int_range(1, sample.height + 1, eager=True), sample.columns)


def some_rows(rows: Rows, most: int, seed: int) -> tuple[Rows, list[Message]]:
    if len(rows) <= most:
        return rows, []
    note = msg("A random {most:,} of the {n:,} rows are used.", most=most, n=len(rows))
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False)), [note]


def split(rows: Rows, seed: int | Sequence[int], one_in: int = 4) -> tuple[Rows, Rows]:
    """The training rows, and the one in so many that are held out."""
    order, held = np.random.default_rng(seed).permutation(rows), max(len(rows) // one_in, 1)
    return order[held:], order[:held]


def _columns_of(frame: pl.DataFrame, name: str) -> list[tuple[str, Floats]]:
    """A category gives a column of 0 and 1 for each common label but the commonest."""
    matrix = to_matrix(frame, [name])
    raw, labels = matrix.values[:, 0], matrix.categories[0]
    values = np.where(np.abs(raw) < LARGEST, raw, np.nan)
    known = values[~np.isnan(values)]
    if not len(known) or not np.ptp(known):
        return []
    if labels is None:
        return [(name, values)]
    codes = np.argsort(-np.bincount(known.astype(int)), kind="stable")[1 : MOST_LABELS + 1]
    return [
        (f"{name} = {labels[code]}", np.where(np.isnan(values), np.nan, values == code))
        for code in codes.tolist()
    ]


def _all_columns(
    frame: pl.DataFrame, names: Sequence[str], most: int, progress: Progress
) -> list[tuple[str, Floats]]:
    """None that is constant. It stops once there are more than `most`."""
    found: list[tuple[str, Floats]] = []
    for name in names:
        progress.check()
        found += _columns_of(frame, name) if len(found) <= most else []
    if not found:
        raise StepglassError(
            msg("No input column varies. Choose a number or a category besides the target.")
        )
    return found


def encoded(
    frame: pl.DataFrame, names: Sequence[str], most: int, progress: Progress
) -> tuple[Floats, list[str]]:
    """All of the columns, or a refusal."""
    found = _all_columns(frame, names, most, progress)
    if len(found) > most:
        raise StepglassError(
            msg(
                "This lab takes up to {most:,} columns, counting one for each label of a "
                "category. Keep fewer in the Tables tab.",
                most=most,
            )
        )
    return np.column_stack([own for _, own in found]), [name for name, _ in found]


def numbers_of(frame: pl.DataFrame, columns: Sequence[str]) -> Numbers:
    """The first so many of the columns, with notes."""
    found = _all_columns(frame, columns, MOST_COLUMNS, Progress())
    table, notes = np.column_stack([own for _, own in found[:MOST_COLUMNS]]), list[Message]()
    if len(found) > MOST_COLUMNS:
        notes.append(msg("Only the first {n} columns are used.", n=MOST_COLUMNS))
    if gaps := int(np.isnan(table).sum()):
        notes.append(
            counted(
                "{n} gap takes its column’s mean.", "{n:,} gaps take their column’s mean.", gaps
            )
        )
    return Numbers(table, [name for name, _ in found[:MOST_COLUMNS]], notes)


def centre_and_scale(training: Floats, standardise: bool = True) -> tuple[Floats, Floats]:
    centre, spread = mean_and_deviation(training)
    return centre, np.where(standardise & (spread > 1e-14 * np.abs(centre)), spread, 1.0)


def scaled(values: Floats, training: Floats, standardise: bool = True) -> Floats:
    """Gaps become 0, which is the mean."""
    centre, scale = centre_and_scale(training, standardise)
    return np.asarray(np.nan_to_num((values - centre) / scale))


def tamed(values: Floats, training: Floats) -> Floats:
    """Standardised, and cut off where one typo would outweigh all the other rows."""
    return standardised(values, training).clip(-_FURTHEST, _FURTHEST)


def left_out(used: int, rows: int) -> list[Message]:
    note = msg(
        "{used:,} of {rows:,} rows are used. The rest lack a target or are past the limit.",
        used=used,
        rows=rows,
    )
    return [note] if used < rows else []
