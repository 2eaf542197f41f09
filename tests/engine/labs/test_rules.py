"""Learning from made-up labels."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import as_source, sample_source, typed_source
from engine.labs.lab import Given
from engine.labs.numbers import split
from engine.labs.rules import sample
from engine.labs.rules.lab import LAB
from engine.labs.rules.rule import Condition, apply_rule
from engine.labs.rules.trial import run_trial
from engine.labs.spread import verdict
from engine.labs.yes_no import HELD_OUT, Table, encoded
from tests.samples import DATA


def lesson_of(source=None, choices=None, **settings):
    given = Given({"table": source} if source else {}, choices or {})
    return LAB.run(given, LAB.settings.changed(**settings), Progress())


def table(**columns):
    return typed_source("own.csv", pl.DataFrame(columns).write_csv())


def walk(lesson, folder):
    captions = []
    for step in range(len(lesson)):
        for picked in (None, 3, 10**6):
            view = lesson.view(step, picked)
            words = " ".join(map(str, (view.caption, *view.formula, *view.notes)))
            assert "nan" not in words
            assert np.isfinite(view.main.extent).all()
        captions.append(str(view.caption))
    assert len(set(captions)) == len(captions)
    for output in lesson.outputs:
        output.write(folder / output.file_name)
    return captions


def test_a_worked_example_in_which_and_binds_more_tightly():
    columns = {"a": np.array([1, 1, 5, 5, np.nan]), "b": np.array([0, 1, 0, 2, 1.0])}
    rule = [Condition("a", "<", 3), Condition("b", "=", 1, then_or=True), Condition("b", "≥", 2)]
    assert apply_rule(rule, columns).tolist() == [0, 1, 0, 1, 0]
    assert apply_rule(rule, columns, {"a"}, True).tolist() == [0, 1, 0, 1, 1]
    assert apply_rule(rule, columns, {"a"}, False).tolist() == [0, 0, 0, 1, 0]
    assert not Condition("a", "≠", 1).holds(columns["a"])[-1]


def test_random_rules_agree_with_python():
    random, signs = np.random.default_rng(0), {"<": "<", "≥": ">=", "=": "==", "≠": "!="}
    for _ in range(30):
        values = random.integers(0, 3, (20, 3))
        rule = [
            Condition(
                random.choice(list("abc")), random.choice(list(signs)), 1, random.random() < 0.5
            )
            for _ in range(random.integers(1, 7))
        ]
        words = [
            (each.column, signs[each.test], "1", "or" if each.then_or else "and") for each in rule
        ]
        text = " ".join([word for each in words for word in each][:-1])
        expected = [eval(text, dict(zip("abc", row, strict=True))) for row in values]
        columns = dict(zip("abc", values.T.astype(float), strict=True))
        assert apply_rule(rule, columns).tolist() == expected


def test_the_sample_makes_its_point_and_calls_its_experts_simulated(tmp_path):
    lesson = lesson_of()
    captions = walk(lesson, tmp_path)
    copy, experts, hidden = lesson.trials
    assert (copy.stand_in == 1).all() and copy.model[:, -1].min() > 0.99
    assert [verdict(each.gains) for each in (experts, hidden)] == [1, 1]
    assert max(map(len, captions)) <= 120
    for text in (*captions, *(each.read_text("utf-8") for each in tmp_path.glob("*.csv"))):
        text = text.lower().replace("_", " ")
        assert text.count("expert") == text.count("simulated expert")
    assert lesson.view(len(lesson) - 1, None).main.steps_at.index(2) == len(lesson) - 2

    loans, labels = sample.applications(), lesson.study.cases[2].labels
    training, held_out = split(np.arange(len(loans)), 0, HELD_OUT)
    inputs, _ = encoded(loans, list(loans.columns)[1:], training[:1000])
    tree = DecisionTreeClassifier(max_depth=5, random_state=0)
    tree.fit(inputs[training[:1000]], labels[training[:1000]])
    assert hidden.model[0, -1] == accuracy_score(labels[held_out], tree.predict(inputs[held_out]))


def test_no_held_out_row_is_learned_from():
    rows, seen = np.arange(60), []

    def learn(inputs, labels, new):
        seen.append(np.intersect1d(inputs, new).size)
        return np.ones(len(new), bool)

    own = Table({"row": rows.astype(float)}, {}, rows)
    run_trial(own, ["row"], rows % 2.0, [rows > 0], learn, 1000, 0, Progress())
    assert seen and not any(seen)


def test_the_claims_may_come_out_the_other_way():
    a, b, noise = np.random.default_rng(1).normal(size=(3, 300)).round(2)
    rule = {"rule": (("a", "≥ 0", "and"),)}
    lesson = lesson_of(table(a=a, b=b, c=noise, expert=(a >= 0).astype(int)), rule)
    assert not lesson.study.is_simulated and "expert" not in lesson.study.names
    assert all(verdict(each.gains) < 1 for each in lesson.trials)


def test_a_test_that_no_longer_suits_its_column_starts_afresh():
    rows = (("home", "< 640", "or"), ("debt", "= owned", "and"), ("gone", "< 1", "and"))
    cells = lesson_of(choices={"rule": rows}, rows=20).controls[-1]
    assert [(row[0], row[1][0], row[2]) for row in cells.rows] == [
        ("home", "=", "or"),
        ("debt", "≥", "and"),
    ]
    assert all(row[at] in cells.options[at] for row in cells.rows for at in range(3))
    assert lesson_of(choices={"rule": tuple(cells.rows)}, rows=20).controls[-1] == cells


@pytest.mark.parametrize("model", ["tree", "linear"])
def test_an_own_file_with_gaps_and_categories(model, tmp_path):
    lesson = lesson_of(sample_source("penguins.csv"), {"expert": "sex"}, model=model)
    walk(lesson, tmp_path)
    assert pl.read_csv(tmp_path / "labels.csv").height == 344


def test_awkward_files(tmp_path):
    lone, huge = [None] * 18 + [1.5, 2.5], [1e300, *np.linspace(1e-9, 2e-9, 19)]
    source = table(same=[1] * 20, lone=lone, huge=huge, kind=["=x", "{y}"] * 10)
    walk(lesson_of(source), tmp_path)
    walk(lesson_of(source, {"seen": ()}), tmp_path)
    never = {"rule": (("kind", "= =x", "and"), ("kind", "≠ =x", "and"))}
    assert "same for every row" in str(lesson_of(source, never).view(0, None).notes[0])
    for refused in (table(a=[1, 2], b=[3, 5]), table(a=[1] * 30, b=[0.5, 1.5] * 15)):
        with pytest.raises(StepglassError):
            lesson_of(refused)


def test_a_forest_streams_its_steps_and_can_be_cancelled():
    class Impatient(Progress):
        def advance(self, done, total):
            if done:
                self.cancel()
            super().advance(done, total)

    progress = Impatient()
    with pytest.raises(Cancelled):
        LAB.run(Given(), LAB.settings.changed(model="forest"), progress)
    assert "debt" in str(progress.so_far.caption(len(progress.so_far) - 1))


@pytest.mark.realdata
def test_real_credit_decisions(tmp_path):
    lesson = lesson_of(as_source(DATA / "tables/messy/credit_g.arff"), rows=200)
    walk(lesson, tmp_path)
    assert not lesson.study.is_simulated
