"""`blamed` and `clipped`."""

import numpy as np
import polars as pl
import pytest

from engine.outliers import METHODS, find_outliers
from tests.engine.outliers.outlier_tables import (
    COLUMN_RULES,
    ROW_METHODS,
    line_and,
    normal,
    people,
    table,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("method", METHODS)
def test_the_blamed_cells_are_those_that_the_reason_names(method):
    found = find_outliers(people(), method)
    found, rows = found.with_threshold(np.quantile(found.scores, 0.8)), np.arange(60)
    blamed = found.blamed(rows)
    for row, cells in zip(rows, blamed, strict=True):
        assert cells.tolist() == [
            f"“{name}” is" in str(found.reason(row)) for name in found.columns
        ]
    assert blamed.any(axis=1).all() and (blamed[~found.flags[rows]].sum(axis=1) == 1).all()
    assert found.blamed([]).shape == (0, len(found.columns))


@pytest.mark.parametrize("method", ["automatic", *COLUMN_RULES])
def test_every_cell_past_the_threshold_is_blamed_and_no_gap(method):
    values = normal(300, 6)
    values[0, :5], values[1] = 30, np.nan
    assert find_outliers(table(values), method).blamed([0, 1]).sum(axis=1).tolist() == [5, 0]


@pytest.mark.parametrize("method", METHODS)
def test_clipping_stops_at_the_cutoff_in_the_columns_precision(method):
    found, rows = find_outliers(people(), method), np.array([3, 7, 0])
    before = found.model.inputs.table.values[rows]
    after = found.clipped(rows, np.ones(before.shape, bool))
    (height, _), (_, weight) = after[:2, :2]
    assert height == round(height) and 180 < height < 450
    assert weight == round(weight, 1) and 7.2 < weight < 60
    assert (after[2] == before[2]).all() and (after[:, 3:] == before[:, 3:]).all()
    assert (found.model.score(after[:2]) <= found.threshold * 1.001).all()
    assert (found.clipped(rows, np.zeros(before.shape, bool)) == before).all()


@pytest.mark.parametrize("method", METHODS)
def test_an_infinity_comes_back_finite_whatever_else_is_wrong_in_its_row(method):
    values = normal(300, 3)
    values[0] = np.inf, -500, np.nan
    found = find_outliers(table(values), method)
    after = found.clipped([0], np.array([[True, False, True]]))[0]
    assert 1 < after[0] < 8 and after[1] == -500 and np.isnan(after[2])
    assert np.isfinite(found.with_threshold(1e30).clipped([0], np.ones((1, 3), bool))[0, 0])


def test_a_column_rule_clips_to_the_fence_of_the_other_rows():
    found = find_outliers(line_and((100, 6)), "z_score")
    fence = 3 + found.threshold * np.std([1, 2, 3, 4, 5], ddof=1)
    assert found.clipped([5], found.blamed([5])).tolist() == [[int(fence), 6]]


@pytest.mark.parametrize("method", ["automatic", "mahalanobis"])
def test_a_row_that_bent_the_fit_is_clipped_onto_the_others_line(method):
    found = find_outliers(line_and((1, 5)), method)
    assert found.clipped([5], np.array([[False, True]])).tolist() == [[1, 1]]


@pytest.mark.parametrize("method", ROW_METHODS)
def test_clipping_follows_the_threshold(method):
    found = find_outliers(table(normal(150, 2)), method)
    found = found.with_threshold(np.quantile(found.scores, 0.97))
    rows = found.flagged_rows
    after = found.clipped(rows, np.ones((len(rows), 2), bool))
    assert (found.score(pl.DataFrame(after)) < found.scores[rows]).all()
    assert (np.abs(after).sum(axis=1) < np.abs(normal(150, 2)[rows]).sum(axis=1)).all()


@pytest.mark.parametrize("method", ["kernel_density", "gaussian_mixture"])
def test_a_value_between_two_groups_is_blamed_and_clipped_towards_one(method):
    values = normal(600, 1) + 0.1 * normal(600, 8, seed=1)
    values[:300, 5] += 40
    values[0, 5] = 25
    found = find_outliers(table(values), method, straighten=False)
    found = found.with_threshold(found.scores[0] - 0.1)
    cells = found.blamed([0])
    assert np.flatnonzero(cells).tolist() == [5]
    after = found.clipped([0], cells)
    assert after[0, 5] != 25 and found.score(table(after)) <= found.threshold
