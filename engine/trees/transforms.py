"""Ways to bend a column of numbers that keep its order."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message, msg
from engine.trees.tree import Floats

TRANSFORMS: dict[str, Message] = {
    "square": msg("Square"),
    "cube": msg("Cube"),
    "square_root": msg("Square root"),
    "logarithm": msg("Logarithm"),
    "exponential": msg("Exponential"),
    "rank": msg("Rank"),
    "linear": msg("Linear"),
}
_LARGEST_BASE, _LARGEST_EXPONENT = 1e100, 100


@dataclass(frozen=True)
class Transform:
    apply: Callable[[Floats], Floats]
    # The values that land midway between two others once all are transformed.
    middle: Callable[[Floats, Floats], Floats]
    note: Message


def fit_transform(transform: str, name: str, values: Floats) -> Transform:
    """`transform` is a key of `TRANSFORMS`, and `values` are the column's in training."""
    known = values[np.isfinite(values)]
    match transform:
        case "square":
            return _power(2, msg("“{name}” is squared.", name=name), known)
        case "cube":
            return _power(3, msg("“{name}” is cubed.", name=name), known)
        case "square_root":
            return _power(0.5, msg("“{name}” is replaced by its square root.", name=name), known)
        case "logarithm":
            return _logarithm(name, known)
        case "exponential":
            return _exponential(name, known)
        case "rank":
            return _rank(name, known)
        case "linear":
            note = msg(
                "“{name}” is halved and 10 is added, so midpoints stay midpoints.", name=name
            )
            return Transform(lambda x: x / 2 + 10, lambda low, high: low / 2 + high / 2, note)
    raise KeyError(transform)


def _power(power: float, note: Message, known: Floats) -> Transform:
    def raised(x: Floats, power: float) -> Floats:
        return np.asarray(np.copysign(np.abs(x) ** power, x))

    def middle(low: Floats, high: Floats) -> Floats:
        size = np.maximum(np.abs(low), np.abs(high))  # so that no pair overflows or vanishes
        mean = (raised(low / size, power) + raised(high / size, power)) / 2
        return np.asarray(size * raised(mean, 1 / power))

    scale = _scale(known, _LARGEST_BASE) if power > 1 else 1
    if power != 3 and (known < 0).any():
        note = msg("{done} Negative values keep their sign, so that the order stays.", done=note)
    return Transform(lambda x: raised(x / scale, power), middle, _with_scale(note, scale))


def _logarithm(name: str, known: Floats) -> Transform:
    note = msg("“{name}” is replaced by its logarithm.", name=name)
    if (least := float(known.min(initial=1))) > 0:
        return Transform(
            lambda x: np.log(np.maximum(x, np.finfo(float).smallest_subnormal)),
            lambda low, high: np.sqrt(low) * np.sqrt(high),
            note,
        )

    def apply(x: Floats) -> Floats:
        # In halves, because the distance from the least value may be too large for a float.
        half = np.maximum(x / 2 - least / 2 + 0.5, np.finfo(float).tiny)
        return np.asarray(np.log(half) + math.log(2))

    return Transform(
        apply,
        lambda low, high: (
            2 * (np.exp((apply(low) + apply(high)) / 2 - math.log(2)) + least / 2) - 1
        ),
        msg("{done} First {shift:,g} is added, to make it positive.", done=note, shift=1 - least),
    )


def _exponential(name: str, known: Floats) -> Transform:
    scale = _scale(known, _LARGEST_EXPONENT)
    return Transform(
        lambda x: np.exp(np.minimum(x / scale, 700)),
        lambda low, high: high + scale * np.log1p(np.expm1(low / scale - high / scale) / 2),
        _with_scale(msg("“{name}” is replaced by e to its power.", name=name), scale),
    )


def _rank(name: str, known: Floats) -> Transform:
    distinct, counts = np.unique(known, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2

    def apply(x: Floats) -> Floats:
        return np.interp(x, distinct, ranks)

    return Transform(
        apply,
        lambda low, high: np.interp((apply(low) + apply(high)) / 2, ranks, distinct),
        msg(
            "“{name}” is replaced by its rank among the training rows. "
            "A value between two of them gets a rank in between.",
            name=name,
        ),
    )


def _scale(known: Floats, most: float) -> float:
    largest = float(np.abs(known).max(initial=0))
    return 10.0 ** math.floor(math.log10(largest)) if largest > most else 1


def _with_scale(note: Message, scale: float) -> Message:
    if scale == 1:
        return note
    return msg(
        "{done} First it is divided by {scale:,g}, to stay in range.", done=note, scale=scale
    )
