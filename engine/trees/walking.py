"""Questions to a grown tree. `closed` marks the nodes that count as leaves; None closes none."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tables.matrix import to_matrix_like
from engine.trees.problem import only_answered
from engine.trees.routing import (
    Routes,
    Trail,
    add_output,
    cells_of,
    follow,
    follow_from_root,
    likeliest,
    loss_of,
    new_trail,
    routes_of,
    row_batches,
    share_left,
    stops_of,
)
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows, Tree

_Places = NDArray[np.uint32]  # unsigned, which spares numba a check for negative indices

_ROWS_ABREAST = 64


def predict(tree: Tree, values: Floats, closed: Mask | None = None) -> Floats:
    """(rows, classes) chances, or (rows, 1) numbers, for values laid out as the tree's inputs."""
    cells = _checked_cells(tree, values)
    return _guesses(tree, cells, np.arange(len(values)), closed, Progress())


def guesses_for(tree: Tree, rows: Rows, closed: Mask | None, progress: Progress) -> Floats:
    """As `predict`, for rows of the tree's own problem."""
    return _guesses(tree, cells_of(tree.problem.inputs.values), rows, closed, progress)


def predict_frame(tree: Tree, frame: pl.DataFrame, closed: Mask | None = None) -> pl.Series:
    problem = tree.problem
    guesses = predict(tree, to_matrix_like(frame, problem.inputs).values, closed)
    if problem.classes is None:
        return pl.Series(problem.target, guesses[:, 0])
    return pl.Series(problem.classes).gather(likeliest_classes(guesses)).alias(problem.target)


def travel(tree: Tree, values: Floats, closed: Mask | None = None) -> tuple[Nodes, Floats]:
    """Every node that one row reaches, parents first, and its weight there."""
    trail, cells = new_trail(tree), _checked_cells(tree, np.reshape(values, (1, -1)))
    count = follow_from_root(routes_of(tree, closed), cells, 0, trail)
    return trail.nodes[:count].copy(), trail.weights[:count].copy()


def rows_at(tree: Tree, node: int, rows: Rows) -> tuple[Rows, Floats]:
    """Which of these rows of the problem reach the node, and their weights there."""
    way = [int(node)]
    while way[-1] > 0:
        way.append(int(tree.parent[way[-1]]))
    rows = np.array(rows, np.int64)
    weights = np.ones(len(rows))
    cells = cells_of(tree.problem.inputs.values)
    count = _keep_on_way(routes_of(tree), np.array(way[::-1]), cells, rows, weights)
    return rows[:count].copy(), weights[:count].copy()


def visible(tree: Tree, closed: Mask | None) -> Mask:
    """The nodes with no closed ancestor."""
    shown = np.ones(len(tree), np.bool_)
    _hide_below(tree.parent, stops_of(tree, closed), shown)
    return shown


def leaves(tree: Tree, closed: Mask | None) -> Mask:
    return visible(tree, closed) & stops_of(tree, closed)


def importance(tree: Tree, closed: Mask | None) -> Floats:
    """Each column's share of the fall in impurity; all 0 if nothing falls."""
    inner = np.flatnonzero(visible(tree, closed) & ~stops_of(tree, closed))
    loss = tree.weight * tree.impurity
    falls = np.maximum(loss[inner] - loss[tree.left[inner]] - loss[tree.right[inner]], 0)
    sums = np.bincount(tree.column[inner], falls, len(tree.problem.inputs.names))
    return np.asarray(sums / (sums.sum() or 1.0), np.float64)


def error(tree: Tree, rows: Rows, closed: Mask | None = None) -> float:
    """The error rate or the mean squared error on those rows that have a target; NaN if none."""
    problem = tree.problem
    rows = only_answered(problem, rows)
    if not len(rows):
        return float("nan")
    guesses = guesses_for(tree, rows, closed, Progress())
    return total_loss(guesses, problem.answers[rows], problem.classes is None) / len(rows)


def likeliest_classes(chances: Floats) -> Rows:
    """As `argmax`, but chances that differ only by rounding are a tie, which the first wins."""
    classes = np.empty(len(chances), np.int64)
    _pick_classes(chances, classes)
    return classes


