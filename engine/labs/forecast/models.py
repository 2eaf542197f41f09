"""The models that a strategy can use. Fitting gives a function that predicts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.core.progress import Progress
from engine.labs.forecast.rows import Floats

Predict = Callable[[Floats], Floats]
Fit = Callable[[Floats, Floats], Predict]

MOST_TREE_ROWS = 3000
_MOST_NEIGHBOUR_ROWS = 5000
_NEIGHBOURS, _TREES, _TREES_AT_ONCE, _ROUNDS = 7, 20, 5, 30


def fit_ridge(inputs: Floats, targets: Floats, penalty: float = 1.0) -> Predict:
    """Least squares with an intercept. The penalty settles columns that repeat each other."""
    centre, level = inputs.mean(axis=0), targets.mean(axis=0)
    centred = inputs - centre
    gram = centred.T @ centred + penalty * np.eye(len(centre))
    weights = np.linalg.solve(gram, centred.T @ (targets - level))
    return lambda rows: (rows - centre) @ weights + level


def fitter(model: str, seed: int, progress: Progress) -> Fit:
    """`model` is "linear", "neighbours", "forest" or "boosting"."""

    def fit(inputs: Floats, targets: Floats) -> Predict:
        progress.check()
        if model == "linear":
            return fit_ridge(inputs, targets)
        if targets.shape[1:] == (1,):  # scikit-learn wants a single output flat
            return fit(inputs, targets[:, 0])
        most = _MOST_NEIGHBOUR_ROWS if model == "neighbours" else MOST_TREE_ROWS
        if len(inputs) > most:
            some = np.random.default_rng(seed).choice(len(inputs), most, replace=False)
            inputs, targets = inputs[some], targets[some]
        fitted = _LIBRARY[model](inputs, targets, seed, progress)

        def predict(rows: Floats) -> Floats:
            pieces = []
            for start in range(0, len(rows), 1000):
                progress.check()
                pieces.append(fitted.predict(rows[start : start + 1000]))
            return np.concatenate(pieces)

        return predict

    return fit


def _neighbours(inputs: Floats, targets: Floats, _seed: int, _progress: Progress) -> Any:
    from sklearn.neighbors import KNeighborsRegressor

    model = KNeighborsRegressor(min(_NEIGHBOURS, len(inputs)), algorithm="brute")
    return model.fit(inputs, targets)


def _forest(inputs: Floats, targets: Floats, seed: int, progress: Progress) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        min_samples_leaf=3,
        max_features=0.4,
        max_samples=min(len(inputs), 1000),
        warm_start=True,
        random_state=seed,
    )
    # A few trees at a time, so that Cancel is prompt.
    for trees in range(_TREES_AT_ONCE, _TREES + 1, _TREES_AT_ONCE):
        progress.check()
        forest.set_params(n_estimators=trees).fit(inputs, targets)
    return forest


def _boosting(inputs: Floats, targets: Floats, seed: int, progress: Progress) -> Any:
    from sklearn.ensemble import GradientBoostingRegressor

    model = GradientBoostingRegressor(
        n_estimators=_ROUNDS, learning_rate=0.2, max_features=0.4, random_state=seed
    )
    return model.fit(inputs, targets, monitor=lambda *_: progress.check())


_LIBRARY = {"neighbours": _neighbours, "forest": _forest, "boosting": _boosting}
