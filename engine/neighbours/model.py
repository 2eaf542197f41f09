"""A fitted model: the training rows, placed in their space, and a way to find the nearest."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.memo import Memo
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces, thread_count
from engine.distances import GapIndex, Nearest
from engine.distances.mixed_search import Mix, MixedIndex
from engine.distances.ranking import nearest_in
from engine.neighbours.inputs import Inputs
from engine.neighbours.parameters import GROUPS, ModelParameters
from engine.neighbours.problem import Problem
from engine.neighbours.search.arrays import checked_rows
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.index import Index
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.sweeping import SweptTree
from engine.neighbours.space import (
    Space,
    fit_space,
    group_distances,
    groups_in,
    usual_distance,
    weighted_sum,
)
from engine.neighbours.voting import Verdicts, decide, weights_of
from engine.tables.modelling.target import Floats

_PAIRS_IN_A_TABLE, _CELLS_A_PIECE = 2_000_000, 200_000_000
_FEWEST_QUERIES_FOR_AN_INDEX = 32
_MOST_COLUMNS_FOR_A_TREE = 7
_TRIED_WEIGHTS = (1, 0.5, 2, 0.25, 4, 0.1, 10, 0)  # of equals, the plainer comes first
_ROWS_TO_LEARN_WEIGHTS, _FEWEST_TO_LEARN_WEIGHTS = 2000, 8


@dataclass(frozen=True, eq=False)
class Model:
    training: Problem
    space: Space
    points: Inputs
    group_weights: Mapping[str, float]  # of the groups that it has

    @property
    def parameters(self) -> ModelParameters:
        return self.space.parameters

    @cached_property
    def constant(self) -> float:
        """The commonest class or the mean: the baseline, and the answer without a neighbour."""
        answers = self.training.answers
        if self.training.classes is None:
            return float(answers.mean())
        return float(np.bincount(answers.astype(np.int64)).argmax())

    @property
    def is_plain_euclid(self) -> bool:
        return self.parameters.power == 2 and list(self.group_weights) == ["numbers"]

    def predict(self, inputs: Inputs, progress: Progress) -> Verdicts:
        found = self.nearest(self.space.place(inputs), self.parameters.k, progress)
        return self.verdicts(found, self.parameters)

    def verdicts(self, found: Nearest, parameters: ModelParameters) -> Verdicts:
        """With any k up to as many as were found, and any weights."""
        classes = self.training.classes
        weights = weights_of(found.distances[:, : parameters.k], parameters)
        verdicts = decide(
            found.ids, weights, self.training.answers, len(classes) if classes else None
        )
        lonely = np.isnan(verdicts.answers)
        verdicts.answers[lonely], verdicts.shares[lonely] = self.constant, 0
        return verdicts

    def nearest(self, placed: Inputs, k: int, progress: Progress) -> Nearest:
        k = min(k, len(self.points))
        if not len(placed):
            return nearest_in(np.empty((0, 0)), k)
        search, pairs = self._quickest_search(placed, k)
        if search is None:
            index = self._index(self.points, progress=progress.silent())
            return Nearest(*index.query(placed.numbers, k, progress=progress))
        size = max(min(pairs // len(self.points), len(placed) // thread_count()), 8)
        pieces = [slice(start, start + size) for start in range(0, len(placed), size)]
        found = run_pieces(lambda piece: search(placed.take(piece)), pieces, progress)
        return Nearest(*map(np.concatenate, zip(*found, strict=True)))

    def distances(self, placed: Inputs) -> Floats:
        return weighted_sum(self.parts(placed, self.points), self.group_weights)

    def parts(self, queries: Inputs, points: Inputs) -> Iterator[tuple[str, Floats]]:
        return group_distances(queries, points, self.parameters, self._unknown)

    @cached_property
    def _unknown(self) -> float:
        return usual_distance(self.points, self.parameters)

    def _quickest_search(
        self, placed: Inputs, k: int
    ) -> tuple[Callable[[Inputs], Nearest] | None, int]:
        """None for the index. And how many pairs of rows it compares in about 50 ms."""
        points, weights = self.points, self.group_weights
        is_euclid = self.parameters.power == 2 or "numbers" not in weights
        if not is_euclid or points.texts or len(placed) < _FEWEST_QUERIES_FOR_AN_INDEX:
            return lambda some: nearest_in(self.distances(some), k), _PAIRS_IN_A_TABLE
        pairs = _CELLS_A_PIECE // (len(points.names) + 1)
        if "categories" in weights:
            mix = Mix(weights.get("numbers", 0.0), weights["categories"], min(self._unknown, 1e100))
            mixed = MixedIndex(points.numbers, points.codes, mix)
            return lambda some: mixed.nearest(some.numbers, some.codes, k), pairs
        if np.isnan(placed.numbers).any() or np.isnan(points.numbers).any():
            gappy = GapIndex(points.numbers, np.zeros(points.numbers.shape[1], bool))
            return lambda some: gappy.nearest(some.numbers, k), pairs
        return None, 0

    @cached_property
    def _index(self) -> Memo[Index]:
        return Memo(_index_of)


def _index_of(points: Inputs, progress: Progress) -> Index:
    numbers = checked_rows(points.numbers, msg("points"))
    kind = SweptTree if numbers.shape[1] <= _MOST_COLUMNS_FOR_A_TREE else BruteForce
    return kind(numbers, TreeSettings(), progress)


def fit_model(
    training: Problem, parameters: ModelParameters, mean_of: str | None, progress: Progress
) -> Model:
    space, points = fit_space(training, parameters, mean_of)
    groups = groups_in(points)
    weights = dict.fromkeys(groups, 1.0)
    if len(groups) > 1 and not parameters.learn_weights:
        weights = {each: getattr(parameters, f"{each}_weight") for each in GROUPS if each in groups}
    elif len(groups) > 1 and len(training) >= _FEWEST_TO_LEARN_WEIGHTS:
        weights = _learned_weights(training, parameters, mean_of, progress)
    return Model(training, space, points, weights)


def error_of(predicted: Floats, problem: Problem) -> float:
    """What choices go by: the share of wrong classes, or the mean squared error."""
    misses = predicted - problem.answers
    return float(np.mean(misses**2 if problem.classes is None else misses != 0))


def _learned_weights(
    training: Problem, parameters: ModelParameters, mean_of: str | None, progress: Progress
) -> dict[str, float]:
    """A third of the training rows validate. Each group's weight is tried in turn, twice over."""
    order = np.random.default_rng(0).permutation(len(training))[:_ROWS_TO_LEARN_WEIGHTS]
    judges, rest = (training.take(rows) for rows in np.split(order, [len(order) // 3]))
    space, points = fit_space(rest, parameters, mean_of)
    model = Model(rest, space, points, weights := dict.fromkeys(groups_in(points), 1.0))
    parts = list(model.parts(space.place(judges.inputs), points))

    def error_with(tried: dict[str, float]) -> float:
        progress.check()
        found = nearest_in(weighted_sum(iter(parts), tried), min(parameters.k, len(rest)))
        return error_of(model.verdicts(found, parameters).answers, judges)

    for group in [*weights] * 2:
        candidates = [weights, *({**weights, group: weight} for weight in _TRIED_WEIGHTS)]
        weights = min((each for each in candidates if any(each.values())), key=error_with)
    return weights
