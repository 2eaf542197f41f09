"""Gaps, for the methods that see groups: a gap's expected value may lie between two of them."""

from dataclasses import dataclass

import numpy as np

from engine.outliers.model import FEWEST_VALUES, Floats, Indices, Mask
from engine.outliers.space import RowModel, Space, scaled

_MOST_DONORS = 300
_ENOUGH_COMPLETE = 0.7


def rows_to_fit(space: Space) -> Indices:
    """Of the space's sample. Where many rows have gaps, they keep each other company."""
    complete = space.tame & space.complete
    enough = complete.sum() >= max(FEWEST_VALUES, _ENOUGH_COMPLETE * space.tame.sum())
    return np.flatnonzero(complete if enough else space.tame)


@dataclass(frozen=True, eq=False)
class GroupedModel(RowModel):
    fitted: Indices  # of the space's sample

    def score(self, values: Floats) -> Floats:
        """A row with gaps is also tried with the nearest row's values, and gets the lower score."""
        scores, gappy = super().score(values), np.isnan(values).any(axis=1)
        if gappy.any():
            borrowed = self._borrowed(scaled(values[gappy], self.space.shapes))
            scores[gappy] = np.minimum(scores[gappy], self.score_points(borrowed))
        return scores

    def expected(self, values: Floats) -> Floats:
        filled, borrowed = (
            super().expected(values),
            self._borrowed(scaled(values, self.space.shapes)),
        )
        is_likelier = self.score_points(borrowed) < self.score_points(filled)
        return np.where(is_likelier[:, None], borrowed, filled)

    def staying(self, gone: Indices) -> Mask:
        """One for each fitted row."""
        members = np.isin(np.arange(len(self.space.rows)), self.fitted)
        return self.space.kept(members, gone)[self.fitted]

    def _borrowed(self, points: Floats) -> Floats:
        donors = self.space.sample[self.fitted[:: 1 + len(self.fitted) // _MOST_DONORS]]
        known = ~np.isnan(points)
        # The squared distance over the known columns, less a term that is alike for every donor.
        farness = known @ np.square(donors).T - 2 * np.where(known, points, 0) @ donors.T
        return np.where(known, points, donors[farness.argmin(axis=1)])
