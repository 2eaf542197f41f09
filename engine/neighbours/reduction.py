"""Fitted to training rows, applied to any: fewer columns in place of many."""

from dataclasses import dataclass

import numpy as np

from engine.neighbours.inputs import Rows
from engine.tables.modelling.scaler import Scaler, mean_and_deviation
from engine.tables.modelling.target import Floats

_MOST_CLASSES_APART = 12


def as_columns(answers: Floats, are_classes: bool) -> Floats:
    """A number as it is; classes as one column of 0 and 1 for each of the commonest."""
    if not are_classes:
        return answers[:, None]
    classes, sizes = np.unique(answers, return_counts=True)
    commonest = classes[np.argsort(-sizes, kind="stable")]
    return np.asarray(
        answers[:, None] == commonest[: 1 if len(classes) == 2 else _MOST_CLASSES_APART], float
    )


def correlations(first: Floats, second: Floats) -> Floats:
    """Between each column of the one and each of the other, over the rows that know both."""
    scaled = [Scaler.fit(each, "standard").apply(each) for each in (first, second)]
    (x, y), (has_x, has_y) = map(np.nan_to_num, scaled), (1.0 - np.isnan(each) for each in scaled)
    rows, sum_x, sum_y = (has_x.T @ has_y).clip(min=1), x.T @ has_y, has_x.T @ y
    variation = ((x**2).T @ has_y - sum_x**2 / rows) * (has_x.T @ y**2 - sum_y**2 / rows)
    together = x.T @ y - sum_x * sum_y / rows
    return np.where(variation > 1e-9, together / np.sqrt(variation.clip(min=1e-9)), 0)


def relevance(numbers: Floats, answers: Floats, are_classes: bool) -> Floats:
    """The size of each column's correlation with the answer, or with the class it suits best."""
    return np.asarray(np.abs(correlations(numbers, as_columns(answers, are_classes))).max(axis=1))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Columns, or principal components, from the one to keep longest."""

    order: Rows
    merits: Floats  # by rank: a correlation, or a share of the variance
    twins: Rows | None = None  # by rank: the column that it was dropped in favour of
    components: tuple[Floats, Floats] | None = None  # the mean, and a column for each

    @staticmethod
    def fit(method: str, numbers: Floats, answers: Floats, are_classes: bool) -> "Ranking":
        if method == "pca":
            means = mean_and_deviation(numbers)[0]
            centred = np.nan_to_num(numbers - means)
            variances, axes = np.linalg.eigh(centred.T @ centred)
            shares = variances[::-1].clip(min=0) / (variances.sum() or 1)
            return Ranking(np.arange(len(shares)), shares, components=(means, axes[:, ::-1]))
        merits = relevance(numbers, answers, are_classes)
        if method == "pairs":
            return _without_lookalikes(np.abs(correlations(numbers, numbers)), merits)
        order = np.argsort(-merits, kind="stable")
        return Ranking(order, merits[order])

    def apply(self, numbers: Floats, keep: int) -> Floats:
        if self.components is None:
            return numbers.take(self.order[:keep], axis=1)
        means, axes = self.components
        return np.asarray(np.nan_to_num(numbers - means) @ axes[:, :keep])


def _without_lookalikes(alike: Floats, merits: Floats) -> Ranking:
    """Of the most correlated pair, the one that says less about the answer goes first."""
    np.fill_diagonal(alike, -1)
    dropped, last = [], 0
    for _ in range(len(merits) - 1):
        pair = divmod(int(alike.argmax()), len(alike))
        weaker, last = sorted(pair, key=lambda column: merits[column])
        dropped.append((weaker, alike[pair], last))
        alike[weaker] = alike[:, weaker] = -1
    order, likeness, twins = zip((last, 0, last), *reversed(dropped), strict=True)
    return Ranking(np.array(order), np.array(likeness, float), np.array(twins))
