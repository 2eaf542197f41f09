"""Finds each column's best split at each node of a level."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.impurity import Rules, Tally, try_split
from engine.trees.label_sets import search_labels
from engine.trees.level import (
    Keys,
    Level,
    add_piece,
    clear,
    inlined_tally,
    piece_of,
    rank_of,
    tally,
)
from engine.trees.tree import NONE, Floats, Mask, Nodes, Rows


class Offers(NamedTuple):
    """Each is (columns, nodes)."""

    gain: Floats  # × the node's weight; -inf if the column cannot split the node
    place: Nodes  # of the last key, or the last label, that goes left
    gaps_left: Floats


@kernel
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
    scratch = np.empty(rules.slots), np.empty(rules.slots), gains
    for column in range(columns[0], columns[1]):
        if is_category[column]:
            _offer_labels(level, keys[column], column, rules, offers, gains)
        elif rules.is_number:  # with these constants, the compiler drops the loops over slots
            one = Rules(1, True, False, rules.fork, rules.min_leaf, rules.min_split, rules.logs)
            _offer_thresholds(level, keys[column], column, one, offers, scratch)
        else:
            _offer_thresholds(level, keys[column], column, rules, offers, scratch)


@kernel
def _offer_labels(
    level: Level, keys: Keys, column: int, rules: Rules, offers: Offers, gains: Floats
) -> None:
    gaps = np.empty(rules.slots)
    for node in range(len(level.weight)):
        offers.gain[column, node] = -math.inf
        if level.may_split[node]:
            sums, known = tally(level, node, keys, gaps, rules)
            _offer(offers, column, node, search_labels(known, level, sums, rules, gains)[:3])


@inlined
def _offer_thresholds(
    level: Level,
    keys: Keys,
    column: int,
    rules: Rules,
    offers: Offers,
    scratch: tuple[Floats, Floats, Floats],
) -> None:
    """Inlined, because counting references would take longer than a small node's search."""
    left, gaps, gains = scratch[0][: rules.slots], scratch[1][: rules.slots], scratch[2]
    for node in range(len(level.weight)):
        offers.gain[column, node] = -math.inf
        if level.may_split[node]:
            sums, known = inlined_tally(level, node, keys, gaps, rules)
            _offer(offers, column, node, _search_numbers(known, level, sums, rules, left, gains))


@inlined
def _offer(offers: Offers, column: int, node: int, best: tuple[float, int, float]) -> None:
    offers.gain[column, node], offers.place[column, node], offers.gaps_left[column, node] = best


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
        gains[np.uint64(place)] = gain
        if gain > most + node.tie:
            most, best, gaps_left = gain, place, side
    return most, best, gaps_left
