"""Reduced-error pruning: fold two sibling leaves unless the validation error would rise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.errors import StepglassError
from engine.core.kernels import inlined, kernel
from engine.core.messages import msg
from engine.core.progress import Progress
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
    share_left,
)
from engine.trees.tree import Floats, Mask, Nodes, Rows, Tree
from engine.trees.walking import guesses_for, total_loss

_EQUAL_LOSSES = 1e-12  # sums closer than this share differ only by rounding
_NODES_AT_A_TIME = 2048
_MOST_VISITS = 100_000_000  # of a row to a node, at 12 bytes each


@dataclass(frozen=True, eq=False)
class Trials:
    """One a trial, in order."""

    tree: Tree
    nodes: Nodes
    before: Floats  # the whole tree's validation error
    after: Floats  # what it is with the node folded, whatever the verdict
    pruned: Mask
    reached: Floats  # the weight of validation rows at the node

    def __len__(self) -> int:
        return len(self.nodes)

    def closed_at(self, trials_done: int) -> Mask:
        closed = np.zeros(len(self.tree), np.bool_)
        closed[self.nodes[:trials_done][self.pruned[:trials_done]]] = True
        return closed

    @property
    def closed(self) -> Mask:
        return self.closed_at(len(self))


class _Visits(NamedTuple):
    """The validation rows at node n are visitor[starts[n]:starts[n + 1]]."""

    starts: Rows
    visitor: Nodes  # a place among the validation rows
    weight: Floats


class _Jury(NamedTuple):
    """The validation rows, and what the tree as pruned so far says of them."""

    cells: Floats
    rows: Rows
    answers: Floats
    is_number: bool
    guesses: Floats
    changed_by: Rows  # the last trial that changed the guess, counted from 1


class _Record(NamedTuple):
    nodes: Nodes
    rise: Floats
    pruned: Mask
    reached: Floats


def reduced_error(tree: Tree, rows: Rows, progress: Progress | None = None) -> Trials:
    """Goes from the deepest nodes up, and again until nothing changes.

    A pair that was kept is tried again only if a forked row's prediction has changed since.
    """
    problem, progress = tree.problem, progress or Progress()
    rows = only_answered(problem, rows)
    progress.begin(msg("Pruning by the validation rows"))
    routes, cells, answers = routes_of(tree), cells_of(problem.inputs.values), problem.answers[rows]
    guesses, is_number = guesses_for(tree, rows, None, progress), problem.classes is None
    at_first = total_loss(guesses, answers, is_number)
    jury = _Jury(cells, rows, answers, is_number, guesses, np.zeros(len(rows), np.int64))
    visits = _list_visits(tree, routes, cells, rows, progress)
    nodes, rise, pruned, reached = _hold_trials(tree, routes, visits, jury, progress)
    losses = at_first + np.concatenate([[0], np.where(pruned, rise, 0).cumsum()])[:-1]
    count = len(rows) or np.nan
    before, after = np.maximum([losses, losses + rise], 0) / count
    return Trials(tree, nodes, before, after, pruned, reached)


def _list_visits(
    tree: Tree, routes: Routes, cells: Floats, rows: Rows, progress: Progress
) -> _Visits:
    """Takes the rows down twice: to count them at each node, then to list them."""
    trail, cursors = new_trail(tree), np.zeros(len(tree), np.int64)

    def take_down(visits: _Visits) -> None:
        for batch in row_batches(tree, len(rows)):
            progress.check()
            _visit(routes, cells, rows[batch], batch.start, trail, cursors, visits)

    take_down(_Visits(cursors, np.empty(0, np.int32), np.empty(0)))
    starts = np.concatenate([[0], cursors.cumsum()])
    if starts[-1] > _MOST_VISITS:
        raise StepglassError(
            msg("The validation rows reach too many nodes. Limit the depth, or hold out fewer.")
        )
    visits = _Visits(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))
    cursors[:] = starts[:-1]
    take_down(visits)
    return visits


@kernel
def _visit(
    routes: Routes,
    cells: Floats,
    rows: Rows,
    first: int,
    trail: Trail,
    cursors: Rows,
    visits: _Visits,
) -> None:
    for each in range(len(rows)):
        for place in range(follow_from_root(routes, cells, rows[each], trail)):
            node = trail.nodes[place]
            if routes.stops[node]:
                continue
            if len(visits.visitor):
                visits.visitor[cursors[node]] = first + each
                visits.weight[cursors[node]] = trail.weights[place]
            cursors[node] += 1


def _hold_trials(
    tree: Tree, routes: Routes, visits: _Visits, jury: _Jury, progress: Progress
) -> _Record:
    records, done, changed = [], 0, True
    last_trial = np.zeros(len(tree), np.int64)
    while changed:
        changed = False
        for end in range(len(tree), 0, -_NODES_AT_A_TIME):
            progress.advance(len(tree) - end, len(tree))
            nodes = np.arange(max(0, end - _NODES_AT_A_TIME), end, dtype=np.int32)[::-1].copy()
            size = len(nodes)
            record = _Record(nodes, np.empty(size), np.empty(size, np.bool_), np.empty(size))
            count = _try_nodes(routes, tree.outputs, visits, jury, last_trial, done, record)
            records.append([each[:count] for each in record])
            done += count
            changed |= bool(record.pruned[:count].any())
    return _Record(*map(np.concatenate, zip(*records, strict=True)))


@kernel
def _try_nodes(
    routes: Routes,
    outputs: Floats,
    visits: _Visits,
    jury: _Jury,
    last_trial: Rows,
    done: int,
    record: _Record,
) -> int:
    """Tries those of the record's nodes that are due, keeps only them, and gives their number."""
    guess, count = np.empty(outputs.shape[1]), 0
    for node in record.nodes:
        if not _is_due(routes, node, visits, jury, last_trial[node]):
            continue
        last_trial[node] = done + count + 1
        before = after = reached = 0.0
        for visit in range(visits.starts[node], visits.starts[node + 1]):
            visitor = visits.visitor[visit]
            _guess_if_folded(routes, outputs, node, jury, visitor, visits.weight[visit], guess)
            before += loss_of(jury.guesses[visitor], jury.answers[visitor], jury.is_number)
            after += loss_of(guess, jury.answers[visitor], jury.is_number)
            reached += visits.weight[visit]
        pruned = after <= before * (1 + _EQUAL_LOSSES)
        if pruned:
            routes.stops[node] = True
            for visit in range(visits.starts[node], visits.starts[node + 1]):
                visitor, weight = visits.visitor[visit], visits.weight[visit]
                kept = jury.guesses[visitor]
                _guess_if_folded(routes, outputs, node, jury, visitor, weight, kept)
                jury.changed_by[visitor] = last_trial[node]
        record.nodes[count], record.pruned[count], record.reached[count] = node, pruned, reached
        record.rise[count] = min(after - before, 0.0) if pruned else after - before
        count += 1
    return count


@inlined
def _is_due(routes: Routes, node: int, visits: _Visits, jury: _Jury, last_trial: int) -> bool:
    stops = routes.stops
    if stops[node] or not (stops[routes.left[node]] and stops[routes.right[node]]):
        return False
    for visit in range(visits.starts[node], visits.starts[node + 1]):
        if jury.changed_by[visits.visitor[visit]] > last_trial:
            return True
    return last_trial == 0


@inlined
def _guess_if_folded(
    routes: Routes,
    outputs: Floats,
    node: int,
    jury: _Jury,
    visitor: int,
    weight: float,
    guess: Floats,
) -> None:
    share = share_left(routes, node, jury.cells, jury.rows[visitor])
    for slot in range(len(guess)):
        guess[slot] = jury.guesses[visitor, slot]
    add_output(guess, outputs, routes.left[node], -weight * share)
    add_output(guess, outputs, routes.right[node], -weight * (1 - share))
    add_output(guess, outputs, node, weight)
