"""Cost-complexity pruning: fold the weakest link, again and again, until the root is left."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.trees.parameters import PruneParameters
from engine.trees.routing import stops_of
from engine.trees.tree import NONE, Floats, Mask, Nodes, Tree
from engine.trees.walking import visible

_EQUAL_ALPHAS = 1e-12  # ratios closer than this share differ only by rounding
_LINKS_A_ROUND = 20_000  # so that Cancel is heard, and the heap stays in the processor's cache


class _Branches(NamedTuple):
    """Each node's loss as a leaf, and the loss and the leaves of what hangs from it."""

    left: Nodes
    right: Nodes
    own_loss: Floats
    loss: Floats
    leaves: Nodes


class _Steps(NamedTuple):
    alphas: Floats
    losses: Floats
    leaves: Nodes
    cut: Nodes


@dataclass(frozen=True, eq=False)
class Path:
    """Step 0 is the full tree, and the last is the root. α and losses are per training row."""

    tree: Tree
    cost: str
    alphas: Floats  # one a step, as are the next three
    leaves: Nodes
    losses: Floats
    cut: Nodes
    node_losses: Floats  # one a node: its loss as a leaf
    cut_step: Nodes  # one a node: the step that folds it, or the number of steps if none does

    def __len__(self) -> int:
        return len(self.alphas)

    def closed_at(self, step: int) -> Mask:
        return self.cut_step <= min(step, len(self) - 1)

    def ratios(self, closed: Mask | None) -> tuple[Floats, Floats, Nodes]:
        """Each node's added loss per leaf removed, its subtree's loss, and its subtree's leaves."""
        branches = _branches(self.tree, self.node_losses, stops_of(self.tree, closed))
        return _standing_ratios(self.tree, branches), branches.loss, branches.leaves


def cost_complexity(tree: Tree, cost: str = "impurity", progress: Progress | None = None) -> Path:
    """`cost` is "impurity" or "error". Of equally weak links, the nearest the root goes first."""
    PruneParameters.checked({"cost": cost})
    # In rows rather than per row, so that counts of errors tie exactly.
    if cost == "error" and tree.problem.classes is not None:
        own_loss = np.maximum(tree.weight - tree.value.max(axis=1), 0)
    else:
        own_loss = tree.weight * tree.impurity
    branches = _branches(tree, own_loss, stops_of(tree, None))
    alphas, losses, leaves, cut = _fold_to_the_root(tree, branches, progress or Progress())
    steps = len(cut)
    cut_step = np.full(len(tree), steps, np.int32)
    cut_step[cut[1:]] = np.arange(1, steps)
    rows = tree.weight[0]
    return Path(
        tree=tree,
        cost=cost,
        alphas=alphas / rows,
        leaves=leaves,
        losses=losses / rows,
        cut=cut,
        node_losses=own_loss / rows,
        cut_step=cut_step,
    )


def _fold_to_the_root(tree: Tree, branches: _Branches, progress: Progress) -> _Steps:
    room, done = int(branches.leaves[0]), 1
    steps = _Steps(np.zeros(room), np.empty(room), *np.full((2, room), NONE, np.int32))
    steps.losses[0], steps.leaves[0] = branches.loss[0], room
    while branches.leaves[0] > 1:
        progress.check()
        ratios, limit = _standing_ratios(tree, branches), np.inf
        if branches.leaves[0] - 1 > _LINKS_A_ROUND:
            limit = float(np.partition(ratios[ratios >= 0], _LINKS_A_ROUND)[_LINKS_A_ROUND])
        until = done + _LINKS_A_ROUND
        done = _fold_weakest_links(branches, tree.parent, ratios, limit, steps, done, until)
    return _Steps(*(each[:done] for each in steps))  # type: ignore[arg-type]


def _standing_ratios(tree: Tree, branches: _Branches) -> Floats:
    """NaN at a leaf, and below one."""
    stops, ratios = branches.leaves == 1, np.full(len(tree), np.nan)
    _fill_ratios(branches, visible(tree, stops) & ~stops, ratios)
    return ratios


def _branches(tree: Tree, own_loss: Floats, stops: Mask) -> _Branches:
    branches = _Branches(
        tree.left, tree.right, own_loss, own_loss.copy(), np.ones(len(tree), np.int32)
    )
    _sum_upwards(branches, stops)
    return branches


@inlined
def _sum_children(branches: _Branches, node: int) -> None:
    left, right = branches.left[node], branches.right[node]
    branches.loss[node] = branches.loss[left] + branches.loss[right]
    branches.leaves[node] = branches.leaves[left] + branches.leaves[right]


@inlined
def _ratio(branches: _Branches, node: int) -> float:
    added = branches.own_loss[node] - branches.loss[node]
    if added <= _EQUAL_ALPHAS * branches.own_loss[node]:
        return 0.0
    return float(added / (branches.leaves[node] - 1))


@kernel
def _sum_upwards(branches: _Branches, stops: Mask) -> None:
    for node in range(len(stops) - 1, -1, -1):
        if not stops[node]:
            _sum_children(branches, node)


@kernel
def _fill_ratios(branches: _Branches, wanted: Mask, ratios: Floats) -> None:
    for node in range(len(wanted)):
        if wanted[node]:
            ratios[node] = _ratio(branches, node)


@inlined
def _is_folded_away(branches: _Branches, parent: Nodes, node: int) -> bool:
    while node != NONE and branches.leaves[node] > 1:
        node = parent[node]
    return node != NONE


@inlined
def _fold(branches: _Branches, parent: Nodes, node: int) -> None:
    branches.loss[node], branches.leaves[node] = branches.own_loss[node], 1
    while parent[node] != NONE:
        node = parent[node]
        _sum_children(branches, node)


@kernel
def _fold_weakest_links(
    branches: _Branches,
    parent: Nodes,
    ratios: Floats,
    limit: float,
    steps: _Steps,
    step: int,
    until: int,
) -> int:
    """Those with a ratio up to `limit`. Gives the number of steps so far.

    A cut only raises other ratios, so the heap may lag behind.
    """
    heap = [(ratios[node], node) for node in range(len(ratios)) if ratios[node] <= limit]
    heapq.heapify(heap)
    while heap and step < until and branches.leaves[0] > 1:
        listed, node = heapq.heappop(heap)
        if _is_folded_away(branches, parent, node):
            continue
        ratio = _ratio(branches, node)
        if ratio > listed:
            if ratio <= limit:
                heapq.heappush(heap, (ratio, node))
            continue
        _fold(branches, parent, node)
        before = steps.alphas[step - 1]
        steps.alphas[step] = ratio if ratio > before * (1 + _EQUAL_ALPHAS) else before
        steps.losses[step], steps.leaves[step] = branches.loss[0], branches.leaves[0]
        steps.cut[step] = node
        step += 1
    return step
