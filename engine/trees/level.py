"""The nodes at one depth, with their rows in the order of every column.

A piece is a row at a node: the whole row, or a part of it if it was forked. A key packs a piece's
rank in a column with its number, so that a scan never has to fetch the value itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.trees.impurity import TIE, Rules, Tally, class_impurity, purity_of
from engine.trees.tree import Floats, Mask, Nodes, Problem, Rows

Keys = NDArray[np.int64]

_GAP_RANK = 2**31 - 1
CELLS_WORTH_A_THREAD = 30_000


class Pieces(NamedTuple):
    starts: Rows  # node n of the level has the pieces starts[n]:starts[n + 1]
    row: Rows
    weight: Floats


class Level(NamedTuple):
    starts: Rows
    slot: Nodes  # one a piece, as are the next two
    amount: Floats
    piece_weight: Floats
    total: Floats  # (nodes, slots)
    value: Floats
    weight: Floats
    impurity: Floats
    may_split: Mask


@inlined
def piece_of(key: int) -> int:
    return key & 0xFFFFFFFF


@inlined
def rank_of(key: int) -> int:
    return key >> 32


@inlined
def is_gap(key: int) -> bool:
    return rank_of(key) == _GAP_RANK


def column_groups(columns: int, pieces: int) -> list[range]:
    """Columns to work on at a time: one if it is long, all if a thread would not pay."""
    size = max(1, CELLS_WORTH_A_THREAD // max(1, pieces))
    return [range(first, min(first + size, columns)) for first in range(0, columns, size)]


def sorted_keys(problem: Problem, rows: Rows, progress: Progress) -> Keys:
    """(columns, rows): the only sort that a tree needs. Gaps come last."""
    cells, is_category = problem.inputs.values.T, problem.inputs.is_category
    keys = np.empty((len(cells), len(rows)), np.int64)

    def sort(group: range) -> None:
        part = slice(group.start, group.stop)
        values = cells[part].take(rows, axis=1)
        # numpy's fast sort gives up at a NaN.
        order = np.argsort(np.fmin(values, np.inf), axis=1)
        _pack_keys(values, order, is_category[part], keys[part])

    run_pieces(sort, column_groups(*keys.shape), progress)
    return keys


@kernel
def _pack_keys(values: Floats, order: Rows, is_category: Mask, keys: Keys) -> None:
    for column in range(len(values)):
        place, rank, last = 0, 0, np.nan
        for piece in order[column]:
            value = values[column, piece]
            if not np.isnan(value):
                rank = int(value) if is_category[column] else rank + (value != last)
                keys[column, place] = rank << 32 | piece
                place, last = place + 1, value
        for piece in range(values.shape[1]):
            if np.isnan(values[column, piece]):
                keys[column, place] = _GAP_RANK << 32 | piece
                place += 1


@kernel
def describe(pieces: Pieces, answers: Floats, rules: Rules) -> Level:
    nodes, count = len(pieces.starts) - 1, len(pieces.row)
    level = Level(
        starts=pieces.starts,
        slot=np.empty(count, np.int32),
        amount=np.empty(count) if rules.is_number else pieces.weight,
        piece_weight=pieces.weight,
        total=np.empty((nodes, rules.slots)),
        value=np.empty((nodes, rules.slots)),
        weight=np.empty(nodes),
        impurity=np.empty(nodes),
        may_split=np.empty(nodes, np.bool_),
    )
    own = np.empty(count)
    for piece in range(count):
        own[piece] = answers[pieces.row[piece]]
    _describe_nodes(level, own, rules)
    return level


@inlined
def _describe_nodes(level: Level, answers: Floats, rules: Rules) -> None:
    for node in range(len(level.weight)):
        first, end = level.starts[node], level.starts[node + 1]
        weight, mixed = 0.0, False
        for piece in range(first, end):
            weight += level.piece_weight[piece]
            mixed |= answers[piece] != answers[first]
        level.weight[node] = weight
        level.may_split[node] = mixed and weight >= rules.min_split
        clear(level.total[node])
        if rules.is_number:
            _describe_numbers(level, node, answers)
        else:
            _describe_classes(level, node, answers, rules)


@inlined
def _describe_numbers(level: Level, node: int, answers: Floats) -> None:
    first, end = level.starts[node], level.starts[node + 1]
    offset = squares = 0.0
    # Measured from the first answer, so that equal answers have exactly that mean.
    for piece in range(first, end):
        offset += level.piece_weight[piece] * (answers[piece] - answers[first])
    mean = answers[first] + offset / level.weight[node]
    for piece in range(first, end):
        level.slot[piece] = 0
        level.amount[piece] = level.piece_weight[piece] * (answers[piece] - mean)
        level.total[node, 0] += level.amount[piece]
        squares += level.amount[piece] * (answers[piece] - mean)
    level.value[node, 0] = mean
    level.impurity[node] = squares / level.weight[node]


@inlined
def _describe_classes(level: Level, node: int, answers: Floats, rules: Rules) -> None:
    for piece in range(level.starts[node], level.starts[node + 1]):
        level.slot[piece] = int(answers[piece])
        level.total[node, level.slot[piece]] += level.amount[piece]
    for slot in range(rules.slots):
        level.value[node, slot] = level.total[node, slot]
    level.impurity[node] = class_impurity(level.total[node], level.weight[node], rules)


@inlined
def clear(sums: Floats) -> None:
    for slot in range(len(sums)):
        sums[slot] = 0.0


@inlined
def add_piece(sums: Floats, level: Level, key: int) -> float:
    """Adds the piece to the sums, and gives its weight."""
    piece = np.uint32(piece_of(key))
    sums[np.uint32(level.slot[piece] if len(sums) > 1 else 0)] += level.amount[piece]
    return float(level.piece_weight[piece])


def _tally(level: Level, node: int, keys: Keys, gaps: Floats, rules: Rules) -> tuple[Tally, Keys]:
    """The node's sums for one column, and the keys of its pieces that have no gap there."""
    first, end = level.starts[node], level.starts[node + 1]
    clear(gaps)
    gap_weight = 0.0
    while end > first and is_gap(keys[end - 1]):
        end -= 1
        gap_weight += add_piece(gaps, level, keys[end])
    total, weight = level.total[node], level.weight[node]
    tie = TIE * level.impurity[node] * weight
    sums = Tally(total, weight, gaps, gap_weight, purity_of(total, weight, rules), tie)
    return sums, keys[first:end]


# An inlined function counts no references, so only another inlined one may take arrays from it.
tally, inlined_tally = kernel(_tally), inlined(_tally)
