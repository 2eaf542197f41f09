"""The lessons show what the indexes really do."""

import io

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.neighbours.search.journal import MEASURED as NOTED
from engine.neighbours.search.journal import entries
from engine.neighbours.search.lessons.choices import IndexChoice, RaceSettings
from engine.neighbours.search.lessons.plane_lesson import (
    MEASURED,
    MISSED,
    NEAREST,
    SearchLesson,
    build_on_plane,
)
from engine.neighbours.search.lessons.speed_lesson import Races
from engine.neighbours.search.npy import read_npy

POINTS = 10 * np.random.default_rng(0).random((200, 2))
every_method = pytest.mark.parametrize("method", IndexChoice.defaults)


def built_on(points, method):
    return build_on_plane(points, (0, 10, 0, 10), IndexChoice(method=method), Progress())


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return Source("points.npy", stream.getvalue())


def is_inside(shape, points):
    sides, offsets = np.roll(shape, -1, axis=0) - shape, points[:, None] - shape
    turns = sides[:, 0] * offsets[..., 1] - sides[:, 1] * offsets[..., 0]
    return (turns >= -0.01 * np.hypot(*sides.T)).all(axis=1)


@every_method
def test_the_last_step_is_the_real_answer(method):
    built = built_on(POINTS, method)
    story = built.story
    for query in POINTS[:8] + 0.2:
        lesson = SearchLesson(built, tuple(query), 8)
        end, effort = lesson.frame(len(lesson) - 1), getattr(story.settings, "effort", 1)
        found = set(story.index.query(query, 8, effort)[0][0]) - {-1}
        truth = set(np.argsort(np.hypot(*(POINTS - query).T))[:8])
        assert set(np.flatnonzero(end.states == NEAREST)) == found
        assert set(np.flatnonzero(end.states == MISSED)) == truth - found
        measured = np.isin(end.states, (MEASURED, NEAREST))
        assert f"measures {measured.sum()} of 200" in str(end.caption)
        if method != "brute":
            journal = entries(story.index.watch(query, 8, effort).journal)
            order = getattr(story.index, "order", range(200))
            noted = {order[item] for kind, item, _ in journal if kind == NOTED}
            assert noted == set(np.flatnonzero(measured))


@pytest.mark.parametrize("method", ["kd_tree", "ball_tree", "forest", "ivf", "lsh"])
def test_a_drawn_area_holds_the_points_measured_in_it(method):
    story = built_on(POINTS, method).story
    for visit in story.visits(story.index.watch([4, 6], 8, 10).journal):
        if len(visit.measured):
            assert is_inside(story.area(visit), POINTS[visit.measured]).all()


@every_method
@pytest.mark.parametrize("points", [POINTS, POINTS[:1], POINTS[:3], np.ones((40, 2))], ids=len)
def test_every_step_has_its_words(method, points):
    built = built_on(points, method)
    lesson = SearchLesson(built, built.usual_query, 8)
    for frame in map(lesson.frame, range(len(lesson))):
        words = " ".join(map(str, (frame.caption, *frame.formula, lesson.about(0))))
        assert "nan" not in words and "inf" not in words
        assert frame.formula and max(frame.lines) < len(built.story.pseudocode)


def test_the_race_on_generated_points():
    lesson = Races()(None, RaceSettings(rows=2000), Progress())
    assert len(lesson.curves) == 7
    for method, trials in lesson.curves.items():
        recalls = [each.recall for each in trials]
        assert recalls == sorted(recalls) and recalls[-1] > 0.95, method
    assert lesson.curves["brute"][0].work == 2000
    assert lesson.good_trial("graph").work < 500
    assert 4 <= lesson.useless_from <= 16
    assert lesson.reranking.by_model[9] > lesson.reranking.by_distance[9] + 0.15
    assert lesson.reranking.by_model[-1] == pytest.approx(lesson.reranking.by_distance[-1])


def test_cancel_is_heard_during_the_last_fit_of_the_race(monkeypatch):
    progress = Progress()
    monkeypatch.setattr(LogisticRegression, "fit", lambda *_: progress.cancel())
    with pytest.raises(Cancelled):
        Races()((npy(POINTS), None), RaceSettings(data="file"), progress)


@pytest.mark.parametrize("rows", [np.zeros((20, 1)), np.arange(90).reshape(30, 3)], ids=len)
def test_the_race_on_tiny_files(rows):
    lesson = Races()((npy(rows), None), RaceSettings(data="file", k=100), Progress())
    assert all("nan" not in str(lesson.caption(step)) for step in range(len(lesson)))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (npy(np.array([[{}]])), "plain numbers"),
        (Source("points.npy", b""), "damaged"),
        (Source("points.npy", npy(POINTS).content[:300]), "damaged"),
        (npy(np.zeros((2, 2, 2))), "one row each"),
        (npy(np.array([["a"]])), "plain numbers"),
        (npy(np.array([[np.nan]])), "Row 1 of the points in “points.npy”"),
    ],
)
def test_a_bad_file_is_explained(source, words):
    with pytest.raises(StepglassError, match=words):
        read_npy(source)
