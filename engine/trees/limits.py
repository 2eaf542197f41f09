"""What the questions on the way to a node ask of each column, taken together."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.trees.tree import NONE, Floats, Mask, Tree


@dataclass(frozen=True, eq=False)
class Limit:
    above: float | None = None
    at_most: float = math.inf
    gap_share: float = 1.0  # how much of a row with a gap gets through
    label_shares: Floats | None = None  # the same for each of a category's labels


Limits = dict[int, Limit]  # by column, in the order in which they are first asked about


def limits_at(tree: Tree, node: int) -> Limits:
    way_up = []
    while node:
        way_up.append(node)
        node = int(tree.parent[node])
    limits: Limits = {}
    for child in reversed(way_up):
        limits = _narrowed(limits, tree, child)
    return limits


def limits_of_leaves(tree: Tree, closed: Mask | None) -> Iterator[tuple[int, Limits]]:
    """From left to right. Each split is visited once, however deep the tree."""
    waiting: list[tuple[int, Limits]] = [(0, {})]
    while waiting:
        node, limits = waiting.pop()
        if node:
            limits = _narrowed(limits, tree, node)
        if tree.left[node] == NONE or (closed is not None and closed[node]):
            yield node, limits
        else:
            waiting += [(int(tree.right[node]), limits), (int(tree.left[node]), limits)]


def _narrowed(limits: Limits, tree: Tree, child: int) -> Limits:
    node = tree.parent[child]
    column, is_left = int(tree.column[node]), tree.left[node] == child
    limit, labels = limits.get(column, Limit()), tree.problem.inputs.categories[column]
    threshold = float(tree.threshold[node])
    gap_share = float(tree.gaps_left[node] if is_left else 1 - tree.gaps_left[node])
    above, at_most, label_shares = limit.above, limit.at_most, limit.label_shares
    if labels is not None:
        seen = slice(tree.label_starts[node], tree.label_starts[node + 1])
        shares = np.full(len(labels), gap_share)
        shares[tree.labels[seen]] = tree.label_goes_left[seen] == is_left
        if label_shares is not None:
            shares *= label_shares
        label_shares = shares
    elif is_left:
        at_most = min(at_most, threshold)
    elif above is None or threshold > above:
        above = threshold
    return {**limits, column: Limit(above, at_most, limit.gap_share * gap_share, label_shares)}
