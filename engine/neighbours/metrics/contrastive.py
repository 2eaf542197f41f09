"""The contrastive loss of a linear map, in its two forms, and the descent on it."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_MOMENTUM = 0.7
_RIDGE = 1e-3


class Loss(NamedTuple):
    pull: float  # the similar pairs' part
    push: float  # the dissimilar pairs' part
    penalty: float


class Objective(NamedTuple):
    """The mean of y·d + (1 − y)·max(1 − d, 0), plus `penalty` · ‖M‖² / columns."""

    differences: Floats  # x − x', a row for each pair
    similar: Flags
    penalty: float

    def of_map(self, matrix: Floats) -> tuple[Loss, Floats]:
        """With d = ‖M(x − x')‖: the loss, and its gradient."""
        mapped = self.differences @ matrix.T
        distances = np.linalg.norm(mapped, axis=1)
        loss, slopes = self._loss(distances, np.sum(matrix**2))
        weights = np.divide(slopes, distances, out=np.zeros_like(slopes), where=distances > 0)
        return loss, (mapped.T * weights) @ self.differences + 2 * self._shrinking * matrix

    def of_square(self, square: Floats) -> tuple[Loss, Floats]:
        """With d = (x − x')ᵀS(x − x'). As S = MᵀM, its trace is ‖M‖²."""
        distances = np.sum(self.differences @ square * self.differences, axis=1)
        loss, slopes = self._loss(distances, np.trace(square))
        gradient = (self.differences.T * slopes) @ self.differences
        return loss, gradient + self._shrinking * np.eye(len(square))

    @property
    def _shrinking(self) -> float:
        return self.penalty / int(self.differences.shape[1])

    def _loss(self, distances: Floats, size: float) -> tuple[Loss, Floats]:
        """Also how it changes with each distance."""
        too_near, pairs = ~self.similar & (distances < 1), len(distances)
        pull, push = distances[self.similar].sum(), (1 - distances[too_near]).sum()
        loss = Loss(max(float(pull), 0) / pairs, float(push) / pairs, self._shrinking * float(size))
        return loss, (1.0 * self.similar - too_near) / pairs


def _with_eigenvalues(symmetric: Floats, change: Callable[[Floats], Floats]) -> Floats:
    values, vectors = np.linalg.eigh(symmetric)
    return np.asarray((vectors * change(values.clip(min=0))) @ vectors.T)


def nearest_semidefinite(symmetric: Floats) -> Floats:
    return _with_eigenvalues(symmetric, lambda values: values)


def matrix_root(symmetric: Floats) -> Floats:
    return _with_eigenvalues(symmetric, np.sqrt)


def descend(
    objective: Objective, spread: Floats, convex: bool, steps: int, rate: float
) -> Iterator[tuple[Floats, Loss]]:
    """The map M and its loss: for the identity, and then after each step.

    `spread` is the covariance of the rows' differences. Steps are taken in coordinates that make
    it round, or a thin direction would take thousands of them. The loss has kinks, at which a
    line search would stall, so the steps follow a schedule and the loss may rise on the way.
    """
    columns = len(spread)
    thick = matrix_root(spread + (objective.penalty + _RIDGE) / columns * np.eye(columns))
    thin = np.linalg.inv(thick)
    current, velocity = thick @ thick if convex else thick, np.zeros_like(thick)
    for step in range(steps + 1):
        if convex:
            square = thin @ current @ thin
            loss, gradient = objective.of_square(square)
            yield matrix_root(square), loss
            gradient = thin @ gradient @ thin
        else:
            loss, gradient = objective.of_map(current @ thin)
            yield current @ thin, loss
            gradient = gradient @ thin
        velocity = _MOMENTUM * velocity + gradient
        length = rate * (1 + math.cos(math.pi * step / steps)) / 2 * np.linalg.norm(current)
        move = velocity * (length / (np.linalg.norm(velocity) or 1))
        # S is M squared, and loses part of each move to the projection, so it moves further.
        current = nearest_semidefinite(current - 4 * move) if convex else current - move
