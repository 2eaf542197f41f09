"""Is the model worth using?"""

from html.parser import HTMLParser

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import confusion_matrix

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import as_source, sample_source, typed_source
from engine.labs.lab import Given
from engine.labs.panels import Chart
from engine.labs.worth import sample
from engine.labs.worth.checklist import read_level
from engine.labs.worth.lab import LAB
from engine.labs.worth.profit import (
    NEVER,
    Prices,
    best_threshold,
    coupon_profit,
    expected_gain,
    profit_at,
    profit_of_everyone,
    trial_effects,
)
from tests.samples import DATA

PARTS = "alerts", "churn", "checklist"


def lesson_of(source=None, choices=None, **settings):
    given = Given({"table": source} if source else {}, choices or {})
    return LAB.run(given, LAB.settings.changed(**settings), Progress())


def table(name="own.csv", /, **columns):
    return typed_source(name, pl.DataFrame(columns).write_csv())


def walk(lesson, folder):
    captions = []
    for step in range(len(lesson)):
        for picked in (None, 1, 10**6):
            view = lesson.view(step, picked)
            words = " ".join(map(str, (view.caption, *view.formula, *view.notes)))
            assert "nan" not in words and "inf" not in words
        for chart in (each for each in (view.main, *view.charts) if isinstance(each, Chart)):
            assert np.isfinite(chart.extent).all() and chart.extent[2] < chart.extent[3]
        captions.append(str(view.caption))
    assert len(set(captions)) == len(captions)
    for output in lesson.outputs:
        output.write(folder / output.file_name)
    return captions


def test_a_worked_example():
    scores, outcomes = np.array([0.9, 0.6, 0.4, 0.1]), np.array([True, False, True, False])
    prices = Prices(gain=100, cost=20, upkeep=5000)
    assert expected_gain(0.3, 100, 20) == 10
    assert profit_at(scores, outcomes, [0.9, 0.5, 0.4], prices).tolist() == [15e3, 10e3, 30e3]
    assert profit_at(scores, outcomes, 0.4, prices, heeded=0.1) == -1500
    assert best_threshold(scores, outcomes, prices) == 0.4
    assert best_threshold(scores, outcomes, Prices(10, 20)) == NEVER
    assert profit_of_everyone(outcomes, prices) == 30e3
    shares = np.array([0, 0.25, 0.5])
    assert coupon_profit(-scores, np.array([0, 0, 0.1, 0.6]), shares, prices).tolist() == [
        0,
        10e3,
        7500,
    ]


def test_profits_agree_with_a_confusion_matrix_and_the_threshold_with_brute_force():
    random = np.random.default_rng(0)
    for _ in range(10):
        scores = random.random(40).round(1)
        outcomes, prices = random.random(40) < scores, Prices(*random.uniform(1, 50, 3))
        profits = {}
        for threshold in [*np.unique(scores), NEVER]:
            (_, false), (_, true) = confusion_matrix(outcomes, scores >= threshold)
            profits[threshold] = (
                25 * (true * prices.gain - (true + false) * prices.cost) - prices.upkeep
            )
        assert profit_at(scores, outcomes, list(profits), prices) == pytest.approx(
            list(profits.values())
        )
        assert profits[best_threshold(scores, outcomes, prices)] == max(profits.values())


def test_a_trial_estimates_the_true_effect():
    trial, effects = sample.customers(0)
    left, coupon = trial.columns["left"] == 1, trial.columns["coupon"] == 1
    estimates, most = trial_effects(left, coupon), effects > 0.3
    assert estimates.mean() == pytest.approx(left[~coupon].mean() - left[coupon].mean())
    assert estimates[most].mean() == pytest.approx(effects[most].mean(), abs=0.06)


def test_an_imperfect_model_pays_unless_it_is_ignored_or_a_column_is_late():
    ledger = lesson_of().ledger
    planned = ledger.scenarios["planned"]
    assert [ledger.pays(each) for each in ledger.scenarios.values()] == [1, -1, -1, -1]
    assert planned.hits.sum() < planned.alerts.sum() / 2
    assert planned.thresholds.mean() == pytest.approx(20 / 100, abs=0.05)
    for run, threshold in zip(ledger.runs, planned.thresholds, strict=True):
        assert threshold in run.on_time[run.training] and not set(run.training) & set(run.held_out)


def test_the_claims_may_come_out_the_other_way():
    ledger = lesson_of(choices={"in_time": ("bank check", "amount")}, ignored=10).ledger
    assert {ledger.pays(each) for each in ledger.scenarios.values()} == {1}
    assert "does not pay" in str(lesson_of(cost=1).caption(14))
    assert "new question wins" in str(lesson_of(part="churn").conclusion())
    assert "new question wins" not in str(lesson_of(part="churn", overlap=100).conclusion())


