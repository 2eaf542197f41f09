"""CART, a level at a time: search every column, take the best offers, deal the rows out."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.trees.impurity import Rules, rules_for
from engine.trees.level import Keys, Level, Pieces, column_groups, describe, sorted_keys
from engine.trees.parameters import GrowParameters
from engine.trees.problem import answered_rows, only_answered, pose
from engine.trees.routing import cells_of
from engine.trees.search import Offers, room_for_offers, search_columns
from engine.trees.splitting import Moves, Splits, deal_keys, split_level
from engine.trees.tree import NONE, Floats, Mask, Problem, Rows, Tree

MOST_FORKED_CELLS = 10_000_000  # extra pieces × columns; a level with more learns a side instead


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
    cells, is_category = cells_of(problem.inputs.values), problem.inputs.is_category
    asked = rules_for(problem, parameters, len(rows))
    keys = sorted_keys(problem, rows, quiet)
    spare = np.empty_like(keys)
    pieces = Pieces(np.array([0, len(rows)], np.int64), rows, np.ones(len(rows)))
    moves = None
    grown: list[tuple[tuple[Floats, ...], Splits]] = []
    while count := len(pieces.row):
        may_fork = (count - len(rows)) * len(cells) <= MOST_FORKED_CELLS
        rules = asked if may_fork else asked._replace(fork=False)
        level = describe(pieces, problem.answers, rules)
        if len(grown) == parameters.max_depth:
            level.may_split[:] = False
        progress.advance(max(0.0, len(rows) - level.weight.sum()), len(rows))
        if moves is not None:
            if spare.shape[1] < count:
                spare = np.empty((len(cells), count + count // 4), np.int64)
            keys, spare = spare, keys
        offers = room_for_offers(len(cells), len(level.weight))
        work = partial(_deal_and_search, moves, spare, keys, level, is_category, rules, offers)
        run_pieces(work, column_groups(len(cells), count), quiet)
        splits, pieces, moves = split_level(level, pieces, keys, offers, cells, is_category, rules)
        grown.append(((level.weight, level.value, level.impurity), splits))
    return _joined(problem, rows, grown)


def _deal_and_search(
    moves: Moves | None,
    old_keys: Keys,
    keys: Keys,
    level: Level,
    is_category: Mask,
    rules: Rules,
    offers: Offers,
    group: range,
) -> None:
    """Both at one go, while the column is in the processor's cache."""
    columns = group.start, group.stop
    if moves is not None:
        deal_keys(moves, old_keys, keys, columns)
    search_columns(level, keys, columns, is_category, rules, offers, np.empty(len(level.slot)))


def _joined(problem: Problem, rows: Rows, grown: list[tuple[tuple[Floats, ...], Splits]]) -> Tree:
    measures, level_splits = zip(*grown, strict=True)
    weight, value, impurity = map(np.concatenate, zip(*measures, strict=True))
    splits = Splits(*map(np.concatenate, zip(*level_splits, strict=True)))
    inner = np.flatnonzero(splits.column != NONE)
    # Breadth first, the children of the k-th inner node are 2k + 1 and 2k + 2.
    left, right, parent = np.full((3, len(weight)), NONE, np.int32)
    left[inner] = np.arange(1, len(weight), 2)
    right[inner] = left[inner] + 1
    parent[1:] = inner.repeat(2)
    widths = [len(each.column) for each in level_splits]
    return Tree(
        problem=problem,
        rows=rows,
        left=left,
        right=right,
        parent=parent,
        depth=np.arange(len(grown), dtype=np.int32).repeat(widths),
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
