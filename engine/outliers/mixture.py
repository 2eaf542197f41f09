"""A Gaussian mixture, fitted by expectation-maximisation (EM)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.outliers.bell import Bell, left_out
from engine.outliers.cutoffs import FALSE_ALARMS, hotelling_cutoff, tail_cutoff
from engine.outliers.grouped import GroupedModel, rows_to_fit
from engine.outliers.model import SMALL_TABLE, Fit, Floats, Indices, Inputs, Step, take_rows
from engine.outliers.parameters import MixtureParameters
from engine.outliers.shapes import NumberShape
from engine.outliers.space import Space, fit_space

_SETTLED = 1e-3  # a smaller gain in the mean log density ends EM
_LEAST_VARIANCE = 1e-3  # or a group could shrink onto a few duplicates
_FEWEST_SPARE_ROWS = 10


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    bells: tuple[Bell, ...]

    @property
    def log_peaks(self) -> Floats:
        return np.log(self.weights) + [bell.log_peak for bell in self.bells]

    def squared_distances(self, points: Floats) -> Floats:
        return np.array([bell.squared_distances(points) for bell in self.bells])

    def expect(self, squared: Floats) -> tuple[Floats, Floats]:
        """The E step: each point's log density, and each group's share in it (groups, points)."""
        logs = self.log_peaks[:, None] - squared / 2
        highest = logs.max(axis=0)
        shares = np.exp(np.maximum(logs - highest, -200))
        total = shares.sum(axis=0)
        return highest + np.log(total), shares / total


def maximise(points: Floats, shares: Floats, slack: Floats) -> Mixture:
    """The M step: each group moves to the points, weighted by its share in them."""
    totals, bells = shares.sum(axis=1), []
    for share, total in zip(shares, totals, strict=True):
        mean = share @ points / total
        offsets = points - mean
        offsets *= np.sqrt(share)[:, None]
        bells.append(Bell(mean, offsets.T @ offsets / total + slack))
    return Mixture(totals / totals.sum(), tuple(bells))


def run_em(
    points: Floats, start: Mixture, slack: Floats, rounds: int, progress: Progress
) -> list[tuple[Mixture, float]]:
    """The mixture and its mean log density, at the start and after each round."""
    history: list[tuple[Mixture, float]] = []
    mixture, points = start, np.asfortranarray(points)
    while True:
        progress.advance(len(history), rounds)
        logs, shares = mixture.expect(mixture.squared_distances(points))
        history.append((mixture, float(logs.mean())))
        settled = len(history) > 2 and abs(history[-1][1] - history[-2][1]) < _SETTLED
        if settled or len(history) > rounds:
            return history
        # A group of too few rows would be a nest for outliers.
        totals = shares.sum(axis=1)
        mixture = maximise(points, shares[totals >= min(_fewest_rows(points), totals.max())], slack)


def _fewest_rows(points: Floats) -> int:
    return int(points.shape[1]) + _FEWEST_SPARE_ROWS


def first_guess(points: Floats, groups: int, slack: Floats, seed: int) -> Mixture:
    """Round groups on rows that lie far apart (greedy k-means++)."""
    random = np.random.default_rng(seed)
    means = [points[random.integers(len(points))]]
    nearest = np.square(points - means[0]).sum(axis=1)
    while len(means) < groups and nearest.any():
        tried = points[random.choice(len(points), 5, p=nearest / nearest.sum())]
        outcomes = [np.minimum(nearest, np.square(points - each).sum(axis=1)) for each in tried]
        best = int(np.argmin(np.sum(outcomes, axis=1)))
        means.append(tried[best])
        nearest = outcomes[best]
    covariance = np.eye(len(slack)) * nearest.mean() / len(slack) + slack
    bells = tuple(Bell(mean, covariance) for mean in means)
    return Mixture(np.full(len(bells), 1 / len(bells)), bells)


@dataclass(frozen=True, eq=False)
class MixtureModel(GroupedModel):
    """The score is minus the log of the density."""

    history: tuple[tuple[Mixture, float], ...]

    def score_points(self, points: Floats) -> Floats:
        mixture = self.history[-1][0]
        return -mixture.expect(mixture.squared_distances(points))[0]

    def without(self, rows: Indices) -> Self:
        (mixture, fit), fitted = self.history[-1], self.fitted[self.staying(rows)]
        points = self.space.sample[fitted]
        shares = mixture.expect(mixture.squared_distances(points))[1]
        history = ((maximise(points, shares, _slack(self.space)), fit),)
        return replace(super().without(rows), fitted=fitted, history=history)

    def steps(self, row: int) -> list[Step]:
        steps = [self.scaling_step()]
        for index, (mixture, fit) in enumerate(self.history):
            start = counted(
                "{n} group starts on a random row. The mean log density is {fit:.3f}.",
                "{n} groups start on rows that lie far apart. The mean log density is {fit:.3f}.",
                len(mixture.bells),
                fit=fit,
            )
            later = msg(
                "Round {index}: the rows are shared among the groups, and each group moves to its "
                "share. The mean log density is {fit:.3f}.",
                index=index,
                fit=fit,
            )
            shown = {"mixture": mixture, "log_density": fit, "phase": "round" if index else "start"}
            steps.append(Step("round", later if index else start, shown))
        return steps


def fit_mixture(inputs: Inputs, parameters: MixtureParameters, progress: Progress) -> Fit:
    space = fit_space(inputs.basis, parameters.straighten, parameters.seed, progress)
    fitted = rows_to_fit(space)
    points, slack = take_rows(space.sample, fitted), _slack(space)
    groups = max(1, min(parameters.components, len(points) // (2 * _fewest_rows(points))))
    progress.begin(msg("Fitting the groups"))
    start = first_guess(points, groups, slack, parameters.seed)
    history = run_em(points, start, slack, parameters.rounds, progress)
    model, mixture = MixtureModel(inputs, space, fitted, tuple(history)), history[-1][0]
    scores, own = model.score_table(progress), _own_scores(points, mixture)
    if inputs.fits_itself:
        scores[space.rows[fitted]] = own
    rate, columns = FALSE_ALARMS / len(scores), points.shape[1]
    rims = [hotelling_cutoff(rate, max(len(points) * w - 1, 2), columns) for w in mixture.weights]
    threshold = max(float(np.min(np.array(rims) / 2 - mixture.log_peaks)), tail_cutoff(own, rate))
    fewer = counted(
        "Of {asked} groups, only {n} keeps enough rows to last to the end.",
        "Of {asked} groups, only {n} keep enough rows to last to the end.",
        len(mixture.bells),
        asked=parameters.components,
    )
    notes = space.notes + (fewer,) * (len(mixture.bells) < parameters.components)
    return Fit(model, scores, threshold, notes)


def _slack(space: Space) -> Floats:
    """Counts get the variance of their step, so that no group narrows to a single value."""
    steps = [
        (shape.least_spread / shape.spread) ** 2 if isinstance(shape, NumberShape) else 0
        for shape in space.shapes
    ]
    is_small = len(space.rows) < 2 * _fewest_rows(space.sample)  # one group, which cannot narrow
    variances: Floats = _LEAST_VARIANCE + np.array(steps) * (0 if is_small else 0.25)
    return np.asarray(space.slack + np.diag(variances))


def _own_scores(points: Floats, mixture: Mixture) -> Floats:
    """Of the fitted rows. In a small table, each is taken out of the groups' centre and spread."""
    squared = mixture.squared_distances(points)
    logs, shares = mixture.expect(squared)
    if len(points) > SMALL_TABLE:
        return -logs
    totals = np.maximum(shares.sum(axis=1, keepdims=True), 2)
    fair: Floats = left_out(squared * (totals - 1) / totals, totals, shares)
    return np.asarray(-mixture.expect(fair)[0])
