"""How good predictions are. A score that is undefined is a message that says why."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.messages import Message, msg, numeral
from engine.neighbours.inputs import Rows
from engine.neighbours.problem import Problem
from engine.tables.modelling.target import Floats, plain_number

Score = float | Message

TITLES = {
    "accuracy": msg("Accuracy"),
    "precision": msg("Precision"),
    "recall": msg("Recall"),
    "f1": msg("F1"),
    "mse": msg("MSE"),
    "mae": msg("MAE"),
    "msle": msg("MSLE"),
    "mape": msg("MAPE"),
}
MEANINGS = {
    "accuracy": msg("the share of the rows that are right"),
    "precision": msg("of those called positive, the share that are"),
    "recall": msg("of the positives, the share that are found"),
    "f1": msg("the harmonic mean of precision and recall"),
    "mse": msg("the mean squared error"),
    "mae": msg("the mean absolute error"),
    "msle": msg("the mean squared error of ln(1 + value)"),
    "mape": msg("the mean error as a share of the true value"),
}
SHARES = frozenset({"accuracy", "precision", "recall", "f1", "mape"})


def positive_class(problem: Problem) -> int | None:
    """Of two classes the rarer. Of more, none: the scores are then averaged over the classes."""
    if problem.classes is None or len(problem.classes) != 2:
        return None
    return int(problem.answers.mean() <= 0.5)


def scores_of(truth: Floats, predicted: Floats, problem: Problem) -> dict[str, Score]:
    if problem.classes is None:
        return _of_numbers(truth, predicted)
    return _of_classes(truth.astype(np.int64), predicted.astype(np.int64), positive_class(problem))


def _of_numbers(truth: Floats, predicted: Floats) -> dict[str, Score]:
    errors = np.abs(predicted - truth)
    return {
        "mse": float(np.mean(errors**2)),
        "mae": float(errors.mean()),
        "msle": msg("undefined: a value is −1 or less, and has no logarithm")
        if min(truth.min(), predicted.min()) <= -1
        else float(np.mean((np.log1p(predicted) - np.log1p(truth)) ** 2)),
        "mape": float(np.mean(errors / np.abs(truth)))
        if truth.all()
        else msg("undefined: it would divide by a true value of 0"),
    }


def _of_classes(truth: Rows, predicted: Rows, positive: int | None) -> dict[str, Score]:
    count = max(truth.max(), predicted.max(), 1) + 1
    present, called, found = (
        np.bincount(each, minlength=count) for each in (truth, predicted, truth[truth == predicted])
    )
    judged = np.flatnonzero(present + called) if positive is None else [positive]

    def share(part: Rows, whole: Rows, why_not: Message) -> Score:
        if not whole[judged].any():
            return why_not
        return float(np.mean(part[judged] / whole[judged].clip(min=1)))

    return {
        "accuracy": float(found.sum() / len(truth)),
        "precision": share(found, called, msg("undefined: no row was called positive")),
        "recall": share(found, present, msg("undefined: no row is positive")),
        "f1": share(2 * found, present + called, msg("undefined: no positive, true or called")),
    }


def in_words(name: str, score: Score) -> str:
    if isinstance(score, Message):
        return "–"
    return numeral(score, ".1%") if name in SHARES else plain_number(score)


def as_shown(errors: ArrayLike, problem: Problem) -> Floats:
    """Percent wrong; or the root of the mean squared error, which has the target's own unit."""
    return np.sqrt(errors) if problem.classes is None else 100 * np.asarray(errors, float)


def error_words(error: float, problem: Problem) -> str:
    shown = float(as_shown(error, problem))
    return plain_number(shown) if problem.classes is None else numeral(error, ".1%")


def error_title(problem: Problem) -> Message:
    return msg("Error (RMSE)") if problem.classes is None else msg("Wrong, %")
