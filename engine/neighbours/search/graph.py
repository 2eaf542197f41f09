"""A navigable small-world graph in layers, as in HNSW.

Points join in random order, so the graph as it was when small has long links. Copies from those
times are the upper layers, which bring a query near its goal in few steps.

Of points with the same code only one joins, since no link could lead from twin to twin. The others
become candidates along with it.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.candidates import (
    Approximate,
    Batch,
    Candidates,
    gather,
    measure,
    measure_and_settle,
    settle,
)
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.journal import Answers, new_journal
from engine.neighbours.search.linking import link_back, link_out
from engine.neighbours.search.settings import GraphSettings
from engine.neighbours.search.walking import Web, descend, new_pool, point_of, square_of

_THINNING = 16  # from one layer to the next
_SMALLEST_LAYER = 8
_GROWTH = 25  # newcomers that join together cannot link to each other, so they are one in this many
_JOIN_IN_TURN = 600  # the first points, whose batches would be too small to share between threads
_LARGEST_BATCH = 4096


@inlined
def with_twins(pool: Ids, twins: Ids, found: Candidates) -> int:
    """Makes candidates of the pool and then of its twins. Gives their number."""
    count = len(pool)
    for place in range(len(pool)):
        point = point_of(pool[place])
        found.ids[place], found.squares[place] = point, square_of(pool[place])
        for twin in range(twins[point], twins[point + 1]):
            found.ids[count], count = twin, count + 1
    return count


@kernel
def search_graph(web: Web, twins: Ids, batch: Batch, effort: int) -> None:
    pool, found, answers = new_pool(effort), batch.found, batch.answers
    for row in range(len(batch.queries)):
        code = batch.codes[row]
        size, answers.work[row] = descend(batch.sketch, web, code, pool, 1, found, answers.journal)
        if size < effort:  # it ran out of links, which is rare
            everyone = np.arange(len(batch.points)).astype(np.int32)
            measure_and_settle(batch, row, gather(found, 0, everyone), code)
            continue
        count = with_twins(pool[:size], twins, found)
        measure(batch.sketch, found, size, count, code, answers.journal)
        answers.work[row] += count - size
        settle(batch, row, count)


class Graph(Approximate):
    """Effort is the size of the walk's pool, and at least k."""

    def __init__(
        self,
        points: Floats,
        settings: GraphSettings,
        progress: Progress,
        onlooker: Callable[[ShortIds], None] = lambda links: None,
    ) -> None:
        """`onlooker` is shown the links after each batch of newcomers."""
        order = np.random.default_rng(settings.seed).permutation(len(points))
        super().__init__(points, progress, order)
        self._twins = self._set_twins_aside()
        self.layer_sizes = sizes = [len(self._twins) - 1]
        while sizes[-1] // _THINNING >= _SMALLEST_LAYER:
            sizes.append(sizes[-1] // _THINNING)
        own = np.concatenate([np.arange(size, dtype=np.int32) for size in sizes])
        links, starts = np.repeat(own[:, None], settings.links, axis=1), np.cumsum([0, *sizes[:-1]])
        joined = 1
        for layer in reversed(range(len(sizes))):
            self.web = Web(links, np.delete(starts, range(1, layer + 1)))
            while joined < sizes[layer]:
                progress.advance(joined, sizes[0])
                more = joined // (10 if joined < _JOIN_IN_TURN else _GROWTH)
                last = min(joined + 1 + min(more, _LARGEST_BATCH), sizes[layer])
                self._join(joined, last, settings.build_effort, progress.silent())
                onlooker(links[:last])
                joined = last
            links[starts[layer] :][:joined] = links[:joined]

    def _set_twins_aside(self) -> Ids:
        """Moves them to the end. Gives where the twins of each other point start."""
        codes = self.sketch.codes
        whole_rows = codes.view(f"V{self.sketch.width}")[:, 0]
        _, firsts, groups = np.unique(whole_rows, return_index=True, return_inverse=True)
        is_twin = firsts[groups] != np.arange(self.count)
        if is_twin.any():
            moved = np.lexsort([firsts[groups], is_twin])
            for array in (self.order, codes):
                array[:] = array[moved]
        return np.cumsum([len(firsts), *(np.bincount(groups)[groups[~is_twin]] - 1).tolist()])

    def _join(self, first: int, last: int, effort: int, progress: Progress) -> None:
        sketch, web, in_turn = self.sketch, self.web, first < _JOIN_IN_TURN

        def join(own: slice) -> None:
            start, stop = first + own.start, first + own.stop
            link_out(sketch, web, start, stop, effort, in_turn, new_journal(0))

        if in_turn:
            join(slice(0, last - first))
            return
        each = self._nanoseconds(1, min(effort, first))
        in_pieces(join, last - first, each, progress)
        link = partial(link_back, sketch, web.links, first, last)
        share = each / 8 * (last - first) / first
        in_pieces(lambda older: link(older.start, older.stop), first, share, progress)

    @property
    def full_effort(self) -> int:
        return self.count

    def _nanoseconds(self, k: int, effort: int) -> float:
        pool = max(k, effort)
        return (pool + 10) * (30 + 8 * self._nanoseconds_a_point + pool / 8)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        pool = min(max(effort, answers.ids.shape[1]), self.layer_sizes[0])
        search_graph(self.web, self._twins, self._batch(queries, answers), pool)
