"""A forest of random planes, as in Annoy.

Each tree halves the points by a plane at right angles to the line between two of them. A query
opens leaves in all trees, those first for which it has to cross a plane by the least.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import prefetch
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids, ShortIds, Singles
from engine.neighbours.search.candidates import Approximate, Batch, gather, measure_and_settle
from engine.neighbours.search.halving import depth_for, select, span
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.journal import OPENED, Answers, note
from engine.neighbours.search.nearest import pop, push
from engine.neighbours.search.settings import ForestSettings
from engine.neighbours.search.sketch import Sketch, fetch_soon, rough_square

_TRIES = 8  # for a second point that is far from the first


class Trees(NamedTuple):
    """Node i of tree t is number `t * 2**(depth + 1) + i` of the forest."""

    ids: ShortIds  # by tree, leaf after leaf
    pairs: ShortIds  # by tree and node: the two points that give the plane its direction
    planes: Singles  # likewise: the lean at the plane, and what turns a lean into a distance
    depth: int


@inlined
def lean(sketch: Sketch, pair: ShortIds, code: Bytes) -> float:
    """|x − a|² − |x − b|², which grows evenly along the line from a to b."""
    return rough_square(sketch, pair[0], code) - rough_square(sketch, pair[1], code)  # type: ignore[return-value]


@inlined
def pick_pair(sketch: Sketch, ids: ShortIds, dice: Floats, pair: ShortIds) -> float:
    """A random point and the farthest of a few others. Gives the distance between them."""
    pair[0] = pair[1] = ids[int(dice[0] * len(ids))]
    first, largest = sketch.codes[pair[0]], 0.0
    for attempt in range(_TRIES):
        other = ids[int((dice[1] + attempt / _TRIES) % 1 * len(ids))]
        square = rough_square(sketch, other, first)
        if square > largest:
            pair[1], largest = other, square  # type: ignore[assignment]
    return np.sqrt(largest)  # type: ignore[no-any-return]


@inlined
def halve(sketch: Sketch, ids: ShortIds, pair: ShortIds, middle: int, keys: Floats) -> float:
    """Gives the lean at the plane."""
    for place in range(len(ids)):
        fetch_soon(sketch, ids[min(place + 16, len(ids) - 1)])
        keys[place] = lean(sketch, pair, sketch.codes[ids[place]])
    select(keys, ids, 0, len(ids), middle)
    below = keys[0]
    for place in range(middle):
        below = max(below, keys[place])
    return (below + keys[middle]) / 2  # type: ignore[no-any-return]


@kernel
def grow_level(
    sketch: Sketch, trees: Trees, depth: int, dice: Floats, first: int, last: int
) -> None:
    """`first` and `last` count the nodes of this depth through all trees."""
    count = trees.ids.shape[1]
    keys = np.empty((count >> depth) + 1)
    for number in range(first, last):
        tree, node = number >> depth, (1 << depth) + number % (1 << depth)
        start, stop = span(node, depth, count)
        ids, pair = trees.ids[tree, start:stop], trees.pairs[tree, node]
        apart = pick_pair(sketch, ids, dice[number], pair)
        middle = span(2 * node, depth + 1, count)[1] - start
        trees.planes[tree, node, 0] = halve(sketch, ids, pair, middle, keys)
        trees.planes[tree, node, 1] = 0.5 / apart if apart else 0


@inlined
def fetch_children(sketch: Sketch, trees: Trees, tree: int, node: int) -> None:
    """Whichever way the query turns, the next plane is then on its way from memory."""
    if not (2 * node) >> trees.depth:
        first = 2 * (tree << trees.depth)
        prefetch(trees.planes, first + 4 * node)
        prefetch(trees.pairs, first + 8 * node)
        for child in (2 * node, 2 * node + 1):
            fetch_soon(sketch, trees.pairs[tree, child, 0])
            fetch_soon(sketch, trees.pairs[tree, child, 1])


@inlined
def choose_leaves(
    sketch: Sketch,
    trees: Trees,
    code: Bytes,
    keys: Floats,
    nodes: Ids,
    leaves: Ids,
    journal: Floats,
) -> int:
    """Gives the distances computed.

    `keys` and `nodes` are the heap of halves not taken, negated so that the cheapest is on top.
    """
    waiting, work, shift = 0, 0, trees.depth + 1
    for tree in range(len(trees.ids)):
        waiting = push(keys, nodes, waiting, 0.0, ~((tree << shift) + 1))
    for place in range(len(leaves)):
        cost, tree, node = -keys[0], ~nodes[0] >> shift, ~nodes[0] & ((1 << shift) - 1)
        waiting = pop(keys, nodes, waiting)
        while not node >> trees.depth:
            fetch_children(sketch, trees, tree, node)
            plane = trees.planes[tree, node]
            margin = (lean(sketch, trees.pairs[tree, node], code) - plane[0]) * plane[1]
            node, work = 2 * node + (margin > 0), work + 2
            other = (tree << shift) + (node ^ 1)
            waiting = push(keys, nodes, waiting, -cost - margin**2, ~other)
        leaves[place] = (tree << shift) + node
        note(journal, OPENED, leaves[place], cost)
        start, stop = span(node, trees.depth, trees.ids.shape[1])
        for at in range(start, stop + 15, 16):
            prefetch(trees.ids, tree * trees.ids.shape[1] + at)
    return work


@inlined
def gather_leaves(trees: Trees, leaves: Ids, batch: Batch) -> int:
    count = 0
    for leaf in leaves:
        tree, node = leaf >> (trees.depth + 1), leaf & ((2 << trees.depth) - 1)
        start, stop = span(node, trees.depth, trees.ids.shape[1])
        count = gather(batch.found, count, trees.ids[tree, start:stop])
    return count


@kernel
def search_forest(trees: Trees, batch: Batch, effort: int) -> None:
    room = len(trees.ids) + effort * trees.depth
    keys, nodes, leaves = np.empty(room), np.empty(room, np.int64), np.empty(effort, np.int64)
    sketch, answers = batch.sketch, batch.answers
    for row in range(len(batch.queries)):
        code = batch.codes[row]
        answers.work[row] = choose_leaves(sketch, trees, code, keys, nodes, leaves, answers.journal)
        measure_and_settle(batch, row, gather_leaves(trees, leaves, batch), code)


class Forest(Approximate):
    """Effort is the number of leaves opened."""

    def __init__(self, points: Floats, settings: ForestSettings, progress: Progress) -> None:
        super().__init__(points, progress)
        depth, random = (
            depth_for(self.count, settings.leaf_size),
            np.random.default_rng(settings.seed),
        )
        ids = np.tile(np.arange(self.count, dtype=np.int32), (settings.trees, 1))
        shape = settings.trees, 1 << depth, 2
        self.trees = Trees(ids, np.zeros(shape, np.int32), np.zeros(shape, np.float32), depth)
        for level in range(depth):
            progress.advance(level, depth)
            dice = random.random((settings.trees << level, 2))
            each = (self.count >> level) * (8 + 2 * self._nanoseconds_a_point)
            in_pieces(partial(self._grow, level, dice), len(dice), each, progress.silent())

    def _grow(self, level: int, dice: Floats, nodes: slice) -> None:
        grow_level(self.sketch, self.trees, level, dice, nodes.start, nodes.stop)

    @property
    def full_effort(self) -> int:
        return len(self.trees.ids) << self.trees.depth

    def _nanoseconds(self, k: int, effort: int) -> float:
        return effort * (400 + (self.count >> self.trees.depth) * self._nanoseconds_a_point)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_forest(self.trees, self._batch(queries, answers), effort)
