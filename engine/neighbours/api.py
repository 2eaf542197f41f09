"""Nearest neighbours on polars tables. `settings` are fields of `ModelParameters`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from engine.core.progress import Progress
from engine.neighbours.parameters import ModelParameters, SplitParameters
from engine.neighbours.predicting import inputs_like
from engine.neighbours.problem import Problem, pose
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Curves, Figure, Learner, k_curves, validate


def predict(frame: pl.DataFrame, target: str, new: pl.DataFrame, **settings: Any) -> pl.Series:
    problem, learner, _ = _set_up(frame, target, **settings)
    inputs = inputs_like(problem, new)
    answers = learner.fit(problem, Progress()).predict(inputs, Progress()).answers
    if problem.classes is None:
        return pl.Series(target, answers)
    return pl.Series(problem.classes).gather(answers.astype(np.int64)).alias(target)


def cross_validate(frame: pl.DataFrame, target: str, **settings: Any) -> dict[str, Figure]:
    problem, learner, splitter = _set_up(frame, target, **settings)
    return validate(problem, learner, splitter.folds(problem), Progress()).figures()


def choose_k(frame: pl.DataFrame, target: str, max_k: int = 50, **settings: Any) -> Curves:
    problem, learner, splitter = _set_up(frame, target, **settings)
    most = learner.changed(k=max_k).parameters.k  # which checks it
    return k_curves(problem, learner, most, splitter.folds(problem), Progress())


def _set_up(
    frame: pl.DataFrame,
    target: str,
    columns: Sequence[str] | None = None,
    mean_of: str | None = None,
    by: str | None = None,
    **settings: Any,
) -> tuple[Problem, Learner, Splitter]:
    splitting = {
        name: settings.pop(name) for name in SplitParameters.model_fields if name in settings
    }
    parameters = ModelParameters.checked(settings)
    problem = pose(frame, target, columns, parameters.task, parameters.texts)
    return problem, Learner(parameters, mean_of), Splitter(SplitParameters.checked(splitting), by)
