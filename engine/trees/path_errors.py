"""The error at every step of a pruning path, from one trip of each row down the full tree.

Each node is a leaf for one run of steps. So a row's prediction changes only where the run of a
node that it reaches begins, and only those changes are recorded.
"""

import heapq
from typing import NamedTuple

import numpy as np

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.trees.complexity import Path
from engine.trees.problem import only_answered
from engine.trees.routing import (
    Routes,
    Trail,
    add_output,
    cells_of,
    follow_from_root,
    loss_of,
    new_trail,
    routes_of,
    row_batches,
)
from engine.trees.tree import NONE, Floats, Nodes, Rows

_BATCHES_AT_A_TIME = 16  # each holds two numbers a step until they are added up


class _Runs(NamedTuple):
    """Node n is a leaf from step first[n] to just before end[n], and then predicts outputs[n]."""

    first: Nodes
    end: Nodes
    outputs: Floats


def errors_along(path: Path, rows: Rows, progress: Progress | None = None) -> Floats:
    """The error rate or the mean squared error at each step; NaN if there are no rows."""
    return errors_with_spread(path, rows, progress or Progress())[0]


def errors_with_spread(path: Path, rows: Rows, progress: Progress) -> tuple[Floats, Floats]:
    """The error at each step, and its standard error over the rows."""
    tree, problem = path.tree, path.tree.problem
    rows = only_answered(problem, rows)
    if not len(rows):
        return np.full(len(path), np.nan), np.full(len(path), np.nan)
    routes, cells = routes_of(tree), cells_of(problem.inputs.values)
    first = np.where(routes.stops, np.int32(0), path.cut_step)
    runs = _Runs(first, np.full(len(tree), len(path), np.int32), tree.outputs)
    _end_runs(tree.parent, runs)
    answers, is_number = problem.answers, problem.classes is None

    def record(batch: slice) -> Floats:
        changes, trail = np.zeros((2, len(path))), new_trail(tree)
        _record_rows(routes, runs, cells, rows[batch], answers, is_number, trail, changes)
        return changes

    batches, changes = row_batches(tree, len(rows)), np.zeros((2, len(path)))
    for start in range(0, len(batches), _BATCHES_AT_A_TIME):
        some = batches[start : start + _BATCHES_AT_A_TIME]
        changes += sum(run_pieces(record, some, progress.silent()))
    mean, mean_square = np.maximum(changes.cumsum(axis=1), 0) / len(rows)
    return mean, np.sqrt(np.maximum(mean_square - mean**2, 0) / max(1, len(rows) - 1))


@kernel
def _end_runs(parent: Nodes, runs: _Runs) -> None:
    for node in range(len(parent)):
        if parent[node] != NONE:
            runs.end[node] = min(runs.end[parent[node]], runs.first[parent[node]])


@kernel
def _record_rows(
    routes: Routes,
    runs: _Runs,
    cells: Floats,
    rows: Rows,
    answers: Floats,
    is_number: bool,
    trail: Trail,
    changes: Floats,
) -> None:
    """Adds to `changes` how the summed loss, and its square, move at each step."""
    guess = np.empty(runs.outputs.shape[1])
    for row in rows:
        heap = _turns(runs, trail, follow_from_root(routes, cells, row, trail), changes.shape[1])
        guess[:] = 0.0
        before = 0.0
        while heap:
            step, turn = heapq.heappop(heap)
            place, sign = (turn, 1.0) if turn >= 0 else (~turn, -1.0)
            add_output(guess, runs.outputs, trail.nodes[place], sign * trail.weights[place])
            if not heap or heap[0][0] > step:
                loss = loss_of(guess, answers[row], is_number)
                changes[0, int(step)] += loss - before
                changes[1, int(step)] += loss**2 - before**2
                before = loss


@kernel
def _turns(runs: _Runs, trail: Trail, count: int, steps: int) -> list[tuple[float, int]]:
    """A heap of (step, place in the trail) where a run begins, and (step, ~place) where it ends."""
    heap = [(0.0, 0)]  # tells numba the type, which is that of the heap of weakest links
    heap.pop()
    for place in range(count - 1, -1, -1):
        first, end = runs.first[trail.nodes[place]], runs.end[trail.nodes[place]]
        if first < end:
            heapq.heappush(heap, (float(first), place))
            if end < steps:
                heapq.heappush(heap, (float(end), ~place))
    return heap
