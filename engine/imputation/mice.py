"""MICE: predict each column from the others, in turn and round after round."""

from collections.abc import Sequence

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.imputation.cells import Numbers
from engine.imputation.columns import Column, side_by_side
from engine.imputation.design import Design
from engine.imputation.filling import (
    Convergence,
    Explanation,
    Filling,
    Step,
    StepTrace,
    sample_note,
)
from engine.imputation.mice_report import explain_guess, step_caption
from engine.imputation.parameters import MiceParameters
from engine.imputation.predictors import Guess, Predictor, model_for

_TRACED_VALUES = 4_000_000  # beyond so many, a step keeps only its first cells


class _Chain:
    def __init__(
        self, columns: Sequence[Column], parameters: MiceParameters, progress: Progress
    ) -> None:
        self.columns, self.parameters, self._progress = columns, parameters, progress
        self.design = Design(columns, progress)
        self._random = np.random.default_rng(parameters.seed)
        with_gaps = (place for place, each in enumerate(columns) if len(each.unknown))
        self.order = sorted(with_gaps, key=lambda place: len(columns[place].unknown))
        self.visits = [(each + 1, at) for each in range(parameters.rounds) for at in self.order]
        self.guesses: dict[int, Guess] = {}
        self.values: dict[int, Numbers] = {}
        self._replaced: dict[int, Numbers] = {}
        for place in self.order:
            self._write(place, self._first_guess(columns[place]))
        is_linear = parameters.model in ("linear", "pmm")
        self._gram = self.design.gram(np.arange(columns[0].teaching)) if is_linear else None

    def _first_guess(self, column: Column) -> Numbers:
        if self.parameters.draws:
            return self._random.choice(column.values[column.known()], len(column.unknown))
        return np.full(len(column.unknown), float(column.centre))  # code 0 is the commonest label

    def _write(self, place: int, values: Numbers) -> None:
        column = self.columns[place]
        self.values[place] = column.fitted(values) if self.parameters.fit_column else values
        self.design.state[column.unknown, place] = column.scaled(self.values[place])

    def update(self, place: int) -> None:
        """The whole table's Gram matrix is kept, so a step reads only the rows with the gap."""
        design, column = self.design, self.columns[place]
        changing = column.unknown[: np.searchsorted(column.unknown, column.teaching)]
        known_gram = None if self._gram is None else self._gram - design.gram(changing)
        predictor = Predictor(design, place, self.parameters, self._random, self._progress)
        self.guesses[place], self._replaced[place] = predictor.guess(known_gram), self.values[place]
        self._write(place, self.guesses[place].values)
        if self._gram is not None and known_gram is not None:
            own = design.own(place)
            lines = known_gram[own] + design.gram(changing, own)
            self._gram[own], self._gram[:, own] = lines, lines.T

    def convergence(self, place: int, round_: int) -> Convergence:
        column, new, old = self.columns[place], self.values[place], self._replaced[place]
        if column.is_category:
            return Convergence(round_, float((new != old).mean()))
        scaled = column.scaled(new)
        change = float(np.sqrt(np.square(scaled - column.scaled(old)).mean()))
        mean = float(column.unscaled(scaled.mean(keepdims=True))[0])
        return Convergence(round_, change, mean, float(scaled.std()) * column.spread)

    def explain(self, row: int, name: str) -> Explanation:
        place = next(each for each in self.order if self.columns[each].name == name)
        # When this column was last predicted, those after it still held the round before.
        state = side_by_side(self.columns, np.array([row]), scale=True)
        for turn, at in enumerate(self.order):
            column = self.columns[at]
            if np.isnan(column.values[row]):
                held = self._replaced if turn > self.order.index(place) else self.values
                state[0, at] = column.scaled(held[at][column.unknown == row])[0]
        cell = int(np.searchsorted(self.columns[place].unknown, row))
        inputs = self.design.inputs(np.array([0]), state)[0]
        guess, value = self.guesses[place], self.values[place][cell]
        return explain_guess(self.design, place, self.parameters, guess, cell, value, inputs)

    def notes(self) -> list[Message]:
        samples = [each.sample for each in self.guesses.values() if each.sample]
        notes = [sample_note(min(samples), self.columns[0].teaching)] if samples else []
        for place in self.order:
            model = model_for(self.design, place, self.parameters)
            if model == "neighbours" != self.parameters.model:
                notes.append(
                    msg(
                        "“{name}” has too many labels for this model, so neighbours filled it.",
                        name=self.columns[place].name,
                    )
                )
        return notes


def fill_by_mice(
    columns: Sequence[Column], parameters: MiceParameters, progress: Progress
) -> Filling:
    """At least one of the columns has a gap."""
    progress.begin(msg("Predicting each column from the others"))
    chain = _Chain(columns, parameters, progress.silent())
    visits = chain.visits
    gaps = sum(len(each.unknown) for each in columns)
    kept = gaps if gaps * parameters.rounds <= _TRACED_VALUES else _TRACED_VALUES // len(visits)
    start = {place: chain.values[place][:kept].copy() for place in chain.order}
    history = []
    for done, (round_, place) in enumerate(visits):
        progress.advance(done, len(visits))
        chain.update(place)
        history.append((place, chain.values[place][:kept].copy(), chain.convergence(place, round_)))

    def step_at(index: int) -> Step:
        if index == 0:
            first = {columns[at].name: columns[at].as_cells(each) for at, each in start.items()}
            return Step(_start_caption(gaps, parameters), first)
        place, values, figures = history[index - 1]
        column = columns[place]
        cells = {column.name: column.as_cells(values)}
        return Step(step_caption(column, figures), cells, convergence=figures)

    cells = {columns[at].name: columns[at].as_cells(chain.values[at]) for at in sorted(chain.order)}
    chain.design.state = np.empty((0, len(columns)))  # `explain` rebuilds the one row it needs
    trace = StepTrace(gaps, 1 + len(history), step_at)
    return Filling(cells, trace, chain.explain, notes=tuple(chain.notes()))


def inputs_after_mice(
    columns: Sequence[Column], parameters: MiceParameters, progress: Progress
) -> Numbers:
    """The filled table as a model's inputs, with no trace."""
    chain = _Chain(columns, parameters, progress)
    for _, place in chain.visits:
        chain.update(place)
    return chain.design.inputs(np.arange(len(chain.design.state)))


def _start_caption(gaps: int, parameters: MiceParameters) -> Message:
    guess = msg("a random known value") if parameters.draws else msg("the mean or commonest label")
    return counted(
        "To start with, the {n} gap gets {guess} of its column.",
        "To start with, each of the {n:,} gaps gets {guess} of its column.",
        gaps,
        guess=guess,
    )
