"""Pairs of rows that should be near each other, or far apart."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg

Pairs = NDArray[np.int64]
"""Each row is two row numbers, then 1 for similar or 0 for dissimilar."""


def draw_pairs(classes: NDArray[np.int64], count: int, seed: int) -> Pairs:
    """By turns from one class and from two, at random. A pair may come up twice."""
    random, order = np.random.default_rng(seed), np.argsort(classes, kind="stable")
    ranked = classes[order]
    starts = ranked.searchsorted(ranked)
    sizes = ranked.searchsorted(ranked, "right") - starts
    if not len(classes) or sizes[0] == len(classes) or sizes.max() < 2:
        raise StepglassError(
            msg("To draw pairs, there must be two classes or more, and two rows that share one.")
        )
    similar = np.arange(count) % 2 == 0
    firsts = np.where(
        similar,
        random.choice(np.flatnonzero(sizes > 1), count),
        random.integers(len(classes), size=count),
    )
    start, size = starts[firsts], sizes[firsts]
    # Count on from the row round its class, or from the end of its class round all the others.
    onward = random.integers(np.where(similar, size - 1, len(classes) - size))
    seconds = np.where(
        similar,
        start + (firsts - start + 1 + onward) % size,
        (start + size + onward) % len(classes),
    )
    return np.column_stack([order[firsts], order[seconds], similar])


def checked_pairs(pairs: ArrayLike, rows: int) -> Pairs:
    try:
        given = np.asarray(pairs, np.float64)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.ndim != 2 or given.shape[1] != 3 or not len(given):
        raise StepglassError(msg("Give one pair or more, each as (row, row, similar)."))
    if not ((given >= 0) & (given < (rows, rows, 2)) & (given == given.round())).all():
        raise StepglassError(
            msg(
                "A pair is two rows from 0 to {last:,}, then 1 for similar or 0 for dissimilar.",
                last=rows - 1,
            )
        )
    return given.astype(np.int64)
