"""Cross-validating every k against GridSearchCV, and redrawing the regions in the window."""

import os
import tempfile
import time

import numpy as np
import polars as pl
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.window import Session
from engine.neighbours import choose_k
from engine.neighbours.parameters import SplitParameters
from engine.neighbours.problem import pose
from engine.neighbours.splits import Splitter


def cross_validation(rows: int, columns: int) -> None:
    x, y = make_classification(rows, columns, n_informative=columns // 2, random_state=0)
    frame = pl.DataFrame(x).with_columns(y=y)
    choose_k(frame.head(500), "y")
    began = time.perf_counter()
    curves = choose_k(frame, "y", 50)
    ours = time.perf_counter() - began
    folds = list(Splitter(SplitParameters()).folds(pose(frame, "y")))
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(n_jobs=-1))
    grid = {"kneighborsclassifier__n_neighbors": curves.candidates}
    began = time.perf_counter()
    scores = GridSearchCV(model, grid, cv=folds, refit=False).fit(x, y).cv_results_
    theirs = time.perf_counter() - began
    gap = np.abs(1 - scores["mean_test_score"] - curves.errors)[1::2].max()  # odd k cannot tie
    print(
        f"k = 1…50 on {rows:,}×{columns}: {ours:.2f} s against {theirs:.1f} s, "
        f"{theirs / ours:.0f}×; scores at odd k differ by {gap:.1g}"
    )


def redrawing() -> None:
    session = Session()
    session.window.show_tab("neighbours")
    session.run_until(session.settled)
    bench, random = session.window.bench, np.random.default_rng(0)
    points = tuple(
        (x, y, int(x + random.normal() > y)) for x, y in random.uniform(0, 10, (2000, 2))
    )

    def timed(change) -> float:
        began = time.perf_counter()
        change()
        session.run_until(session.settled)
        bench.page.repaint()
        return 1000 * (time.perf_counter() - began)

    for size in ((1280, 720), (1920, 1080)):
        session.window.resize(*size)
        timed(lambda: bench.edit(bench.page.title, points=points))
        model = bench.document.model
        changes = {
            "another k": lambda n, m=model: bench.edit(bench.page.title, model=m.changed(k=n + 1)),
            "a painted point": lambda n: bench.paint([(n / 5, 5)], None),
            "a moved query": lambda n: bench.select(query=(n / 5, 5)),
        }
        for name, change in changes.items():
            times = [timed(lambda n=n, change=change: change(n)) for n in range(50)]
            print(f"{size}, {name}: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")
            timed(lambda m=model: bench.edit(bench.page.title, model=m))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        redrawing()
    cross_validation(300, 6)
    cross_validation(20_000, 20)
