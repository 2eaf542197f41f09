"""A table's columns as numbers that a network or a linear model can take."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tables.matrix import to_matrix
from engine.tables.modelling.target import Floats

Rows = NDArray[np.intp]

_MOST_LABELS = 12
_FURTHEST = 6  # standard deviations; one typo would otherwise outweigh all the other rows


def encoded(
    frame: pl.DataFrame, names: Sequence[str], most: int, progress: Progress
) -> tuple[Floats, list[str]]:
    """A column for each number and each common label, but none that is constant. NaN is a gap."""
    found: dict[str, Floats] = {}
    for name in names:
        progress.check()
        matrix = to_matrix(frame, [name])
        values, labels = matrix.values[:, 0], matrix.categories[0]
        known = np.abs(values) < 1e100
        if not known.any() or not np.ptp(values[known]):
            continue
        if labels is None:
            found[name] = np.where(known, values, np.nan)
        else:
            commonest = np.argsort(-np.bincount(values[known].astype(int)), kind="stable")
            for code in commonest[: 1 if len(labels) == 2 else _MOST_LABELS].tolist():
                found[f"{name} = {labels[code]}"] = np.where(known, values == code, np.nan)
        if len(found) > most:
            raise StepglassError(
                msg(
                    "This lab takes up to {most:,} columns, counting one for each label of a "
                    "category. Keep fewer in the Tables tab.",
                    most=most,
                )
            )
    if not found:
        raise StepglassError(
            msg("No input column varies. Choose a number or a category besides the target.")
        )
    return np.column_stack(list(found.values())), list(found)


def standardised(values: Floats, like: Floats) -> Floats:
    """By the means and deviations of `like`, the training rows. A gap becomes the mean."""
    known = np.maximum(np.isfinite(like).sum(axis=0), 1)
    means = np.nansum(like, axis=0) / known
    spreads = np.sqrt(np.nansum((like - means) ** 2, axis=0) / known)
    spreads[spreads <= 1e-12 * np.abs(means)] = np.inf  # constant there, so it teaches nothing
    scaled: Floats = np.nan_to_num((values - means) / spreads).clip(-_FURTHEST, _FURTHEST)
    return scaled
