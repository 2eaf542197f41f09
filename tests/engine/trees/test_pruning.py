from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from engine.core.progress import Progress
from engine.trees import complexity, cost_complexity, grow, walking
from engine.trees.choosing import choose, deal_folds, errors_along, hold_out, typical_alphas
from engine.trees.growing import grow_rows
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters
from engine.trees.problem import pose
from engine.trees.reduced_error import reduced_error
from tests.engine.trees import naive
from tests.engine.trees.naive import random_table
from tests.samples import DATA

KINDS = [(2, "learn"), (3, "both"), (0, "learn"), (0, "both")]


def grown(frame, **settings):
    problem = pose(frame, "y")
    parts = hold_out(problem, HoldOutParameters())
    return grow_rows(problem, parts.train, GrowParameters(**settings), Progress()), parts


def curves_of(tree, parts, **settings):
    path = cost_complexity(tree)
    return choose(path, parts, GrowParameters(), PruneParameters(**settings), Progress())


@pytest.mark.parametrize("cost", ["impurity", "error"])
@pytest.mark.parametrize(("classes", "gaps"), KINDS)
def test_each_step_is_the_best_of_all_subtrees_at_its_alpha(classes, gaps, cost):
    tree = grow(random_table(0, 80, classes, 0.1), "y", max_depth=4, gaps=gaps)
    path = cost_complexity(tree, cost)
    losses, leaves = np.transpose(naive.subtrees(tree, path.node_losses))
    assert (np.diff(path.alphas) >= 0).all()
    assert (path.cut[0], path.cut[-1]) == (-1, 0)
    for step, alpha in enumerate(path.alphas):
        best = (losses + alpha * leaves).min()
        assert path.losses[step] + alpha * path.leaves[step] == pytest.approx(best)
        kept = walking.leaves(tree, path.closed_at(step))
        assert kept.sum() == path.leaves[step]
        assert path.node_losses[kept].sum() == pytest.approx(path.losses[step])
        if step:
            ratios = path.ratios(path.closed_at(step - 1))[0]
            assert ratios[path.cut[step]] == pytest.approx(alpha) == np.nanmin(ratios)


def test_ratios_follow_a_cut_by_hand():
    tree = grow(random_table(1, classes=0), "y", max_depth=3, min_leaf=10)
    path, closed = cost_complexity(tree), np.arange(len(tree)) == 1
    ratios, losses, leaves = path.ratios(closed)
    kept = walking.leaves(tree, closed)
    assert (np.isnan(ratios) == (kept | ~walking.visible(tree, closed))).all()
    assert (leaves[0], losses[0]) == pytest.approx((kept.sum(), path.node_losses[kept].sum()))
    assert ratios[0] == pytest.approx((path.node_losses[0] - losses[0]) / (kept.sum() - 1))


@pytest.mark.realdata
@pytest.mark.parametrize(
    ("name", "target", "columns", "table"),
    [
        (
            "kyphosis",
            "Kyphosis",
            ["Age", "Number", "Start"],
            [(0.17647059, 0, 1), (0.01960784, 1, 0.8235294), (0.01, 4, 0.7647059)],
        ),
        (
            "car.test.frame",
            "Mileage",
            ["Weight"],
            [
                (0.59534912, 0, 1),
                (0.13452819, 1, 0.4046509),
                (0.01282843, 2, 0.2701227),
                (0.01, 3, 0.2572943),
            ],
        ),
    ],
)
def test_rparts_tables(name, target, columns, table):
    frame = pl.read_csv(DATA / "tables" / "trees" / f"{name}.csv")
    path = cost_complexity(grow(frame, target, columns=columns, min_split=20, min_leaf=7), "error")
    cps = path.alphas / path.losses[-1]
    first = np.flatnonzero(cps < 0.01)[-1]
    ours = np.transpose([np.maximum(cps, 0.01), path.leaves - 1, path.losses / path.losses[-1]])
    assert ours[first:][::-1] == pytest.approx(np.array(table), abs=1e-7)


@pytest.mark.parametrize(("classes", "gaps"), KINDS)
def test_one_pass_gives_the_error_of_every_step(classes, gaps):
    tree, parts = grown(random_table(2, 100, classes, 0.2, labels=5), gaps=gaps)
    path = cost_complexity(tree)
    masks = [path.closed_at(step) for step in range(len(path))]
    expected = pytest.approx([naive.error(tree, parts.test, closed) for closed in masks])
    assert list(errors_along(path, parts.test)) == expected
    assert [walking.error(tree, parts.test, closed) for closed in masks] == expected


