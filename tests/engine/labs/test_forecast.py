from datetime import date, timedelta
from functools import partial

import numpy as np
import polars as pl
import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.labs.forecast.backtest import (
    forecast,
    leak,
    margin_of_error,
    rolling_cuts,
    seasonal_naive,
)
from engine.labs.forecast.clock import clock_of, guess_season
from engine.labs.forecast.lab import LAB
from engine.labs.forecast.models import fit_ridge, fitter
from engine.labs.forecast.rows import Cut, Design, History
from engine.labs.forecast.strategies import STRATEGIES
from engine.labs.lab import Given
from tests.samples import DATA, seeded


def plain(values):
    values = np.atleast_2d(np.array(values, float))
    return History(values, np.empty((*values.shape, 0)))


def noisy(seed, series=1, length=60):
    random = np.random.default_rng(seed)
    factors = random.normal(size=(series, length, 1))
    return History(random.normal(size=(series, length)).cumsum(axis=1) + factors[..., 0], factors)


def run(columns=None, choices=None, progress=None, **settings):
    files = {}
    if columns is not None:
        files["series"] = Source("own.csv", pl.DataFrame(columns).write_csv().encode())
    given = Given(files, choices or {})
    return LAB.run(given, LAB.settings.changed(**settings), progress or Progress())


def walk(lesson):
    captions = []
    for step in range(len(lesson)):
        view = lesson.view(step, (None, 1, 10**6)[step % 3])
        captions.append(str(view.caption))
        assert "nan" not in " ".join(map(str, (view.caption, *view.formula, *view.notes)))
        assert np.isfinite(view.main.extent).all()
        for sheet in (each for each in view.charts if hasattr(each, "header")):
            assert all(len(row) == len(sheet.header) for row in sheet.rows)
    assert len(set(captions)) == len(captions)
    assert lesson.study.leak == 0
    return captions


def days(count):
    return [date(2024, 1, 1) + timedelta(day) for day in range(count)]


WAVE = np.sin(np.arange(60) * 2 * np.pi / 7) + np.random.default_rng(0).normal(0, 0.1, 60)


def test_rows_are_windows_that_end_before_the_cut():
    cut = Cut(plain([1, 2, 3, 4, 5, 6, 99]), 6, Design(lags=2, horizon=2))
    rows = cut.training(2)
    table = np.hstack([rows.lags, rows.targets]) * cut.scale + cut.centre
    np.testing.assert_allclose(table, [[1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6]])
    np.testing.assert_allclose(cut.asked().lags * cut.scale + cut.centre, [[5, 6]])


def test_the_seasonal_naive_forecast_repeats_the_last_season():
    made = seasonal_naive(plain([1, 2, 3, 4, 5, 99]), 5, Design(1, 4, season=3))
    assert made.tolist() == [[3, 4, 5, 3]]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_agrees_with_loops_over_scikit_learn(strategy):
    history, time, lags, steps = noisy(0), 50, 3, 4
    raw, factor = history.values[0], history.factors[0, :, 0]
    y, x = ((each - each[:time].mean()) / each[:time].std() for each in (raw, factor))
    origins, made = range(lags, time - steps + 1), []

    def learn(row, answer, origins=origins):
        model = Ridge().fit([row(t) for t in origins], [answer(t) for t in origins])
        return dict(
            zip([*origins, time], model.predict([row(t) for t in [*origins, time]]), strict=True)
        )

    if strategy in ("direct", "chain"):
        earlier = []
        for h in range(steps):
            seen = earlier[: h * (strategy == "chain")]
            row = partial(
                lambda h, seen, t: [*y[t - lags : t], x[t + h], *(e[t] for e in seen)], h, seen
            )
            earlier.append(learn(row, lambda t, h=h: y[t + h]))
        made = [each[time] for each in earlier]
    elif strategy == "many_outputs":
        made = learn(lambda t: [*y[t - lags : t], *x[t : t + steps]], lambda t: y[t : t + steps])[
            time
        ]
    elif strategy == "recursive":
        model = Ridge().fit([y[t - lags : t] for t in range(lags, time)], y[lags:time])
        for _ in range(steps):
            made += [*model.predict([[*y[:time], *made][-lags:]])]
    else:
        pairs = [(t, h) for t in [*origins, time] for h in range(steps)]
        rows = [[*y[t - lags : t], x[t + h], h / steps] for t, h in pairs]
        model = Ridge().fit(rows[:-steps], [y[t + h] for t, h in pairs[:-steps]])
        made = model.predict(rows[-steps:])
    expected = np.array(made) * raw[:time].std() + raw[:time].mean()
    np.testing.assert_allclose(forecast(history, time, Design(lags, steps), strategy)[0], expected)


