from dataclasses import fields

import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.threads import set_thread_count, thread_count
from engine.trees import cost_complexity, grow, growing, walking
from engine.trees.gains import candidate_gains
from engine.trees.parameters import GrowParameters
from engine.trees.problem import pose, problem_notes
from tests.engine.trees import naive
from tests.engine.trees.naive import random_table


def fall_at(tree, node):
    loss = tree.weight * tree.impurity
    return (loss[node] - loss[tree.left[node]] - loss[tree.right[node]]) / tree.weight[node]


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize(
    ("classes", "criterion"), [(2, "gini"), (4, "gini"), (3, "entropy"), (0, "squared_error")]
)
def test_the_tree_and_its_path_are_scikit_learns(classes, criterion, gaps):
    frame = random_table(2, 3000, classes, gaps)  # a seed at which no tie decides
    values, answers = frame.drop("y").to_numpy(), frame["y"].to_numpy()
    model = DecisionTreeClassifier if classes else DecisionTreeRegressor
    rival = model(criterion=criterion, min_samples_leaf=40, max_depth=4, random_state=0)
    rival.fit(values, answers)
    tree = grow(frame, "y", min_leaf=40, max_depth=4, criterion=criterion if classes else "gini")
    theirs = rival.predict_proba(values) if classes else rival.predict(values)[:, None]
    assert walking.predict(tree, values) == pytest.approx(theirs)
    assert walking.importance(tree, None) == pytest.approx(rival.feature_importances_)
    thresholds = rival.tree_.threshold[rival.tree_.feature >= 0]
    assert np.sort(tree.threshold[tree.left >= 0]) == pytest.approx(np.sort(thresholds))
    path, their_path = cost_complexity(tree), rival.cost_complexity_pruning_path(values, answers)
    assert path.alphas == pytest.approx(their_path.ccp_alphas)
    assert path.losses == pytest.approx(their_path.impurities)


@pytest.mark.parametrize("gaps", ["learn", "both"])
@pytest.mark.parametrize(("classes", "criterion"), [(2, "entropy"), (4, "gini"), (0, "gini")])
def test_every_split_is_the_best_of_all(classes, criterion, gaps):
    parameters = GrowParameters(gaps=gaps, criterion=criterion, max_depth=3)
    tree = grow(random_table(2, 40, classes, 0.2, labels=5), "y", **dict(parameters))
    for node in np.flatnonzero(tree.left >= 0):
        rows, weights = walking.rows_at(tree, node, tree.rows)
        assert weights.sum() == pytest.approx(tree.weight[node])
        best = naive.best_gain(tree.problem, rows, weights, parameters)
        assert fall_at(tree, node) == pytest.approx(best)


@pytest.mark.parametrize("gaps", ["learn", "both"])
@pytest.mark.parametrize(("classes", "labels"), [(2, 6), (3, 6), (3, 14), (0, 6)])
def test_the_best_candidate_is_the_split_that_was_made(classes, labels, gaps):
    parameters = GrowParameters(gaps=gaps, min_leaf=2)
    tree = grow(random_table(3, 120, classes, 0.1, labels), "y", **dict(parameters))
    for node in np.flatnonzero(tree.left >= 0):
        columns = candidate_gains(tree, node, parameters, Progress())
        made = columns[tree.column[node]]
        most = max(each.gains.max(initial=0) for each in columns)
        assert made.gains[made.best] == pytest.approx(most) == fall_at(tree, node)
        if made.order is None:
            assert made.thresholds[made.best] == tree.threshold[node]
        else:
            own = slice(*tree.label_starts[node : node + 2])
            going_left = made.order[: int(made.thresholds[made.best])]
            assert set(going_left) == set(tree.labels[own][tree.label_goes_left[own]])


def test_candidates_lie_midway_and_a_constant_column_has_none():
    frame = pl.DataFrame({"x": [1, 2, 2, 4, 8], "flat": [3] * 5, "y": list("aabbb")})
    x, flat = candidate_gains(grow(frame, "y"), 0, GrowParameters(), Progress())
    assert list(x.thresholds) == naive.midpoints(frame["x"])
    assert (flat.best, len(flat.gains)) == (None, 0)


def test_ties_go_to_the_first_column_and_the_lowest_threshold():
    tree = grow(pl.DataFrame({"p": [1, 2, 3, 4], "q": [4, 3, 2, 1], "y": list("abba")}), "y")
    assert (tree.column[0], tree.threshold[0]) == (0, 1.5)


def test_a_split_that_gains_nothing_is_made():
    frame = pl.DataFrame({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1], "y": list("abba")})
    tree = grow(frame, "y")
    assert list(tree.parent) == [-1, 0, 0, 1, 1, 2, 2]
    assert tree.predict(frame).equals(frame["y"])


def test_neighbouring_and_infinite_values_are_told_apart():
    x = [-np.inf, -1.7e308, 1.0, np.nextafter(1, 2), 1.7e308, np.inf, None]
    frame = pl.DataFrame({"x": x, "y": list("abababa")})
    assert grow(frame, "y").predict(frame).equals(frame["y"])


