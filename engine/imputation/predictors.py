"""The models with which MICE predicts one column from all the others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.distances import GapIndex
from engine.imputation.cells import Numbers, Rows
from engine.imputation.design import MOST_LABELS, Design
from engine.imputation.linear import fit_discriminant, fit_regression
from engine.imputation.parameters import MiceParameters
from engine.imputation.votes import settle, shares

_MATCHING_SAMPLE = 20_000
_TREE_SAMPLE = 5000
_NEIGHBOUR_PAIRS = 100_000_000
_FEWEST_NEIGHBOUR_DONORS = 1000
_HELD_OUT_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Guess:
    """Values for a column's unknown rows, in its own units, and what they rest on."""

    values: Numbers
    donors: Rows | None = None  # (cells, donors)
    weights: Numbers | None = None  # one an input; for a category, (inputs, labels)
    importances: Numbers | None = None
    sample: int | None = None  # how many rows taught the model, if not all


class Predictor:
    """One step of the chain: learn from a column's known rows, and guess the others."""

    def __init__(
        self,
        design: Design,
        place: int,
        parameters: MiceParameters,
        random: np.random.Generator,
        progress: Progress,
    ) -> None:
        self._design, self._place, self._column = design, place, design.columns[place]
        self._parameters, self._random, self._progress = parameters, random, progress

    def guess(self, known_gram: Numbers | None) -> Guess:
        """The linear models need the Gram matrix of the rows in which the column is known."""
        model = model_for(self._design, self._place, self._parameters)
        if model == "neighbours":
            return self._from_neighbours()
        if known_gram is None:
            from sklearn import config_context

            # On a small table, checking each tree's settings takes as long as growing it.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                return self._from_trees()
        if self._column.is_category:
            return self._from_discriminant(known_gram)
        return self._from_regression(known_gram)

    def _teachers(self, affordable: int) -> tuple[Rows, int | None]:
        """Known rows in random order, and their number if they are only a sample."""
        known = self._column.known()
        size = min(self._parameters.sample or affordable, len(known))
        return self._random.choice(known, size, replace=False), size if size < len(known) else None

    def _weighted(self, weights: Numbers, rows: Rows) -> Numbers:
        return self._design.predict(lambda inputs: inputs @ weights, rows)

    def _from_regression(self, gram: Numbers) -> Guess:
        design, column = self._design, self._column
        fit = fit_regression(gram, design.own(self._place).start, design.others(self._place))
        weights, noise = fit.drawn(self._random) if self._parameters.draws else (fit.weights, 0.0)
        predicted = self._weighted(weights, column.unknown)
        if self._parameters.model == "pmm":
            rows, sample = self._teachers(_MATCHING_SAMPLE)
            offered = self._weighted(fit.weights, rows)
            donors = rows[match(predicted, offered, self._parameters.k, self._random)]
            return Guess(column.values[donors], donors[:, None], weights, sample=sample)
        if noise:
            predicted += self._random.normal(0, noise, len(predicted))
        return Guess(column.unscaled(predicted), weights=weights)

    def _from_discriminant(self, gram: Numbers) -> Guess:
        design, random = self._design, self._random if self._parameters.draws else None
        weights = fit_discriminant(
            gram, design.own(self._place), design.others(self._place), random
        )
        scores = self._weighted(np.nan_to_num(weights, neginf=-1e300), self._column.unknown)
        return Guess(self._choose(scores).astype(np.float64), weights=weights)

    def _choose(self, log_chances: Numbers) -> Rows:
        """The likeliest label. Adding Gumbel noise first draws each with its chance instead."""
        if self._parameters.draws:
            log_chances += self._random.gumbel(size=log_chances.shape)
        chosen: Rows = log_chances.argmax(axis=1)
        return chosen

    def _from_neighbours(self) -> Guess:
        columns, column, unknown = self._design.columns, self._column, self._column.unknown
        rows, sample = self._teachers(
            max(_NEIGHBOUR_PAIRS // len(unknown), _FEWEST_NEIGHBOUR_DONORS)
        )
        units = np.array([1.0 if self._parameters.scale else each.spread for each in columns])
        units[self._place] = 0  # a row's own last guess must not choose its neighbours
        state, k = self._design.state, min(self._parameters.k, len(rows))
        index = GapIndex(state[rows] * units, np.array([each.is_category for each in columns]))
        found = run_pieces(
            lambda piece: index.nearest(state[unknown[piece]] * units, k).ids,
            index.pieces(len(unknown)),
            self._progress,
        )
        donors = rows[np.concatenate(found)]
        if self._parameters.draws:
            drawn = self._random.integers(k, size=(len(donors), 1))
            donors = np.take_along_axis(donors, drawn, axis=1)
        offers = column.values[donors]
        values = settle(offers, shares(offers), np.full(len(offers), column.is_category))
        return Guess(values, donors, sample=sample)

    def _from_trees(self) -> Guess:
        design, column, others = self._design, self._column, self._design.others(self._place)
        rows, sample = self._teachers(_TREE_SAMPLE)
        # Trees nearly memorise their own rows, so only other rows show how far off they are.
        needs_errors = self._parameters.draws and not column.is_category
        held_out, rows = np.split(rows, [int(needs_errors * _HELD_OUT_SHARE * len(rows))])
        answers, importances = design.state[rows, self._place], np.zeros(design.width)
        if answers.min() == answers.max():
            values = np.full(len(column.unknown), column.values[rows[0]])
            return Guess(values, importances=importances, sample=sample)
        trees = self._new_trees().fit(design.inputs(rows)[:, others], answers)
        importances[others] = trees.feature_importances_

        def apply(method: Callable[[Numbers], Numbers], to: Rows) -> Numbers:
            return design.predict(lambda inputs: method(inputs[:, others]), to)

        if column.is_category:
            chances = apply(trees.predict_proba, column.unknown)
            values = trees.classes_[self._choose(np.log(chances + np.finfo(float).tiny))]
        else:
            predicted = apply(trees.predict, column.unknown)
            if len(held_out):
                errors = design.state[held_out, self._place] - apply(trees.predict, held_out)
                predicted += self._random.choice(errors, len(predicted))
            values = column.unscaled(predicted)
        return Guess(values, importances=importances, sample=sample)

    def _new_trees(self) -> Any:
        from sklearn import ensemble

        settings, is_category = self._parameters, self._column.is_category
        common = {
            "n_estimators": settings.trees,
            "max_features": 0.5,
            "min_samples_leaf": 2,
            "random_state": int(self._random.integers(2**31)),
        }
        if settings.model == "forest":
            kind = (
                ensemble.RandomForestClassifier if is_category else ensemble.RandomForestRegressor
            )
            return kind(**common)
        rate = min(5 / settings.trees, 0.5)  # fewer trees must take longer strides
        if is_category:
            return ensemble.GradientBoostingClassifier(learning_rate=rate, **common)
        return ensemble.GradientBoostingRegressor(learning_rate=rate, **common)


def model_for(design: Design, place: int, parameters: MiceParameters) -> str:
    """Only neighbours can choose among very many labels in reasonable time."""
    labels = design.columns[place].labels
    if labels is not None and len(labels) > MOST_LABELS:
        return "neighbours"
    return "linear" if labels is not None and parameters.model == "pmm" else parameters.model


def match(wanted: Numbers, offered: Numbers, k: int, random: np.random.Generator) -> Rows:
    """For each wanted number, one of the k nearest offered, at random."""
    order, k = np.argsort(offered, kind="stable"), min(k, len(offered))
    ranked = offered[order]
    # The k nearest lie side by side. Their window moves on once it gains more than it loses.
    first = np.searchsorted((ranked[:-k] + ranked[k:]) / 2, wanted)
    picked = ranked[first + random.integers(k, size=len(wanted))]
    # Rows with the same prediction are equally good donors, however many they are.
    ties = np.searchsorted(ranked, picked), np.searchsorted(ranked, picked, side="right")
    donors: Rows = order[random.integers(*ties)]
    return donors
