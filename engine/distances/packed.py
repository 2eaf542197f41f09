"""Rows of unequal length, in two flat arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int64]


class Packed(NamedTuple):
    """Row r is `items[starts[r] : starts[r + 1]]`."""

    items: Indices
    starts: Indices

    def rows(self, which: slice | ArrayLike) -> "Packed":
        chosen = which if isinstance(which, slice) else np.asarray(which)
        if isinstance(chosen, np.ndarray) and not chosen.size:
            chosen = slice(0)
        firsts = self.starts[:-1][chosen]
        sizes = self.starts[1:][chosen] - firsts
        starts = starts_of(sizes)
        places = np.repeat(firsts - starts[:-1], sizes) + np.arange(starts[-1])
        return Packed(self.items[places], starts)


def starts_of(sizes: ArrayLike) -> Indices:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
