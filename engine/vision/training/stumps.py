"""A weak classifier: the feature, threshold and votes that do best on weighted samples."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.vision.training.features import Feature, Pool
from engine.vision.training.patches import Patches
from engine.vision.training.screening import CHUNK, DROPPED, TOTAL_WEIGHT, Lineup, screen

Weights = NDArray[np.float64]
Labels = NDArray[np.bool_]

LEAST_ERROR = 1e-4  # a flawless feature would get an endless vote
_COARSE_BINS, _FINE_BINS = 64, 1024
_MOST_SORTED = 100  # more finalists than this are ties, or all but
_VALUES_A_PIECE = 20_000_000


@dataclass(frozen=True)
class Split:
    """A threshold, and the weight of each class below it and from it on."""

    threshold: float
    positive: tuple[float, float]
    negative: tuple[float, float]

    @property
    def error(self) -> float:
        """The weight of the mistakes, with the better of the two signs."""
        return min(self.positive[0] + self.negative[1], self.negative[0] + self.positive[1])

    @property
    def favours_high(self) -> bool:
        return self.positive[0] + self.negative[1] <= self.negative[0] + self.positive[1]

    def votes(self, gentle: bool) -> tuple[float, float]:
        if gentle:
            sides = zip(self.positive, self.negative, strict=True)
            below, above = ((pos - neg) / (pos + neg or 1) for pos, neg in sides)
            return below, above
        error = max(self.error, LEAST_ERROR)
        alpha = math.log((1 - error) / error)
        return (-alpha, alpha) if self.favours_high else (alpha, -alpha)


def split_at(
    threshold: float, values: NDArray[np.float32], labels: Labels, weights: Weights
) -> Split:
    totals = np.bincount(2 * labels + (values >= threshold), weights, 4).tolist()
    return Split(threshold, (totals[2], totals[3]), (totals[0], totals[1]))


def best_threshold(
    values: NDArray[np.float32], labels: Labels, weights: Weights, gentle: bool
) -> tuple[float, float]:
    """The least cost and its threshold, by sorting, as in the paper."""
    order = np.argsort(values)
    ranked = values[order]
    pos, neg = np.cumsum((weights * labels)[order]), np.cumsum((weights * ~labels)[order])
    pos_above, neg_above = pos[-1] - pos, neg[-1] - neg
    if gentle:
        costs = 2 * pos * neg / (pos + neg + 1e-300)
        costs += 2 * pos_above * neg_above / (pos_above + neg_above + 1e-300)
    else:
        costs = np.minimum(pos + neg_above, neg + pos_above)
    costs = np.where(ranked[:-1] < ranked[1:], costs[:-1], math.inf)
    best = int(costs.round(12).argmin())
    middle = (ranked[best] + ranked[best + 1]) / 2
    return float(costs[best]), float(middle if middle > ranked[best] else ranked[best + 1])


def best_stump(
    pool: Pool, patches: Patches, labels: Labels, weights: Weights, gentle: bool, progress: Progress
) -> tuple[Feature, float]:
    """The best feature of the pool, and its threshold. Of equals, the earliest."""
    lineup = _line_up(patches, labels, weights, gentle, progress)
    ceiling = np.array([DROPPED])
    racing = np.arange(len(pool))
    for bins in (_COARSE_BINS, _FINE_BINS):
        costs = _screen_all(pool, racing, lineup, bins, ceiling, progress)
        kept = costs[:, 1] <= costs[:, 0].min() * 1.00001 + 2 * len(lineup.scales)
        racing, costs = racing[kept], costs[kept]
        ceiling[0] = DROPPED  # finer bins have other edges, and may not reach it

    best = math.inf, 0.0, int(racing[0])
    for place in np.argsort(costs[:, 0], kind="stable")[:_MOST_SORTED]:
        if costs[place, 1] < best[0] * TOTAL_WEIGHT:
            progress.check()
            (values,) = patches.values(pool[racing[place]].node())
            cost, threshold = best_threshold(values, labels, weights, gentle)
            if cost < best[0] - 1e-12:
                best = cost, threshold, int(racing[place])
    return pool[best[2]], best[1]


def _line_up(
    patches: Patches, labels: Labels, weights: Weights, gentle: bool, progress: Progress
) -> Lineup:
    heaviest = np.argsort(-weights, kind="stable")
    # The two classes keep pace, or the first samples alone would be easy to tell apart.
    shares = [np.cumsum((weights * own)[heaviest]) for own in (labels, ~labels)]
    pace = np.where(labels[heaviest], *(share / share[-1] for share in shares))
    length = (-(-len(labels) // CHUNK) | 1) * CHUNK  # odd, or rows would evict each other
    order = np.resize(heaviest[np.argsort(pace, kind="stable")], length)
    whole = (weights[order] * TOTAL_WEIGHT).astype(np.int32)
    whole[len(labels) :] = 0
    table = np.empty((*patches.integrals.shape[:2], length), np.float32)
    run_pieces(
        lambda y: patches.integrals[y].take(order, axis=1, out=table[y], mode="wrap"),
        range(len(table)),
        progress,
    )
    so_far = np.cumsum(whole)[CHUNK - 1 :: CHUNK].astype(np.float32)
    classes = labels[order].astype(np.int32)
    return Lineup(table.ravel(), patches.scales[order], classes, whole, so_far, gentle)


def _screen_all(
    pool: Pool,
    racing: NDArray[np.int64],
    lineup: Lineup,
    bins: int,
    ceiling: NDArray[np.float32],
    progress: Progress,
) -> NDArray[np.float32]:
    pairs = pool.pairs if len(racing) == len(pool) else pool.pairs[racing]
    costs, columns = np.empty((len(pairs), 2), np.float32), pool.across[0].length + 1
    size = max(min(_VALUES_A_PIECE // len(lineup.scales), len(pairs) // 32), 32)
    pieces = [slice(start, start + size) for start in range(0, len(pairs), size)]
    taps = pool.down_taps, pool.across_taps
    run_pieces(
        lambda piece: screen(lineup, *taps, pairs[piece], columns, bins, ceiling, costs[piece]),
        pieces[::-1][::4] + [each for at, each in enumerate(pieces[::-1]) if at % 4],
        progress,
    )
    return costs
