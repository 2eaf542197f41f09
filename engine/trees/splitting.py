"""Takes each node's best offer, and deals its rows out to the next level, still in order."""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.impurity import TIE, Rules
from engine.trees.level import Keys, Level, Pieces, is_gap, piece_of, rank_of
from engine.trees.routing import place_of
from engine.trees.search import Offers, threshold_after, tried_labels
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows


class Splits(NamedTuple):
    """One a node, but for the labels, which are laid out as in `Tree`."""

    column: Nodes
    threshold: Floats
    gaps_left: Floats
    label_count: Rows
    labels: Nodes
    label_goes_left: Mask


class Moves(NamedTuple):
    """Where the pieces of a level went."""

    column: Nodes  # NONE at the nodes whose pieces went nowhere
    old_starts: Rows
    new_starts: Rows
    to: Nodes  # (pieces, 2): the new number, and that of the right half if it forked, else NONE


@kernel
def take_offers(
    level: Level,
    rows: Rows,
    keys: Keys,
    offers: Offers,
    cells: Floats,
    is_category: Mask,
    rules: Rules,
    splits: Splits,
    shares: Floats,
) -> int:
    """Fills in the splits and how much of each piece goes left. Gives the number of labels."""
    labels = 0
    for node in range(len(level.weight)):
        column = _best_column(offers.gain, node, TIE * level.impurity[node] * level.weight[node])
        splits.column[node], splits.threshold[node] = column, np.nan
        splits.gaps_left[node], splits.label_count[node] = 0.0, 0
        if column == NONE:
            continue
        own = keys[column][level.starts[node] : level.starts[node + 1]]
        place, gaps_left = offers.place[column, node], offers.gaps_left[column, node]
        splits.gaps_left[node] = gaps_left
        if is_category[column]:
            order = tried_labels(level, node, keys[column], rules)
            codes = splits.labels[labels : labels + len(order)]
            goes_left = splits.label_goes_left[labels : labels + len(order)]
            _list_labels(own, order[: place + 1], codes, goes_left)
            _share_by_label(own, codes, goes_left, gaps_left, shares)
            splits.label_count[node] = len(order)
            labels += len(order)
        else:
            splits.threshold[node] = threshold_after(place, own, rows, cells[column])
            for each in range(len(own)):
                shares[piece_of(own[each])] = gaps_left if is_gap(own[each]) else each <= place
    return labels


@inlined
def _best_column(gains: Floats, node: int, tie: float) -> int:
    most, best = -np.inf, NONE
    for column in range(len(gains)):
        if gains[column, node] > most + tie:
            most, best = gains[column, node], column
    return best


@inlined
def _list_labels(keys: Keys, going_left: Rows, codes: Nodes, goes_left: Mask) -> None:
    count = 0
    for key in keys:
        if not is_gap(key) and (count == 0 or codes[count - 1] != rank_of(key)):
            codes[count], goes_left[count] = rank_of(key), False
            count += 1
    for code in going_left:
        goes_left[place_of(code, codes)] = True


@inlined
def _share_by_label(
    keys: Keys, codes: Nodes, goes_left: Mask, gaps_left: float, shares: Floats
) -> None:
    label = 0
    for key in keys:
        if is_gap(key):
            shares[piece_of(key)] = gaps_left
        else:
            label += codes[label] != rank_of(key)
            shares[piece_of(key)] = goes_left[label]


@kernel
def deal_pieces(old: Pieces, column: Nodes, shares: Floats, may_fork: bool) -> tuple[Pieces, Moves]:
    """The next level's pieces."""
    room = len(old.row) * (2 if may_fork else 1)
    new = Pieces(np.empty(2 * len(column) + 1, np.int64), np.empty(room, np.int64), np.empty(room))
    to = np.empty((len(old.row), 2), np.int32)
    starts = new.starts[: _fill_pieces(old, column, shares, new, to) + 1]
    used = Pieces(starts, new.row[: starts[-1]], new.weight[: starts[-1]])
    return used, Moves(column, old.starts, starts, to)


@inlined
def _fill_pieces(old: Pieces, column: Nodes, shares: Floats, new: Pieces, to: Nodes) -> int:
    """Gives the number of children."""
    children = new.starts[0] = 0
    for node in range(len(column)):
        if column[node] == NONE:
            continue
        left = right = new.starts[children]
        for piece in range(old.starts[node], old.starts[node + 1]):
            right += shares[piece] > 0
        new.starts[children + 1] = right
        for piece in range(old.starts[node], old.starts[node + 1]):
            row, weight, share = old.row[piece], old.weight[piece], shares[piece]
            if 0 < share < 1:
                to[piece, 0], to[piece, 1] = left, right
                new.row[left], new.weight[left] = row, weight * share
                new.row[right], new.weight[right] = row, weight * (1 - share)
            else:
                place = left if share > 0 else right
                to[piece, 0], to[piece, 1] = place, NONE
                new.row[place], new.weight[place] = row, weight
            left += share > 0
            right += share < 1
        children += 2
        new.starts[children] = right
    return children


@inlined
def deal_keys(moves: Moves, old: Keys, new: Keys, columns: tuple[int, int]) -> None:
    for column in range(columns[0], columns[1]):
        child = 0
        for node in range(len(moves.column)):
            if moves.column[node] != NONE:
                own = old[column][moves.old_starts[node] : moves.old_starts[node + 1]]
                left, right = moves.new_starts[child], moves.new_starts[child + 1]
                _deal_node(own, moves.to, left, right, new[column])
                child += 2


@inlined
def _deal_node(keys: Keys, to: Nodes, left: int, right: int, new: Keys) -> None:
    first_right = right
    for key in keys:
        piece = piece_of(key)
        goes_left = to[piece, 0] < first_right
        # Arithmetic, because a branch here would be guessed wrong half of the time.
        new[np.uint64(right + goes_left * (left - right))] = key - piece + to[piece, 0]
        left += goes_left
        right += 1 - goes_left
        if to[piece, 1] != NONE:
            new[right] = key - piece + to[piece, 1]
            right += 1
