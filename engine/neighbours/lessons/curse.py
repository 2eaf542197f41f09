"""The curse of dimensionality: noise columns crowd the distances together."""

from collections.abc import Iterator

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.neighbours.lessons.column_steps import (
    ColumnStep,
    Judge,
    columns_in_words,
    with_noise,
)
from engine.neighbours.problem import Problem
from engine.neighbours.scores import error_words
from engine.neighbours.validation import Learner

DISTANCE_EDGES = np.linspace(0, 2.5, 51)

_ROWS_FOR_DISTANCES = 200


def curse(
    problem: Problem, learner: Learner, most: int, seed: int, judge: Judge, progress: Progress
) -> Iterator[ColumnStep]:
    for count in dict.fromkeys([0, *(2**power for power in range(most.bit_length())), most]):
        progress.advance(count, 2 * most)
        noisy = with_noise(problem, count, seed)
        model = learner.fit(noisy.at_most(_ROWS_FOR_DISTANCES, seed), progress.silent())
        table = model.distances(model.points)
        np.fill_diagonal(table, np.nan)
        table[np.isinf(table)] = np.nan
        known = table[~np.isnan(table)]
        nearest, farthest = (np.nansum(each.reduce(table, axis=1)) for each in (np.fmin, np.fmax))
        ratio, error = nearest / (farthest or 1), judge(noisy, learner)
        caption = msg(
            "With {columns} of noise, the nearest row is {ratio:.0%} as far as the farthest, "
            "and the error is {error}.",
            columns=columns_in_words(count),
            ratio=ratio,
            error=error_words(error, problem),
        )
        formula = msg(
            "Every column adds to every distance. The {n:,} real ones are {share:.0%} of them.",
            n=len(problem.inputs.names),
            share=len(problem.inputs.names) / len(noisy.inputs.names),
        )
        bins = np.histogram(known * len(known) / (known.sum() or 1), DISTANCE_EDGES)[0]
        crowding = bins / max(len(known), 1)
        yield ColumnStep(caption, (1, 2), (formula,), count, error, learner, (), (), crowding)
