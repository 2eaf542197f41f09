"""Gaps, for the methods that see groups: a gap's expected value may lie between two of them."""

from dataclasses import dataclass

import numpy as np

from engine.outliers.model import FEWEST_VALUES, Floats, Indices, Mask
from engine.outliers.shapes import scaled
from engine.outliers.space import RowModel, Space

NOT_FITTED = -1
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
        return self._score(values, np.full(len(values), NOT_FITTED))

    def score_instead(self, values: Floats, rows: Indices) -> Floats:
        """A row must not vouch for itself, by its own bump or by lending its own value."""
        return self._score(values, self._among_fitted(rows))

    def _among_fitted(self, rows: Indices) -> Indices:
        fitted = self.space.rows[self.fitted]
        places = np.searchsorted(fitted, rows).clip(max=len(fitted) - 1)
        return np.where((fitted[places] == rows) & self.inputs.fits_itself, places, NOT_FITTED)

    def score_apart(self, points: Floats, own: Indices) -> Floats:
        """`own` is each point's place among the fitted rows."""
        return self.score_points(points)

    def _score(self, values: Floats, own: Indices) -> Floats:
        """A row with gaps is also tried with the nearest row's values, and gets the lower score."""
        scores, gappy = (
            self.score_apart(self.space.points(values), own),
            np.isnan(values).any(axis=1),
        )
        if gappy.any():
            borrowed = self._borrowed(scaled(values[gappy], self.space.shapes), own[gappy])
            scores[gappy] = np.minimum(scores[gappy], self.score_apart(borrowed, own[gappy]))
        return scores

    def expected(self, values: Floats, rows: Indices) -> Floats:
        own, filled = self._among_fitted(rows), super().expected(values, rows)
        borrowed = self._borrowed(scaled(values, self.space.shapes), own)
        is_likelier = self.score_apart(borrowed, own) < self.score_apart(filled, own)
        return np.where(is_likelier[:, None], borrowed, filled)

    def staying(self, gone: Indices) -> Mask:
        """One for each fitted row."""
        members = np.isin(np.arange(len(self.space.rows)), self.fitted)
        return self.space.kept(members, gone)[self.fitted]

    @property
    def donors(self) -> Floats:
        return self.space.sample[self.fitted[:: self._stride]]

    @property
    def _stride(self) -> int:
        return 1 + len(self.fitted) // _MOST_DONORS

    def _borrowed(self, points: Floats, own: Indices) -> Floats:
        donors, known = self.donors, ~np.isnan(points)
        # The squared distance over the known columns, less a term that is alike for every donor.
        terms = np.hstack([np.square(donors), -2 * donors])
        farness = np.hstack([known, np.where(known, points, 0)]) @ terms.T
        lending = np.flatnonzero((own != NOT_FITTED) & (own % self._stride == 0))
        farness[lending, own[lending] // self._stride] = np.inf
        return np.where(known, points, donors[farness.argmin(axis=1)])
