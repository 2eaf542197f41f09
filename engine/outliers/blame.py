"""Which cells of a row are at fault. The reasons and the cleaning actions both go by this."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_NAMED = 3


class Blame(NamedTuple):
    weights: NDArray[np.float64]  # (rows, columns): more for a worse cell, NaN for a blameless one
    together: NDArray[np.bool_]  # one a row: its cells are odd only as a combination

    @property
    def cells(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.weights)

    def named(self) -> NDArray[np.int64]:
        """The worst few columns of the first row."""
        worst_first = np.argsort(-self.weights[0], kind="stable")
        return worst_first[: min(int(self.cells[0].sum()), MOST_NAMED)]


def heaviest(
    weights: NDArray[np.float64], above: float | NDArray[np.float64], most: int | None = None
) -> NDArray[np.float64]:
    """Keeps each row's weights past `above`, or else its heaviest alone. The rest become NaN."""
    ranks = np.argsort(-weights, axis=1, kind="stable").argsort(axis=1)
    kept = (ranks == 0) | ((weights > above) & (ranks < (most or weights.shape[1])))
    return np.where(kept, weights, np.nan)


def of_cells(scores: NDArray[np.float64], threshold: float) -> Blame:
    """For a method that scores each cell. NaN marks those that it does not check."""
    return Blame(heaviest(scores, threshold), np.zeros(len(scores), np.bool_))


def narrowed(blame: Blame, flagged: NDArray[np.bool_]) -> Blame:
    """A row that is not flagged keeps only its oddest cell."""
    limits = np.where(flagged, -np.inf, np.inf)[:, None]
    return Blame(heaviest(blame.weights, limits), blame.together & flagged)
