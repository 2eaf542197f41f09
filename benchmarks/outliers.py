"""`find_outliers`, from table to flags, against scikit-learn and SciPy at equal threads."""

import argparse
import time
import warnings
from collections.abc import Callable

import numpy as np
import polars as pl
from joblib import parallel_config
from scipy import stats
from sklearn.covariance import EmpiricalCovariance, MinCovDet
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity
from threadpoolctl import threadpool_limits

from benchmarks.face_set import DATA
from benchmarks.timing import seconds
from engine.core.threads import set_thread_count, thread_count
from engine.outliers import METHODS, find_outliers

LABELLED_SETS = DATA / "tables" / "outliers"
SEEDS = range(5)


def their_forest(points: np.ndarray, seed: int = 0) -> np.ndarray:
    with parallel_config("threading", n_jobs=thread_count()):  # or it would score on one thread
        return -IsolationForest(random_state=seed).fit(points).score_samples(points)


def their_z(points: np.ndarray) -> np.ndarray:
    return np.abs(stats.zscore(points, ddof=1, nan_policy="omit")).max(axis=1)


def their_robust_z(points: np.ndarray) -> np.ndarray:
    spread = stats.median_abs_deviation(points, scale="normal", nan_policy="omit")
    return (np.abs(points - np.nanmedian(points, axis=0)) / spread).max(axis=1)


def their_iqr(points: np.ndarray) -> np.ndarray:
    low, high = np.nanquantile(points, [0.25, 0.75], axis=0)
    return (np.maximum(low - points, points - high) / (high - low)).max(axis=1)


def their_density(points: np.ndarray) -> np.ndarray:
    return KernelDensity(bandwidth="scott").fit(points).score_samples(points)


def their_distance(points: np.ndarray) -> np.ndarray:
    return EmpiricalCovariance().fit(points).mahalanobis(points)


def their_robust_distance(points: np.ndarray) -> np.ndarray:
    return MinCovDet(random_state=0).fit(points).mahalanobis(points)


def their_mixture(points: np.ndarray) -> np.ndarray:
    return GaussianMixture(3, random_state=0).fit(points).score_samples(points)


RACES = (
    ("isolation_forest", {}, 100_000, their_forest),
    ("z_score", {}, 100_000, their_z),
    ("robust_z_score", {}, 100_000, their_robust_z),
    ("iqr", {}, 100_000, their_iqr),
    ("kernel_density", {}, 2000, their_density),
    ("mahalanobis", {}, 20_000, their_distance),
    ("mahalanobis", {}, 100_000, their_distance),
    ("mahalanobis", {}, 1_000_000, their_distance),
    ("mahalanobis", {"robust": True}, 5000, their_robust_distance),
    ("gaussian_mixture", {}, 20_000, their_mixture),
    ("gaussian_mixture", {}, 100_000, their_mixture),
)
QUICK_RIVALS = (their_z, their_iqr, their_distance)


def normal_points(rows: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(rows, 20))


def race(method: str, settings: dict, rows: int, rival: Callable) -> str:
    points = normal_points(rows)
    frame = pl.DataFrame(points)
    found = find_outliers(frame, method, **settings)  # also compiles
    ours = seconds(lambda: find_outliers(frame, method, **settings).flags, 5)
    theirs = seconds(lambda: rival(points), 5 if rival in QUICK_RIVALS else 2)
    name, notes = ", ".join([method, *settings]), " ".join(map(str, found.notes))
    return f"| {name} | {rows:,} | {1000 * ours:,.0f} ms | {theirs / ours:.1f}× | {notes} |"


def compare_quality() -> None:
    print("\n| Set | Our forest's ROC-AUC | scikit-learn's | Difference |\n|---|---|---|---|")
    for path in sorted(LABELLED_SETS.glob("*.csv")):
        table = pl.read_csv(path, infer_schema_length=None)
        frame, labels = table.drop("label"), table["label"]
        ours = [find_outliers(frame, "isolation_forest", seed=seed).scores for seed in SEEDS]
        theirs = [their_forest(frame.to_numpy(), seed) for seed in SEEDS]
        a, b = (np.mean([roc_auc_score(labels, each) for each in runs]) for runs in (ours, theirs))
        print(f"| {path.stem} | {a:.3f} | {b:.3f} | {a - b:+.3f} |", flush=True)


def time_a_million() -> None:
    frame = pl.DataFrame(normal_points(1_000_000))
    print("\n| Method | 1,000,000 clean rows | Flagged |\n|---|---|---|")
    for method in METHODS:
        began = time.perf_counter()
        flagged = find_outliers(frame, method).flags.sum()
        print(f"| {method} | {time.perf_counter() - began:.1f} s | {flagged:,} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    set_thread_count(parser.parse_args().threads)
    warnings.simplefilter("ignore")
    with threadpool_limits(thread_count()):
        print(f"| 20 columns, {thread_count()} threads | Rows | Ours | Against the peer | Note |")
        print("|---|---|---|---|---|")
        for each in RACES:
            print(race(*each), flush=True)
        compare_quality()
        time_a_million()


if __name__ == "__main__":
    main()
