"""Grows the tree again on bootstrap samples of its rows, to show how much it changes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.trees.complexity import cost_complexity
from engine.trees.growing import grow_rows
from engine.trees.parameters import GrowParameters
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows, Tree
from engine.trees.walking import leaves, likeliest_classes, predict, visible

MOST_BYTES = 200 * 2**20  # for all the trees together


@dataclass(frozen=True, eq=False)
class Resamples:
    """A tree that is too large to keep has only its top, and no rows. The figures are of all."""

    trees: tuple[Tree, ...]
    closed: tuple[Mask, ...]
    changed: Floats  # the share of probe rows whose class differs, or the root mean square change
    roots: Nodes  # the column that each pruned tree asks about first, or NONE
    leaves: Rows
    original_closed: Mask
    notes: tuple[Message, ...]


def resample(
    tree: Tree,
    parameters: GrowParameters,
    count: int,
    seed: int,
    probe: Rows,
    alpha: float = 0.0,
    cost: str = "impurity",
    progress: Progress | None = None,
) -> Resamples:
    progress, random = progress or Progress(), np.random.default_rng(seed)
    progress.begin(msg("Growing trees on resampled rows"))
    values = np.asfortranarray(tree.problem.inputs.values[probe])
    original_closed = pruned_at(tree, alpha, cost, progress)
    before = predict(tree, values, original_closed)
    trees, masks, cut_short = [], [], 0
    changed, roots, sizes = np.zeros(count), np.zeros(count, np.int32), np.zeros(count, np.int64)
    for each in range(count):
        progress.advance(each, count)
        rows = np.sort(random.choice(tree.rows, len(tree.rows)))
        other = grow_rows(tree.problem, rows, parameters, progress.silent())
        closed = pruned_at(other, alpha, cost, progress)
        changed[each] = _difference(tree, before, predict(other, values, closed))
        roots[each] = NONE if closed[0] else other.column[0]
        sizes[each] = leaves(other, closed).sum()
        if (size := _bytes_in(other)) > MOST_BYTES / count:
            per_node = (size - rows.nbytes) / len(other)
            other = _top(other, closed, int(MOST_BYTES / count / per_node))
            closed = other.left == NONE
            cut_short += int(closed.sum() < sizes[each])
        trees.append(other)
        masks.append(closed)
    note = counted(
        "{n:,} tree is so large that only its top is shown. The figures are for all of it.",
        "{n:,} trees are so large that only their tops are shown. The figures are for all of them.",
        n=cut_short,
    )
    notes = (note,) if cut_short else ()
    return Resamples(tuple(trees), tuple(masks), changed, roots, sizes, original_closed, notes)


def pruned_at(tree: Tree, alpha: float, cost: str, progress: Progress | None = None) -> Mask:
    """The smallest tree with the least loss + α · leaves."""
    path = cost_complexity(tree, cost, progress)
    return path.closed_at(int(path.alphas.searchsorted(alpha, "right")) - 1)


def _difference(tree: Tree, before: Floats, after: Floats) -> float:
    if not len(before):
        return 0.0
    if tree.problem.classes is None:
        return math.sqrt(np.mean((before - after) ** 2))
    return float(np.mean(likeliest_classes(before) != likeliest_classes(after)))


def _bytes_in(tree: Tree) -> int:
    return sum(each.nbytes for each in vars(tree).values() if isinstance(each, np.ndarray))


def _top(tree: Tree, closed: Mask, most_nodes: int) -> Tree:
    """A tree of the first visible nodes. Breadth first, an odd number of them parts no siblings."""
    kept = np.flatnonzero(visible(tree, closed))[: most_nodes | 1]
    place = np.full(len(tree) + 1, NONE, np.int32)  # the last maps NONE to itself
    place[kept] = np.arange(len(kept))
    splits = place[tree.left] != NONE
    label_counts = np.diff(tree.label_starts)
    labels = splits.repeat(label_counts)
    return replace(
        tree,
        rows=np.empty(0, np.int64),
        left=place[tree.left[kept]],
        right=place[tree.right[kept]],
        parent=place[tree.parent[kept]],
        column=np.where(splits, tree.column, NONE)[kept],
        label_starts=np.concatenate([[0], (label_counts * splits)[kept].cumsum()]),
        labels=tree.labels[labels],
        label_goes_left=tree.label_goes_left[labels],
        **{
            name: getattr(tree, name)[kept]
            for name in ("depth", "threshold", "gaps_left", "weight", "value", "impurity")
        },
    )
