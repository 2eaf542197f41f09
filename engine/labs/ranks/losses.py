"""The rank of the true class, the loss that α gives it, and two surrogates to train on."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Whole = NDArray[np.intp]

MARGIN = 1.0


def true_ranks(scores: Floats, labels: Whole) -> Whole:
    """1 plus the number of classes scored strictly higher."""
    own = scores[np.arange(len(labels)), labels]
    return np.asarray(1 + (scores > own[:, None]).sum(axis=1))


def rank_loss(alpha: Floats, ranks: Whole) -> Floats:
    """α₁ + … + α_(rank−1). There is one α fewer than there are classes."""
    return np.concatenate([[0.0], np.cumsum(alpha)])[ranks - 1]


def only(place: int, classes: int) -> Floats:
    """The α whose loss is 1 for missing the top so many, and else 0."""
    return np.asarray(np.arange(1, classes) == place, float)


def measures(ranks: Whole, top: int) -> Floats:
    """The error rate, the share that misses the top so many, and the mean rank."""
    return np.array([np.mean(ranks > 1), np.mean(ranks > top), np.mean(ranks)])


def smooth_loss(scores: Floats, labels: Whole, alpha: Floats) -> float:
    """The loss is Σ αᵢ [the i-th best rival wins]. Here a softplus, never lower, replaces [ ]."""
    gaps, _ = _gaps_to_rivals(scores, labels)
    return float(np.mean(np.logaddexp(0, gaps) @ alpha) / np.log(2))


def smooth_gradient(scores: Floats, labels: Whole, alpha: Floats) -> Floats:
    """Of `smooth_loss`, by the scores."""
    gaps, rivals = _gaps_to_rivals(scores, labels)
    pushes = (1 + np.tanh(gaps / 2)) * (alpha / (2 * np.log(2) * len(labels)))
    rows, gradient = np.arange(len(labels)), np.zeros_like(scores)
    gradient[rows[:, None], rivals] = pushes
    gradient[rows, labels] = -pushes.sum(axis=1)
    return gradient


def _gaps_to_rivals(scores: Floats, labels: Whole) -> tuple[Floats, Whole]:
    """How far each other class is ahead of the true one, the best first; and which it is."""
    rows = np.arange(len(labels))
    gaps = scores - scores[rows, labels][:, None]
    gaps[rows, labels] = -np.inf
    rivals = np.argsort(-gaps, axis=1)[:, :-1]
    return gaps[rows[:, None], rivals], rivals


def warp_draw(
    scores: Floats, labels: Whole, alpha: Floats, rng: np.random.Generator
) -> tuple[Whole, Floats]:
    """Draws rivals until one is within the margin. Gives that rival, and the weight of the pair.

    If it took N draws, about (classes − 1) / N rivals are that close. The weight is the loss of
    being behind so many, and 0 if no draw found one.
    """
    rows, others = np.arange(len(labels)), scores.shape[1] - 1
    drawn = rng.integers(others, size=(len(labels), others))
    drawn += drawn >= labels[:, None]
    is_close = scores[rows[:, None], drawn] > scores[rows, labels][:, None] - MARGIN
    first = is_close.argmax(axis=1)
    return drawn[rows, first], rank_loss(alpha, 1 + others // (first + 1)) * is_close[rows, first]


def warp_loss(scores: Floats, labels: Whole, rivals: Whole, weights: Floats) -> float:
    rows = np.arange(len(labels))
    return float(
        np.mean(weights * np.maximum(MARGIN + scores[rows, rivals] - scores[rows, labels], 0))
    )


def warp_gradient(scores: Floats, labels: Whole, rivals: Whole, weights: Floats) -> Floats:
    """Of `warp_loss`, by the scores, for what `warp_draw` gave."""
    rows, gradient = np.arange(len(labels)), np.zeros_like(scores)
    gradient[rows, rivals], gradient[rows, labels] = weights / len(labels), -weights / len(labels)
    return gradient
