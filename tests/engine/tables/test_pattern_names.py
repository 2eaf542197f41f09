"""Polars takes `*` and `^…$` for patterns. To us they are names like any other."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from engine.imputation import (
    METHODS,
    compare_stacking,
    gap_causes,
    gap_map,
    gap_patterns,
    impute,
    impute_many,
    rank_methods,
)
from engine.imputation.ranking import CANDIDATES
from engine.neighbours import cross_validate, predict
from engine.outliers import find_outliers
from engine.trees import grow

NAMES = {"a": "^b.*$", "b": "*", "c": "^c$", "d": "^.*$", "e": "^e+$", "f": "^f?$"}


@pytest.fixture(scope="module")
def plain():
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "a": random.normal(size=40),
            "b": random.integers(20, 60, 40),
            "c": random.choice(["x", "y"], 40),
            "d": random.integers(20, 60, 40).astype(np.float32),
            "e": [date(2020, 1, 1) + timedelta(day) for day in range(40)],
            "f": random.random(40) < 0.5,
        }
    )
    return frame.select(pl.when(pl.int_range(40) != 3 + at).then(n) for at, n in enumerate(NAMES))


@pytest.fixture(scope="module")
def odd(plain):
    return pl.DataFrame([each.alias(NAMES[each.name]) for each in plain])


def test_outliers(plain, odd):
    assert find_outliers(odd).scores.tolist() == find_outliers(plain).scores.tolist()
    found = find_outliers(odd, reference=odd, columns=odd.columns).with_threshold(0.1)
    rows = found.flagged_rows
    assert found.clipped(rows, found.blamed(rows)).shape == (len(rows), odd.width)
    assert len(found.score(odd[:, :1])) == odd.height


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"by_column"}))
def test_fills(plain, odd, method):
    for chosen in (False, True):
        expected, found = (
            impute(each, method, columns=each.columns if chosen else None) for each in (plain, odd)
        )
        assert found.frame.columns == odd.columns
        assert found.frame.rows() == expected.frame.rows()
        assert found.marks.rows() == expected.marks.rows()
        assert str(found.explain(3, "^b.*$").reason)


def test_judging_gaps_and_fills(plain, odd):
    assert gap_map(odd).counts.tolist() == gap_map(plain).counts.tolist()
    assert len(gap_patterns(odd)) == len(gap_causes(odd)) + 1 == 7
    errors = [rank_methods(each, CANDIDATES[:2]).scores[0].error for each in (plain, odd)]
    assert errors[0] == errors[1]
    many = impute_many(odd, copies=2, rounds=1)
    assert many.spread.height == 5
    assert many.stacked().columns == odd.columns
    assert many.pooled_mean("^b.*$").standard_error > 0
    assert compare_stacking(odd, "^c$", copies=2, rounds=1, folds=2).p_value > 0


@pytest.mark.parametrize("target", ["a", "c"])
def test_trees_and_neighbours(plain, odd, target):
    def answers(frame, name):
        by_tree = grow(frame, name).predict(frame)
        by_neighbours = predict(frame, name, frame, k=3)
        assert by_tree.name == name
        return by_tree.to_list(), by_neighbours.to_list(), cross_validate(frame, name, folds=2)

    assert answers(odd, NAMES[target]) == answers(plain, target)
