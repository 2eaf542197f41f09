"""How well one number parts the positives from the negatives: histograms and ROC curves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.vision.training.stumps import Labels, Weights

_BINS = 40


@dataclass(frozen=True, eq=False)
class Histograms:
    values: NDArray[np.floating]  # of every sample
    threshold: float
    edges: NDArray[np.float64]  # one of them is the threshold
    positive: NDArray[np.float64]  # the weight in each bin
    negative: NDArray[np.float64]


def histograms(
    values: NDArray[np.floating], threshold: float, labels: Labels, weights: Weights
) -> Histograms:
    low, high = min(float(values.min()), threshold), max(float(values.max()), threshold)
    step = (high - low) / _BINS or 1
    places = np.floor((values.astype(float) - threshold) / step).astype(int)
    first, last = min(places.min(), -1), max(places.max(), 0)
    positive, negative = (
        np.bincount(places - first, weights * own, last - first + 1).astype(float)
        for own in (labels, ~labels)
    )
    edges = threshold + step * np.arange(first, last + 2)
    return Histograms(values, threshold, edges, positive, negative)


def roc_curve(sums: NDArray[np.float64], labels: Labels) -> NDArray[np.float64]:
    """The false-alarm rate and hit rate of every threshold, from the strictest on."""
    order = np.argsort(-sums)
    is_last_of_equals = np.append(np.diff(sums[order]) < 0, True)
    rates = [np.cumsum(own[order])[is_last_of_equals] / own.sum() for own in (~labels, labels)]
    return np.vstack([[0, 0], np.column_stack(rates)])
