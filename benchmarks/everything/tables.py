"""Reading tables, finding outliers and filling gaps."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.covariance import MinCovDet
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from sklearn.linear_model import LinearRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity, KNeighborsRegressor

from benchmarks import imputation, outliers
from benchmarks.everything.case import Case, SetUp, flags, on
from benchmarks.everything.files import Input
from benchmarks.everything.visits import Visit
from benchmarks.tables_window import write_table
from engine.imputation import impute
from engine.outliers import find_outliers
from engine.tables import read_table

FITTED_ROWS, BUMPS = 20_000, 2000  # we fit on no more, so neither does the peer


def write_workbook(path: Path, rows: int) -> None:
    write_table(text := path.with_suffix(".csv"), rows)
    pl.read_csv(text, try_parse_dates=True).write_excel(path)


def write_whole(path: Path, rows: int) -> None:
    pl.DataFrame(imputation.table(rows)[0].round(4)).write_csv(path)


def write_holed(path: Path, rows: int) -> None:
    pl.DataFrame(imputation.table(rows)[1].round(4)).fill_nan(None).write_csv(path)


def write_narrow(path: Path, rows: int) -> None:
    write_holed(path, rows)
    pl.read_csv(path)[:, :5].write_csv(path)


WHOLE = Input(write_whole, ".csv", "× 20", 200, 10_000)
HOLED = Input(write_holed, ".csv", "× 20", 200, 10_000)
NARROW = Input(write_narrow, ".csv", "× 5", 100, 500)


def frame(path: Path) -> pl.DataFrame:
    return pl.read_csv(path).rechunk()


def array(path: Path) -> np.ndarray:
    return frame(path).to_numpy()


def reading(name: str, files: Input, calls: str) -> Case:
    return Case(name, files, on(Path, read_table), "table {file}", Visit("table"), calls=calls)


def finding(name: str, method: str, peers: dict, files: Input = WHOLE, **settings: object) -> Case:
    return Case(
        f"Outliers, {name}",
        files,
        on(frame, lambda table: find_outliers(table, method, **settings).flags),
        f"outliers {{file}} --method {method} {flags(settings)}",
        Visit("outliers", {"outliers": {"method": method, "settings": settings}}),
        peers,
    )


def by_cell(score: pl.Expr, with_numpy: Callable) -> dict[str, SetUp]:
    return {
        "polars": on(frame, lambda table: table.select(score).max_horizontal()),
        "NumPy": on(array, with_numpy),
    }


def by_row(model: object, score: str, rows: int = FITTED_ROWS) -> dict[str, SetUp]:
    return {"scikit-learn": on(array, lambda x: getattr(model.fit(x[:rows]), score)(x))}


def their_mahalanobis(points: np.ndarray) -> np.ndarray:
    """Several times as fast as scikit-learn's `EmpiricalCovariance`."""
    fitted = points[:FITTED_ROWS]
    apart = points - fitted.mean(axis=0)
    return np.einsum("ij,ij->i", apart @ np.linalg.inv(np.cov(fitted.T)), apart)


def filling(name: str, method: str, peers: dict, files: Input = HOLED, **settings: object) -> Case:
    settings["fit_column"] = False  # which no peer does
    return Case(
        f"Fill, {name}",
        files,
        on(frame, lambda table: impute(table, method, **settings).frame),
        f"impute {{file}} --method {method} {flags(settings)}",
        Visit("fill", {"fill": {"method": method, "settings": settings}}),
        peers,
    )


def by_rule(name: str, method: str, calls: str) -> Case:
    return replace(filling(name, method, {}), calls=calls)


def with_imputer(imputer: object) -> dict[str, SetUp]:
    return {"scikit-learn": on(array, imputer.fit_transform)}


def mice(model: str, theirs: object, files: Input, rounds: int) -> Case:
    # A tolerance of 0 makes the peer run every round, as we do.
    peers = with_imputer(IterativeImputer(theirs, max_iter=rounds, tol=0)) if theirs else {}
    name = f"MICE, {model}, {rounds} rounds"
    return filling(name, "mice", peers, files, model=model, rounds=rounds, scale=False)


def projected(name: str, projection: str) -> Case:
    files = replace(WHOLE, small=10, usual=25)
    case = finding(f"density on {name}", "kernel_density", {}, files, projection=projection)
    return replace(case, calls="scikit-learn", quadratic=True)


CELL = pl.all()
LOW, HIGH = CELL.quantile(0.25, "linear"), CELL.quantile(0.75, "linear")
APART = (CELL - CELL.median()).abs()
PLAIN = {"straighten": False}  # which no peer does
FEWER, FEWER_HOLED = replace(WHOLE, usual=2000), replace(HOLED, usual=2000)

CASES = (
    reading("Read CSV", Input(write_table, ".csv", "× 20", 200, 50_000), "polars"),
    reading("Read Excel", Input(write_workbook, ".xlsx", "× 20", 200, 2000), "fastexcel"),
    finding("automatic", "automatic", {}),
    finding(
        "z-score", "z_score", by_cell((CELL - CELL.mean()).abs() / CELL.std(), outliers.their_z)
    ),
    finding(
        "robust z-score", "robust_z_score", by_cell(APART / APART.median(), outliers.their_robust_z)
    ),
    finding(
        "IQR",
        "iqr",
        by_cell(((CELL - (LOW + HIGH) / 2).abs() / (HIGH - LOW)) - 0.5, outliers.their_iqr),
    ),
    finding(
        "density",
        "kernel_density",
        by_row(KernelDensity(bandwidth="scott"), "score_samples", BUMPS),
        FEWER,
        **PLAIN,
    ),
    projected("t-SNE", "tsne"),
    projected("MDS", "mds"),
    finding("Mahalanobis", "mahalanobis", {"NumPy": on(array, their_mahalanobis)}, **PLAIN),
    finding(
        "robust Mahalanobis",
        "mahalanobis",
        by_row(MinCovDet(random_state=0), "mahalanobis"),
        FEWER,
        robust=True,
        **PLAIN,
    ),
    finding(
        "Gaussian mixture",
        "gaussian_mixture",
        by_row(GaussianMixture(3, random_state=0), "score_samples"),
        **PLAIN,
    ),
    finding(
        "isolation forest", "isolation_forest", {"scikit-learn": on(array, outliers.their_forest)}
    ),
    by_rule("mean", "mean", "NumPy"),
    by_rule("median", "median", "NumPy"),
    by_rule("mode", "mode", "polars"),
    by_rule("minimum − 1", "min_minus_one", "polars"),
    by_rule("maximum + 1", "max_plus_one", "polars"),
    by_rule("constant", "constant", "polars"),
    by_rule("random", "random", "NumPy"),
    replace(
        filling("neighbours", "knn", with_imputer(KNNImputer()), FEWER_HOLED, scale=False),
        quadratic=True,
    ),
    mice("linear", LinearRegression(), HOLED, 10),
    mice("pmm", None, FEWER_HOLED, 10),
    replace(mice("neighbours", KNeighborsRegressor(n_jobs=-1), NARROW, 10), quadratic=True),
    replace(mice("forest", None, NARROW, 2), calls="scikit-learn"),
    replace(mice("boosting", None, NARROW, 2), calls="scikit-learn"),
)
