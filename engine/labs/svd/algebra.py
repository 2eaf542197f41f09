"""The SVD of a 2×2 matrix, the pseudoinverse, and principal components."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Obstacle = Literal["complex", "defective"]

_ROUNDING = 1e-12


def rotation(degrees: float) -> Floats:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def rotate_stretch_rotate(matrix: Floats) -> tuple[float, Floats, float]:
    """A = rotation(last) · diag(stretch) · rotation(first), as first, stretch, last.

    A matrix that mirrors has a negative second stretch, so that both turns are true rotations.
    """
    u, stretch, vt = np.linalg.svd(matrix)
    stretch[1] *= np.sign(np.linalg.det(u) * np.linalg.det(vt)) * (
        stretch[1] > _ROUNDING * stretch[0]
    )
    sign = -1 if vt[0, 0] < 0 else 1  # the shorter way round
    first = np.degrees(np.arctan2(-sign * vt[0, 1], sign * vt[0, 0]))
    last = np.degrees(np.arctan2(sign * u[1, 0], sign * u[0, 0]))
    return float(first) + 0.0, stretch + 0.0, float(last) + 0.0


def real_eigen(matrix: Floats) -> tuple[Floats, Floats] | Obstacle:
    """The eigenvalues, and the eigenvectors as columns; or why there are no two real ones."""
    (a, b), (c, d) = matrix / (np.abs(matrix).max() or 1)
    if max(abs(a - d), abs(b), abs(c)) < _ROUNDING:
        return np.diag(matrix), np.eye(2)
    discriminant = (a - d) ** 2 + 4 * b * c
    if abs(discriminant) <= _ROUNDING * max(abs(a - d), abs(b), abs(c)) ** 2:
        return "defective"
    if discriminant < 0:
        return "complex"
    values, vectors = (each.real for each in np.linalg.eig(matrix))
    order = np.argsort(-np.abs(vectors[0]))
    values, vectors = values[order], vectors[:, order]
    vectors[:, 0] *= np.sign(vectors[0, 0])
    vectors[:, 1] *= np.sign(np.linalg.det(vectors))  # so that changing basis does not mirror
    return values, vectors


@dataclass(frozen=True, eq=False)
class Solution:
    singular: Floats  # all of them, also those too small to use
    shares: Floats  # uᵢ·b, for each direction that is used
    directions: Floats  # vᵢ, as rows

    @property
    def rank(self) -> int:
        return len(self.shares)

    def weights(self, rank: int | None = None) -> Floats:
        """x = Σ (uᵢ·b / σᵢ) vᵢ, over the first so many directions."""
        return (self.shares / self.singular[: self.rank])[:rank] @ self.directions[:rank]


def by_pseudoinverse(a: Floats, b: Floats) -> Solution:
    """Of all x with the least |Ax − b|, the shortest."""
    u, singular, vt = np.linalg.svd(a, full_matrices=False)
    used = singular > singular[0] * max(a.shape) * np.finfo(float).eps
    return Solution(singular, u[:, used].T @ b, vt[used])


def by_normal_equations(a: Floats, b: Floats) -> Floats | None:
    """Solves AᵀA x = Aᵀb, which squares the condition number. None if AᵀA is singular."""
    if len(a) < a.shape[1]:
        return None
    try:
        weights = np.linalg.solve(a.T @ a, a.T @ b)
    except np.linalg.LinAlgError:
        return None
    return np.asarray(weights, float) if np.isfinite(weights).all() else None


def correct_digits(found: Floats | None, truth: Floats) -> float:
    if found is None:
        return 0.0
    error = np.linalg.norm(found - truth) / np.linalg.norm(truth)
    return float(-np.log10(np.clip(error, 1e-16, 1)))


def principal_components(centred: Floats) -> tuple[Floats, Floats]:
    """The variance along each component, and the components as rows, largest entry positive."""
    _, singular, vt = np.linalg.svd(centred, full_matrices=False)
    largest = vt[np.arange(len(vt)), np.abs(vt).argmax(axis=1)]
    return singular**2 / (len(centred) - 1), vt * np.sign(largest)[:, None]


def share_kept(centred: Floats, components: Floats) -> float:
    """Of the rows' sum of squares, after they are projected on the components."""
    total = float(np.sum(centred**2))
    return float(np.sum((centred @ components.T) ** 2)) / total if total else 1.0
