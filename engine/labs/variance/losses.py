"""Three losses: one finds the mean, one the median, and one the mean and the variance."""

from collections.abc import Callable

import numpy as np

from engine.labs.network import Array
from engine.tables.modelling.target import Floats

_MOST_LOG_PRECISION = 10  # keeps exp finite where a few rows can be fitted exactly


def squared(guess: float, values: Floats) -> float:
    return float(((guess - values) ** 2).mean())


def squared_slope(guess: float, values: Floats) -> float:
    """A row pulls in proportion to its distance, so the pulls balance at the mean."""
    return float(2 * (guess - values).mean())


def absolute(guess: float, values: Floats) -> float:
    return float(np.abs(guess - values).mean())


def absolute_slope(guess: float, values: Floats) -> float:
    """Every row pulls alike, so the pulls balance at the median."""
    return float(np.sign(guess - values).mean())


def downhill(slope: Callable[[float, Floats], float], values: Floats, steps: int) -> Floats:
    """Guesses that close in on the least loss: each keeps the half into which the loss falls."""
    low, high, guesses = float(values.min()), float(values.max()), []
    for _ in range(steps):
        guesses.append(guess := (low + high) / 2)
        rise = slope(guess, values)
        low, high = guess if rise <= 0 else low, guess if rise >= 0 else high
    return np.array(guesses)


def mean_and_precision(outputs: Array) -> tuple[Array, Array]:
    """What a network's two outputs stand for. The precision is 1 / variance."""
    bounded = _MOST_LOG_PRECISION * np.tanh(outputs[..., 1] / _MOST_LOG_PRECISION)
    return outputs[..., 0], np.exp(bounded)


def gaussian_loss(outputs: Array, targets: Array) -> tuple[Array, Array]:
    """−log of the Gaussian likelihood, less its constant: ½ (τ (y − mean)² − log τ)."""
    mean, precision = mean_and_precision(outputs)
    miss, log_precision = mean - targets, np.log(precision)
    surprise = precision * miss**2
    by_second = 0.5 * (surprise - 1) * (1 - (log_precision / _MOST_LOG_PRECISION) ** 2)
    slopes = np.stack([precision * miss, by_second], axis=-1) / targets.shape[1]
    return 0.5 * (surprise - log_precision).mean(axis=1), slopes
