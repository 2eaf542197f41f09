"""Does a model trained on several stacked fills beat one trained on a single fill?

The rows are cut into folds. A fold's gaps are filled by models that learnt only from the other
folds, and never from the target, so nothing about a test row reaches the training.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from engine.core.blas import single_threaded_blas
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import Ask
from engine.core.progress import Progress
from engine.imputation.cells import Numbers
from engine.imputation.columns import Column, model_columns
from engine.imputation.design import MOST_LABELS
from engine.imputation.filling import sample_note
from engine.imputation.mice import inputs_after_mice
from engine.imputation.multiple import MultipleParameters

_SAMPLE_ROWS = 5000
_FALSE_ALARM_RATE = 0.05


class StackingParameters(MultipleParameters):
    copies: Annotated[
        int,
        Field(ge=2, le=50),
        Ask(msg("Fills"), msg("How many differently seeded fills to stack.")),
    ] = 5
    learner: Annotated[
        Literal["linear", "forest"],
        Ask(
            msg("Model to train"),
            msg("What predicts the target from the filled table."),
            choices={"linear": msg("Linear model"), "forest": msg("Random forest")},
        ),
    ] = "linear"
    folds: Annotated[
        int,
        Field(ge=2, le=20),
        Ask(msg("Folds"), msg("Each of so many parts of the table is the test once.")),
    ] = 5


@dataclass(frozen=True, eq=False)
class StackingTest:
    """Each fold's mean squared error: in standard deviations, or of the chances (Brier score)."""

    single: Numbers
    stacked: Numbers
    p_value: float
    notes: tuple[Message, ...]

    @property
    def verdict(self) -> Message:
        single, stacked = self.single.mean(), self.stacked.mean()
        if self.p_value >= _FALSE_ALARM_RATE:
            outcome = msg("The difference may be chance")
        else:
            outcome = msg("Stacking wins") if stacked < single else msg("The single fill wins")
        return msg(
            "{outcome}: the error is {stacked:.3g} with stacked fills and {single:.3g} with one "
            "(p = {p:.2g}).",
            outcome=outcome,
            stacked=stacked,
            single=single,
            p=self.p_value,
        )


@single_threaded_blas()
def compare_stacking(
    frame: pl.DataFrame, target: str, *, progress: Progress | None = None, **settings: Any
) -> StackingTest:
    """`settings` are fields of `StackingParameters`. Rows that lack the target are left out."""
    parameters, progress = StackingParameters.checked(settings), progress or Progress()
    progress.begin(msg("Training on one fill and on stacked fills"))
    answers = _target(frame, target, parameters.folds)
    names = [each.name for each in model_columns(frame, parameters.columns) if each.name != target]
    known = np.random.default_rng(parameters.seed).permutation(answers.known())
    rows = known[:_SAMPLE_ROWS]
    errors = np.empty((2, parameters.folds))
    for fold, test in enumerate(np.array_split(rows, parameters.folds)):
        progress.advance(fold, parameters.folds)
        train = np.setdiff1d(rows, test)
        fills = fill_fold(frame[train], frame[test], names, parameters, progress.silent())
        taught, truth = answers.scaled(answers.values[train]), answers.scaled(answers.values[test])
        for side, used in enumerate((fills[:1], fills)):
            progress.check()
            model = _trained([each for each, _ in used], taught, answers.is_category, parameters)
            # Both models are tested on the same fills, so that only their training differs.
            errors[side, fold] = _error(model, [each for _, each in fills], truth, answers)
    notes = (sample_note(len(rows), len(known)),) if len(rows) < len(known) else ()
    return StackingTest(errors[0], errors[1], _p_value(errors[0] - errors[1]), notes)


def fill_fold(
    train: pl.DataFrame,
    test: pl.DataFrame,
    names: Sequence[str],
    parameters: MultipleParameters,
    progress: Progress,
) -> list[tuple[Numbers, Numbers]]:
    """For each fill, the inputs of the training rows and those of the test rows."""
    columns = model_columns(pl.concat([train, test]), names, teaching=train.height)
    if not any(len(each.unknown) for each in columns):
        raise StepglassError(
            msg("The columns that predict the target have no gaps, so there is nothing to stack.")
        )
    fills = (inputs_after_mice(columns, each, progress) for each in parameters.each_fill())
    return [(each[: train.height], each[train.height :]) for each in fills]


def _target(frame: pl.DataFrame, name: str, folds: int) -> Column:
    found = model_columns(frame, [name])
    if not found or len(found[0].known()) < 2 * folds or found[0].low == found[0].high:
        raise StepglassError(
            msg(
                "To be the target, “{name}” needs at least {rows} known values, not all the same.",
                name=name,
                rows=2 * folds,
            )
        )
    if found[0].labels is not None and len(found[0].labels) > MOST_LABELS:
        raise StepglassError(
            msg("To be the target, “{name}” may have {most} labels.", name=name, most=MOST_LABELS)
        )
    return found[0]


def _trained(
    fills: list[Numbers], answers: Numbers, is_category: bool, parameters: StackingParameters
) -> Any:
    """The copies of a row together weigh as much as one row. Otherwise the stack would differ
    from a single fill merely by being regularised less."""
    from sklearn import dummy, ensemble, linear_model

    copies = len(fills)
    if is_category and np.ptp(answers) == 0:
        model = dummy.DummyClassifier()
    elif parameters.learner == "forest":
        kind = ensemble.RandomForestClassifier if is_category else ensemble.RandomForestRegressor
        model = kind(parameters.trees, max_features=0.5, max_samples=len(answers))
        model.set_params(random_state=parameters.seed)
    elif is_category:
        model = linear_model.LogisticRegression(C=1 / copies, max_iter=1000)
    else:
        model = linear_model.Ridge(alpha=copies)
    return model.fit(np.vstack(fills), np.tile(answers, copies))


def _error(model: Any, fills: list[Numbers], truth: Numbers, target: Column) -> float:
    if target.labels is None:
        predicted = np.mean([model.predict(each) for each in fills], axis=0)
        return float(np.mean((predicted - truth) ** 2))
    misses = -np.eye(len(target.labels))[truth.astype(np.int64)]
    chances = np.mean([model.predict_proba(each) for each in fills], axis=0)
    misses[:, model.classes_.astype(np.int64)] += chances
    return float((misses**2).sum(axis=1).mean())


def _p_value(gains: Numbers) -> float:
    """A paired t-test, widened because folds share training rows (Nadeau and Bengio)."""
    from scipy import stats

    folds = len(gains)
    error = np.sqrt(gains.var(ddof=1) * (1 / folds + 1 / (folds - 1)))
    return float(2 * stats.t.sf(abs(gains.mean()) / error, folds - 1)) if error else 1.0
