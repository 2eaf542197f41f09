"""Cost-complexity pruning: fold the weakest link, again and again, until the root is left."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.parameters import PruneParameters
from engine.trees.routing import stops_of
from engine.trees.tree import NONE, Floats, Mask, Nodes, Tree
from engine.trees.walking import visible

_EQUAL_ALPHAS = 1e-12  # ratios closer than this share differ only by rounding


class _Branches(NamedTuple):
    """Each node's loss as a leaf, and the loss and the leaves of what hangs from it."""

    left: Nodes
    right: Nodes
    own_loss: Floats
    loss: Floats
    leaves: Nodes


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
        stops = stops_of(self.tree, closed)
        branches = _branches(self.tree, self.node_losses, stops)
        ratios = np.full(len(stops), np.nan)
        _fill_ratios(branches, visible(self.tree, closed) & ~stops, ratios)
        return ratios, branches.loss, branches.leaves


def cost_complexity(tree: Tree, cost: str = "impurity") -> Path:
    """`cost` is "impurity" or "error". Of equally weak links, the nearest the root goes first."""
    PruneParameters.checked({"cost": cost})
    # In rows rather than per row, so that counts of errors tie exactly.
    if cost == "error" and tree.problem.classes is not None:
        own_loss = np.maximum(tree.weight - tree.value.max(axis=1), 0)
    else:
        own_loss = tree.weight * tree.impurity
    branches = _branches(tree, own_loss, stops_of(tree, None))
    room = int(branches.leaves[0])
    alphas, losses = np.zeros((2, room))
    leaves, cut = np.full((2, room), NONE, np.int32)
    steps = _fold_weakest_links(branches, tree.parent, alphas, losses, leaves, cut)
    cut_step = np.full(len(tree), steps, np.int32)
    cut_step[cut[1:steps]] = np.arange(1, steps)
    rows = tree.weight[0]
    return Path(
        tree=tree,
        cost=cost,
        alphas=alphas[:steps] / rows,
        leaves=leaves[:steps],
        losses=losses[:steps] / rows,
        cut=cut[:steps],
        node_losses=own_loss / rows,
        cut_step=cut_step,
    )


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
    branches: _Branches, parent: Nodes, alphas: Floats, losses: Floats, leaves: Nodes, cut: Nodes
) -> int:
    """Gives the number of steps. A cut only raises other ratios, so the heap may lag behind."""
    heap = [(_ratio(branches, 0), 0)]
    for node in range(1, len(parent)):
        if branches.leaves[node] > 1:
            heapq.heappush(heap, (_ratio(branches, node), node))
    losses[0], leaves[0] = branches.loss[0], branches.leaves[0]
    step = 1
    while branches.leaves[0] > 1:
        listed, node = heapq.heappop(heap)
        if _is_folded_away(branches, parent, node):
            continue
        ratio = _ratio(branches, node)
        if ratio > listed:
            heapq.heappush(heap, (ratio, node))
            continue
        _fold(branches, parent, node)
        rises = ratio > alphas[step - 1] * (1 + _EQUAL_ALPHAS)
        alphas[step] = ratio if rises else alphas[step - 1]
        losses[step], leaves[step], cut[step] = branches.loss[0], branches.leaves[0], node
        step += 1
    return step
