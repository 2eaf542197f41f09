"""The sample or the user's table, as inputs, a number to predict and a split for each seed."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns, Control
from engine.labs.lab import Given
from engine.labs.numbers import Rows, as_data, encoded, left_out, tamed
from engine.labs.variance.sample import journeys
from engine.labs.variance.settings import VarianceSettings
from engine.tables.modelling.data import Data
from engine.tables.modelling.target import Floats, read_target

MOST_ROWS, FEWEST_ROWS, MOST_COLUMNS = 4000, 20, 200
_HELD_OUT, _GRID = 0.3, 240
_FEWEST_VALUES_OF_A_MEASURE = 11


@dataclass(frozen=True, eq=False)
class Problem:
    """With one input, `values` and `along` go on past the rows, with a grid to draw curves on."""

    values: Floats
    along: Floats  # where each is drawn across
    answers: Floats
    target: str
    along_name: str
    splits: list[tuple[Rows, Rows]]  # training rows, in random order, and held-out rows
    file_rows: Rows
    controls: list[Control]
    notes: list[Message]

    @property
    def grid(self) -> Rows:
        return np.arange(len(self.answers), len(self.along))

    def inputs(self, training: Rows) -> Floats:
        return tamed(self.values, self.values[training])


def problem_of(given: Given, settings: VarianceSettings, progress: Progress) -> Problem:
    data = given.table("table", progress) or as_data(journeys())
    numbers = [name for name in data.usable if data.frame[name].dtype.is_numeric()]
    numbers = [name for name in numbers if data.frame[name].drop_nulls().n_unique() > 1]
    if not numbers:
        raise StepglassError(msg("This lab needs a column of numbers that vary, to predict."))
    target = given.choice("target", numbers, _usual_target(data, numbers))
    _, answers = read_target(data.frame[target], "number")
    rng, known = np.random.default_rng(settings.seed), np.flatnonzero(np.isfinite(answers))
    rows = np.sort(rng.permutation(known)[:MOST_ROWS])
    answers = answers[rows]
    if len(rows) < FEWEST_ROWS or not 1e-50 < np.ptp(answers) < 1e50:
        raise StepglassError(
            msg(
                "“{name}” needs at least {n} numbers, not all alike and none beyond 1e50. "
                "Choose another target, or a longer table.",
                name=target,
                n=FEWEST_ROWS,
            )
        )
    file_rows = data.file_rows.to_numpy()[rows]
    controls: list[Control] = [Choice("target", msg("Target"), numbers, target)]
    values, names = file_rows[:, None].astype(float), [tr("Row")]
    if settings.part != "middle":
        frame, others = _inputs_of(data, rows, target)
        chosen = given.columns("inputs", others, others)
        if others:  # a column by itself is a series, whose input is the row's number
            values, names = encoded(frame, chosen, MOST_COLUMNS, progress)
            controls.append(Columns("inputs", msg("Inputs"), others, chosen))
    along_name = given.choice("along", names, names[_most_telling(values, answers)])
    along = values[:, names.index(along_name)]
    along = np.where(np.isnan(along), np.nanmean(along), along)
    if len(names) > 1:
        controls.append(Choice("along", msg("Across"), names, along_name))
    else:
        grid = np.linspace(along.min(), along.max(), _GRID)
        # The gaps in `values` stay, for each seed to fill from its own training rows.
        along, values = np.append(along, grid), np.vstack([values, grid[:, None]])
    orders = [rng.permutation(len(rows)) for _ in range(settings.repeats)]
    held = round(_HELD_OUT * len(rows))
    splits = [(order[held:], order[:held]) for order in orders]
    notes = [*left_out(len(rows), data.frame.height), *data.notes]
    return Problem(values, along, answers, target, along_name, splits, file_rows, controls, notes)


def _usual_target(data: Data, numbers: list[str]) -> str:
    """The last number that takes many values, and so is no code or flag."""
    filled = [name for name in numbers if data.frame[name].count() >= FEWEST_ROWS]
    many = [name for name in filled if data.frame[name].n_unique() >= _FEWEST_VALUES_OF_A_MEASURE]
    return (many or filled or numbers)[-1]


def _inputs_of(data: Data, rows: Rows, target: str) -> tuple[pl.DataFrame, list[str]]:
    """A date counts as its year, with a fraction."""
    dates = [name for name, kind in data.frame.schema.items() if kind in (pl.Date, pl.Datetime)]
    days = pl.col(dates).dt.epoch("s") / 86_400
    frame = data.frame[rows].with_columns(1970 + days / 365.2425)
    return frame, [name for name in frame.columns if name in {*data.usable, *dates} - {target}]


def _most_telling(values: Floats, answers: Floats) -> int:
    """The column most correlated with the answers; one of many values, if there is any."""
    scaled = tamed(values, values)
    strength = np.abs(scaled.T @ (answers - answers.mean())) / len(answers) / answers.std()
    is_measure = [len(np.unique(each)) >= _FEWEST_VALUES_OF_A_MEASURE for each in scaled.T]
    return int((strength + is_measure).argmax())