@seeded(25)
@for_all(
    st.integers(0, 999), st.sampled_from(list(STRATEGIES)), st.integers(1, 6), st.integers(1, 6)
)
def test_no_future_value_leaks_even_through_gaps(seed, strategy, lags, steps):
    history = noisy(seed, series=2)
    history.values[np.random.default_rng(seed).random((2, 60)) < 0.2] = np.nan
    history.values[0, 39] = np.nan
    made = partial(forecast, time=40, design=Design(lags, steps, 4), strategy=strategy)
    assert np.isfinite(made(history)).all()
    assert leak(made, history, 40, steps, seed) == 0


def test_the_leak_test_catches_a_forecaster_that_scales_by_all_values():
    assert leak(lambda history: history.values[:, 39] - history.values.mean(), noisy(0), 40, 3, 0)


def test_ridge_with_many_outputs_is_scikit_learns():
    x, y = np.split(np.random.default_rng(0).normal(size=(20, 7)), [4], axis=1)
    np.testing.assert_allclose(fit_ridge(x, y, 2)(x), Ridge(2).fit(x, y).predict(x))


@pytest.mark.parametrize("model", ["neighbours", "forest", "boosting"])
def test_a_library_model_is_seeded_and_leaks_nothing(model):
    fit, strategy = (
        fitter(model, 0, Progress()),
        "stacked" if model == "boosting" else "many_outputs",
    )
    made = partial(forecast, time=40, design=Design(3, 2), strategy=strategy, fit=fit)
    assert made(noisy(0)).shape == (1, 2)
    assert leak(made, noisy(0), 40, 2, 0) == 0


def test_cuts_stay_in_the_later_half_and_move_through_the_season():
    assert rolling_cuts(100, 7, 3) == [79, 86, 93]
    assert rolling_cuts(100, 7, 3, season=7) == [77, 85, 93]
    assert rolling_cuts(20, 4, 40) == list(range(10, 17))


def test_seasons_are_found_and_not_imagined():
    random = np.random.default_rng(0)
    for season in (4, 7, 12, 24):
        values = np.tile(random.normal(size=season), 12) + 0.1 * np.arange(12 * season)
        assert guess_season(values + random.normal(0, 0.2, len(values))) == season
    assert guess_season(random.normal(size=300)) == guess_season(np.arange(99.0)) == 1


def test_a_missing_day_is_a_gap_but_weekends_are_not():
    assert clock_of(pl.Series(days(9)[:3] + days(9)[4:])).places.tolist() == [
        0,
        1,
        2,
        4,
        5,
        6,
        7,
        8,
    ]
    working = [day for day in days(140) if day.weekday() < 5]
    assert clock_of(pl.Series(working)).places.tolist() == list(range(100))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_step_of_the_sample(strategy):
    assert max(map(len, walk(run(strategy=strategy, backtests=2)))) <= 125


def test_the_sample_makes_its_point_and_exports(tmp_path):
    lesson = run()
    study = lesson.study
    assert (study.design.season, study.table.factors, len(study.table.names)) == (7, ["Offer"], 3)
    errors = [study.errors(name, 8).mean() for name in ("direct", "recursive", "seasonal_naive")]
    assert errors == sorted(errors)
    assert "beats" in str(lesson.caption(len(lesson) - 1))
    for output, rows in zip(lesson.outputs, (3 * 7, 8 * 3 * 7), strict=True):
        output.write(tmp_path / output.file_name)
        assert pl.read_csv(tmp_path / output.file_name).height == rows


def test_the_verdict_can_go_the_other_way():
    repeating = np.tile(np.random.default_rng(0).normal(size=20), 6)
    assert "loses to" in walk(run({"y": repeating}, lags=1, season=20))[-1]


def test_boosting_takes_stacked_rows_for_many_outputs():
    study = run(
        {"y": WAVE}, model="boosting", strategy="many_outputs", horizon=1, backtests=2
    ).study
    assert study.strategy == "stacked"
    assert "many_outputs" not in study.forecasts


