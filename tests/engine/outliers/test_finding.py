"""What holds for the defaults, and for every method."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.outliers import METHODS, find_outliers
from tests.engine.outliers.outlier_tables import (
    CLEAN,
    ROW_METHODS,
    TABLES,
    VARIANTS,
    normal,
    people,
    table,
)
from tests.samples import seeded

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("method", ROW_METHODS)
@pytest.mark.parametrize("seed", range(2))
def test_planted_errors_are_caught_and_named(method, seed):
    found = find_outliers(people(seed), method)
    assert found.flags[[3, 7]].all() and found.flags.sum() <= 3
    assert str(found.reason(3)).startswith("“height” is 1,750")
    assert str(found.reason(7)).startswith("“weight” is 7.2")
    assert "id" not in found.columns and "id" in str(found.notes[-1])


@pytest.mark.parametrize("method", ROW_METHODS)
@pytest.mark.parametrize("kind", CLEAN)
def test_clean_data_is_left_alone(method, kind):
    for rows in (200, 600):
        frame = table(CLEAN[kind](np.random.default_rng(0), rows))
        assert find_outliers(frame, method).flags.sum() <= (4 if kind == "duplicates" else 2)


@pytest.mark.parametrize("scatter", [0, 0.15])
@pytest.mark.parametrize("seed", range(3))
def test_a_slipped_point_is_found_among_prices_in_tiers(seed, scatter):
    random = np.random.default_rng(seed)
    fees = random.choice([40, 120, 400], 160) * random.uniform(1 - scatter, 1 + scatter, 160)
    assert not find_outliers(table(fees[:, None])).flags.any()
    fees[30] = 4430
    assert find_outliers(table(fees[:, None])).flagged_rows.tolist() == [30]


@pytest.mark.parametrize("method", ROW_METHODS)
def test_a_large_table_is_sampled_and_says_so(method):
    values = normal(21_000, 2)
    values[12_345, 1] = 15
    found = find_outliers(table(values), method)
    assert found.flagged_rows[0] == 12_345 or method == "isolation_forest"
    assert found.flags[12_345] and found.flags.sum() <= 3
    assert "random" in str(found.notes[0])


@pytest.mark.parametrize("planted", [0, 1, 10, 100])
def test_the_flags_follow_the_errors_and_not_a_share(planted):
    values = normal(1000, 3)
    values[:planted, 0] += 20
    assert np.flatnonzero(find_outliers(table(values)).flags).tolist() == list(range(planted))


def test_the_default_sees_an_odd_combination_and_a_stray_label():
    values = normal(300, 1) + 0.1 * normal(300, 2, seed=1)
    values[5] = 1, -1
    frame = table(values).with_columns(
        sex=pl.Series(["femle"] + ["male", "female", "male"] * 100)[:300]
    )
    found = find_outliers(frame)
    assert sorted(found.flagged_rows) == [0, 5]
    assert "“sex” is “femle”" in str(found.reason(0))
    assert all(name in str(found.reason(5)) for name in ("column_0", "column_1"))


def test_the_short_side_of_an_extreme_skew_is_not_flagged():
    values = np.random.default_rng(0).random((2000, 1))
    values[:990] *= 5000
    assert not find_outliers(table(values)).flags.any()


def test_rare_answers_and_a_long_tail_of_labels_are_not_strays():
    towns = ["Leeds"] * 100 + ["York"] * 94 + list("abcdef")
    frame = pl.DataFrame({"town": towns, "ill": [True] + [False] * 199})
    assert not find_outliers(frame).flags.any()


@pytest.mark.parametrize("method", METHODS)
def test_a_reference_shows_what_the_table_itself_hides(method):
    shifted = table(normal(100, 2, seed=1) + 12)
    assert find_outliers(shifted, method, reference=table(normal(300, 2))).flags.all()


@pytest.mark.parametrize("method", METHODS)
def test_the_result(method):
    frame = table(np.vstack([normal(250, 2), [[9, 0], [np.inf, 0], [np.nan, np.nan]]]))
    found = find_outliers(frame, method, seed=1)
    assert found.flags[-3:].tolist() == [True, True, False]
    assert (find_outliers(frame, method, seed=1).scores == found.scores).all()
    assert not found.scores.flags.writeable and not found.flags.flags.writeable
    assert found.with_threshold(np.median(found.scores)).flags.sum() == 126
    centre, far = found.score(table([[0, 0], [6, 6]]))
    assert centre < found.threshold < far
    assert str(found.reason(0)).startswith("Not flagged.") or found.flags[0]
    assert all(str(found.trace.caption(step)).endswith(".") for step in range(len(found.trace)))


@pytest.mark.parametrize("method", METHODS)
def test_units_do_not_matter(method):
    values = normal(100, 3)
    rescaled = find_outliers(table(values * [1e-9, 1, 1e9]), method)
    assert rescaled.scores == pytest.approx(find_outliers(table(values), method).scores, rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_cancel(method):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        find_outliers(people(), method, progress=progress)


@pytest.mark.parametrize(
    ("frame", "arguments", "words"),
    [
        (people()[:0], {}, "no rows"),
        (people()[:1], {}, "At least 3 rows"),
        (people().select("id"), {}, "no column to check"),
        (people(), {"reference": table(normal(9, 2))}, "no column to check"),
        (people(), {"columns": ["hight"]}, "no column named “hight”"),
        (people(), {"method": "lof"}, "no method named “lof”"),
        (people(), {"trees": 5}, "no setting named “trees”"),
        (people(), {"method": "iqr", "lower_quantile": 0.9}, "must be below"),
        (people().select("town"), {"method": "iqr"}, "needs a column of numbers"),
    ],
)
def test_mistakes_are_explained(frame, arguments, words):
    with pytest.raises(StepglassError, match=words):
        find_outliers(frame, **arguments)


@seeded(60)
@given(TABLES, st.sampled_from(VARIANTS), st.booleans())
def test_any_table_gives_a_result_or_a_message(rows, variant, against_reference):
    frame, (method, settings) = table(rows), variant
    reference = frame[1:] if against_reference else None
    try:
        found = find_outliers(frame, method, reference=reference, **settings)
    except StepglassError:
        return
    assert np.isfinite(found.scores).all() and np.isfinite(found.threshold)
    assert str(found.reason(0)) and str(found.trace.caption(0))


def test_rounding_errors_are_not_odd():
    totals = [0.3] * 250 + [0.1 + 0.2] * 49 + [0.3 + 1e-15]
    assert not find_outliers(pl.DataFrame({"total": totals})).flags.any()
