"""Which columns mean what: guessed, and offered as controls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns, Control
from engine.labs.lab import Given
from engine.labs.worth import sample
from engine.labs.yes_no import FEWEST_ROWS, Table, table_of

_OUTCOMES = (
    "outcome",
    "churn",
    "left",
    "fraud",
    "label",
    "class",
    "target",
    "survived",
    "actual",
    "исход",
    "отток",
    "ушёл",
    "ушел",
    "метка",
    "класс",
)
_SCORES = ("score", "prob", "predict", "оценка", "вероятн", "прогноз")
_COUPONS = ("coupon", "treat", "offer", "discount", "купон", "акци", "скидк")
_TABLE = Memo(table_of)


@dataclass(frozen=True)
class Question:
    table: Table
    outcome: str
    yes: str
    inputs: tuple[str, ...]
    score: str = ""  # a column of ready scores, in place of a model
    late: tuple[str, ...] = ()
    coupon: str = ""
    sent: str = ""  # the value of `coupon` that says one was sent


def own_table(given: Given, progress: Progress) -> Table | None:
    data = given.table("table", progress)
    return None if data is None else _TABLE(data, progress=progress)


def alerts_question(given: Given, own: Table | None) -> tuple[Question, list[Control]]:
    if own is None:
        table = sample.orders()
        *names, outcome = table.columns
        late, asked = _late(given, names, names[:1])
        return Question(table, outcome, tr("yes"), tuple(names), late=late), [asked]
    outcome, yes, controls = _outcome(given, own, msg("Outcome"))
    names = [name for name in own.columns if name != outcome]
    known = ~np.isnan(own.columns[outcome])
    numbers = [
        name
        for name in names
        if name not in own.labels and (known & ~np.isnan(own.columns[name])).sum() >= FEWEST_ROWS
    ]
    score = given.choice("score", ["", *numbers], _named_like(numbers, _SCORES))
    controls.append(Choice("score", msg("Score"), numbers, score, msg("Train a model")))
    if score:
        return Question(own, outcome, yes, (score,), score), controls
    inputs = given.columns("inputs", names, names)
    late, asked = _late(given, names, inputs[:1])
    controls += [Columns("inputs", msg("Inputs"), names, inputs), asked]
    late = tuple(each for each in late if each in inputs)
    return Question(own, outcome, yes, tuple(inputs), late=late), controls


def churn_question(given: Given, own: Table | None) -> tuple[Question | None, list[Control]]:
    """None stands for the simulation."""
    if own is None:
        return None, []
    outcome, yes, controls = _outcome(given, own, msg("Left"))
    pairs = [name for name in own.columns if name != outcome and len(own.outcomes(name)) == 2]
    coupon = given.choice("coupon", ["", *pairs], _named_like(pairs, _COUPONS))
    choice = Choice("coupon", msg("Coupon"), pairs, coupon, msg("Simulated"))
    if not coupon:
        return None, [choice]
    values = list(own.outcomes(coupon))
    sent = given.choice("sent", values, values[0])
    names = [name for name in own.columns if name not in (outcome, coupon)]
    inputs = given.columns(
        "traits", names, [each for each in names if not _named_like([each], _SCORES)]
    )
    controls = [
        choice,
        Choice("sent", msg("Sent is"), values, sent),
        *controls,
        Columns("traits", msg("Inputs"), names, inputs),
    ]
    return Question(own, outcome, yes, tuple(inputs), coupon=coupon, sent=sent), controls


def _outcome(given: Given, table: Table, label: Message) -> tuple[str, str, list[Control]]:
    options = table.possible_outcomes()
    if not options:
        raise StepglassError(
            msg(
                "No column can be the outcome. Add one with a few values, such as yes and no, "
                "filled in for at least 20 rows."
            )
        )
    pairs = [each for each in options if len(table.outcomes(each)) == 2]
    pairs = [each for each in pairs if not _named_like([each], _COUPONS)]
    unscored = [each for each in options if not _named_like([each], _SCORES)]
    guess = _named_like(unscored, _OUTCOMES) or (pairs or options)[-1]
    outcome = given.choice("outcome", options, guess)
    values = list(table.outcomes(outcome))
    yes = given.choice("yes", values, values[0])
    asked = [Choice("outcome", label, options, outcome), Choice("yes", msg("Yes is"), values, yes)]
    return outcome, yes, list(asked)


def _late(
    given: Given, names: Sequence[str], usual: Sequence[str]
) -> tuple[tuple[str, ...], Control]:
    in_time = given.columns("in_time", names, [each for each in names if each not in usual])
    late = tuple(each for each in names if each not in in_time)
    return late, Columns("in_time", msg("Untick if late"), names, in_time)


def _named_like(names: Sequence[str], hints: Sequence[str]) -> str:
    """With a word that begins with a hint. The earlier hints count for more."""
    words = {
        name: " " + re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])", " ", name).casefold() for name in names
    }
    return next((name for hint in hints for name in names if f" {hint}" in words[name]), "")
