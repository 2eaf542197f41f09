"""Growing and pruning trees. scikit-learn's can use only one thread."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.everything.case import Case, on
from benchmarks.everything.files import Input
from benchmarks.everything.visits import Visit
from benchmarks.trees import table
from engine.core.progress import Progress
from engine.trees import cost_complexity, grow
from engine.trees.growing import grow_rows
from engine.trees.parameters import GrowParameters
from engine.trees.problem import answered_rows, pose
from engine.trees.reduced_error import reduced_error


def write_classes(path: Path, rows: int) -> None:
    classes = pl.col("y").replace_strict({0: "no", 1: "yes"})
    table(rows, 20).with_columns(classes).write_csv(path, float_precision=4)


def write_numbers(path: Path, rows: int) -> None:
    table(rows, 20, "squared_error").write_csv(path, float_precision=4)


CLASSES = Input(write_classes, ".csv", "× 20", 200, 5000)
NUMBERS = Input(write_numbers, ".csv", "× 20", 200, 5000)


def arrays(path: Path) -> tuple[np.ndarray, np.ndarray]:
    frame = pl.read_csv(path)
    answers = frame["y"] if frame["y"].dtype.is_numeric() else frame["y"] == "yes"
    return frame.drop("y").to_numpy(), answers.to_numpy()


def theirs(run: Callable) -> dict:
    return {"scikit-learn": on(arrays, lambda pair: run(*pair))}


def by_reduced_error(frame: pl.DataFrame) -> None:
    problem = pose(frame, "y")
    held_out, rows = np.split(answered_rows(problem), [frame.height // 4])
    reduced_error(grow_rows(problem, rows, GrowParameters(), Progress()), held_out)


GINI = Case(
    "Grow a tree, Gini",
    CLASSES,
    on(pl.read_csv, grow, "y"),
    "tree {file} --target y --prune none",
    Visit("grow"),
    theirs(DecisionTreeClassifier().fit),
    one_thread=True,
)

CASES = (
    GINI,
    replace(
        GINI,
        name="Grow a tree, entropy",
        api=on(pl.read_csv, grow, "y", criterion="entropy"),
        command=f"{GINI.command} --criterion entropy",
        window=Visit("grow", {"growth": {"criterion": "entropy"}}),
        peers=theirs(DecisionTreeClassifier(criterion="entropy").fit),
    ),
    replace(
        GINI, name="Grow a tree, a number", input=NUMBERS, peers=theirs(DecisionTreeRegressor().fit)
    ),
    Case(
        "Grow and prune, cost-complexity",
        CLASSES,
        on(pl.read_csv, lambda frame: cost_complexity(grow(frame, "y"))),
        "tree {file} --target y",
        Visit("prune"),
        theirs(DecisionTreeClassifier().cost_complexity_pruning_path),
        one_thread=True,
    ),
    Case(
        "Grow and prune, reduced error",
        CLASSES,
        on(pl.read_csv, by_reduced_error),
        "tree {file} --target y --prune reduced_error",
        Visit("reduced"),
    ),
)
