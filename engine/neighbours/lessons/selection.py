"""Feature selection: by trying subsets, or by ranking the columns inside each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg, numeral
from engine.core.progress import Progress
from engine.neighbours.lessons.column_steps import (
    ColumnStep,
    Entry,
    Judge,
    columns_in_words,
    only,
)
from engine.neighbours.model import error_of
from engine.neighbours.problem import Problem
from engine.neighbours.scores import error_words
from engine.neighbours.validation import Learner
from engine.tables.findings import some

MOST_COLUMNS = {"subsets": 10, "forward": 40, "backward": 40}

_MOST_STEPS, _MOST_LISTED = 60, 200


def by_trying(
    method: str, problem: Problem, learner: Learner, judge: Judge, progress: Progress
) -> Iterator[ColumnStep]:
    every = problem.inputs.names
    if len(every) > MOST_COLUMNS[method]:
        raise StepglassError(
            msg(
                "This method takes up to {most} columns, and there are {n:,}. "
                "Leave some out, or rank them by correlation.",
                most=MOST_COLUMNS[method],
                n=len(every),
            )
        )
    in_all = 2 ** len(every) if method == "subsets" else len(every) * (len(every) + 1) / 2 + 1

    @cache
    def error_with(names: tuple[str, ...]) -> float:
        progress.advance(error_with.cache_info().currsize, in_all)
        return judge(only(problem, names), learner)

    taken: tuple[str, ...] = ()
    for size in range(len(every), 0, -1) if method == "backward" else range(1, len(every) + 1):
        if method == "forward":
            tried = {f"+ {name}": (*taken, name) for name in every if name not in taken}
        elif method == "backward" and taken:
            tried = {f"− {name}": tuple(n for n in taken if n != name) for name in taken}
        else:
            tried = {", ".join(names): names for names in combinations(every, size)}
        ranked = sorted(tried, key=lambda label: error_with(tried[label]))
        taken, worst = tried[ranked[0]], error_with(tried[ranked[-1]]) or 1
        errors = {label: error_with(tried[label]) for label in ranked[:_MOST_LISTED]}
        entries = [
            Entry(label, error_words(error, problem), error / worst, label == ranked[0])
            for label, error in errors.items()
        ]
        caption = msg(
            "The best of {n:,} with {columns} is “{label}”, with the error {error}.",
            n=len(tried),
            columns=columns_in_words(size),
            label=ranked[0] if len(ranked[0]) < 50 else ranked[0][:48] + "…",
            error=entries[0].figure,
        )
        formula = msg("In use: {names}", names=some(list(taken), 8))
        yield ColumnStep(
            caption, (1, 2), (formula,), size, error_with(taken), learner, taken, entries
        )


def by_ranking(
    method: str, problem: Problem, learner: Learner, judge: Judge, progress: Progress
) -> Iterator[ColumnStep]:
    space = learner.changed(reduce=method).fit(problem, progress.silent()).space
    if (ranking := space.ranking) is None:
        raise StepglassError(msg("This method needs columns of numbers."))
    every = len(ranking.order)
    labels: list[object] = [
        msg("component {n}", n=rank + 1) if method == "pca" else space.names[column]
        for rank, column in enumerate(ranking.order)
    ]
    figures = [numeral(each, ".1%" if method == "pca" else ".2f") for each in ranking.merits]
    sizes = (
        range(1, every + 1)
        if every <= _MOST_STEPS
        else np.unique(np.geomspace(1, every, _MOST_STEPS).round().astype(int)).tolist()
    )
    for done, size in enumerate(sizes[::-1] if method == "pairs" else sizes):
        progress.advance(done, len(sizes))
        error = judge(problem, tried := learner.changed(reduce=method, keep=size))
        if method == "pca":
            formula = msg(
                "They hold {share:.1%} of the variance.", share=ranking.merits[:size].sum()
            )
        elif ranking.twins is None:
            formula = msg(
                "“{name}” joins, with |r| = {r}.", name=labels[size - 1], r=figures[size - 1]
            )
        elif size < every:
            formula = msg(
                "“{name}” goes: it is like “{twin}”, with |r| = {r}.",
                name=labels[size],
                twin=space.names[ranking.twins[size]],
                r=figures[size],
            )
        else:
            formula = msg("|r| is the size of a correlation: 1 for a copy.")
        caption = msg(
            "With {size:,} of {every:,} kept, the error is {error}.",
            size=size,
            every=every,
            error=error_words(error, problem),
        )
        entries = [
            Entry(
                labels[rank],
                figures[rank],
                ranking.merits[rank] / (ranking.merits.max() or 1),
                rank < size,
            )
            for rank in range(min(every, _MOST_LISTED))
        ]
        others = [name for name in problem.inputs.names if name not in space.names]
        staying = [msg("Not numbers, and always used: {names}", names=some(others))] * bool(others)
        yield ColumnStep(
            caption, (1, 2), (formula, *staying), size, error, tried, problem.inputs.names, entries
        )


def final_step(
    steps: Sequence[ColumnStep],
    working: Problem,
    untouched: Problem,
    plain: Learner,
    progress: Progress,
) -> ColumnStep:
    def final_error(learner: Learner, names: Sequence[str]) -> str:
        model = learner.fit(only(working, names), progress)
        predicted = model.predict(untouched.inputs.only(names), progress).answers
        return error_words(error_of(predicted, untouched), working)

    best = min(steps, key=lambda step: (round(step.error, 12), step.count))
    caption = msg(
        "The best step keeps {columns}. On {rows:,} untouched rows its error is {error}; "
        "with all, {all}.",
        columns=columns_in_words(best.count),
        rows=len(untouched),
        error=final_error(best.learner, best.names),
        all=final_error(plain, working.inputs.names),
    )
    return replace(best, caption=caption, lines=(3, 4), formula=(*best.formula, *working.notes))
