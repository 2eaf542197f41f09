"""CART, a level at a time: search every column, take the best offers, deal the rows out."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.trees.frontier import Block, Frontier, Task, advance, deal_and_search, frontier_at
from engine.trees.impurity import rules_for
from engine.trees.level import Pieces, column_groups, sorted_keys
from engine.trees.parameters import GrowParameters
from engine.trees.problem import answered_rows, only_answered, pose
from engine.trees.routing import cells_of
from engine.trees.splitting import Moves, Splits
from engine.trees.tree import NONE, Problem, Rows, Tree

MOST_FORKED_CELLS = 10_000_000  # extra pieces × columns; a level with more learns a side instead

_NO_STARTS = np.empty(0, np.int64)
_NO_MOVES = Moves(np.empty(0, np.int32), _NO_STARTS, _NO_STARTS, np.empty((0, 2), np.int32))


def grow(
    frame: pl.DataFrame,
    target: str,
    *,
    columns: Sequence[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Tree:
    """A tree on all rows that have a target. The settings are the fields of `GrowParameters`."""
    parameters = GrowParameters.checked(settings)
    problem = pose(frame, target, columns=columns, task=parameters.task)
    return grow_rows(problem, answered_rows(problem), parameters, progress or Progress())


def grow_rows(problem: Problem, rows: Rows, parameters: GrowParameters, progress: Progress) -> Tree:
    """A row that is listed twice counts twice."""
    rows = only_answered(problem, rows)
    if not len(rows):
        raise StepglassError(msg("There are no rows to grow a tree on."))
    progress.begin(msg("Growing the tree"))
    quiet = progress.silent()
    cells = cells_of(problem.inputs.values)
    task = Task(
        cells,
        problem.inputs.is_category,
        problem.answers,
        rules_for(problem, parameters, len(rows)),
        max_depth=NONE if parameters.max_depth is None else parameters.max_depth,
        most_pieces=len(rows) + MOST_FORKED_CELLS // len(cells),
    )
    root = Pieces(np.array([0, len(rows)], np.int64), rows, np.ones(len(rows)))
    keys = sorted_keys(problem, rows, quiet)
    front, blocks = frontier_at(task, 0, root, _NO_MOVES, np.empty_like(keys), keys), []
    del keys  # forks may outgrow it
    while count := len(front.pieces.row):
        progress.advance(max(0.0, len(rows) - front.level.weight.sum()), len(rows))
        run_pieces(partial(_search, task, front), column_groups(len(cells), count), quiet)
        block, front = advance(task, front)
        blocks.append(_trimmed(block))
    return _as_tree(problem, rows, _joined(blocks, progress))


def _search(task: Task, front: Frontier, group: range) -> None:
    deal_and_search(task, front, (group.start, group.stop))


def _trimmed(block: Block) -> list[NDArray[Any]]:
    """Copies, which let go of the room that the block did not need."""
    return [each.copy() for each in (*block[:-1], *block.splits)]


def _joined(blocks: list[list[NDArray[Any]]], progress: Progress) -> list[NDArray[Any]]:
    if len(blocks) == 1:
        return blocks[0]
    return run_pieces(np.concatenate, list(zip(*blocks, strict=True)), progress.silent())


def _as_tree(problem: Problem, rows: Rows, whole: list[NDArray[Any]]) -> Tree:
    depth, weight, value, impurity, *rest = whole
    splits = Splits(*rest)
    inner = np.flatnonzero(splits.column != NONE)
    # Breadth first, the children of the k-th inner node are 2k + 1 and 2k + 2.
    left, right, parent = np.full((3, len(weight)), NONE, np.int32)
    left[inner] = np.arange(1, len(weight), 2)
    right[inner] = left[inner] + 1
    parent[1:] = inner.repeat(2)
    return Tree(
        problem=problem,
        rows=rows,
        left=left,
        right=right,
        parent=parent,
        depth=depth,
        column=splits.column,
        threshold=splits.threshold,
        gaps_left=splits.gaps_left,
        weight=weight,
        value=value,
        impurity=impurity,
        label_starts=np.concatenate([[0], splits.label_count.cumsum()]),
        labels=splits.labels,
        label_goes_left=splits.label_goes_left,
    )
