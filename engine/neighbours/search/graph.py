"""A navigable small-world graph in layers, as in HNSW.

Points join in random order, so the graph as it was when small has long links. Copies from those
times are the upper layers, which bring a query near its goal in few steps.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, ShortIds
from engine.neighbours.search.candidates import (
    Approximate,
    Batch,
    gather,
    measure_and_settle,
    room_for_candidates,
    settle,
)
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.journal import Answers, new_journal
from engine.neighbours.search.linking import link_back, link_out
from engine.neighbours.search.settings import GraphSettings
from engine.neighbours.search.walking import Web, descend, point_of, square_of

_THINNING = 16  # from one layer to the next
_SMALLEST_LAYER = 8
_GROWTH = 50  # newcomers that join together cannot link to each other, so they are one in this many
_LARGEST_BATCH = 4096


@kernel
def search_graph(web: Web, batch: Batch, effort: int) -> None:
    pool, found, answers = np.empty(effort, np.int64), batch.found, batch.answers
    for row in range(len(batch.queries)):
        code = batch.codes[row]
        size, answers.work[row] = descend(batch.sketch, web, code, pool, found, answers.journal)
        if size < effort:  # it ran out of links, as among many duplicates
            everyone = np.arange(len(batch.points)).astype(np.int32)
            measure_and_settle(batch, row, gather(found, 0, everyone), code)
            continue
        for place in range(size):
            found.ids[place], found.squares[place] = point_of(pool[place]), square_of(pool[place])
        settle(batch, row, size)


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
        super().__init__(points, np.random.default_rng(settings.seed).permutation(len(points)))
        self.layer_sizes = sizes = [self.count]
        while sizes[-1] // _THINNING >= _SMALLEST_LAYER:
            sizes.append(sizes[-1] // _THINNING)
        own = np.concatenate([np.arange(size, dtype=np.int32) for size in sizes])
        links, starts = np.repeat(own[:, None], settings.links, axis=1), np.cumsum([0, *sizes[:-1]])
        joined = 1
        for layer in reversed(range(len(sizes))):
            self.web = Web(links, np.delete(starts, range(1, layer + 1)))
            while joined < sizes[layer]:
                progress.advance(joined, self.count)
                last = min(joined + 1 + min(joined // _GROWTH, _LARGEST_BATCH), sizes[layer])
                self._join(joined, last, settings.build_effort, progress.silent())
                onlooker(links[:last])
                joined = last
            links[starts[layer] :][:joined] = links[:joined]

    def _join(self, first: int, last: int, effort: int, progress: Progress) -> None:
        each = self._nanoseconds(1, min(effort, first))
        in_pieces(partial(self._link_out, first, effort), last - first, each, progress)
        link = partial(link_back, self.sketch, self.web.links, first, last)
        share = each / 4 * (last - first) / first
        in_pieces(lambda older: link(older.start, older.stop), first, share, progress)

    def _link_out(self, first: int, effort: int, piece: slice) -> None:
        scratch = np.empty(effort, np.int64), room_for_candidates(first), new_journal(0)
        link_out(self.sketch, self.web, first + piece.start, first + piece.stop, *scratch)

    @property
    def full_effort(self) -> int:
        return self.count

    def _nanoseconds(self, k: int, effort: int) -> float:
        pool = max(k, effort)
        return (pool + 10) * (50 + 16 * self._nanoseconds_a_point + pool / 2)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        pool = max(effort, answers.ids.shape[1])
        search_graph(self.web, self._batch(queries, answers), pool)
