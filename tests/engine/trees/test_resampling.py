import numpy as np
import polars as pl
import pytest

from engine.trees import resampling
from engine.trees.demonstrations import resample
from engine.trees.growing import grow
from engine.trees.parameters import GrowParameters
from engine.trees.tree import NONE
from engine.trees.walking import leaves, predict
from engine.trees.wording import question

RANDOM = np.random.default_rng(0)
FRAME = pl.DataFrame(
    {
        "x": RANDOM.normal(size=200),
        "c": RANDOM.choice(list("ABCDE"), 200),
        "y": RANDOM.choice(["p", "q"], 200),
    }
)
PROBE = np.arange(50)


def resampled(tree, seed=0, alpha=0.005):
    return resample(tree, GrowParameters(), 4, seed, PROBE, alpha)


@pytest.mark.parametrize("target", ["x", "y"])
def test_the_change_is_measured_between_trees_pruned_alike(target):
    tree = grow(FRAME, target)
    found, values = resampled(tree), tree.problem.inputs.values[PROBE]
    before = predict(tree, values, found.original_closed)
    for other, closed, changed in zip(found.trees, found.closed, found.changed, strict=True):
        after = predict(other, values, closed)
        differs = np.mean(before.argmax(axis=1) != after.argmax(axis=1))
        assert changed == pytest.approx(differs or np.sqrt(np.mean((before - after) ** 2)))
        assert len(set(other.rows)) < len(other.rows) == 200
        assert 1 < leaves(other, closed).sum() < leaves(other, None).sum()
    assert found.roots.tolist() == [each.column[0] for each in found.trees]
    assert found.changed.tolist() == resampled(tree).changed.tolist()
    assert found.changed.tolist() != resampled(tree, seed=1).changed.tolist()


def test_a_tree_pruned_to_its_root_asks_about_no_column():
    assert resampled(grow(FRAME, "y"), alpha=1).roots.tolist() == [NONE] * 4


def test_of_trees_too_large_to_keep_the_top_is_kept(monkeypatch):
    tree = grow(FRAME, "y")
    whole = resampled(tree, alpha=0)
    monkeypatch.setattr(resampling, "MOST_BYTES", 12_000)
    small = resampled(tree, alpha=0)
    assert (small.changed == whole.changed).all() and (small.leaves == whole.leaves).all()
    assert "4 trees" in str(small.notes[0]) and not whole.notes
    for top, other in zip(small.trees, whole.trees, strict=True):
        splits = np.flatnonzero(top.left != NONE)
        assert 10 < len(top) == 2 * len(splits) + 1 < 50
        assert [question(top, n) for n in splits] == [question(other, n) for n in splits]
