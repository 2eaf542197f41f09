"""Which method suits a table: hide known cells, fill them, and measure how far off each is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.imputation.cells import Numbers, Rows, column_named, is_gap
from engine.imputation.columns import Column, model_columns
from engine.imputation.imputation import Imputation, impute
from engine.imputation.parameters import MICE_MODELS
from engine.imputation.punching import Punched, PunchParameters, punch_gaps

_MOST_ROWS, _FEWEST_ROWS, _SAMPLE_CELLS = 2000, 600, 16_000
_ENOUGH_HIDDEN_CELLS = 200  # with fewer, luck decides, so the trial is repeated
_MOST_TRIALS = 5
_TREE_ROUNDS = 2


@dataclass(frozen=True)
class Candidate:
    label: Message
    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    def apply(
        self, frame: pl.DataFrame, *, progress: Progress | None = None, **settings: Any
    ) -> Imputation:
        return impute(frame, self.method, progress=progress, **{**self.settings, **settings})


def _mice(model: str, **settings: Any) -> Candidate:
    label = msg("MICE: {model}", model=MICE_MODELS[model])
    return Candidate(label, "mice", {"model": model, **settings})


CANDIDATES = (  # the simpler first, because it wins a tie
    Candidate(msg("Mean"), "mean"),
    Candidate(msg("Median"), "median"),
    Candidate(msg("Most common value"), "mode"),
    Candidate(msg("Random known value"), "random"),
    Candidate(msg("Nearest neighbours"), "knn"),
    _mice("linear"),
    _mice("pmm"),
    _mice("neighbours"),
    _mice("forest", rounds=_TREE_ROUNDS),
    _mice("boosting", rounds=_TREE_ROUNDS),
)


@dataclass(frozen=True, eq=False)
class Score:
    """An error of 0 is perfect, and about 1 is no better than the mean or the commonest label."""

    candidate: Candidate
    error: float  # the mean of `errors`, weighted by each column's real gaps if there are any
    errors: Mapping[str, float]
    biases: Mapping[str, float]  # how far too high a number is on average, in standard deviations
    guesses: Mapping[str, pl.Series]  # in step with the ranking's `truths`


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: tuple[Score, ...]  # the best first
    hidden: int  # cells, over all trials
    notes: tuple[Message, ...]
    truths: Mapping[str, pl.Series]  # the hidden values, trial after trial
    sample: pl.DataFrame  # the rows that were used
    first_trial: Punched

    @property
    def best(self) -> Candidate:
        return self.scores[0].candidate


def rank_methods(
    frame: pl.DataFrame,
    candidates: Sequence[Candidate] = CANDIDATES,
    *,
    columns: Sequence[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Ranking:
    """`settings` are fields of `PunchParameters`. Cells are hidden in the columns that have gaps,
    or in all if none has."""
    parameters, progress = PunchParameters.checked(settings), progress or Progress()
    progress.begin(msg("Trying each method on hidden cells"))
    # Fixed beforehand: sampling and hiding could make a column look like identifiers, or not.
    gaps = {
        each.name: int(is_gap(each.source).sum())
        for each in model_columns(frame, columns, progress=progress)
    }
    names = (*gaps, *(parameters.targets or ()))
    targets = parameters.targets or tuple(name for name in gaps if gaps[name]) or names
    random, notes = np.random.default_rng(parameters.seed), []
    most = min(max(_SAMPLE_CELLS // max(len(gaps), 1), _FEWEST_ROWS), _MOST_ROWS)
    if frame.height > most:
        notes.append(
            msg(
                "The methods were tried on {used:,} random rows of the {rows:,}.",
                used=most,
                rows=frame.height,
            )
        )
        frame = frame[np.sort(random.choice(frame.height, most, replace=False))]
    frame = frame.select(
        each for each in frame if each.name in names or each.name == parameters.cause
    )

    trials: list[Punched] = []
    hidden = 0
    while hidden < _ENOUGH_HIDDEN_CELLS and len(trials) < _MOST_TRIALS:
        seed = int(random.integers(2**31))
        trials.append(punch_gaps(frame, **dict(parameters.changed(targets=targets, seed=seed))))
        hidden += sum(map(len, trials[-1].hidden.values()))

    truths = model_columns(frame, list(trials[0].hidden))
    weights = [gaps.get(each.name, 0) for each in truths]

    def judge(candidate: Candidate) -> Score:
        fill = partial(candidate.apply, progress=progress.silent(), columns=names)
        fills = [(fill(each.frame, seed=parameters.seed).frame, each.hidden) for each in trials]
        return _score(candidate, truths, fills, weights if all(weights) else None)

    scores = run_pieces(judge, candidates, progress)
    ranked = tuple(sorted(scores, key=lambda each: each.error))
    known = {
        name: _hidden([(frame, each.hidden) for each in trials], name) for name in trials[0].hidden
    }
    return Ranking(ranked, hidden, tuple(notes), known, frame, trials[0])


def _hidden(tables: Sequence[tuple[pl.DataFrame, Mapping[str, Rows]]], name: str) -> pl.Series:
    parts = (column_named(table, name).gather(rows[name]).to_frame() for table, rows in tables)
    return pl.concat(parts, how="vertical_relaxed").to_series()


def _score(
    candidate: Candidate,
    truths: Sequence[Column],
    fills: Sequence[tuple[pl.DataFrame, Mapping[str, Rows]]],
    weights: Sequence[int] | None,
) -> Score:
    errors, biases = {}, {}
    for truth in truths:
        name = truth.name
        misses = np.concatenate([_misses(truth, each, rows[name]) for each, rows in fills])
        if truth.is_category:
            naive = (truth.values[truth.known()] != 0).mean()
            errors[name] = float(misses.mean() / (naive or 1))
        else:
            errors[name], biases[name] = float(np.sqrt((misses**2).mean())), float(misses.mean())
    error = float(np.average(list(errors.values()), weights=weights))
    return Score(candidate, error, errors, biases, {name: _hidden(fills, name) for name in errors})


def _misses(truth: Column, filled: pl.DataFrame, rows: Rows) -> Numbers:
    """1 for a wrong label; for a number, the difference in standard deviations.
    A cell left empty counts as if it had got the mean or the commonest label."""
    guesses = column_named(filled, truth.name).gather(rows)
    if truth.labels is not None:
        labels = guesses.cast(pl.String).fill_null(truth.labels.cast(pl.String)[0])
        return (labels != truth.source.gather(rows).cast(pl.String)).cast(pl.Float64).to_numpy()
    guesses = guesses.to_physical() if guesses.dtype.is_temporal() else guesses
    numbers = guesses.cast(pl.Float64).fill_null(truth.centre).to_numpy()
    return truth.scaled(numbers) - truth.scaled(truth.values[rows])
