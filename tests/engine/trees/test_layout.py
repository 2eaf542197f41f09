from types import SimpleNamespace

import numpy as np
import pytest

from engine.trees.layout import tidy
from engine.trees.tree import NONE


def shape(splits, pick):
    """Only what a layout needs. `pick` says which of so many leaves to split next."""
    left, right = np.full((2, 2 * splits + 1), NONE, np.int32)
    depth, leaves = np.zeros(len(left), np.int32), [0]
    for new in range(1, len(left), 2):
        node = leaves.pop(pick(len(leaves)))
        left[node], right[node], depth[new : new + 2] = new, new + 1, depth[node] + 1
        leaves += [new, new + 1]
    return SimpleNamespace(left=left, right=right, depth=depth)


def naive(tree, closed, node=0):
    """Each level's (node, x), with subtrees pushed together until they are 1 apart."""
    if tree.left[node] == NONE or closed[node]:
        return [[(node, 0)]]
    sides = naive(tree, closed, tree.left[node]), naive(tree, closed, tree.right[node])
    half = max(a[-1][1] - b[0][1] + 1 for a, b in zip(*sides, strict=False)) / 2
    levels = [[] for _ in max(sides, key=len)]
    for side, shift in zip(sides, (-half, half), strict=True):
        for level, own in zip(levels, side, strict=False):
            level += [(each, x + shift) for each, x in own]
    return [[(node, 0)], *levels]


@pytest.mark.parametrize("seed", range(20))
def test_it_is_the_textbook_layout(seed):
    random = np.random.default_rng(seed)
    tree = shape(10 * seed, random.integers)
    closed = random.random(len(tree.left)) < 0.1 * (seed % 2)
    layout, levels = tidy(tree, closed), naive(tree, closed)
    nodes, xs = map(np.array, zip(*(each for level in levels for each in level), strict=True))
    assert layout.x[nodes] == pytest.approx(xs - xs.min())
    for node in range(len(closed)):
        below = [node]
        for each in below:
            below += [tree.left[each], tree.right[each]] * int(tree.left[each] != NONE)
        extent = layout.x[below].min(), layout.x[below].max()
        assert (layout.left[node], layout.right[node]) == extent
        assert not closed[node] or extent == (layout.x[node],) * 2


def test_room_is_the_way_to_the_nearest_shown_neighbour():
    random = np.random.default_rng(0)
    tree = shape(100, random.integers)
    layout, shown = tidy(tree), random.random(201) < 0.5
    apart = np.abs(layout.x[:, None] - layout.x)
    apart[(tree.depth[:, None] != tree.depth) | ~shown | np.eye(201, dtype=bool)] = np.inf
    assert layout.room(shown)[shown] == pytest.approx(apart.min(axis=1)[shown])


def test_a_tree_5000_levels_deep():
    assert tidy(shape(5000, lambda count: count - 1)).right[0] == 2500.5
