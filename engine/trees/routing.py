"""The kernels that take a row down a tree, and judge what it finds there."""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows, Tree

_EQUAL_CHANCES = 1e-12  # sums over a forked row's leaves round differently in another order


class Routes(NamedTuple):
    """What kernels need of a `Tree`."""

    stops: Mask  # a leaf, or closed
    left: Nodes
    right: Nodes
    column: Nodes
    threshold: Floats
    gaps_left: Floats
    label_starts: Rows
    labels: Nodes
    label_goes_left: Mask


class Trail(NamedTuple):
    """Room for the nodes that one row reaches, and its weight at each."""

    nodes: Nodes
    weights: Floats


def stops_of(tree: Tree, closed: Mask | None) -> Mask:
    stops: Mask = tree.left == NONE
    return stops if closed is None else stops | closed


def routes_of(tree: Tree, closed: Mask | None = None) -> Routes:
    return Routes(stops_of(tree, closed), *(getattr(tree, name) for name in Routes._fields[1:]))


def new_trail(tree: Tree) -> Trail:
    return Trail(np.empty(len(tree), np.int32), np.empty(len(tree)))


def cells_of(values: Floats) -> Floats:
    """(columns, rows), in the one layout that the kernels are compiled for."""
    return np.require(np.asarray(values).T, np.float64, ["C", "W"])


def row_batches(tree: Tree, count: int) -> list[slice]:
    """Batches that end soon, even if each row forks into much of the tree."""
    forks = ((tree.gaps_left > 0) & (tree.gaps_left < 1)).any()
    steps = len(tree) if forks else int(tree.depth.max()) + 1
    size = min(8192, max(16, 10_000_000 // steps))
    return [slice(first, first + size) for first in range(0, count, size)]


@inlined
def place_of(code: float, codes: Nodes) -> int:
    """Where the code is among sorted codes, or NONE."""
    low, high = 0, len(codes)
    while low < high:
        middle = (low + high) // 2
        if codes[middle] < code:
            low = middle + 1
        else:
            high = middle
    return low if low < len(codes) and codes[low] == code else NONE


@inlined
def share_left(routes: Routes, node: int, cells: Floats, row: int) -> float:
    """How much of the row goes left at this node."""
    value = cells[routes.column[node], row]
    first, end = routes.label_starts[node], routes.label_starts[node + 1]
    if first < end:
        place = place_of(value, routes.labels[first:end])
        if place != NONE:
            return 1.0 if routes.label_goes_left[first + place] else 0.0
    elif not np.isnan(value):
        return 1.0 if value <= routes.threshold[node] else 0.0
    return float(routes.gaps_left[node])


@inlined
def follow(routes: Routes, start: int, cells: Floats, row: int, trail: Trail) -> int:
    """Lists the nodes that the row reaches from `start`, parents first, and gives their number."""
    trail.nodes[0], trail.weights[0] = start, 1.0
    done, count = 0, 1
    while done < count:
        node, weight = trail.nodes[done], trail.weights[done]
        done += 1
        if routes.stops[node]:
            continue
        share = share_left(routes, node, cells, row)
        if share > 0:
            trail.nodes[count], trail.weights[count] = routes.left[node], weight * share
            count += 1
        if share < 1:
            trail.nodes[count], trail.weights[count] = routes.right[node], weight * (1 - share)
            count += 1
    return count


@kernel
def follow_from_root(routes: Routes, cells: Floats, row: int, trail: Trail) -> int:
    return follow(routes, 0, cells, row, trail)


@inlined
def add_output(guess: Floats, outputs: Floats, node: int, weight: float) -> None:
    for slot in range(len(guess)):
        guess[slot] += weight * outputs[node, slot]


@inlined
def likeliest(chances: Floats) -> int:
    """The first of the classes with the greatest chance."""
    best = 0
    for slot in range(1, len(chances)):
        if chances[slot] > chances[best] + _EQUAL_CHANCES:
            best = slot
    return best


@inlined
def loss_of(guess: Floats, answer: float, is_number: bool) -> float:
    if is_number:
        return float((guess[0] - answer) ** 2)
    return 0.0 if likeliest(guess) == answer else 1.0