@pytest.mark.parametrize(
    "columns",
    [
        {"y": WAVE[:16]},
        {"y": np.ones(40), "also": np.ones(40)},
        {"day": days(60)[::-1], "y": [None if at % 4 == 0 else y for at, y in enumerate(WAVE)]},
        {"day": days(30) * 2, "y": WAVE},
        {
            "day": [None, *days(59)],
            "y": WAVE,
            "open": ["yes", "no", None] * 20,
            "none": [None] * 60,
        },
        {"day": days(45) + days(45)[30:], "id": ["old"] * 45 + ["new"] * 15, "y": WAVE},
        {"quarter": [f"{2000 + at // 4} Q{at % 4 + 1}" for at in range(60)], "y": 1e30 * WAVE},
    ],
    ids=["short", "constant", "gaps", "repeats", "words", "late", "quarters"],
)
def test_awkward_files(columns):
    lesson = run(columns, {"shown": "new", "factors": ("open",)}, strategy="chain", backtests=3)
    walk(lesson)


@pytest.mark.parametrize(
    ("columns", "words"), [({"a": ["x", "y"] * 20}, "no column"), ({"y": WAVE[:9]}, "16")]
)
def test_what_cannot_be_forecast_is_refused(columns, words):
    with pytest.raises(StepglassError, match=words):
        run(columns)


def test_it_streams_and_can_be_cancelled():
    class Impatient(Progress):
        def advance(self, done, total):
            if done == 2:
                self.cancel()
            super().advance(done, total)

    with pytest.raises(Cancelled):
        run(progress=(progress := Impatient()))
    assert "Backtest 1 of 8" in str(progress.so_far.caption(len(progress.so_far) - 1))


@pytest.mark.realdata
@pytest.mark.parametrize(
    ("name", "value", "season", "factors"),
    [
        ("airpassengers", "Passengers", 12, []),
        ("elecdaily", "Demand", 7, ["WorkDay"]),
        ("melbourne_min_temp", "Temp", 365, []),
        ("nile", "value", 1, []),
        ("seatbelts", "DriversKilled", 12, ["law"]),
    ],
)
def test_real_series_open_with_guessed_columns_and_season(name, value, season, factors):
    path = DATA / f"tables/series/{name}.csv"
    given = Given({"series": Source(path.name, path)})
    lesson = LAB.run(given, LAB.settings.changed(backtests=2), Progress())
    study = lesson.study
    assert (study.table.value, study.design.season, study.table.factors) == (value, season, factors)
    assert np.isfinite(study.future).all()
    walk(lesson)


def test_the_margin_of_error_is_students_and_grows_with_overlap():
    gains = np.array([1.0, 3, 2, 6, 4])
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    assert margin_of_error(gains) == pytest.approx((high - low) / 2)
    assert margin_of_error(gains, 0.5) > margin_of_error(gains)


@pytest.mark.parametrize(
    ("times", "following"),
    [
        ([date(2020, month, 1) for month in (1, 2, 3)], date(2020, 4, 1)),
        ([date(2020, 2, day) for day in (7, 14, 21)], date(2020, 2, 28)),
        ([date(2020, 4, 30), date(2020, 5, 31), date(2020, 6, 30)], date(2020, 7, 31)),
        ([date(2020, 1, 1), date(2020, 1, 29), date(2020, 2, 26)], date(2020, 3, 25)),
        ([1990.0, 1995.0, 2000.0], 2005),
    ],
)
def test_the_clock_runs_on_beyond_the_table(times, following):
    assert clock_of(pl.Series(times)).times_at(np.array([3])).item() == following


def test_periods_of_four_weeks_are_not_merged_into_months():
    assert clock_of(pl.Series(days(28 * 30)[::28])).places.tolist() == list(range(30))


@pytest.mark.parametrize(
    ("times", "labels"),
    [
        (days(60), ["2024-01-08", "2024-01-22", "2024-02-05", "2024-02-19"]),
        ([day for day in days(420) if day.weekday() == 0], ["2024-03", "2024-05", "2024-07"]),
        ([day for day in days(84) if day.weekday() < 5], ["2024-01-08", "2024-01-22"]),
        (list(range(1949, 2009)), ["1960", "1970", "1980", "1990", "2000"]),
    ],
)
def test_the_axis_shows_the_tables_own_times(times, labels):
    lesson = run({"time": times, "value": WAVE}, backtests=2)
    chart = lesson.view(0, None).main
    assert chart.across == "time"
    assert [label for _, label in chart.ticks_across][: len(labels)] == labels
    assert all(str(times[int(at)]).startswith(label) for at, label in chart.ticks_across)
    assert f"cut at {times[lesson.study.cuts[-1]]}:" in str(lesson.caption(len(lesson) - 3))
