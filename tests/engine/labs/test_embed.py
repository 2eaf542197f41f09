import numpy as np
import polars as pl
import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.labs.embed import log, vectors
from engine.labs.embed.lab import LAB
from engine.labs.embed.recall import is_later, recall, top_items
from engine.labs.embed.sample import films_and_viewings
from engine.labs.embed.settings import METHODS
from engine.labs.embed.vectors import als_step, decay_weights, marked, pooled, sample_negatives
from engine.labs.lab import Given
from tests.samples import seeded

RANDOM = np.random.default_rng(0)
LOG = {"item_id": RANDOM.integers(100, 130, 200), "user_id": RANDOM.integers(20, size=200)}
ITEMS = {
    "id": np.arange(102, 140),
    "title": [f"=Book {n}" for n in range(38)],
    "kind": ["poem", "novel", None, "play"] * 9 + ["poem"] * 2,
    "price": [None, *RANDOM.random(37).tolist()],
    "same": [1] * 38,
}


def run(choices=None, progress=None, settings=None, **tables):
    files = {
        key: Source(f"{key}.csv", pl.DataFrame(columns).write_csv().encode())
        for key, columns in tables.items()
    }
    chosen = LAB.settings.changed(**settings or {})
    return LAB.run(Given(files, choices or {}), chosen, progress or Progress())


def walk(lesson):
    users, items = lesson.study.log.shape
    for step in range(len(lesson)):
        for picked in (None, 1, items, items + users + 2, 10**12):
            view = lesson.view(step, picked)
            assert "nan" not in " ".join(map(str, (view.caption, *view.formula, *view.notes)))
            assert np.isfinite(view.main.extent).all()
    captions = [str(lesson.caption(step)) for step in range(len(lesson))]
    assert len(set(captions)) == len(captions) == 10
    return captions


def test_a_worked_example():
    rows, users = np.array([[1.0, 0], [0, 2], [3, -1]]), np.array([0, 0, 2])
    # XᵀX + I = diag(2, 5) and Xᵀy = (1, 0).
    made = als_step(rows, users[:2], np.array([0, 1]), np.array([1.0, 0]), 2, 1)
    assert made.tolist() == [[0.5, 0], [0, 0]]
    for how, first in {"sum": [1, 2], "mean": [0.5, 1], "max": [1, 2], "min": [0, 0]}.items():
        assert pooled(rows, users, 3, how).tolist() == [first, [0, 0], [3, -1]]
    assert decay_weights(users, np.array([0.0, 20, 5]), 10).tolist() == [0.25, 1, 1]


@seeded(10)
@for_all(st.integers(0, 999), st.integers(1, 6), st.floats(0.01, 50))
def test_the_als_step_is_a_ridge_regression_for_each_user(seed, size, penalty):
    random = np.random.default_rng(seed)
    table, labels = random.normal(size=(15, size)), 1.0 * random.integers(2, size=60)
    users, items = np.minimum(random.geometric(0.4, 60), 7), random.integers(15, size=60)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "_NUMBERS_AT_ONCE", 100)  # several batches
        made = als_step(table, users, items, labels, 8, penalty)
    assert not made[0].any()
    for user in np.unique(users):
        x, y = table[items[users == user]], labels[users == user]
        expected = Ridge(penalty, fit_intercept=False).fit(x, y).coef_
        np.testing.assert_allclose(made[user], expected, atol=1e-9)

        def loss(u, x=x, y=y):
            return ((x @ u - y) ** 2).sum() + penalty * u @ u

        slopes = [loss(made[user] + h) - loss(made[user] - h) for h in 1e-4 * np.eye(size)]
        np.testing.assert_allclose(np.array(slopes) / 2e-4, 0, atol=1e-6)


def test_negatives_are_never_chosen_items():
    users, items = np.array([0, 0, 1, 1, 1, 1]), np.array([0, 1, 0, 1, 2, 3])
    who, what = sample_negatives(users, marked(users, items, (2, 4)), 10, np.random.default_rng(0))
    assert who.tolist() == [0] * 20
    assert set(what) == {2, 3}


def test_the_latest_fifth_is_hidden():
    users, times = np.array([0] * 10 + [1, 2, 2]), np.array([*range(10, 0, -1), 5, 1, 1.0])
    assert np.flatnonzero(is_later(users, times)).tolist() == [0, 1, 12]


