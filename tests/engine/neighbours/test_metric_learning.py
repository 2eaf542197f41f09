"""Metric learning against its definition, numerical gradients, an LP and scikit-learn."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, linprog
from sklearn.neighbors import KNeighborsClassifier

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.neighbours.metrics import learn_metric
from engine.neighbours.metrics.bending import BendLesson, BendParameters, Clicked
from engine.neighbours.metrics.contrastive import Objective
from engine.neighbours.metrics.labelled import Labelled, labelled_from, people, stripes
from engine.neighbours.metrics.pairs import draw_pairs
from engine.neighbours.problem import pose

FORMS = ("linear", "convex")


def bend(data, clicked=(), **settings):
    pairs = Clicked(data.fingerprint, clicked)
    return BendLesson(data, BendParameters(**settings), pairs, Progress())


@pytest.mark.parametrize("form", ["of_map", "of_square"])
def test_gradients_equal_numerical_ones(form):
    random = np.random.default_rng(0)
    objective = Objective(random.normal(0, 0.4, (50, 3)), random.random(50) < 0.5, 0.3)
    evaluate, matrix = getattr(objective, form), 2 * np.eye(3) + random.normal(0, 0.2, (3, 3))
    numerical = approx_fprime(matrix.ravel(), lambda flat: sum(evaluate(flat.reshape(3, 3))[0]))
    assert_allclose(evaluate(matrix)[1].ravel(), numerical, atol=1e-6)


@pytest.mark.parametrize("form", FORMS)
def test_the_loss_is_the_lecture_s_in_the_columns_own_units(form):
    data = people()
    metric = learn_metric(data.points, data.classes, form=form, pair_count=100, penalty=0.01)
    terms = []
    for first, second, y in metric.pairs:
        gap = data.points[first] - data.points[second]
        d = np.linalg.norm(metric.matrix @ gap) if form == "linear" else gap @ metric.square @ gap
        terms.append(y * d + (1 - y) * max(1 - d, 0))
    expected = np.mean(terms) + 0.01 * np.sum(metric.maps[-1] ** 2) / 8
    assert sum(metric.losses[-1]) == pytest.approx(expected)
    assert expected < sum(metric.losses[0]) / 2
    assert_allclose(metric.maps[0], np.eye(8), atol=1e-9)


def test_the_convex_form_reaches_the_minimum_of_a_linear_program():
    """On the plane, every semidefinite S is a sum of uuᵀ over directions u, with weights ≥ 0."""
    data = stripes()
    metric = learn_metric(data.points, data.classes, form="convex", pair_count=100, steps=300)
    first, second, similar = metric.pairs.T
    start, turns = metric.transform(data.points, 0), np.linspace(0, np.pi, 1500)
    squares = ((start[first] - start[second]) @ [np.cos(turns), np.sin(turns)]) ** 2
    costs = np.r_[squares[similar == 1].sum(axis=0) / 100 + 0.001 / 2, np.full(50, 1 / 100)]
    best = linprog(costs, -np.hstack([squares[similar == 0], np.eye(50)]), -np.ones(50)).fun
    assert sum(metric.losses[-1]) == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize("form", FORMS)
def test_it_finds_the_classes_under_the_noise(form):
    data = stripes()
    lesson = bend(data, form=form)
    training, held = lesson.trial.training, lesson.trial.held_out
    for step in (0, 5, -1):
        mapped = lesson.metric.transform(data.points, step)
        rival = KNeighborsClassifier(1).fit(mapped[training], data.classes[training])
        assert lesson.accuracies[step] == pytest.approx(
            rival.score(mapped[held], data.classes[held])
        )
    assert lesson.accuracies[0] < 0.8 < 0.95 < lesson.accuracies[-1]


@pytest.mark.parametrize("form", FORMS)
def test_it_carries_over_to_classes_that_it_never_saw(form):
    data = people()
    lesson = bend(data, form=form, unseen_classes=True)
    assert not {*data.classes[lesson.trial.training]} & {*data.classes[lesson.trial.held_out]}
    assert lesson.accuracies[0] < 0.3 < 0.85 < lesson.accuracies[-1]


def test_held_out_rows_do_not_touch_the_map():
    data = stripes()
    before = bend(data, steps=5)
    data.points[before.trial.held_out] *= 100
    assert_array_equal(bend(data, steps=5).metric.matrix, before.metric.matrix)


@pytest.mark.parametrize("seed", range(5))
def test_drawn_pairs_follow_the_labels(seed):
    classes = np.r_[np.random.default_rng(seed).integers(4, size=12), 9]
    first, second, similar = draw_pairs(classes, 4000, seed).T
    assert_array_equal(classes[first] == classes[second], similar)
    assert similar.mean() == 0.5
    assert len({*zip(first, second, strict=True)}) == 13 * 12
    assert (first != second).all()


def test_units_gaps_and_constant_columns():
    data = stripes()
    plain = learn_metric(data.points, data.classes).transform(data.points)
    moved = data.points * (1e170, 1e-9) + (0, 1e-8)
    assert_allclose(learn_metric(moved, data.classes).transform(moved), plain, atol=1e-6)
    wider = np.column_stack([data.points, np.full(90, 0.1), np.full(90, np.nan)])
    wider[0, 0] = np.nan
    metric = learn_metric(wider, data.classes)
    assert np.isfinite(metric.transform(wider)).all()
    assert not metric.matrix[:, 2:].any()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("columns", [1, 3, 130])
def test_any_dimension(form, columns):
    points = np.random.default_rng(0).normal(size=(30, columns))
    data = Labelled(points, ("x",) * columns, np.arange(30) % 2, ("a", "b"))
    lesson = bend(data, form=form, steps=4, unseen_classes=True, penalty=0)
    assert lesson.frame(4).points.shape == (30, 2)
    assert np.isfinite(lesson.frame(4).points).all()
    assert lesson.metric.matrix.shape[1] == len(lesson.stretches(4)) == columns
    assert "rows are held out" in str(lesson.notes[0])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("similar", [True, False])
def test_one_clicked_pair(form, similar):
    first, second = bend(stripes(), steps=1).trial.training[:2].tolist()
    lesson = bend(stripes(), ((first, second, similar), (first, 999, True)), form=form)
    points = lesson.frame(80).points
    distance = np.linalg.norm(points[first] - points[second])
    assert distance < 0.05 if similar else distance > 0.95
    assert len(lesson.metric.pairs) == 1
    assert "1 clicked pair is not used" in str(lesson.notes[-2])


def test_a_number_is_cut_into_thirds_and_texts_alone_are_refused():
    frame = pl.DataFrame(
        {"x": np.arange(90.0) / 7, "kind": ["a", "b"] * 45, "y": np.arange(90.0) / 3}
    )
    assert np.bincount(labelled_from(pose(frame, "y")).classes).tolist() == [30, 30, 30]
    with pytest.raises(StepglassError, match="columns of numbers"):
        labelled_from(pose(frame, "y", ["kind"]))


@pytest.mark.parametrize(
    ("points", "given", "complaint"),
    [
        ([[0], [1]], {}, "either labels or pairs"),
        ([[0], [1]], {"labels": ["a"]}, "one label for each"),
        ([[0], [1]], {"labels": ["a", "a"]}, "two classes"),
        ([[0], [1]], {"labels": ["a", "b"]}, "share one"),
        ([[0], [1]], {"pairs": [(0, 2, 1)]}, "from 0 to 1"),
        ([[0], [1]], {"pairs": []}, "one pair or more"),
        ([[0], [1]], {"pairs": [(0, 1, 1)], "steps": 0}, "Steps"),
        ([[1], [1]], {"pairs": [(0, 1, 1)]}, "alike"),
        ([["a"], ["b"]], {"pairs": [(0, 1, 1)]}, "table of numbers"),
    ],
)
def test_wrong_input_is_explained(points, given, complaint):
    with pytest.raises(StepglassError, match=complaint):
        learn_metric(points, **given)


def test_cancel():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        learn_metric(stripes().points, stripes().classes, progress=progress)


@pytest.mark.parametrize("labels", [["a", None, "b"] * 4, [0, np.nan, 1] * 4])
def test_rows_without_a_label_join_no_pair(labels):
    metric = learn_metric(np.random.default_rng(0).random((12, 2)), labels, steps=1)
    assert set(metric.pairs[:, :2].ravel() % 3) == {0, 2}
