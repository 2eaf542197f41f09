"""A vector for each user, from the vectors of the items that the user chose.

An interaction log is two arrays of equal length: the number of the user, and of the item.
"""

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Flags = NDArray[np.bool_]

_DRAWS = 8  # of a negative, before giving it up: a user may have chosen nearly everything
_NUMBERS_AT_ONCE = 2**17  # so that a batch stays in the processor's cache


def marked(users: Places, items: Places, shape: tuple[int, int]) -> Flags:
    """Users by items: True for each pair in the log."""
    flags = np.zeros(shape, bool)
    flags[users, items] = True
    return flags


def sample_negatives(
    users: Places, seen: Flags, each: int, random: np.random.Generator
) -> tuple[Places, Places]:
    """For every interaction, so many random items that its user has not chosen."""
    users = np.repeat(users, each)
    items, open_places = np.zeros_like(users), np.arange(len(users))
    for _ in range(_DRAWS):
        items[open_places] = random.integers(seen.shape[1], size=len(open_places))
        open_places = open_places[seen[users[open_places], items[open_places]]]
    return np.delete(users, open_places), np.delete(items, open_places)


def als_step(
    vectors: Floats,
    users: Places,
    items: Places,
    labels: Floats,
    count: int,
    penalty: float,
    progress: Progress | None = None,
) -> Floats:
    """u = (XᵀX + λI)⁻¹ Xᵀy for each of `count` users, where X holds the user's item vectors.

    Users with about as many rows are solved together. Rows of zeros make them equally long, and
    change neither XᵀX nor Xᵀy.
    """
    size = vectors.shape[1]
    order, lengths = np.argsort(users, kind="stable"), np.bincount(users, minlength=count)
    starts, padded = np.cumsum(lengths) - lengths, np.vstack([vectors, np.zeros(size)])
    items, labels = np.append(items[order], len(vectors)), np.append(labels[order], 0)
    answers, waiting = np.zeros((count, size)), np.argsort(-lengths)[: np.count_nonzero(lengths)]
    while len(waiting):
        if progress:
            progress.check()
        longest = lengths[waiting[0]]
        batch, waiting = np.split(waiting, [1 + _NUMBERS_AT_ONCE // (max(longest, size) * size)])
        places = np.arange(longest)
        rows = np.where(places < lengths[batch, None], starts[batch, None] + places, -1)
        x, y = padded.take(items[rows], axis=0), labels[rows, None]
        gram = x.mT @ x + penalty * np.eye(size)
        answers[batch] = np.linalg.solve(gram, x.mT @ y)[..., 0]
    return answers


def decay_weights(users: Places, times: Floats, half_life: float) -> Floats:
    """1 for a user's latest interaction, and half as much for each half-life before it."""
    latest = np.full(users.max() + 1, -np.inf)
    np.maximum.at(latest, users, times)
    return np.asarray(0.5 ** ((latest[users] - times) / half_life))


def pooled(rows: Floats, users: Places, count: int, how: str) -> Floats:
    """The "sum", "mean", "max" or "min" of each user's rows, column by column; 0 without any."""
    reduction = {"sum": np.add, "mean": np.add, "max": np.maximum, "min": np.minimum}[how]
    order, lengths = np.argsort(users, kind="stable"), np.bincount(users, minlength=count)
    answers, starts = np.zeros((count, rows.shape[1])), np.cumsum(lengths) - lengths
    answers[lengths > 0] = reduction.reduceat(rows[order], starts[lengths > 0])
    return answers / np.maximum(lengths, 1)[:, None] if how == "mean" else answers


def unit_length(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 1e-12, lengths, 1))
