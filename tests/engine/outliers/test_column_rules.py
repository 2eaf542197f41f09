import numpy as np
import polars as pl
import pytest
from scipy import stats

from engine.outliers import find_outliers
from engine.outliers.lesson import explain_step
from engine.outliers.selecting import ranked
from tests.engine.outliers.outlier_tables import COLUMN_RULES, line_and, normal, people, table


def from_median(value, others, spread):
    return abs(value - np.median(others)) / spread


def tukey(value, others, low=0.25, high=0.75):
    low, high = np.quantile(others, [low, high])
    return np.maximum(np.maximum(low - value, value - high), 0) / (high - low)


TEXTBOOK = [
    ("z_score", {}, lambda x, of: abs(x - of.mean()) / of.std(ddof=1)),
    (
        "robust_z_score",
        {},
        lambda x, of: from_median(x, of, 1.4826 * stats.median_abs_deviation(of)),
    ),
    (
        "robust_z_score",
        {"deviation": "mean"},
        lambda x, of: from_median(x, of, 1.2533 * np.abs(of - np.median(of)).mean()),
    ),
    ("iqr", {}, tukey),
    ("iqr", {"lower_quantile": 0.1, "upper_quantile": 0.8}, lambda x, of: tukey(x, of, 0.1, 0.8)),
    ("iqr", {"measured_from": "median"}, lambda x, of: from_median(x, of, stats.iqr(of))),
]
RATES = [
    ("z_score", {}, 0.0027),
    ("robust_z_score", {}, 0.0027),
    ("robust_z_score", {"deviation": "mean"}, 0.0027),
    ("iqr", {}, 0.007),
    ("iqr", {"measured_from": "median"}, 0.043),
]


@pytest.mark.parametrize(("method", "settings", "formula"), TEXTBOOK)
def test_scores_follow_the_textbook(method, settings, formula):
    large = np.exp(normal(500, 1)[:, 0])
    small = large[:12]

    def scores(values, **more):
        return find_outliers(table(values[:, None]), method, **settings, **more).scores

    assert scores(large) == pytest.approx(formula(large, large))
    assert scores(small) == pytest.approx(
        [formula(value, np.delete(small, row)) for row, value in enumerate(small)]
    )
    assert scores(large, reference=table(small[:, None])) == pytest.approx(formula(large, small))


@pytest.mark.parametrize(("method", "settings", "rate"), RATES)
def test_false_alarms_keep_their_rate_in_large_and_small_tables(method, settings, rate):
    def share(values):
        return find_outliers(table(values), method, **settings).cells.mean()

    assert share(normal(300_000, 1)) == pytest.approx(rate, rel=0.1)
    small = [share(values) for values in np.hsplit(normal(15, 1000), 20)]
    assert np.mean(small) == pytest.approx(rate, rel=0.35)


@pytest.mark.parametrize("method", COLUMN_RULES)
def test_the_five_points(method):
    found = find_outliers(line_and((100, 6)), method)
    assert np.argwhere(found.cells).tolist() == [[5, 0]]
    assert str(found.reason(5)).startswith("“x” is 100, where the rule allows")
    assert not find_outliers(line_and((1, 5)), method).flags.any()
    both = find_outliers(line_and((100, 6), (1, 5))[5:], method, reference=line_and())
    assert both.flags.tolist() == [True, False]


@pytest.mark.parametrize("method", COLUMN_RULES)
def test_cells_follow_the_threshold(method):
    found = find_outliers(people(), method)
    assert found.cells[3, found.columns.index("height")]
    assert found.cells[7, found.columns.index("weight")]
    for each in (found, found.with_threshold(1), found.with_threshold(50)):
        assert (each.cells.any(axis=1) == each.flags).all()


@pytest.mark.parametrize("method", COLUMN_RULES)
def test_a_spread_of_zero(method):
    frame = pl.DataFrame({"same": [0.1] * 30, "yes": [0] * 29 + [1], "one": [9] + [5] * 29})
    found = find_outliers(frame, method)
    assert np.argwhere(found.cells).tolist() == [[0, 2]]
    assert "yes" in str(found.notes[-1])


@pytest.mark.parametrize(("low", "high"), [(0.25, 0.75), (0, 1), (0.5, 0.5002), (0.6, 0.9)])
def test_the_quantiles_of_a_long_column_are_exact(low, high):
    values = normal(5000, 1)[:, 0]
    found = find_outliers(table(values[:, None]), "iqr", lower_quantile=low, upper_quantile=high)
    assert found.scores == pytest.approx(tukey(values, values, low, high))


@pytest.mark.parametrize(("method", "settings", "textbook"), TEXTBOOK)
@pytest.mark.parametrize("rows", [30, 31])
def test_leaving_out_is_exact_among_ties_gaps_and_a_huge_value(method, settings, textbook, rows):
    values = normal(rows, 1)[:, 0].round(1)
    values[[3, 7]] = np.nan, 1e15
    found = find_outliers(table(values[:, None]), method, **settings)
    for row in set(range(rows)) - {3}:
        expected = textbook(values[row], np.delete(values, [3, row]))
        assert found.scores[row] == pytest.approx(min(expected, 1e6), rel=1e-9, abs=1e-15)


@pytest.mark.parametrize(("method", "settings", "textbook"), TEXTBOOK)
def test_a_long_column_is_exact_though_its_sample_misleads(method, settings, textbook):
    values = normal(64 * 100, 1)[:, 0].round(2)
    values[::100] += 50  # in step with the sample
    found = find_outliers(table(values[:, None]), method, **settings)
    np.testing.assert_allclose(found.scores, textbook(values, values), atol=1e-9)


@pytest.mark.parametrize("count", [1, 2, 9, 33, 200, 3001])
def test_selecting_agrees_with_sorting(count):
    noise = normal(count, 1)[:, 0]
    for values in (noise, np.sort(noise), noise.round(), 0 * noise, np.exp(50 * noise), 1 / noise):
        values, ordered = values.copy(), np.pad(np.sort(values), (0, 2), "edge")
        for rank in {*range(0, count, 1 + count // 50), count - 1}:
            assert ranked(values, rank, np.empty(count)) == tuple(ordered[rank : rank + 3])


def test_tiny_numbers_are_not_all_flagged():
    assert not find_outliers(table(1e-200 * normal(20, 1)), "z_score").flags.any()


def test_the_formula_shows_the_mean_distance_where_it_stands_in():
    found = find_outliers(pl.DataFrame({"x": [5] * 8 + [7, 13, 45]}), "robust_z_score")
    formula = explain_step(found, found.trace.frame(1), 10)[1]
    assert str(formula[0]) == "spread = 1.2533 × 1 = 1.253"