@pytest.mark.parametrize("count", [3, 50])
def test_recommendations_and_recall_agree_with_brute_force(count):
    random = np.random.default_rng(0)
    scores, kinds = random.normal(size=(9, 12)), random.integers(3, size=(9, 12))
    best = top_items(scores, kinds == 0, count)
    for own, kind, made, share in zip(scores, kinds, best, recall(best, kinds == 1), strict=True):
        expected = [item for item in np.argsort(-own) if kind[item]][:count]
        assert made[made >= 0].tolist() == expected
        assert share == (kind[expected] == 1).sum() / max((kind == 1).sum(), 1)


def test_the_sample_makes_its_point_and_exports(tmp_path):
    lesson = run()
    captions = walk(lesson)
    assert max(map(len, captions)) <= 120
    assert "ahead of" in captions[-1]
    for output, rows in zip(lesson.outputs, (1200, 120, 300, 5), strict=True):
        output.write(tmp_path / output.file_name)
        assert pl.read_csv(tmp_path / output.file_name).height == rows


@pytest.mark.parametrize("method", list(METHODS)[1:])
def test_the_verdict_can_go_the_other_way(method):
    assert "behind" in str(run(settings={"method": method}).caption(9))


def test_a_click_on_a_user_or_an_offer_follows_it():
    lesson = run()
    offers = lesson.view(9, 300 + 7).charts[0]
    assert "Viewer 008" in str(offers.title)
    view = lesson.view(9, offers.picks[2])
    assert view.charts[0].marked == 2
    assert "place 3 " in str(view.notes[0])


def test_later_interactions_shape_no_vector():
    viewings = films_and_viewings()[1]
    before = run(log=viewings).study
    is_last = pl.col("Viewer").is_last_distinct()
    # The last films of two viewers are swapped, so that the set of films stays the same.
    first, second = viewings.with_row_index().filter(is_last)["index"][:2]
    films = viewings["Film"].to_list()
    films[first], films[second] = films[second], films[first]
    after = run(log=viewings.with_columns(Film=pl.Series(films))).study
    assert (before.log.items != after.log.items).sum() == 2
    for name, outcome in before.outcomes.items():
        np.testing.assert_array_equal(outcome.users, after.outcomes[name].users)


def test_own_files_with_gaps_categories_and_unknown_items():
    lesson = run(log=LOG, items=ITEMS)
    walk(lesson)
    current = {control.key: control.current for control in lesson.controls}
    assert (current["user"], current["item"], current["time"]) == ("user_id", "item_id", "")
    assert lesson.study.vectors.shape == (38, 4)
    assert lesson.study.titles[0] == "=Book 0"
    assert "unknown item" in str(lesson.study.log.notes[0])


@pytest.mark.parametrize(
    "tables",
    [
        {"log": {**LOG, "timestamp": 1_700_000_000 + 3600 * np.arange(200)}},
        {"log": {"who": ["a", "a", "b", "c", None], "what": ["w", "x", "y", "z", "z"]}},
        {"log": {"user": [1] * 5, "item": list("abcde"), "day": [1] * 5}},
        {"log": LOG, "items": {"id": ITEMS["id"], "price": ITEMS["price"]}},
    ],
    ids=["no items", "tiny", "one user", "one column"],
)
def test_awkward_files(tables):
    walk(run(settings={"top": 100, "negatives": 0}, **tables))


def test_a_large_log_is_sampled(monkeypatch):
    for name in ("MOST_USERS", "MOST_ITEMS", "MOST_EACH"):
        monkeypatch.setattr(log, name, 5)
    made = run(log=LOG).study.log
    assert max(made.shape) <= 5
    assert "large" in str(made.notes[-1])


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"items": ITEMS}, "open a log"),
        ({"log": {"user": [1, 2, 3]}}, "a column of items"),
        ({"log": {"user": range(9), "item": range(9)}}, "chose two"),
        ({"log": LOG, "items": {"id": ["a", "b"], "size": [0.5, 1]}}, "same IDs"),
        ({"log": LOG, "items": {"id": ITEMS["id"], "same": ITEMS["same"]}}, "same for every"),
    ],
)
def test_what_cannot_be_used_is_refused(tables, words):
    with pytest.raises(StepglassError, match=words):
        run(**tables)


def test_it_streams_and_can_be_cancelled():
    class Impatient(Progress):
        def advance(self, done, total):
            if done == 7:
                self.cancel()
            super().advance(done, total)

    with pytest.raises(Cancelled):
        run(progress=(progress := Impatient()))
    assert "The sum" in str(progress.so_far.caption(len(progress.so_far) - 1))
