"""Splitting a category: its labels are put in an order, and the first few go left."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.impurity import Rules, Tally, try_split
from engine.trees.level import Keys, Level, add_piece, clear, rank_of
from engine.trees.tree import NONE, Floats, Rows

MOST_LABELS_FOR_EVERY_SET = 10
MOST_ORDERS_TRIED = 8


class Labels(NamedTuple):
    """The labels that a node's rows have, by rising code."""

    code: Rows
    sums: Floats  # (labels, slots)
    weight: Floats


@kernel
def search_labels(
    known: Keys, level: Level, node: Tally, rules: Rules, gains: Floats
) -> tuple[float, int, float, Rows]:
    """The best gain, the last place that goes left, the side of gaps, and the codes in order."""
    labels = _sum_labels(known, level, rules.slots)
    left = np.empty(rules.slots)
    slots = _leading_slots(node.total)
    every_set = len(slots) > 1 and len(labels.code) <= MOST_LABELS_FOR_EVERY_SET
    order = _rising(labels.weight)
    most = -math.inf
    for slot in slots[: 1 if every_set else MOST_ORDERS_TRIED]:
        merits = np.empty(len(order))
        chosen = _best_set(labels, node, rules, left) if every_set else 0
        for label in range(len(order)):
            share = labels.sums[label, slot] / labels.weight[label]
            merits[label] = -(chosen >> label & 1) if every_set else share
        tried = _rising(merits)
        gain = _scan_order(labels, tried, node, rules, left, gains)[0]
        if gain > most + node.tie:
            most, order = gain, tried
    gain, place, gaps_left = _scan_order(labels, order, node, rules, left, gains)
    for each in range(len(order)):
        order[each] = labels.code[order[each]]
    return gain, place, gaps_left, order


@inlined
def _starts_a_label(known: Keys, place: int) -> bool:
    return place == 0 or rank_of(known[place]) != rank_of(known[place - 1])


@kernel
def _sum_labels(known: Keys, level: Level, slots: int) -> Labels:
    count = 0
    for place in range(len(known)):
        count += _starts_a_label(known, place)
    labels = Labels(np.empty(count, np.int64), np.zeros((count, slots)), np.zeros(count))
    label = -1
    for place in range(len(known)):
        label += _starts_a_label(known, place)
        labels.code[label] = rank_of(known[place])
        labels.weight[label] += add_piece(labels.sums[label], level, known[place])
    return labels


@kernel
def _leading_slots(total: Floats) -> Rows:
    """The slots to order labels by, commonest first. For a number or two classes one is exact."""
    present = 0
    for amount in total:
        present += amount > 0
    rising = _rising(total)
    slots = np.empty(present if present > 2 else 1, np.int64)
    for place in range(len(slots)):
        slots[place] = rising[-1 - place]
    return slots


@kernel
def _rising(merits: Floats) -> Rows:
    """A stable argsort by merging runs; numba's own takes seconds to compile."""
    count = len(merits)
    order, merged = np.empty(count, np.int64), np.empty(count, np.int64)
    for place in range(count):
        order[place] = place
    run = 1
    while run < count:
        for first in range(0, count, 2 * run):
            middle, end = min(first + run, count), min(first + 2 * run, count)
            a, b = first, middle
            for place in range(first, end):
                if b == end or (a < middle and merits[order[a]] <= merits[order[b]]):
                    merged[place], a = order[a], a + 1
                else:
                    merged[place], b = order[b], b + 1
        order, merged, run = merged, order, 2 * run
    return order


@inlined
def _add_label(left: Floats, labels: Labels, label: int) -> float:
    for slot in range(len(left)):
        left[slot] += labels.sums[label, slot]
    return float(labels.weight[label])


@inlined
def _best_set(labels: Labels, node: Tally, rules: Rules, left: Floats) -> int:
    """One bit a label. The first always goes left, since a mirror image gains the same."""
    most, best = -math.inf, 0
    for chosen in range(1, 1 << len(labels.code), 2):
        clear(left)
        weight = 0.0
        for label in range(len(labels.code)):
            if chosen >> label & 1:
                weight += _add_label(left, labels, label)
        gain = try_split(left, weight, node, rules)[0]
        if gain > most + node.tie:
            most, best = gain, chosen
    return best


@kernel
def _scan_order(
    labels: Labels, order: Rows, node: Tally, rules: Rules, left: Floats, gains: Floats
) -> tuple[float, int, float]:
    clear(left)
    weight, most, best, gaps_left = 0.0, -math.inf, NONE, 0.0
    for place in range(len(order)):
        weight += _add_label(left, labels, order[place])
        gain, side = try_split(left, weight, node, rules)
        gains[place] = gain
        if gain > most + node.tie:
            most, best, gaps_left = gain, place, side
    return most, best, gaps_left
