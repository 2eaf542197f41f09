"""`impute` against scikit-learn's imputers at equal settings and threads."""

import argparse
import time
import warnings

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from threadpoolctl import threadpool_limits

from benchmarks.timing import timed
from engine.core.threads import set_thread_count, thread_count
from engine.imputation import METHODS, impute
from engine.imputation.parameters import MICE_MODELS

COLUMNS, FACTORS, GAP_SHARE = 20, 5, 0.1


def table(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, whole and with gaps."""
    random = np.random.default_rng(0)
    truth = random.normal(size=(rows, FACTORS)) @ random.normal(size=(FACTORS, COLUMNS))
    truth += random.normal(size=truth.shape)
    return truth, np.where(random.random(truth.shape) < GAP_SHARE, np.nan, truth)


def compare(method: str, rows: int, rival: object, **settings: object) -> str:
    truth, holed = table(rows)
    frame, gaps = pl.DataFrame(holed), np.isnan(holed)
    settings |= {"fit_column": False, "scale": False}
    impute(frame.head(100), method, **settings)  # compiles
    our_time, ours = timed(lambda: impute(frame, method, **settings).frame.to_numpy(), 3)
    their_time, theirs = timed(lambda: rival.fit_transform(holed))
    errors = [np.sqrt(np.mean((each - truth)[gaps] ** 2)) for each in (ours, theirs)]
    return (
        f"| {method}, {rows:,} rows | {type(rival).__name__} | {their_time / our_time:.1f}× "
        f"| {our_time:.2f} s, {their_time:.1f} s | {errors[0]:.5f}, {errors[1]:.5f} "
        f"| {np.abs(ours - theirs).max():.1e} |"
    )


def time_every_method(rows: int) -> None:
    frame = pl.DataFrame(table(rows)[1])
    runs = [(name, {}) for name in METHODS if name not in ("by_column", "mice")]
    for name, settings in runs + [("mice", {"model": model}) for model in MICE_MODELS]:
        began = time.perf_counter()
        notes = impute(frame, name, **settings).notes
        print(name, *settings.values(), f"{time.perf_counter() - began:.1f} s", *notes, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--every-method", type=int, metavar="ROWS", help="time ours alone instead")
    arguments = parser.parse_args()
    set_thread_count(arguments.threads)
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(thread_count()):
        if arguments.every_method:
            time_every_method(arguments.every_method)
            return
        print(f"{COLUMNS} columns, {GAP_SHARE:.0%} gaps, {thread_count()} threads each\n")
        print("| Work | Peer | Faster | Ours, theirs | Error (RMS) | Largest difference |")
        print("|---|---|---|---|---|---|")
        print(compare("knn", 20_000, KNNImputer(n_neighbors=5), k=5), flush=True)
        # A tolerance of 0 makes the peer run all ten rounds, as we do.
        print(compare("mice", 100_000, IterativeImputer(max_iter=10, tol=0), rounds=10))


if __name__ == "__main__":
    main()
