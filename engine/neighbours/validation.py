"""Cross-validation. Whatever is fitted is fitted inside each fold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.neighbours.inputs import Inputs, Rows
from engine.neighbours.model import Model, error_of, fit_model
from engine.neighbours.parameters import ModelParameters
from engine.neighbours.problem import Problem
from engine.neighbours.scores import Score, scores_of
from engine.neighbours.splits import Folds
from engine.tables.modelling.target import Floats

_MOST_FOLDS_APART = 50  # beyond, as in leaving one out, folds are too small to score alone


@dataclass(frozen=True)
class Learner:
    parameters: ModelParameters
    mean_of: str | None = None

    def fit(self, training: Problem, progress: Progress) -> Model:
        return fit_model(training, self.parameters, self.mean_of, progress)

    def changed(self, **settings: object) -> "Learner":
        return Learner(self.parameters.changed(**settings), self.mean_of)


@dataclass(frozen=True)
class Figure:
    score: Score  # over all the tested rows
    spread: float | None  # the standard deviation over the folds where it is defined
    baseline: Score


@dataclass(frozen=True, eq=False)
class Validation:
    problem: Problem
    folds: Folds
    predicted: Floats  # NaN for a row that no fold tests
    constants: Floats  # what the baseline of each row's fold says

    def tested(self, folds: int | None = None) -> Rows:
        """By the first so many folds."""
        tested_in = self.folds.tested_in
        return np.flatnonzero((tested_in >= 0) & (tested_in < (folds or len(self.folds))))

    def scores_on(self, rows: Rows, of_baseline: bool = False) -> dict[str, Score]:
        guesses = self.constants if of_baseline else self.predicted
        return scores_of(self.problem.answers[rows], guesses[rows], self.problem)

    def figures(self, folds: int | None = None) -> dict[str, Figure]:
        rows, each_fold = self.tested(folds), self._by_fold[:folds]
        baseline, figures = self.scores_on(rows, True), {}
        for name, score in self.scores_on(rows).items():
            known = [each[name] for each in each_fold if not isinstance(each[name], Message)]
            spread = float(np.std(np.array(known), ddof=1)) if len(known) > 1 else None
            figures[name] = Figure(score, spread, baseline[name])
        return figures

    @cached_property
    def _by_fold(self) -> list[dict[str, Score]]:
        is_few = len(self.folds) <= _MOST_FOLDS_APART and len(self.folds) < len(self.problem)
        return [self.scores_on(test) for _, test in self.folds] if is_few else []


def each_fold(
    problem: Problem, folds: Folds, progress: Progress
) -> Iterator[tuple[Problem, Problem, Rows]]:
    for done, (train, test) in enumerate(folds):
        progress.advance(done, len(folds))
        yield problem.take(train), problem.take(test), test


def validate(problem: Problem, learner: Learner, folds: Folds, progress: Progress) -> Validation:
    predicted, constants = np.full((2, len(problem)), np.nan)
    for training, testing, rows in each_fold(problem, folds, progress):
        model = learner.fit(training, progress.silent())
        predicted[rows] = model.predict(testing.inputs, progress.silent()).answers
        constants[rows] = model.constant
    return Validation(problem, folds, predicted, constants)


def score_on(unseen: Problem, model: Model, progress: Progress) -> dict[str, Figure]:
    guesses = model.predict(unseen.inputs, progress).answers, np.full(len(unseen), model.constant)
    own, baseline = (scores_of(unseen.answers, each, model.training) for each in guesses)
    return {name: Figure(score, None, baseline[name]) for name, score in own.items()}


def validation_error(problem: Problem, learner: Learner, folds: Folds, progress: Progress) -> float:
    result = validate(problem, learner, folds, progress)
    rows = result.tested()
    return error_of(result.predicted[rows], problem.take(rows))


@dataclass(frozen=True, eq=False)
class Curves:
    """The error of each candidate: a k, or a degree."""

    candidates: Sequence[int]
    by_fold: Floats  # (folds, candidates), on the rows that each fold tests
    sizes: Floats  # of the folds

    @cached_property
    def errors(self) -> Floats:
        return np.asarray(np.average(self.by_fold, axis=0, weights=self.sizes))

    @cached_property
    def band(self) -> tuple[Floats, Floats]:
        return (self.errors - self.spreads).clip(min=0), self.errors + self.spreads

    @cached_property
    def spreads(self) -> Floats:
        is_few = 1 < len(self.by_fold) <= _MOST_FOLDS_APART
        return self.by_fold.std(axis=0, ddof=1) if is_few else np.zeros(len(self.candidates))

    @property
    def best(self) -> int:
        """Its place. Candidates run from the simplest, which wins a tie."""
        return int(self.errors.round(12).argmin())


def curves_of(
    problem: Problem,
    candidates: Sequence[int],
    errors_of: Callable[[Problem, Problem], Sequence[float]],
    folds: Folds,
    progress: Progress,
) -> Curves:
    progress.begin(msg("Cross-validating"))
    pairs = [
        (errors_of(training, testing), len(rows))
        for training, testing, rows in each_fold(problem, folds, progress)
    ]
    return Curves(candidates, *(np.array(each, float) for each in zip(*pairs, strict=True)))


def errors_by_k(
    model: Model, placed: Inputs, truth: Problem, ks: Sequence[int], progress: Progress
) -> list[float]:
    """One search for the largest k serves them all."""
    found = model.nearest(placed, max(ks), progress)

    def error(k: int) -> float:
        parameters = model.parameters.model_copy(update={"k": k})
        return error_of(model.verdicts(found, parameters).answers, truth)

    return run_pieces(error, ks, progress)


def k_curves(
    problem: Problem, learner: Learner, max_k: int, folds: Folds, progress: Progress
) -> Curves:
    fewest = min(len(folds.rows(fold)[0]) for fold in range(min(len(folds), _MOST_FOLDS_APART)))
    ks, quiet = range(min(max_k, fewest), 0, -1), progress.silent()

    def errors_of(training: Problem, testing: Problem) -> list[float]:
        model = learner.fit(training, quiet)
        return errors_by_k(model, model.space.place(testing.inputs), testing, ks, quiet)

    return curves_of(problem, ks, errors_of, folds, progress)
