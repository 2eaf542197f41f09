"""A table's columns as numbers for a linear method, scaled by the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.tables.matrix import to_matrix

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

MOST_COLUMNS, MOST_LABELS = 200, 20
_LARGEST = 1e100  # beyond it, sums of squares overflow


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN is a gap
    names: list[str]
    notes: list[Message]


def some_rows(rows: Rows, most: int, seed: int) -> tuple[Rows, list[Message]]:
    if len(rows) <= most:
        return rows, []
    note = msg("A random {most:,} of the {n:,} rows are used.", most=most, n=len(rows))
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False)), [note]


def split(rows: int, seed: int, run: int) -> tuple[Rows, Rows]:
    """The training rows, and the quarter that is held out."""
    order = np.random.default_rng([seed, run]).permutation(rows)
    return order[max(rows // 4, 1) :], order[: max(rows // 4, 1)]


def numbers_of(frame: pl.DataFrame, columns: Sequence[str]) -> Numbers:
    """A category gives a column of 0 and 1 for each common label but the commonest."""
    matrix, found = to_matrix(frame, columns), list[tuple[str, Floats]]()
    for name, raw, labels in zip(matrix.names, matrix.values.T, matrix.categories, strict=True):
        values = np.where(np.abs(raw) < _LARGEST, raw, np.nan)
        known, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if len(known) < 2:
            continue
        if labels is None:
            found.append((name, values))
            continue
        for code in known[np.argsort(-counts, kind="stable")][1 : MOST_LABELS + 1]:
            own = np.where(np.isnan(values), np.nan, values == code)
            found.append((f"{name} = {labels[int(code)]}", own))
    if not found:
        raise StepglassError(msg("None of the chosen columns varies. Choose others."))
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
    known = np.maximum((~np.isnan(training)).sum(axis=0), 1)
    centre = np.nansum(training, axis=0) / known
    spread = np.sqrt(np.nansum((training - centre) ** 2, axis=0) / known)
    return centre, np.where(standardise & (spread > 1e-14 * np.abs(centre)), spread, 1.0)


def scaled(values: Floats, training: Floats, standardise: bool = True) -> Floats:
    """Gaps become 0, which is the mean."""
    centre, scale = centre_and_scale(training, standardise)
    return np.asarray(np.nan_to_num((values - centre) / scale))
