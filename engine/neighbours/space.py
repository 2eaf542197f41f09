"""The space in which rows are compared. All of it is fitted to the training rows alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.core.messages import tr
from engine.distances import measures
from engine.distances.edits import levenshtein
from engine.distances.word_sets import jaccard
from engine.neighbours.encoding import MeanEncoder, cross_fitted
from engine.neighbours.inputs import Inputs
from engine.neighbours.parameters import ModelParameters
from engine.neighbours.problem import Problem
from engine.neighbours.reduction import Ranking, as_columns
from engine.tables.modelling.scaler import Scaler
from engine.tables.modelling.target import Floats, read_target

_ROWS_FOR_THE_USUAL = 100


@dataclass(frozen=True, eq=False)
class Space:
    parameters: ModelParameters
    encoders: tuple[MeanEncoder, ...]  # one a category, or none
    scaler: Scaler
    ranking: Ranking | None
    names: tuple[str, ...]  # of the numbers, before any is dropped

    def place(self, inputs: Inputs) -> Inputs:
        means = [
            each.apply(codes) for each, codes in zip(self.encoders, inputs.codes.T, strict=False)
        ]
        return self.finish(_with_means(inputs, means))

    def finish(self, inputs: Inputs) -> Inputs:
        numbers = self.scaler.apply(inputs.numbers)
        if self.ranking is not None:
            numbers = self.ranking.apply(numbers, self.parameters.keep)
        return replace(inputs, numbers=np.ascontiguousarray(numbers))


def fit_space(
    training: Problem, parameters: ModelParameters, mean_of: str | None
) -> tuple[Space, Inputs]:
    """Also gives the training rows' own places."""
    inputs, are_classes, encoders = training.inputs, training.classes is not None, []
    if parameters.categories == "mean" and inputs.category_names:
        classes, values = training.classes, training.answers
        if mean_of is not None:
            classes, values = read_target(training.column(mean_of), None)
        columns = as_columns(values, classes is not None)
        encoders = [MeanEncoder.fit(codes, columns) for codes in inputs.codes.T]
        inputs = _with_means(inputs, [cross_fitted(codes, columns) for codes in inputs.codes.T])
    scaler, ranking = Scaler.fit(inputs.numbers, parameters.scaling), None
    if parameters.reduce != "none" and inputs.number_names:
        scaled = scaler.apply(inputs.numbers)
        ranking = Ranking.fit(parameters.reduce, scaled, training.answers, are_classes)
    space = Space(parameters, tuple(encoders), scaler, ranking, inputs.number_names)
    return space, space.finish(inputs)


def _with_means(inputs: Inputs, means: list[Floats]) -> Inputs:
    if not means:
        return inputs
    names = [
        tr("{name} (mean)", name=name)
        for name, own in zip(inputs.category_names, means, strict=True)
        for _ in range(own.shape[1])
    ]
    numbers = np.hstack([inputs.numbers, *means])
    return Inputs((*inputs.number_names, *names), numbers, (), inputs.codes[:, :0], inputs.texts)


def groups_in(inputs: Inputs) -> list[str]:
    present = {
        "numbers": inputs.numbers.shape[1],
        "categories": inputs.codes.shape[1],
        "strings": any(not each.by_words for each in inputs.texts),
        "sets": any(each.by_words for each in inputs.texts),
    }
    return [group for group, is_present in present.items() if is_present]


def number_distances(queries: Floats, points: Floats, parameters: ModelParameters) -> Floats:
    if parameters.power is None:
        return measures.cosine(queries, points, parameters.distance == "angle")
    return measures.minkowski(queries, points, parameters.power)


def usual_distance(points: Inputs, parameters: ModelParameters) -> float:
    """For rows that share no number: if there are other groups, those then decide."""
    if len(groups_in(points)) == 1:
        return np.inf
    some = points.numbers[:: 1 + len(points) // _ROWS_FOR_THE_USUAL]
    table = number_distances(some, some, parameters) if some.size else np.zeros(1)
    return float(table[np.isfinite(table)].sum() / max(np.isfinite(table).sum(), 1))


def group_distances(
    queries: Inputs, points: Inputs, parameters: ModelParameters, unknown: float
) -> Iterator[tuple[str, Floats]]:
    """A table for the numbers, one for the categories, and one for each text column."""
    if points.numbers.shape[1]:
        table = number_distances(queries.numbers, points.numbers, parameters)
        table[np.isinf(table)] = unknown
        yield "numbers", table
    if columns := points.codes.shape[1]:
        yield "categories", (measures.hamming(queries.codes, points.codes) * columns).round()
    for own, other in zip(queries.texts, points.texts, strict=True):
        if own.by_words:
            yield "sets", jaccard(own.packed, other.packed)
        else:
            yield "strings", levenshtein(own.packed, other.packed)


def weighted_sum(parts: Iterator[tuple[str, Floats]], weights: Mapping[str, float]) -> Floats:
    group, table = next(parts)
    total = table * weights[group]
    for group, table in parts:
        total += table * weights[group]
    return total
