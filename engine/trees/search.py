"""Finds each column's best split at each node of a level."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.impurity import Rules, Tally, try_split
from engine.trees.label_sets import search_labels
from engine.trees.level import Keys, Level, add_piece, clear, piece_of, rank_of, tally
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows


class Offers(NamedTuple):
    """Each is (columns, nodes)."""

    gain: Floats  # × the node's weight; -inf if the column cannot split the node
    place: Nodes  # of the last key, or the last label, that goes left
    gaps_left: Floats


def room_for_offers(columns: int, nodes: int) -> Offers:
    shape = columns, nodes
    return Offers(np.empty(shape), np.empty(shape, np.int32), np.empty(shape))


@kernel
def search_columns(
    level: Level,
    keys: Keys,
    columns: tuple[int, int],
    is_category: Mask,
    rules: Rules,
    offers: Offers,
    gains: Floats,
) -> None:
    """Fills in the offers. `gains` is left with the gain at each place of the last search."""
    left, gaps = np.empty(rules.slots), np.empty(rules.slots)
    for column in range(columns[0], columns[1]):
        for node in range(len(level.weight)):
            if not level.may_split[node]:
                offers.gain[column, node] = -math.inf
                continue
            sums, known = tally(level, node, keys[column], gaps, rules)
            if is_category[column]:
                gain, place, gaps_left, _ = search_labels(known, level, sums, rules, gains)
            else:
                gain, place, gaps_left = _search_numbers(known, level, sums, rules, left, gains)
            offers.gain[column, node] = gain
            offers.place[column, node] = place
            offers.gaps_left[column, node] = gaps_left


@kernel
def tried_labels(level: Level, node: int, keys: Keys, rules: Rules) -> Rows:
    """The codes of a category at this node, in the order that the search settled on."""
    sums, known = tally(level, node, keys, np.empty(rules.slots), rules)
    return search_labels(known, level, sums, rules, np.empty(len(known)))[3]


@inlined
def threshold_between(low: float, high: float) -> float:
    """Midway, unless rounding or an infinity would send `high` left too."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@inlined
def threshold_after(place: int, keys: Keys, rows: Rows, cells: Floats) -> float:
    """Past the last known value it is infinite: that split only sets the gaps apart."""
    low, high = cells[rows[piece_of(keys[place])]], cells[rows[piece_of(keys[place + 1])]]
    return math.inf if np.isnan(high) else threshold_between(low, high)


@inlined
def _search_numbers(
    known: Keys, level: Level, node: Tally, rules: Rules, left: Floats, gains: Floats
) -> tuple[float, int, float]:
    clear(left)
    weight, most, best, gaps_left = 0.0, -math.inf, NONE, 0.0
    last = len(known) - 1
    for place in range(len(known)):
        weight += add_piece(left, level, known[place])
        if place < last and rank_of(known[place]) == rank_of(known[place + 1]):
            continue
        gain, side = try_split(left, weight, node, rules)
        gains[place] = gain
        if gain > most + node.tie:
            most, best, gaps_left = gain, place, side
    return most, best, gaps_left
