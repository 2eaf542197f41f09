"""Scores for held-out rows, over several seeds. Prices play no part, so these are remembered."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.labs.numbers import split
from engine.labs.worth import sample
from engine.labs.worth.profit import trial_effects
from engine.labs.worth.questions import Question
from engine.labs.yes_no import HELD_OUT, SEEDS, Flags, Places, encoded
from engine.tables.modelling.target import Floats

_FEWEST_IN_A_GROUP = 15
_MOST_INPUTS_TO_MULTIPLY = 4


@dataclass(frozen=True, eq=False)
class Scored:
    """One seed's scores for all rows of the table."""

    training: Places
    held_out: Places
    outcomes: Flags
    on_time: Floats
    late: Floats  # by the same model, given typical values in place of the late columns
    retrained: Floats  # by a model that never had them


@dataclass(frozen=True, eq=False)
class Targets:
    """One seed's held-out customers."""

    rows: Places
    risks: Floats  # of leaving without a coupon
    uplifts: Floats  # by how much a coupon lowers that, as predicted
    effects: Floats  # the same: true in the simulation, and else estimated from the trial


def fit_chances(inputs: Floats, outcomes: Flags) -> Callable[[Floats], Floats]:
    from sklearn.linear_model import LogisticRegression

    if outcomes.all() or not outcomes.any():
        return lambda new: np.full(len(new), float(outcomes[0]))
    model = LogisticRegression(max_iter=300).fit(inputs, outcomes)
    return lambda new: model.predict_proba(new)[:, 1]


def score_rows(question: Question, seed: int, progress: Progress) -> list[Scored]:
    progress.begin(msg("Scoring"))
    table, runs = question.table, []
    labels = table.is_yes(question.outcome, question.yes)
    ready = table.columns[question.score] if question.score else np.zeros(len(table))
    known, outcomes = np.flatnonzero(~np.isnan(labels + ready)), labels == 1
    for run in range(SEEDS):
        progress.advance(run, SEEDS)
        training, held_out = split(known, seed + run, HELD_OUT)
        if question.score and are_chances(ready):
            runs.append(Scored(training, held_out, outcomes, ready, ready, ready))
            continue
        inputs, owners = encoded(table, question.inputs, training)
        chances = fit_chances(inputs[training], outcomes[training])
        on_time = late = retrained = chances(inputs)
        if question.late:
            progress.check()
            without = inputs * ~np.isin(owners, question.late)
            late = chances(without)
            retrained = fit_chances(without[training], outcomes[training])(without)
        runs.append(Scored(training, held_out, outcomes, on_time, late, retrained))
    return runs


def are_chances(scores: Floats) -> bool:
    return bool(np.nanmin(scores) >= 0 and np.nanmax(scores) <= 1)


def score_customers(
    question: Question | None, overlap: float, seed: int, _language: str, progress: Progress
) -> tuple[Question, list[Targets]]:
    """One model learns from those without a coupon and one from those with (a T-learner).

    The simulation's columns are named in the language on show, so it is remembered for that one.
    """
    progress.begin(msg("Scoring the customers"))
    true_effects, runs = None, []
    if question is None:
        table, true_effects = sample.customers(overlap)
        *traits, coupon, left = table.columns
        question = Question(table, left, "yes", tuple(traits), coupon=coupon, sent="yes")
    table = question.table
    labels = table.is_yes(question.outcome, question.yes)
    sent = table.is_yes(question.coupon, question.sent)
    groups = [np.flatnonzero(~np.isnan(labels) & (sent == each)) for each in (0, 1)]
    if min(map(len, groups)) < _FEWEST_IN_A_GROUP:
        raise StepglassError(
            msg(
                "“{name}” needs 15 customers with a coupon and 15 without. Choose another column.",
                name=question.coupon,
            )
        )
    for run in range(SEEDS):
        trainings, held = zip(*(split(each, seed + run, HELD_OUT) for each in groups), strict=True)
        # Shuffled, so that ties in a ranking do not favour one group.
        rows = np.random.default_rng(seed + run).permutation(np.concatenate(held))
        inputs = _with_products(encoded(table, question.inputs, np.concatenate(trainings))[0])
        chances = []
        for own in trainings:
            progress.advance(run, SEEDS)
            chances.append(fit_chances(inputs[own], labels[own] == 1)(inputs[rows]))
        effects = (
            trial_effects(labels[rows] == 1, sent[rows] == 1)
            if true_effects is None
            else true_effects[rows]
        )
        runs.append(Targets(rows, chances[0], chances[0] - chances[1], effects))
    return question, runs


def _with_products(inputs: Floats) -> Floats:
    """So that the effect of one column may depend on another."""
    if inputs.shape[1] > _MOST_INPUTS_TO_MULTIPLY:
        return inputs
    first, second = np.triu_indices(inputs.shape[1])
    return np.column_stack([inputs, inputs[:, first] * inputs[:, second]])


SCORED_ROWS, SCORED_CUSTOMERS = Memo(score_rows), Memo(score_customers)
