"""Scaling that is fitted to the training rows, and applied to any. NaN is a gap."""

from dataclasses import dataclass

import numpy as np

from engine.tables.modelling.target import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    centres: Floats
    units: Floats  # infinite for a column that never varies, which then counts for nothing

    @staticmethod
    def fit(numbers: Floats, scaling: str) -> "Scaler":
        columns = numbers.shape[1]
        if scaling == "none":
            return Scaler(np.zeros(columns), np.ones(columns))
        low = np.fmin.reduce(numbers, axis=0, initial=np.inf)
        spread = np.fmax.reduce(numbers, axis=0, initial=-np.inf) - low
        centres, units = (low, spread) if scaling == "min_max" else mean_and_deviation(numbers)
        return Scaler(np.where(spread > 0, centres, 0), np.where(spread > 0, units, np.inf))

    def apply(self, numbers: Floats) -> Floats:
        return (numbers - self.centres) / self.units


def mean_and_deviation(numbers: Floats) -> tuple[Floats, Floats]:
    known = ~np.isnan(numbers)
    counts = known.sum(axis=0).clip(min=1)
    means = numbers.sum(axis=0, where=known) / counts
    return means, np.sqrt(np.square(numbers - means).sum(axis=0, where=known) / counts)


def standardised(values: Floats, training: Floats) -> Floats:
    """A gap becomes 0, which is the mean."""
    return np.nan_to_num(Scaler.fit(training, "standard").apply(values))
