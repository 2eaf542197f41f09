"""Contour lines by marching squares, on a grid that may be uneven or curved."""

from dataclasses import dataclass

import numpy as np

from engine.outliers.model import Floats

_BREAK = -1


@dataclass(frozen=True, eq=False)
class Field:
    places: Floats  # (rows, columns, 2)
    heights: Floats  # (rows, columns)

    def contour(self, level: float) -> Floats:
        """Polylines, parted by rows of NaN."""
        path = np.array(_chained(self._segments(level)), np.int64)
        first, second = np.divmod(path.clip(min=0), self.heights.size)
        heights, places = self.heights.ravel(), self.places.reshape(-1, 2)
        rise = np.where(path == _BREAK, np.nan, heights[second] - heights[first])
        share = (level - heights[first]) / rise
        return np.asarray(places[first] + share[:, None] * (places[second] - places[first]))[:-1]

    def _segments(self, level: float) -> dict[int, int]:
        """From the side where the line enters a square to the side where it leaves.

        A side is named by its lower and its higher corner, so two squares give it the same name.
        """
        above, width = self.heights > level, self.heights.shape[1]
        pairs = above[:-1].astype(np.int8) + above[1:]
        high = pairs[:, :-1] + pairs[:, 1:]  # of each square's corners
        rows, columns = np.nonzero((high > 0) & (high < 4))
        corners = (rows * width + columns)[:, None] + np.array([0, 1, width + 1, width])
        following = np.roll(corners, -1, axis=1)
        here, there = above.ravel()[corners], above.ravel()[following]
        entries = (corners * above.size + following)[~here & there]
        exits = (following * above.size + corners)[here & ~there]
        return dict(zip(entries.tolist(), exits.tolist(), strict=True))


def _chained(segments: dict[int, int]) -> list[int]:
    """Whole lines, so that dashes run on. Those with loose ends go first, to stay in one piece."""
    path: list[int] = []
    for side in [*sorted(segments.keys() - segments.values()), *segments]:
        if side in segments:
            path.append(side)
            while path[-1] in segments:
                path.append(segments.pop(path[-1]))
            path.append(_BREAK)
    return path
