"""A full tree and its whole pruning path against scikit-learn, and the cost of asking about it."""

import argparse
import sys

import numpy as np
import polars as pl
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.timing import seconds
from engine.core.threads import set_thread_count, thread_count
from engine.trees import cost_complexity, grow, walking
from engine.trees.path_errors import errors_along
from engine.trees.preparation import prepare_all
from engine.trees.reduced_error import reduced_error


def table(rows: int, columns: int, criterion: str = "gini") -> pl.DataFrame:
    values, answers = make_classification(
        rows, columns, n_informative=columns // 2, flip_y=0.05, random_state=0
    )
    if criterion == "squared_error":
        answers = answers + np.sin(values).sum(axis=1)
    return pl.DataFrame(values).with_columns(y=answers)


def compare(rows: int, columns: int, criterion: str) -> str:
    frame = table(rows, columns, criterion)
    values, answers = frame.drop("y").to_numpy(), frame["y"].to_numpy()
    is_number = criterion == "squared_error"
    rival = (DecisionTreeRegressor if is_number else DecisionTreeClassifier)(criterion=criterion)
    settings = {} if is_number else {"criterion": criterion}
    repeats = 100 if rows < 1000 else 1
    ours = seconds(lambda: cost_complexity(grow(frame, "y", **settings)), repeats + 1)
    theirs = seconds(lambda: rival.cost_complexity_pruning_path(values, answers), repeats)
    return (
        f"| {rows:,} × {columns}, {criterion} | {theirs / ours:.1f}× "
        f"| {ours * 1000:,.1f} ms | {theirs * 1000:,.1f} ms |"
    )


def questions() -> None:
    tree = grow(table(130_000, 20), "y")
    path = cost_complexity(tree)
    closed, rows = path.closed_at(10), tree.rows[:30_000]
    values = np.asfortranarray(tree.problem.inputs.values[rows])
    runs = {
        "predict, 30,000 rows": lambda: walking.predict(tree, values, closed),
        "error, 30,000 rows": lambda: walking.error(tree, rows, closed),
        "leaves": lambda: walking.leaves(tree, closed),
        "importance": lambda: walking.importance(tree, closed),
        "closed_at": lambda: path.closed_at(10),
        "ratios": lambda: path.ratios(closed),
        "errors_along, 30,000 rows": lambda: errors_along(path, rows),
        "reduced_error, 30,000 rows": lambda: reduced_error(tree, rows),
    }
    print(f"\n| On {len(tree):,} nodes | Time |\n|---|---|")
    for name, run in runs.items():
        print(f"| {name} | {seconds(run, 10) * 1000:.2f} ms |")


def million() -> None:
    import resource  # not on Windows

    frame = table(1_000_000, 20)
    took = seconds(lambda: cost_complexity(grow(frame, "y")), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"1,000,000 × 20: {took:.1f} s, {gigabytes:.2f} GB at the peak, table included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--million", action="store_true", help="only a million rows' memory")
    parser.add_argument("--all", action="store_true", help="entropy and a numeric target too")
    arguments = parser.parse_args()
    set_thread_count(arguments.threads)
    prepare_all()
    if arguments.million:
        million()
        return
    print("| Tree and path | Speed-up | Stepglass | scikit-learn |\n|---|---|---|---|")
    for criterion in ("gini", "entropy", "squared_error") if arguments.all else ("gini",):
        for rows, columns in ((150, 4), (150, 20), (100_000, 20)):
            print(compare(rows, columns, criterion), flush=True)
    questions()


if __name__ == "__main__":
    main()
