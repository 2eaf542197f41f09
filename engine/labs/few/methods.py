"""The mathematics: splits with few positives, a classifier, its measure, PCA and an autoencoder."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.labs.network import Array, Network, new_network, squared_loss, training
from engine.labs.numbers import Rows
from engine.tables.modelling.target import Floats

Labels = NDArray[np.bool_]

CODE_LAYER = 2
_HIDDEN, _RATE, _BATCH = 16, 0.02, 32


@dataclass(frozen=True, eq=False)
class Split:
    training: Rows  # PCA and the autoencoder see all of these, without labels
    labelled: Rows  # those of them that a classifier learns from
    held_out: Rows


def split_rows(labels: Labels, positives: int, negatives: int, rng: np.random.Generator) -> Split:
    """Two fifths of each class are held out. Of the rest, at most so many keep their labels."""
    parts = []
    for rows, most in ((np.flatnonzero(labels), positives), (np.flatnonzero(~labels), negatives)):
        held_out, rest = np.split(rng.permutation(rows), [max(1, 2 * len(rows) // 5)])
        parts.append((rest, rest[:most], held_out))
    return Split(*(np.concatenate(pair) for pair in zip(*parts, strict=True)))


def shuffled(labels: Labels, split: Split, rng: np.random.Generator) -> Labels:
    """Labels that mean nothing. The labelled and the held-out rows keep as many positives."""
    mixed = labels.copy()
    for rows in (split.labelled, split.held_out):
        mixed[rows] = rng.permutation(labels[rows])
    return mixed


def auc(scores: Array, labels: Labels) -> float:
    """The chance that a positive outscores a negative. A tie counts half."""
    negatives, positives = np.sort(scores[~labels]), scores[labels]
    below, not_above = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    return float((below + not_above).mean() / (2 * len(negatives)))


def separates(scores: Array, labels: Labels) -> bool:
    return bool(scores[labels].min() > scores[~labels].max())


def classify(known: Array, labels: Labels, asked: Array, penalty: float) -> Floats:
    """The log-odds of the `asked` rows, by logistic regression with both classes weighed alike."""
    from sklearn import config_context
    from sklearn.linear_model import LogisticRegression

    weights = 0.5 / np.where(labels, labels.mean(), 1 - labels.mean())
    # liblinear penalises the intercept too, unless its column is made large.
    model = LogisticRegression(
        C=1 / penalty, solver="liblinear", intercept_scaling=10, random_state=0
    )
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(known.astype(float), labels, weights)
    scores: Floats = asked @ model.coef_[0] + model.intercept_[0]
    return scores


def autoencoders(
    rows: Array, width: int, rng: np.random.Generator, progress: Progress
) -> Iterator[Network]:
    """After each epoch, from 0. `rows` is (copies, rows, columns); the code is layer CODE_LAYER."""
    hidden, columns = max(_HIDDEN, 2 * width), rows.shape[2]
    sizes = columns, hidden, width, hidden, columns
    network = new_network(sizes, (True, False, True, False), len(rows), rng)
    return training(network, rows, rows, squared_loss, _RATE, _BATCH, rng, progress)
