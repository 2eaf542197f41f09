"""Trains the autoencoders, and scores a classifier on their codes, on PCA and on the columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.progress import Progress
from engine.labs.directions import main_directions
from engine.labs.few.methods import CODE_LAYER, Split, auc, autoencoders, classify
from engine.labs.few.problem import Problem
from engine.labs.few.settings import FewSettings
from engine.labs.network import Array, Network
from engine.labs.numbers import tamed
from engine.tables.modelling.target import Floats


@dataclass(frozen=True, eq=False)
class Score:
    """For each seed, on its held-out rows."""

    aucs: Floats
    lost: Floats  # the squared error of the rebuilt rows, as a share of their own squares


@dataclass(frozen=True, eq=False)
class Epoch:
    network: Network  # the first seed's
    codes: Array  # that it gives each row
    score: Score


class Contest:
    def __init__(self, problem: Problem, settings: FewSettings, progress: Progress) -> None:
        self.problem, self.settings = problem, settings
        self.width = min(settings.width, problem.inputs.shape[2])
        raw, pca = [], []
        for inputs, split in zip(problem.inputs, problem.splits, strict=True):
            progress.check()
            raw.append(self._judge(inputs, inputs, inputs, split))
            progress.check()
            axes = main_directions(inputs[split.training], self.width)
            pca.append(self._judge(inputs @ axes, inputs @ axes @ axes.T, inputs, split))
        self.raw, self.pca = Score(*np.transpose(raw)), Score(*np.transpose(pca))

    def epochs(self, progress: Progress) -> Iterator[Epoch]:
        problem, rng = self.problem, np.random.default_rng([self.settings.seed, 2])
        rows = np.array(
            [problem.inputs[at, each.training] for at, each in enumerate(problem.splits)]
        )
        for network in autoencoders(rows, self.width, rng, progress):
            judged, codes = [], []
            for seed, split in enumerate(problem.splits):
                progress.check()
                layers = [each[0] for each in network.only(seed).layers(problem.inputs[seed][None])]
                codes.append(layers[CODE_LAYER])
                judged.append(self._judge(codes[-1], layers[-1], layers[0], split))
            yield Epoch(network.only(0), codes[0], Score(*np.transpose(judged)))

    def scores(self, features: Array, split: Split) -> Floats:
        """All three are standardised, so that one penalty means the same to each."""
        features = tamed(features.astype(float), features[split.training].astype(float))
        labels = self.problem.labels[split.labelled]
        return classify(features[split.labelled], labels, features, self.settings.penalty)

    def _judge(
        self, features: Array, rebuilt: Array, inputs: Array, split: Split
    ) -> tuple[float, float]:
        held = split.held_out
        lost = ((rebuilt[held] - inputs[held]) ** 2).sum() / max((inputs[held] ** 2).sum(), 1e-9)
        return auc(self.scores(features, split)[held], self.problem.labels[held]), float(lost)
