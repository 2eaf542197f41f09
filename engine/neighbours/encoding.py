"""Turns a category into the mean of another column over the rows that have the same label."""

from dataclasses import dataclass

import numpy as np

from engine.neighbours.inputs import Rows
from engine.tables.modelling.target import Floats

_PARTS = 5
_SMOOTHING = 1  # so many average rows join each label, so that a rare one is not trusted


@dataclass(frozen=True, eq=False)
class MeanEncoder:
    means: Floats  # by label; the last row is for a gap, and for a label that it never saw

    @staticmethod
    def fit(codes: Rows, values: Floats) -> "MeanEncoder":
        known = ~np.isnan(values).any(axis=1)
        overall = values[known].sum(axis=0) / max(known.sum(), 1)
        known &= codes >= 0
        labels = codes.max(initial=-1) + 2
        sums = [np.bincount(codes[known], column, labels) for column in values[known].T]
        counts = np.bincount(codes[known], minlength=labels)[:, None]
        return MeanEncoder((np.column_stack(sums) + _SMOOTHING * overall) / (counts + _SMOOTHING))

    def apply(self, codes: Rows) -> Floats:
        return self.means.take(codes.clip(max=len(self.means) - 1), axis=0)


def cross_fitted(codes: Rows, values: Floats) -> Floats:
    """For the training rows: each gets the means of the other parts, never its own value.

    Leaving out only the row itself would leak: the higher its value, the lower its label's mean.
    """
    parts, encoded = (
        np.random.default_rng(0).permutation(len(codes)) % _PARTS,
        np.empty(values.shape),
    )
    for part in range(_PARTS):
        own = parts == part
        encoded[own] = MeanEncoder.fit(codes[~own], values[~own]).apply(codes[own])
    return encoded
