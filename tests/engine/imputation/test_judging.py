import numpy as np
import polars as pl
import pytest

from engine.core.progress import Progress
from engine.imputation import (
    compare_stacking,
    gap_causes,
    gap_map,
    gap_patterns,
    impute_many,
    punch_gaps,
    rank_methods,
)
from engine.imputation.multiple import MultipleParameters
from engine.imputation.pooling import pool
from engine.imputation.stacking import fill_fold
from engine.tables import read_table
from tests.engine.imputation.tables import as_frame, related, with_gaps
from tests.samples import DATA


def test_rubins_rules():
    pooled = pool(np.array([1.0, 2, 3]), np.array([4.0, 5, 6]))
    assert (pooled.estimate, pooled.within, pooled.between) == (2, 5, 1)
    assert pooled.standard_error == pytest.approx(np.sqrt(5 + 4 / 3))


@pytest.mark.realdata
def test_mean_ozone_is_that_of_rs_mice():
    frame = read_table(DATA / "tables/missing/airquality.csv").frame
    pooled = impute_many(frame, copies=50, fit_column=False).pooled_mean("Ozone")
    assert (pooled.estimate, pooled.standard_error) == pytest.approx((42.5, 2.8), abs=0.6)


def test_one_blank_in_a_hundred_thousand_rows_shows():
    frame = pl.DataFrame({"x": np.ones(100_000)}).with_columns(
        y=pl.when(pl.int_range(pl.len()) != 777).then(1)
    )
    assert gap_map(frame).counts.sum(axis=0).tolist() == [0, 1]
    assert [(each.missing, len(each.rows)) for each in gap_patterns(frame)] == [
        ((), 99_999),
        (("y",), 1),
    ]


def test_gaps_that_another_column_predicts_are_told_from_random_ones():
    values = np.random.default_rng(0).normal(size=(600, 3))
    values[values[:, 0] > 1, 1] = values[::7, 2] = np.nan
    causes = {
        each.column: [link.column for link in each.links] for each in gap_causes(as_frame(values))
    }
    assert causes == {"b": ["a"], "c": []}


def test_punching_hides_just_the_cells_that_it_names():
    frame = as_frame(related())
    punched = punch_gaps(frame)
    assert sum(map(len, punched.hidden.values())) > 10
    for column in punched.frame:
        assert column.is_null().arg_true().to_list() == list(punched.hidden.get(column.name, []))


def test_the_ranking_prefers_a_method_that_uses_the_other_columns():
    frame = as_frame(with_gaps(related(rows=150)))
    ranking = rank_methods(frame)
    assert ranking.best.method in ("mice", "knn")
    assert ranking.scores[0].error < 0.4 < 0.9 < ranking.scores[-1].error
    assert ranking.best.apply(frame).frame.null_count().row(0) == (0, 0, 0, 0)


def test_test_rows_never_shape_the_training_rows_fills():
    frame, settings = as_frame(with_gaps(related())), MultipleParameters(copies=2)
    train, test = frame[:200], frame[200:]
    fills = [
        fill_fold(train, rows, frame.columns, settings, Progress()) for rows in (test, test * 50)
    ]
    assert np.array_equal(fills[0][0][0], fills[1][0][0])
    outcome = compare_stacking(frame, "a", copies=2, rounds=2)
    assert max(outcome.single.mean(), outcome.stacked.mean()) < 0.3


@pytest.mark.parametrize(
    ("kind", "follows"), [("completely_random", []), ("given_others", [0]), ("not_random", [1])]
)
def test_each_kind_of_gap_depends_on_what_it_should(kind, follows):
    values = np.random.default_rng(0).normal(size=(4000, 2))
    cause = {"cause": "a"} if kind == "given_others" else {}
    hidden = punch_gaps(as_frame(values), kind=kind, targets=("b",), **cause).hidden["b"]
    assert np.flatnonzero(np.abs(values[hidden].mean(axis=0)) > 0.3).tolist() == follows


def test_a_rare_value_beside_a_gap_is_no_link():
    rare = (np.arange(400) % 20 == 0).astype(int)
    frame = pl.DataFrame({"rare": rare, "y": [None, None] + [0.5] * 398})
    assert not gap_causes(frame)[0].links
    frame = frame.with_columns(y=pl.when(pl.col("rare") == 0).then(0.5))
    assert [each.column for each in gap_causes(frame)[0].links] == ["rare"]
