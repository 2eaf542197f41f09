from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import nan_euclidean_distances

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.imputation import impute
from tests.engine.imputation.tables import as_frame, related, with_gaps
from tests.samples import seeded

AS_IS = {"fit_column": False}
MODELS = ["linear", "pmm", "neighbours", "forest", "boosting"]


def people():
    rng = np.random.default_rng(0)
    age, gap = rng.integers(0, 80, 120), lambda: pl.Series(rng.random(120) < 0.15)
    frame = pl.DataFrame(
        {
            "id": np.arange(120) + 2**60,
            "age": age,
            "shoe": np.minimum(age, 20) + rng.normal(20, 1, 120),
            "group": np.where(age < 40, "young", "old"),
            "seen": [date(2020, 1, 1), None] * 60,
        }
    )
    return frame.with_columns(pl.when(~gap()).then(name).alias(name) for name in ("age", "group"))


@pytest.mark.parametrize(
    ("method", "settings", "value"),
    [
        ("mean", {}, 3.25),
        ("median", {}, 2),
        ("mode", {}, 2),
        ("min_minus_one", {}, 0.5),
        ("max_plus_one", {}, 8.5),
        ("constant", {"value": -7}, -7),
    ],
)
def test_rules(method, settings, value):
    frame = pl.DataFrame({"x": [1.5, 2, None, 2, 7.5]})
    assert impute(frame, method, **settings, **AS_IS).frame["x"].to_list() == [
        1.5,
        2,
        value,
        2,
        7.5,
    ]


def test_a_rule_for_each_column():
    frame = pl.DataFrame({"x": [1, None, 9, 2], "y": [5, 5, None, 6], "z": [None, 1, 3, 1]})
    filled = impute(frame, "by_column", rules={"x": "median", "y": "max_plus_one"}).frame
    assert filled.rows() == [(1, 5, None), (2, 5, 1), (9, 7, 3), (2, 6, 1)]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@seeded(10)
@given(seed=st.integers(0, 2**32), k=st.integers(1, 7))
def test_neighbours_give_scikit_learns_values(weights, seed, k):
    values = with_gaps(related(seed, 70), 0.2, seed)
    ours = impute(as_frame(values), "knn", k=k, weights=weights, scale=False, **AS_IS).frame
    assert ours.to_numpy() == pytest.approx(
        KNNImputer(n_neighbors=k, weights=weights).fit_transform(values), abs=1e-4
    )


def test_neighbours_found_once_a_row_are_the_nearest_rows():
    values = with_gaps(related(rows=80))
    result = impute(as_frame(values), "knn", search="row", scale=False, **AS_IS)
    distances = nan_euclidean_distances(values) + np.diag(np.full(80, np.inf))
    for row in result.filled["b"].tolist():
        nearest = np.argsort(distances[row])[:5]
        assert {donor.row for donor in result.explain(row, "b").donors} == set(nearest)
        assert result.frame["b"][row] == pytest.approx(np.nanmean(values[nearest, 1]))


def test_a_row_that_shares_no_column_is_reported():
    result = impute(pl.DataFrame({"x": [1.5, 2, None, 4], "y": [1.5, 2, None, 5]}), "knn")
    assert result.frame.row(2) == (None, None)
    assert [(each.column, each.rows.tolist()) for each in result.unfilled] == [
        ("x", [2]),
        ("y", [2]),
    ]


def test_linear_mice_gives_scikit_learns_values_and_explains_them():
    values = with_gaps(related())
    result = impute(as_frame(values), "mice", **AS_IS)
    peer = IterativeImputer(LinearRegression(), max_iter=30).fit_transform(values)
    assert result.frame.to_numpy() == pytest.approx(peer, abs=0.05)
    row = int(result.filled["d"][0])
    why = result.explain(row, "d")
    total = why.intercept + sum(term.input * term.weight for term in why.terms)
    assert total == pytest.approx(result.frame["d"][row], abs=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_beats_the_mean(model):
    truth = related()
    frame = as_frame(with_gaps(truth))
    errors = [
        np.abs(filled.frame.to_numpy() - truth).sum()
        for filled in (impute(frame, "mice", model=model, rounds=2), impute(frame, "mean"))
    ]
    assert errors[0] < 0.5 * errors[1]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("mean", {}),
        ("random", {}),
        ("knn", {}),
        *(("mice", {"model": model, "rounds": 2}) for model in MODELS),
    ],
)
def test_fills_fit_their_columns_and_nothing_else_changes(method, settings):
    frame = people()
    result = impute(frame, method, **settings)
    assert result.frame.schema == frame.schema
    for column in frame:
        assert result.frame[column.name].filter(column.is_not_null()).equals(column.drop_nulls())
    assert result.frame["age"].is_between(0, 79).all(ignore_nulls=False)
    assert set(result.frame["group"]) == {"young", "old"}
    assert result.frame["seen"].null_count() == 60
    assert result.frame.equals(impute(frame, method, **settings).frame)
    assert all(str(result.trace.caption(step)) for step in range(len(result.trace)))


@pytest.mark.parametrize("method", ["median", "knn", "mice"])
def test_thousands_of_labels_and_an_empty_column(method):
    labels = [None if row % 97 == 0 else f"shop {row % 2000}" for row in range(6000)]
    frame = pl.DataFrame({"shop": labels, "x": related(rows=6000)[:, 0], "nothing": [None] * 6000})
    result = impute(frame, method)
    assert set(result.frame["shop"]) == set(labels) - {None}
    assert [each.column for each in result.unfilled] == ["nothing"]


def test_cancel_and_a_wrong_method():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        impute(people(), "mice", progress=progress)
    with pytest.raises(StepglassError, match="knn"):
        impute(people(), "magic")


def test_filling_leaves_the_source_and_its_memory_alone():
    numbers = np.array([1.5, np.nan, 2.5])
    frame = pl.DataFrame({"": numbers, "b": [2, None, 4]})
    filled = impute(frame, "mean").frame
    assert filled.to_dict(as_series=False) == {"": [1.5, 2, 2.5], "b": [2, 3, 4]}
    assert np.isnan(numbers[1])
    assert np.isnan(frame.row(1)[0])
    assert frame.row(1)[1] is None


def test_rounding_errors_do_not_choose_the_neighbours():
    frame = as_frame(with_gaps(related(rows=60), 0.1))
    noisy, even = (frame.with_columns(t=pl.Series([0.3, each] * 30)) for each in (0.1 + 0.2, 0.3))
    fills = [impute(each, "knn").frame.to_numpy() for each in (noisy, even)]
    np.testing.assert_allclose(*fills)


@pytest.mark.parametrize(("kind", "size"), [(pl.Float32, 3e8), (pl.Float64, 3e17)])
def test_the_value_just_outside_is_outside_a_column_of_large_floats(kind, size):
    frame = pl.DataFrame([pl.Series("x", [size, 2 * size, None], kind)])
    assert impute(frame, "min_minus_one").frame["x"][2] < frame["x"][0]
    assert impute(frame, "max_plus_one").frame["x"][2] > frame["x"][1]