@pytest.mark.parametrize("part", PARTS)
def test_every_step_on_the_sample_and_on_own_files(part, tmp_path):
    assert max(map(len, walk(lesson_of(part=part), tmp_path))) <= 120
    walk(lesson_of(part=part, gain=1, cost=500, upkeep=0, coupons=1), tmp_path)
    walk(lesson_of(sample_source("penguins.csv"), part=part), tmp_path)
    lone = table(
        same=[1] * 30, x=[None, 1e300, 2.5] * 9 + [1, 2, 3], offer=[0, 1] * 15, left=[1] + [0] * 29
    )
    walk(lesson_of(lone, part=part), tmp_path)
    walk(lesson_of(lone, {"inputs": (), "traits": ()}, part=part), tmp_path)


def test_ready_scores_are_used_as_they_are_or_turned_into_chances():
    random = np.random.default_rng(2)
    scores = random.random(300).round(3)
    outcomes = (random.random(300) < scores).astype(int)
    run = lesson_of(table(score=scores, outcome=outcomes)).ledger.runs[0]
    assert (run.on_time == scores).all()
    run = lesson_of(table(score=900 - 600 * scores, outcome=outcomes)).ledger.runs[0]
    assert np.corrcoef(run.on_time, scores)[0, 1] > 0.95


def test_an_own_trial_is_recognised():
    lesson = lesson_of(table(**sample.customers(0)[0].columns), part="churn")
    assert not lesson.is_simulated
    assert "new question wins" in str(lesson.conclusion())


def test_tables_that_cannot_be_used():
    x = np.linspace(0.1, 5, 30)
    with pytest.raises(StepglassError, match="outcome"):
        lesson_of(table(a=x, b=x**2))
    with pytest.raises(StepglassError, match="15 customers"):
        lesson_of(table(a=x, coupon=[1] + [0] * 29, left=[0, 1] * 15), part="churn")


def test_levels_as_people_type_them():
    assert [read_level(each, True) for each in ("0.6", "0,6", "60", "60 %")] == [0.6] * 4
    assert [read_level(each, False) for each in ("2,500", "2 500", "lots", "")] == [
        2500,
        2500,
        None,
        None,
    ]


def test_what_users_type_or_open_stays_text_on_the_page(tmp_path):
    class Page(HTMLParser):
        def __init__(self):
            super().__init__()
            self.tags, self.text = set(), ""

        def handle_starttag(self, tag, _):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    typed = ["<i>much</i>", 'Ann & "Bo" <ann>', "</table><u>{weekly}", "&lt; Иван"]
    columns = {"<s>x": np.linspace(0.1, 5, 30), "<q>y": ["<em>", "no", "no"] * 10}
    choices = {"checklist": tuple(("", each) for each in typed), "measure": "Recall"}
    walk(lesson_of(table("<dfn>.csv", **columns), choices, part="checklist"), tmp_path)
    page = Page()
    page.feed((tmp_path / "checklist.html").read_text("utf-8"))
    assert all(each in page.text for each in [*typed, *columns, "<em>", "<dfn>.csv"])
    assert "svg" in page.tags and not page.tags & {"i", "ann", "u", "s", "q", "em", "dfn"}


@pytest.mark.realdata
def test_real_passengers(tmp_path):
    lesson = lesson_of(as_source(DATA / "tables/missing/titanic.csv"), cost=50)
    walk(lesson, tmp_path)
    assert lesson.ledger.question.outcome == "survived"
    assert lesson.ledger.pays(lesson.ledger.scenarios["planned"]) == 1


def test_only_the_answers_that_were_typed_follow_the_user_to_a_table_of_their_own():
    def editor(source, choices):
        cells = lesson_of(source, choices, part="checklist").controls[1]
        return cells.key, [answer for _, answer in cells.rows]

    def rows(answers):
        return tuple(("", each) for each in answers)

    key, answers = editor(None, {})
    answers[2] = "Every Monday"
    choices, penguins = {key: rows(answers)}, sample_source("penguins.csv")
    own_key, carried = editor(penguins, choices)
    assert carried == ["", "", "Every Monday", ""]
    choices[own_key] = rows([answers[0], *carried[1:]])  # the sample's level, but typed this time
    assert editor(penguins, choices)[1] == ["2000", "", "Every Monday", ""]
    assert editor(None, choices)[1] == answers
    assert {key, own_key} <= LAB.lasting