@pytest.mark.parametrize(("classes", "gaps"), KINDS)
def test_reduced_error_is_the_textbooks(classes, gaps):
    tree, parts = grown(random_table(3, 70, classes, 0.3, labels=4), gaps=gaps)
    rows = parts.validation
    trials = reduced_error(tree, rows)
    assert (trials.closed == naive.reduced_error(tree, rows)).all()
    for trial, node in enumerate(trials.nodes):
        closed = trials.closed_at(trial)
        assert trials.before[trial] == pytest.approx(walking.error(tree, rows, closed))
        closed[node] = True
        assert trials.after[trial] == pytest.approx(walking.error(tree, rows, closed))
        assert trials.reached[trial] == pytest.approx(walking.rows_at(tree, node, rows)[1].sum())


def test_with_forked_rows_a_kept_pair_is_tried_again():
    tree, parts = grown(random_table(4, 600, 0, 0.3), gaps="both")
    trials = reduced_error(tree, parts.validation)
    assert len(set(trials.nodes)) < len(trials)
    closed = trials.closed
    least, kept = walking.error(tree, parts.validation, closed), walking.leaves(tree, closed)
    for node in np.flatnonzero((tree.left >= 0) & kept[tree.left] & kept[tree.right]):
        assert (
            walking.error(tree, parts.validation, closed | (np.arange(len(tree)) == node)) > least
        )


def test_what_no_validation_row_reaches_is_removed():
    tree, parts = grown(random_table(5, 300))
    trials = reduced_error(tree, parts.validation[:5])
    assert (trials.reached == 0).any()
    assert trials.pruned[trials.reached == 0].all()
    assert reduced_error(tree, parts.validation[:0]).closed[0]


def test_parts_are_seeded_stratified_and_apart():
    answers = ["a"] * 80 + ["b"] * 19 + ["rare"] + [None] * 5
    problem = pose(pl.DataFrame({"x": np.arange(105) / 2, "y": answers}), "y")
    parts = hold_out(problem, HoldOutParameters())
    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(100))
    assert 99 in parts.train
    assert [(rows >= 80).sum() for rows in (parts.validation, parts.test)] == [4, 4]
    assert list(hold_out(problem, HoldOutParameters()).test) == list(parts.test)
    assert list(hold_out(problem, HoldOutParameters(seed=1)).test) != list(parts.test)
    greedy = hold_out(problem, HoldOutParameters(validation_share=0.5, test_share=0.5))
    assert (len(greedy.train), len(greedy.notes)) == (10, 1)


def test_cross_validation_equals_pruning_each_fold_at_each_alpha():
    tree, parts = grown(random_table(6, 200))
    curves, alphas = curves_of(tree, parts), typical_alphas(cost_complexity(tree).alphas)
    for held, errors in zip(deal_folds(tree.problem, parts, 5), curves.folds, strict=True):
        own = grow_rows(tree.problem, np.setdiff1d(parts.train, held), GrowParameters(), Progress())
        path = cost_complexity(own)
        masks = [path.closed_at((path.alphas <= alpha).sum() - 1) for alpha in alphas]
        assert errors == pytest.approx([walking.error(own, held, closed) for closed in masks])
    limit = curves.held_out.min() + curves.standard_error[curves.best]
    assert curves.held_out[curves.chosen] <= limit < curves.held_out[curves.chosen + 1 :].min()
    assert curves.baseline == pytest.approx(0.5)


@pytest.mark.parametrize("judge", ["cross_validation", "validation"])
def test_the_test_rows_take_no_part_in_the_choice(judge):
    tree, parts = grown(random_table(7, 200))
    answers = tree.problem.answers.copy()
    answers[parts.test] = 1 - answers[parts.test]
    flipped = replace(tree, problem=replace(tree.problem, answers=answers))
    one, other = (curves_of(each, parts, judge=judge, rule="minimum") for each in (tree, flipped))
    assert one.chosen == other.chosen == one.best
    assert (one.folds is None) == (judge == "validation")
    assert one.test == pytest.approx(1 - other.test)


@pytest.mark.parametrize("rows", [1, 2, 4, 9])
def test_a_table_too_small_to_hold_rows_out(rows):
    tree, parts = grown(random_table(8, rows))
    assert (len(parts.train), len(parts.validation), len(parts.test)) == (rows, 0, 0)
    assert "too few" in str(parts.notes[0])
    curves = curves_of(tree, parts, judge="validation")
    assert curves.notes
    assert np.isnan(curves.test).all()
    assert curves.training[0] == 0


@pytest.mark.parametrize(("classes", "cost"), [(0, "impurity"), (3, "impurity"), (3, "error")])
def test_a_path_found_in_many_rounds_is_the_same(monkeypatch, classes, cost):
    random = np.random.default_rng(0)
    answers = random.integers(classes, size=600) if classes else random.random(600)
    tree = grow(pl.DataFrame(random.random((600, 3))).with_columns(y=answers), "y")
    whole = cost_complexity(tree, cost)
    monkeypatch.setattr(complexity, "_LINKS_A_ROUND", 7)
    in_rounds = cost_complexity(tree, cost)
    np.testing.assert_array_equal(in_rounds.cut, whole.cut)
    np.testing.assert_array_equal(in_rounds.alphas, whole.alphas)
