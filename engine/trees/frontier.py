"""The level that is about to be split, and the step from it to the next.

Python shares a large level's columns among threads. Small levels follow one another inside the
kernel, because a return to Python would take longer than their search.
"""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.trees.impurity import Rules
from engine.trees.level import CELLS_WORTH_A_THREAD, Keys, Level, Pieces, describe
from engine.trees.search import Offers, room_for_offers, search_columns
from engine.trees.splitting import Moves, Splits, deal_keys, deal_pieces, take_offers
from engine.trees.tree import Floats, Mask, Nodes

_CELLS_BETWEEN_RETURNS = 300_000  # so that Cancel is heard in a very deep tree
_SPARE_NODES, _SPARE_LABELS = 1024, 4096  # room for the small levels that may follow


class Task(NamedTuple):
    """What all levels share."""

    cells: Floats
    is_category: Mask
    answers: Floats
    rules: Rules
    max_depth: int  # negative for none
    most_pieces: int  # a level with more learns a side for its gaps, and does not fork


class Frontier(NamedTuple):
    depth: int
    pieces: Pieces
    level: Level
    rules: Rules
    moves: Moves  # by which `old_keys` become `keys`
    old_keys: Keys
    keys: Keys
    offers: Offers


class Block(NamedTuple):
    """Finished nodes, level after level."""

    depth: Nodes
    weight: Floats
    value: Floats
    impurity: Floats
    splits: Splits


@kernel
def frontier_at(
    task: Task, depth: int, pieces: Pieces, moves: Moves, old_keys: Keys, keys: Keys
) -> Frontier:
    count, columns, asked = len(pieces.row), len(task.cells), task.rules
    fork = asked.fork and count <= task.most_pieces
    rules = Rules(
        asked.slots,
        asked.is_number,
        asked.entropy,
        fork,
        asked.min_leaf,
        asked.min_split,
        asked.logs,
    )
    level = describe(pieces, task.answers, rules)
    for node in range(len(level.weight)):
        level.may_split[node] &= depth != task.max_depth
    if keys.shape[1] < count:
        keys = np.empty((columns, count + count // 4), np.int64)
    offers = room_for_offers(columns, len(level.weight))
    return Frontier(depth, pieces, level, rules, moves, old_keys, keys, offers)


@kernel
def deal_and_search(task: Task, front: Frontier, columns: tuple[int, int]) -> None:
    """Both at one go, while the column is in the processor's cache."""
    deal_keys(front.moves, front.old_keys, front.keys, columns)
    level, gains = front.level, np.empty(len(front.pieces.row))
    search_columns(level, front.keys, columns, task.is_category, front.rules, front.offers, gains)


@kernel
def advance(task: Task, front: Frontier) -> tuple[Block, Frontier]:
    """Splits a searched level, and the small ones after it. The new frontier is not searched."""
    room, label_room = len(front.level.weight) + _SPARE_NODES, len(front.pieces.row) + _SPARE_LABELS
    block = _room_for_nodes(room, label_room, task.rules.slots)
    # A literal 0 would have each callee compiled twice.
    zero: int = np.int64(0)  # type: ignore[assignment]
    nodes = labels = cells = zero
    while True:
        level, pieces, end = front.level, front.pieces, nodes + len(front.level.weight)
        own, shares = _part_of(block, nodes, end, labels, label_room), np.empty(len(pieces.row))
        _record(level, front.depth, own)
        labels += take_offers(
            level,
            pieces.row,
            front.keys,
            front.offers,
            task.cells,
            task.is_category,
            front.rules,
            own.splits,
            shares,
        )
        pieces, moves = deal_pieces(pieces, own.splits.column, shares, front.rules.fork)
        front = frontier_at(task, front.depth + 1, pieces, moves, front.keys, front.old_keys)
        nodes, size = end, len(pieces.row) * len(task.cells)
        cells += size
        fits = nodes + len(front.level.weight) <= room and labels + len(pieces.row) <= label_room
        if not (fits and 0 < size <= CELLS_WORTH_A_THREAD and cells <= _CELLS_BETWEEN_RETURNS):
            return _part_of(block, zero, nodes, zero, labels), front
        deal_and_search(task, front, (zero, len(task.cells)))


@kernel
def _room_for_nodes(nodes: int, labels: int, slots: int) -> Block:
    splits = Splits(
        np.empty(nodes, np.int32),
        np.empty(nodes),
        np.empty(nodes),
        np.empty(nodes, np.int64),
        np.empty(labels, np.int32),
        np.empty(labels, np.bool_),
    )
    value = np.empty((nodes, slots))
    return Block(np.empty(nodes, np.int32), np.empty(nodes), value, np.empty(nodes), splits)


@kernel
def _part_of(block: Block, first: int, end: int, first_label: int, end_label: int) -> Block:
    splits = block.splits
    return Block(
        block.depth[first:end],
        block.weight[first:end],
        block.value[first:end],
        block.impurity[first:end],
        Splits(
            splits.column[first:end],
            splits.threshold[first:end],
            splits.gaps_left[first:end],
            splits.label_count[first:end],
            splits.labels[first_label:end_label],
            splits.label_goes_left[first_label:end_label],
        ),
    )


@inlined
def _record(level: Level, depth: int, block: Block) -> None:
    for node in range(len(level.weight)):
        block.depth[node], block.weight[node] = depth, level.weight[node]
        block.impurity[node] = level.impurity[node]
        for slot in range(level.value.shape[1]):
            block.value[node, slot] = level.value[node, slot]
