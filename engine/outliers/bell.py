"""One multivariate normal distribution, and what it expects in a row's gaps."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.kernels import kernel
from engine.core.lanes import LANES, load, multiply_add, spread, store
from engine.outliers.model import Floats

_RIDGE = 1e-6  # lets a singular covariance be inverted: a point off its plane is then very far
_GAP_ROUNDS = 8
_NUMBERS_AT_ONCE = 2_000_000
_BLOCK = 4 * LANES  # four sums at a time, so that none waits for its own last step


@kernel
def _squared_lengths(columns: Floats, mean: Floats, whitening: Floats) -> Floats:
    """Of the whitened offsets. A block of rows stays in the cache, and the zeros are skipped."""
    width, rows = columns.shape
    lengths, offsets = np.empty(rows + _BLOCK), np.zeros(width * _BLOCK)
    for start in range(0, rows, _BLOCK):
        for place in range(width):
            source, target, centre = columns[place][start:], offsets[place * _BLOCK :], mean[place]
            for row in range(min(_BLOCK, rows - start)):
                target[row] = source[row] - centre
        first = second = third = fourth = spread(0.0)
        for line in range(width):
            a = b = c = d = spread(0.0)
            for place in range(line + 1):
                factor, at = whitening[line, place], place * _BLOCK
                a = multiply_add(load(offsets, at, None), factor, a)
                b = multiply_add(load(offsets, at + LANES, None), factor, b)
                c = multiply_add(load(offsets, at + 2 * LANES, None), factor, c)
                d = multiply_add(load(offsets, at + 3 * LANES, None), factor, d)
            first, second = multiply_add(a, a, first), multiply_add(b, b, second)
            third, fourth = multiply_add(c, c, third), multiply_add(d, d, fourth)
        store(lengths, start, first)
        store(lengths, start + LANES, second)
        store(lengths, start + 2 * LANES, third)
        store(lengths, start + 3 * LANES, fourth)
    return lengths[:rows]


@dataclass(frozen=True, eq=False)
class Bell:
    mean: Floats
    covariance: Floats

    @cached_property
    def whitening(self) -> Floats:
        """Turns offsets from the mean into independent ones of spread 1. Lower triangular."""
        # The second term outweighs the rounding that a wild value leaves in its column.
        ridge = _RIDGE + 1e-12 * self.covariance.diagonal()
        return np.asarray(np.linalg.inv(np.linalg.cholesky(self.covariance + np.diag(ridge))))

    @property
    def log_peak(self) -> float:
        log_scale = float(np.log(self.whitening.diagonal()).sum())
        return log_scale - len(self.mean) * math.log(2 * math.pi) / 2

    def squared_distances(self, points: Floats) -> Floats:
        return _squared_lengths(np.ascontiguousarray(points.T), self.mean, self.whitening)

    def filled(self, points: Floats, with_doubt: bool = True) -> tuple[Floats, Floats]:
        """With each gap at its expected value, which adds nothing to the row's distance.

        Also the covariance that this hides, summed over the rows, unless that is declined.
        """
        gaps, hidden = np.isnan(points), np.zeros_like(self.covariance)
        if not gaps.any():
            return points, hidden
        precision, counts = self.whitening.T @ self.whitening, gaps.sum(axis=1)
        offsets = np.where(gaps, 0, points - self.mean)
        pulls = offsets @ precision
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, 1 + len(alike) * count**2 // _NUMBERS_AT_ONCE):
                places = np.nonzero(gaps[rows])[1].reshape(-1, count)
                block, cells = (places[:, :, None], places[:, None, :]), (rows[:, None], places)
                doubts = 1 / precision[block] if count == 1 else np.linalg.inv(precision[block])
                offsets[cells] = -np.einsum("rij,rj->ri", doubts, pulls[cells])
                if with_doubt:
                    np.add.at(hidden, block, doubts)
        return np.where(gaps, offsets + self.mean, points), (hidden + hidden.T) / 2


def fit_bell(points: Floats, slack: Floats) -> Bell:
    mean = points.mean(axis=0)
    offsets = points - mean
    return Bell(mean, offsets.T @ offsets / max(len(points) - 1, 1) + slack)


def fit_bell_with_gaps(points: Floats, slack: Floats) -> tuple[Bell, Floats]:
    """By EM, for scaled columns. Also the slack, grown by what filling the gaps hides."""
    bell, grown = Bell(np.zeros(len(slack)), np.eye(len(slack))), slack
    for _ in range(_GAP_ROUNDS if np.isnan(points).any() else 1):
        filled, hidden = bell.filled(points)
        grown = slack + hidden / len(points)
        bell = fit_bell(filled, grown)
    return bell, grown


def left_out(squared: Floats, total: float | Floats, own: float | Floats = 1) -> Floats:
    """Squared distances, had each row's `own` weight been kept out of the `total` behind a bell."""
    rest = np.maximum(total - own, 1 + 1e-9)
    growth, leverage = total / rest, squared / np.maximum(total - 1, 1e-9)
    remainder = np.maximum(1 - own * growth * leverage, 1e-12)
    return np.asarray((rest - 1) * growth**2 * leverage / remainder)
