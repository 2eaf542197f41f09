"""MICE in words: what a step did, and what a filled cell rests on."""

import numpy as np

from engine.core.messages import Message, msg
from engine.imputation.cells import Numbers
from engine.imputation.columns import Column
from engine.imputation.design import Design
from engine.imputation.filling import Convergence, Donor, Explanation, Term, shown
from engine.imputation.parameters import MICE_MODELS, MiceParameters
from engine.imputation.predictors import Guess, model_for

_COLUMNS_NAMED = 3


def step_caption(column: Column, figures: Convergence) -> Message:
    if column.is_category:
        outcome = msg("{change:.0%} of its filled labels change", change=figures.change)
    else:
        outcome = msg(
            "its filled cells move by {change:.2g} standard deviations, to a mean of {mean}",
            change=figures.change,
            mean=shown(figures.mean),
        )
    return msg(
        "Round {round}: “{name}” is predicted from the other columns, and {outcome}.",
        round=figures.round,
        name=column.name,
        outcome=outcome,
    )


def explain_guess(
    design: Design,
    place: int,
    parameters: MiceParameters,
    guess: Guess,
    cell: int,
    value: float,
    inputs: Numbers,
) -> Explanation:
    column = design.columns[place]
    rows = [] if guess.donors is None else guess.donors[cell].tolist()
    donors = tuple(Donor(row, column.source[row], 1 / len(rows)) for row in rows)
    terms: tuple[Term, ...] = ()
    intercept = None
    if guess.importances is not None:
        terms = _terms(design, place, inputs, guess.importances, are_slopes=False)
    elif guess.weights is not None:
        if column.is_category:
            weights = guess.weights[:, int(value)] - guess.weights.mean(axis=1)
        else:
            weights = guess.weights * column.spread
        terms = _terms(design, place, inputs, weights, are_slopes=True)
        if not column.is_category:
            predicted = float(inputs @ weights) + column.centre
            intercept = predicted - sum(each.input * each.weight for each in terms)

    if donors and len(rows) == 1:
        basis = msg("taken from row {row:,}", row=rows[0] + 1)
    elif donors:
        basis = msg(
            "taken from {n} similar rows, such as row {row:,}", n=len(rows), row=rows[0] + 1
        )
    elif terms:
        names = list(dict.fromkeys(each.column for each in terms))[:_COLUMNS_NAMED]
        basis = msg("predicted mostly from {names}", names=", ".join(map(shown, names)))
    else:
        basis = msg("typical of its column, as no other column helps")
    if parameters.draws and not donors:
        basis = msg("{basis}, with a random draw", basis=basis)
    if value != guess.values[cell]:
        raw = shown(float(guess.values[cell]))
        basis = msg("{basis}, and changed from {raw} to fit the column", basis=basis, raw=raw)
    reason = msg(
        "{model}: {value} is {basis}.",
        model=MICE_MODELS[model_for(design, place, parameters)],
        value=shown(column.as_series(np.array([value]))[0]),
        basis=basis,
    )
    return Explanation(reason, donors, terms, intercept)


def _terms(
    design: Design, place: int, inputs: Numbers, weights: Numbers, are_slopes: bool
) -> tuple[Term, ...]:
    """In the columns' own units, the most influential first."""
    ranked = []
    for other, column in enumerate(design.columns):
        own = design.own(other)
        given = column.unscaled(inputs[own]).tolist()
        for code, (scaled, weight) in enumerate(zip(inputs[own], weights[own], strict=True)):
            if other != place and weight:
                label = None if column.labels is None else column.labels[code]
                unit = column.spread if are_slopes else 1
                term = Term(column.name, label, given[code], float(weight / unit))
                ranked.append((abs(weight * scaled) if are_slopes else weight, term))
    return tuple(term for _, term in sorted(ranked, key=lambda each: -each[0]))
