"""Where each node is drawn: Reingold and Tilford's tidy layout, in linear time."""

from dataclasses import dataclass

import numpy as np

from engine.core.kernels import kernel
from engine.trees.tree import NONE, Floats, Mask, Nodes, Tree


@dataclass(frozen=True, eq=False)
class Layout:
    """Neighbours on a level are at least 1 apart, and the leftmost node is at 0."""

    x: Floats  # a hidden node has its visible ancestor's
    left: Floats  # the least x in each node's subtree
    right: Floats
    order: Nodes  # the visible nodes, level by level and from left to right
    depth: Nodes

    def room(self, shown: Mask) -> Floats:
        """One a node: how far the nearest shown node on its level is. inf if alone or not shown."""
        return _room(self.x, self.depth, self.order, shown)


def tidy(tree: Tree, closed: Mask | None = None) -> Layout:
    splits = tree.left != NONE if closed is None else (tree.left != NONE) & ~closed
    order = _level_order(tree.left, tree.right, splits)
    reach = _reaches(tree.left, tree.right, splits, order)
    x, least, greatest = _placed(tree.left, tree.right, reach)
    return Layout(x, least, greatest, order, tree.depth)


@kernel
def _level_order(left: Nodes, right: Nodes, splits: Mask) -> Nodes:
    order = np.zeros(len(left), np.int32)
    done, count = 0, 1
    while done < count:
        node = order[done]
        done += 1
        if splits[node]:
            order[count], order[count + 1] = left[node], right[node]
            count += 2
    return order[:count]


@kernel
def _reaches(left: Nodes, right: Nodes, splits: Mask, order: Nodes) -> Floats:
    """How far to either side each node's children stand; 0 where they are hidden."""
    count = len(left)
    reach = np.zeros(count)
    # For side 0 (left) and side 1 (right): the next node down a subtree's outline and the step
    # across to it; and the outline's last node, with its x relative to the subtree's root.
    below, step = np.empty((count, 2), np.int32), np.zeros((count, 2))
    last, last_x = np.empty((count, 2), np.int32), np.zeros((count, 2))
    for at in range(len(order) - 1, -1, -1):
        node = order[at]
        if not splits[node]:
            for side in range(2):
                below[node, side], last[node, side] = NONE, node
            continue
        of_left, of_right, x_left, x_right, apart = left[node], right[node], 0.0, 0.0, 1.0
        while of_left != NONE and of_right != NONE:
            apart = max(apart, x_left - x_right + 1)
            x_left, of_left = x_left + step[of_left, 1], below[of_left, 1]
            x_right, of_right = x_right + step[of_right, 0], below[of_right, 0]
        reach[node] = apart / 2
        for side in range(2):
            near, far = (right[node], left[node]) if side else (left[node], right[node])
            beyond, x_beyond = (of_left, x_left) if side else (of_right, x_right)
            shift = reach[node] if side else -reach[node]
            below[node, side], step[node, side] = near, shift
            end, x_end = last[near, side], last_x[near, side] + shift
            if beyond != NONE:  # the far subtree is deeper, so the outline goes on along it
                below[end, side], step[end, side] = beyond, x_beyond - shift - x_end
                end, x_end = last[far, side], last_x[far, side] - shift
            last[node, side], last_x[node, side] = end, x_end
    return reach


@kernel
def _placed(left: Nodes, right: Nodes, reach: Floats) -> tuple[Floats, Floats, Floats]:
    count = len(left)
    x, least, greatest = np.zeros(count), np.empty(count), np.empty(count)
    leftmost = 0.0
    for node in range(count):
        leftmost = min(leftmost, x[node])
        if left[node] != NONE:
            x[left[node]], x[right[node]] = x[node] - reach[node], x[node] + reach[node]
    for node in range(count - 1, -1, -1):
        x[node] -= leftmost
        least[node] = greatest[node] = x[node]
        if left[node] != NONE:
            least[node] = min(least[left[node]], least[right[node]])
            greatest[node] = max(greatest[left[node]], greatest[right[node]])
    return x, least, greatest


@kernel
def _room(x: Floats, depth: Nodes, order: Nodes, shown: Mask) -> Floats:
    room = np.full(len(x), np.inf)
    before = NONE
    for node in order:
        if shown[node]:
            if before != NONE and depth[before] == depth[node]:
                room[node] = x[node] - x[before]
                room[before] = min(room[before], room[node])
            before = node
    return room
