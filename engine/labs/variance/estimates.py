"""A mean and a variance for each row, the band that they give, and how well it holds."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from engine.labs.numbers import Rows
from engine.tables.modelling.target import Floats

Model = Literal["curves", "trees", "neighbours"]

GROUPS = 5
_MOST_TERMS = 500  # of all the curves together, as one fit cannot be cancelled


@dataclass(frozen=True, eq=False)
class Estimate:
    mean: Floats
    difference: Floats  # the variance before it is clipped

    @property
    def variance(self) -> Floats:
        return np.maximum(0, self.difference)

    def __getitem__(self, rows: Rows | slice) -> "Estimate":
        return Estimate(self.mean[rows], self.difference[rows])

    def band(self, level: float) -> tuple[Floats, Floats]:
        reach = deviations_for(level) * np.sqrt(self.variance)
        return self.mean - reach, self.mean + reach

    def holds(self, answers: Floats, level: float) -> NDArray[np.bool_]:
        low, high = self.band(level)
        return (low <= answers) & (answers <= high)


def deviations_for(level: float) -> float:
    """How far a band must reach each way to hold this share of a Gaussian."""
    return NormalDist().inv_cdf((1 + level) / 2)


def from_moments(mean: Floats, mean_square: Floats) -> Estimate:
    """E[y²] − E[y]². What is only rounding counts as 0, not as clipped."""
    difference = mean_square - mean**2
    return Estimate(mean, np.where(np.abs(difference) > 1e-13 * mean**2, difference, 0))


def two_models(
    known: Floats, answers: Floats, asked: Floats, model: Model, pieces: int
) -> Estimate:
    """One model learns y and another y². More `pieces` make both more flexible."""
    from sklearn.linear_model import Ridge
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.preprocessing import SplineTransformer
    from sklearn.tree import DecisionTreeRegressor

    both = np.column_stack([answers, answers**2])
    if model == "trees":
        unit = both.std(axis=0) + 1e-300  # a tree takes tiny variances for none
        tree = DecisionTreeRegressor(max_leaf_nodes=pieces, min_samples_leaf=5, random_state=0)
        first, second = (tree.fit(known, each).predict(asked) for each in (both / unit).T)
        return from_moments(first * unit[0], second * unit[1])
    learner: Any = KNeighborsRegressor(max(2, round(len(known) / pieces)))
    if model == "curves":
        pieces = max(1, min(pieces, _MOST_TERMS // known.shape[1] - 3))
        splines = SplineTransformer(pieces + 1).fit(known)
        known, asked = splines.transform(known), splines.transform(asked)
        learner = Ridge(0.1 * known.shape[1] / (pieces + 3))
    # These two fit each column of answers by itself, so one call makes both models.
    return from_moments(*learner.fit(known, both).predict(asked).T)


def interval_score(estimate: Estimate, answers: Floats, level: float) -> float:
    """The band's width, plus a fine for each miss by its distance. Lower is better."""
    low, high = estimate.band(level)
    outside = np.maximum(low - answers, 0) + np.maximum(answers - high, 0)
    return float((high - low + 2 / (1 - level) * outside).mean())


@dataclass(frozen=True, eq=False)
class Coverage:
    """Of held-out rows. Each field has the estimate's own band first, then one of one width."""

    share: Floats
    by_group: Floats  # (2, GROUPS), from the rows of least estimated variance to those of most
    score: Floats


def coverage(estimate: Estimate, answers: Floats, level: float, one_variance: float) -> Coverage:
    both = estimate, Estimate(estimate.mean, np.full(len(answers), one_variance))
    held = np.array([each.holds(answers, level) for each in both])
    groups = np.array_split(np.argsort(estimate.difference, kind="stable"), GROUPS)
    return Coverage(
        held.mean(axis=1),
        np.column_stack([held[:, rows].mean(axis=1) for rows in groups]),
        np.array([interval_score(each, answers, level) for each in both]),
    )


def rows_to_ask(variance: Floats, count: int, is_greedy: bool, rng: np.random.Generator) -> Rows:
    """Drawn with chances in proportion to the variance; if greedy, simply the highest."""
    # The first to ring of exponential clocks with these rates is such a draw.
    clocks = rng.exponential(size=len(variance))
    return np.lexsort((clocks, -variance if is_greedy else -variance / clocks))[:count]