@kernel
def total_loss(guesses: Floats, answers: Floats, is_number: bool) -> float:
    total = 0.0
    for row in range(len(answers)):
        total += loss_of(guesses[row], answers[row], is_number)
    return total


def _checked_cells(tree: Tree, values: Floats) -> Floats:
    columns = len(tree.problem.inputs.names)
    if np.ndim(values) != 2 or np.shape(values)[1] != columns:
        raise ValueError(f"Expected values of shape (rows, {columns}), not {np.shape(values)}")
    return cells_of(values)


def _guesses(
    tree: Tree, cells: Floats, rows: Rows, closed: Mask | None, progress: Progress
) -> Floats:
    routes, outputs = routes_of(tree, closed), tree.outputs
    children = np.column_stack([tree.left, tree.right])
    guesses = np.zeros((len(rows), outputs.shape[1]))

    def guess(batch: slice) -> None:
        _guess_rows(routes, children, outputs, cells, rows[batch], new_trail(tree), guesses[batch])

    run_pieces(guess, row_batches(tree, len(rows)), progress)
    return guesses


@kernel
def _guess_rows(
    routes: Routes,
    children: Nodes,
    outputs: Floats,
    cells: Floats,
    rows: Rows,
    trail: Trail,
    guesses: Floats,
) -> None:
    at, moving = np.empty(_ROWS_ABREAST, np.uint32), np.empty(_ROWS_ABREAST, np.uint32)
    goes_on = np.empty(_ROWS_ABREAST, np.bool_)
    for first in range(0, len(rows), _ROWS_ABREAST):
        abreast = rows[first : first + _ROWS_ABREAST]
        _descend_abreast(routes, children, cells, abreast, at, moving, goes_on)
        for each in range(len(abreast)):
            for place in range(follow(routes, at[each], cells, abreast[each], trail)):
                node = trail.nodes[place]
                if routes.stops[node]:
                    add_output(guesses[first + each], outputs, node, trail.weights[place])


@inlined
def _descend_abreast(
    routes: Routes,
    children: Nodes,
    cells: Floats,
    rows: Rows,
    at: _Places,
    moving: _Places,
    goes_on: Mask,
) -> None:
    """Takes rows down to a leaf, a gap or a category, in turns, so that none waits for memory."""
    count = 0 if routes.stops[0] else len(rows)
    for each in range(len(rows)):
        at[each], moving[each] = 0, each
    while count:
        for place in range(count):
            each = moving[place]
            node = at[each]
            value = cells[np.uint32(routes.column[node]), np.uint64(rows[each])]
            threshold = routes.threshold[node]
            goes_on[place] = not (np.isnan(value) or np.isnan(threshold))
            if goes_on[place]:
                # Looked up, because a branch here would be guessed wrong half of the time.
                node = np.uint32(children[node, np.uint32(value > threshold)])
                at[each], goes_on[place] = node, not routes.stops[node]
        count = _keep_moving(moving, goes_on, count)


@inlined
def _keep_moving(moving: _Places, goes_on: Mask, count: int) -> int:
    """A loop of its own: within the descent, each row would wait for the one before."""
    kept = 0
    for place in range(count):
        moving[np.uint64(kept)] = moving[place]
        kept += goes_on[place]
    return kept


@kernel
def _keep_on_way(routes: Routes, way: Rows, cells: Floats, rows: Rows, weights: Floats) -> int:
    count = len(rows)
    for step in range(len(way) - 1):
        node, kept = way[step], 0
        for place in range(count):
            share = share_left(routes, node, cells, rows[place])
            if way[step + 1] != routes.left[node]:
                share = 1 - share
            rows[kept], weights[kept] = rows[place], weights[place] * share
            kept += share > 0
        count = kept
    return count


@kernel
def _hide_below(parent: Nodes, stops: Mask, shown: Mask) -> None:
    for node in range(len(parent)):
        if parent[node] != NONE:
            shown[node] = shown[parent[node]] and not stops[parent[node]]


@kernel
def _pick_classes(chances: Floats, classes: Rows) -> None:
    for row in range(len(chances)):
        classes[row] = likeliest(chances[row])
