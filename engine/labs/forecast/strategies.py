"""Five ways to forecast several steps with a model that knows nothing of time.

Each gives (series, steps), in the scale of the cut.
"""

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.labs.forecast.models import Fit, Predict
from engine.labs.forecast.rows import Cut, Floats, Rows, Training


def direct(cut: Cut, fit: Fit) -> Floats:
    """A model for each step."""
    rows, asked = cut.training(cut.design.horizon), cut.asked()
    models = (_fit_step(fit, rows.inputs(step), rows, step) for step in range(rows.horizon))
    return np.column_stack([model(asked.inputs(step)) for step, model in enumerate(models)])


def chain(cut: Cut, fit: Fit) -> Floats:
    """A model for each step, which also sees what the earlier ones predict."""
    return chain_predictions(cut, fit)[1]


def chain_predictions(cut: Cut, fit: Fit) -> tuple[Floats, Floats]:
    """For the training rows, and for the rows asked."""
    rows, asked = cut.training(cut.design.horizon), cut.asked()
    own, answers = np.empty(rows.targets.shape), np.empty((len(asked.lags), rows.horizon))
    for step in range(rows.horizon):
        inputs = np.hstack([rows.inputs(step), own[:, :step]])
        model = _fit_step(fit, inputs, rows, step)
        own[:, step] = model(inputs)
        answers[:, step] = model(np.hstack([asked.inputs(step), answers[:, :step]]))
    return own, answers


def many_outputs(cut: Cut, fit: Fit) -> Floats:
    """One model that gives all steps at once, and so sees the outside factors of all."""

    def inputs(rows: Rows) -> Floats:
        return np.hstack([rows.lags, rows.calendar[:, 0], *rows.factors.swapaxes(0, 1)])

    rows, asked = cut.training(cut.design.horizon), cut.asked()
    _require(len(rows.targets))
    return fit(inputs(rows), rows.targets)(inputs(asked)).reshape(-1, rows.horizon)


def recursive(cut: Cut, fit: Fit) -> Floats:
    """One model of the next step, fed its own predictions. It uses no outside factors."""
    rows, asked = cut.training(1), cut.asked()
    model = _fit_step(fit, np.hstack([rows.lags, rows.calendar[:, 0]]), rows, 0)
    values = asked.lags
    for step in range(asked.horizon):
        following = model(np.hstack([values[:, step:], asked.calendar[:, step]]))
        values = np.column_stack([values, following])
    return values[:, -asked.horizon :]


def stacked(cut: Cut, fit: Fit) -> Floats:
    """One model on the rows of all steps, one under another, with the step as a column."""

    def inputs(rows: Rows) -> Floats:
        steps = np.repeat(np.arange(rows.horizon), len(rows.lags)) / rows.horizon
        return np.column_stack([np.vstack(list(map(rows.inputs, range(rows.horizon)))), steps])

    rows, asked = cut.training(cut.design.horizon), cut.asked()
    known = rows.is_known.T.ravel()
    _require(known.sum())
    model = fit(inputs(rows)[known], rows.targets.T.ravel()[known])
    return model(inputs(asked)).reshape(rows.horizon, -1).T


STRATEGIES = {each.__name__: each for each in (direct, chain, many_outputs, recursive, stacked)}


def _fit_step(fit: Fit, inputs: Floats, rows: Training, step: int) -> Predict:
    known = rows.is_known[:, step]
    _require(known.sum())
    return fit(inputs if known.all() else inputs[known], rows.targets[known, step])


def _require(rows: int) -> None:
    if rows < 2:
        raise StepglassError(
            msg("Too few values lie before the first backtest. Use fewer lags, steps or backtests.")
        )
