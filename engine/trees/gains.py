"""Every split that a node could have made, from the kernels that grew the tree."""

from dataclasses import dataclass

import numpy as np

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.trees.impurity import rules_for
from engine.trees.level import Keys, Pieces, describe, sorted_keys
from engine.trees.parameters import GrowParameters
from engine.trees.routing import cells_of
from engine.trees.search import room_for_offers, search_columns, threshold_after, tried_labels
from engine.trees.tree import NONE, Floats, Nodes, Rows, Tree
from engine.trees.walking import rows_at


@dataclass(frozen=True, eq=False)
class Candidates:
    """One column's splits that leave enough rows on both sides."""

    column: int
    thresholds: Floats  # inf sets the gaps apart; for a category, how many of `order` go left
    gains: Floats  # the fall in impurity at the node
    best: int | None
    order: Nodes | None  # a category's codes; None for a number


def candidate_gains(
    tree: Tree, node: int, parameters: GrowParameters, progress: Progress
) -> list[Candidates]:
    """One a column. `parameters` are those that the tree was grown with."""
    problem = tree.problem
    rows, weights = rows_at(tree, node, tree.rows)
    rules = rules_for(problem, parameters, len(rows))
    if tree.left[node] != NONE and tree.gaps_left[node] in (0, 1):
        rules = rules._replace(fork=False)  # as asked, or because the limit on forks was reached
    level = describe(Pieces(np.array([0, len(rows)]), rows, weights), problem.answers, rules)
    level.may_split[0] = True
    keys, cells = sorted_keys(problem, rows, progress.silent()), cells_of(problem.inputs.values)
    is_category, offers = problem.inputs.is_category, room_for_offers(len(cells), 1)

    def candidates(column: int) -> Candidates:
        gains = np.full(len(rows), -np.inf)
        search_columns(level, keys, (column, column + 1), is_category, rules, offers, gains)
        places = np.flatnonzero(gains > -np.inf)
        thresholds, order = (places + 1).astype(np.float64), None
        if is_category[column]:
            order = tried_labels(level, 0, keys[column], rules).astype(np.int32)
        else:
            _fill_thresholds(places, keys[column], rows, cells[column], thresholds)
        best = int(np.searchsorted(places, offers.place[column, 0])) if len(places) else None
        falls = np.maximum(gains[places], 0) / level.weight[0]
        return Candidates(column, thresholds, falls, best, order)

    return run_pieces(candidates, range(len(cells)), progress)


@kernel
def _fill_thresholds(
    places: Rows, keys: Keys, rows: Rows, cells: Floats, thresholds: Floats
) -> None:
    for each in range(len(places)):
        thresholds[each] = threshold_after(places[each], keys, rows, cells)
