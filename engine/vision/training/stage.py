"""One stage: boosting adds features until it keeps the positives and stops enough negatives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.vision.cascade import NODE
from engine.vision.training.features import feature_pool
from engine.vision.training.mining import Mined
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Patches, Stack, vote_sums
from engine.vision.training.stumps import LEAST_ERROR, Labels, Weights, best_stump, split_at

Sums = NDArray[np.float64]

_SAME_SUM = 2e-4  # the detector rounds votes, so closer sums than this must not be told apart
_CHANCE = 0.5 - 1e-6


@dataclass(frozen=True, eq=False)
class Stage:
    """Its samples are its positives and then its negatives."""

    chosen: NDArray[np.int64]  # which of the training's positives it learns from
    mined: Mined
    is_large: bool  # it goes by the sign of its votes, and has no rates to meet
    nodes: NDArray[np.void]
    values: NDArray[np.float32]  # by feature and sample
    threshold: float = 0
    hit_rate: float = 1
    false_alarm: float = 1

    @staticmethod
    def before_boosting(chosen: NDArray[np.int64], mined: Mined, is_large: bool) -> "Stage":
        no_values = np.empty((0, len(chosen) + len(mined.windows)), np.float32)
        return Stage(chosen, mined, is_large, np.empty(0, NODE), no_values)

    @property
    def labels(self) -> Labels:
        return np.arange(self.values.shape[1]) < len(self.chosen)

    def samples(self, positives: Stack) -> Stack:
        return np.concatenate([positives[self.chosen], self.mined.windows])

    def sums(self, rounds: int | None = None) -> Sums:
        return vote_sums(self.nodes[:rounds], self.values[:rounds])

    def passes(self, patches: Patches) -> Labels:
        return patches.sums(self.nodes) >= self.threshold

    def cut_at(self, sums: Sums, hit_rate: float) -> "Stage":
        """With the threshold and the rates that go with these sums."""
        threshold = 0 if self.is_large else _threshold_for(sums, self.labels, hit_rate)
        return self.with_threshold(sums, threshold)

    def with_threshold(self, sums: Sums, threshold: float) -> "Stage":
        kept, slipped = np.split(sums >= threshold, [len(self.chosen)])
        return replace(
            self,
            threshold=threshold,
            hit_rate=float(kept.mean()),
            false_alarm=float(slipped.mean()),
        )


def weights_after(sums: Sums, labels: Labels, gentle: bool) -> Weights:
    """Each class starts with half of the weight, and a sample's grows with the votes against it.

    With votes of ±ln(1/β), this is the paper's rule: multiply by β where right, and normalise.
    """
    against = np.where(labels, -sums, sums) * (1 if gentle else 0.5)
    weights = np.exp(against - against.max()) / np.where(labels, labels.sum(), (~labels).sum())
    return np.asarray(weights / weights.sum())


def boost(
    stage: Stage, positives: Stack, parameters: TrainParameters, progress: Progress
) -> Iterator[Stage]:
    """The stage after each round."""
    pool = feature_pool(parameters.width, parameters.height, parameters.wide_lines)
    patches, labels = Patches(stage.samples(positives)), stage.labels
    gentle = parameters.boosting == "gentle"
    most = parameters.rounds if stage.is_large else parameters.max_features
    nodes, values = np.empty(most, NODE), np.empty((most, len(labels)), np.float32)
    sums = np.zeros(len(labels))
    for done in range(most):
        weights = weights_after(sums, labels, gentle)
        feature, threshold = best_stump(pool, patches, labels, weights, gentle, progress)
        values[done] = patches.values(feature.node())
        split = split_at(threshold, values[done], labels, weights)
        if split.error >= _CHANCE:
            return
        nodes[done] = node = feature.node(threshold, split.votes(gentle))
        sums += vote_sums(node, values[done : done + 1])
        stage = replace(stage, nodes=nodes[: done + 1], values=values[: done + 1])
        yield (stage := stage.cut_at(sums, parameters.hit_rate))
        if stage.is_large and split.error < LEAST_ERROR:
            return  # no weight would change, so it would choose the same again
        if not stage.is_large and stage.false_alarm <= parameters.false_alarm:
            return


def _threshold_for(sums: Sums, labels: Labels, hit_rate: float) -> float:
    """Midway from the lowest positive that must pass to the next negative below it."""
    lowest = np.sort(sums[labels])[int((1 - hit_rate) * labels.sum() + 1e-9)]
    below = sums[~labels & (sums < lowest - _SAME_SUM)]
    return float(np.float32((lowest + below.max()) / 2 if len(below) else lowest - _SAME_SUM))