def test_unseen_gaps_and_labels_take_the_larger_side_or_both():
    frame = pl.DataFrame({"kind": list("pppq"), "y": list("aaab")})
    new = pl.DataFrame({"kind": ["z", None, "q"]})
    assert list(grow(frame, "y").predict(new)) == ["a", "a", "b"]
    both = grow(frame, "y", gaps="both")
    assert list(walking.predict(both, np.array([[np.nan]]))[0]) == [0.75, 0.25]
    nodes, weights = walking.travel(both, np.array([7.0]))
    assert (list(nodes), sorted(weights)) == ([0, 1, 2], [0.25, 0.75, 1])


def test_repeated_rows_count_as_copies():
    frame, rows = random_table(4, labels=4), np.random.default_rng(0).integers(0, 120, 120)
    drawn = growing.grow_rows(pose(frame, "y"), rows, GrowParameters(), Progress())
    np.testing.assert_array_equal(drawn.value, grow(frame[rows], "y").value)


def test_threads_do_not_change_the_tree():
    frame, threads = random_table(5, 20_000, 0, 0.05, 30), thread_count()
    many = grow(frame, "y", gaps="both", max_depth=8)
    set_thread_count(1)
    try:
        one = grow(frame, "y", gaps="both", max_depth=8)
    finally:
        set_thread_count(threads)
    for field in fields(one)[1:]:
        np.testing.assert_array_equal(getattr(one, field.name), getattr(many, field.name))


def test_forking_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(growing, "MOST_FORKED_CELLS", 300)
    tree = grow(random_table(6, 200, gaps=0.4), "y", gaps="both")
    forks = tree.gaps_left % 1 > 0
    assert forks[0]
    assert not forks[tree.depth == 3].any()
    pieces = [len(walking.rows_at(tree, node, tree.rows)[0]) for node in range(len(tree))]
    assert np.bincount(tree.depth, pieces).max() <= 2 * (200 + 300 / 3)
    assert tree.weight[tree.left < 0].sum() == pytest.approx(200)


def test_a_tree_5000_levels_deep():
    frame = pl.DataFrame({"x": np.arange(5001) / 2, "y": np.arange(5001) % 2})
    tree = grow(frame, "y")
    assert tree.depth.max() == 5000
    assert walking.error(tree, tree.rows) == 0
    assert cost_complexity(tree).leaves[-1] == 1


@pytest.mark.parametrize("classes", [2, 5])
def test_thousands_of_labels(classes):
    codes = np.arange(12_000) % 3000
    frame = pl.DataFrame({"a<b>": [f"k{code}" for code in codes], "y": codes % classes})
    tree = grow(frame, "y")
    assert len(tree) == 2 * classes - 1
    assert walking.error(tree, tree.rows) == 0


def test_cancel_stops_growing():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        grow(random_table(0), "y", progress=progress)


def test_what_is_left_out_is_noted():
    frame = pl.DataFrame({"id": range(12), "x": [0.5, 1.5] * 6, "y": ["a"] * 10 + [None] * 2})
    tree = grow(frame, "y")
    assert (len(tree), len(tree.rows), tree.problem.inputs.names) == (1, 10, ("x",))
    column, rows, single = map(str, problem_notes(frame, tree.problem))
    assert column.endswith(": id.")
    assert rows.startswith("2 rows")
    assert "one value only" in single
    assert list(cost_complexity(tree).leaves) == [1]
    assert pose(frame, "y", columns=["id", "y"]).inputs.names == ("id",)


@pytest.mark.parametrize(
    ("target", "task", "classes"),
    [
        ([10, 2, 2, None], None, ("2", "10")),
        ([1.0, 0.0, np.nan, np.inf], None, ("0", "1")),
        ([True, False, True, None], None, ("false", "true")),
        ([0.5, 1.0, 2.0, 2.0], None, None),
        ([0.5, 1.0, 2.0, 2.0], "classes", ("0.5", "1", "2")),
        ([1, 2, 2, 1], "number", None),
    ],
)
def test_the_kind_of_target(target, task, classes):
    assert pose(pl.DataFrame({"x": [1, 5, 2, 3], "y": target}), "y", task=task).classes == classes


@pytest.mark.parametrize(
    ("target", "settings", "complaint"),
    [
        ("absent", {}, "no column named"),
        ("name", {}, "names the rows"),
        ("blank", {}, "is empty"),
        ("many", {}, "101 classes"),
        ("many", {"task": "number"}, "holds words"),
        ("huge", {}, "too large"),
        ("y", {"columns": ["y"]}, "No column is left"),
        ("y", {"min_leaf": 0}, "min_leaf"),
    ],
)
def test_clear_errors(target, settings, complaint):
    frame = random_table(0, 303).with_columns(
        name=pl.Series([f"n{row}" for row in range(303)]),
        many=pl.Series([f"c{row % 101}" for row in range(303)]),
        blank=None,
        huge=pl.col("a") * 1e200,
    )
    with pytest.raises(StepglassError, match=complaint):
        grow(frame, target, **settings)
