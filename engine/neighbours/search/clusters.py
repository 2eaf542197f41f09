"""Clusters with inverted lists, as in FAISS: a query reads the lists of the nearest centres."""

import math

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.lanes import LANES, store
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.candidates import Approximate, Batch, settle
from engine.neighbours.search.extent import extent_of
from engine.neighbours.search.homes import HomeFinder
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.journal import MEASURED, OPENED, Answers, note
from engine.neighbours.search.lists import fill_lists
from engine.neighbours.search.nearest import ROWS_AHEAD, fetch_row_soon
from engine.neighbours.search.settings import ClusterSettings
from engine.neighbours.search.sketch import rough_squares

_SAMPLE_A_CLUSTER = 100  # more points than this hardly move a centre


@inlined
def read_lists(starts: Ids, lists: Ids, code: Bytes, batch: Batch) -> int:
    """Gives the number of candidates. A list lies together in memory, so nothing is prefetched."""
    count, found, journal = 0, batch.found, batch.answers.journal
    for cluster in lists:
        note(journal, OPENED, cluster, 0.0)
        first, size = starts[cluster], starts[cluster + 1] - starts[cluster]
        ids = found.ids[count : count + size]
        for place in range(size):
            ids[place] = first + place
        count += size
    for first in range(0, count, LANES):
        store(found.squares, first, rough_squares(batch.sketch, found.ids, first, code))
    for place in range(count if len(journal) else 0):
        note(journal, MEASURED, found.ids[place], 0.0)
    return count


@kernel
def search_lists(starts: Ids, nearest_lists: Ids, batch: Batch) -> None:
    for row in range(len(batch.queries)):
        count = read_lists(starts, nearest_lists[row], batch.codes[row], batch)
        batch.answers.work[row] = len(starts) - 1 + count
        settle(batch, row, count)


@kernel
def move_centres(centres: Floats, points: Floats, starts: Ids, order: Ids) -> None:
    """Each goes to the mean of its list. A centre with no points stays where it is."""
    for home in range(len(centres)):
        centre, start, stop = centres[home], starts[home], starts[home + 1]
        if start < stop:
            centre[:] = 0
            for place in range(start, stop):
                fetch_row_soon(points, order[min(place + ROWS_AHEAD, starts[-1] - 1)])
                row = np.uint64(order[place])
                for column in range(len(centre)):
                    centre[column] += points[row, column]
            for column in range(len(centre)):
                centre[column] /= stop - start


def _moved(centres: Floats, points: Floats, starts: Ids, order: Ids, progress: Progress) -> Floats:
    moved = centres.copy()

    def work(own: slice) -> None:
        move_centres(moved[own], points, starts[own.start : own.stop + 1], order)

    in_pieces(work, len(moved), int(starts[-1]) / len(moved) * (5 + points.shape[1] / 2), progress)
    return moved


class InvertedLists(Approximate):
    """Effort is the number of lists read."""

    def __init__(self, points: Floats, settings: ClusterSettings, progress: Progress) -> None:
        wanted = min(settings.clusters or math.isqrt(len(points)), len(points))
        rows = np.random.default_rng(settings.seed).permutation(len(points))
        self.history = [points[rows[:wanted]]]  # of the centres
        sampled = min(wanted * _SAMPLE_A_CLUSTER, len(points))
        rows[:sampled].sort()  # memory is quickest when read in order
        rows[sampled:].sort()
        extent, quiet = extent_of(points), progress.silent()
        finder = HomeFinder(points, extent, rows, wanted, quiet)
        self.starts, order = np.empty(wanted + 1, np.int64), np.empty_like(rows)
        for done in range(settings.rounds):
            progress.advance(done, settings.rounds + 1)
            fill_lists(rows, finder.homes(self.history[-1], sampled), self.starts, order)
            self.history.append(_moved(self.history[-1], points, self.starts, order, quiet))
        fill_lists(rows, finder.homes(self.history[-1], len(points)), self.starts, order)
        super().__init__(points, progress, order, extent)
        self._centres = BruteForce(self.history[-1], progress=progress)

    @property
    def full_effort(self) -> int:
        return len(self.starts) - 1

    def _nanoseconds(self, k: int, effort: int) -> float:
        lists = self.full_effort
        return (
            100 * (k + effort) + (lists + effort * self.count / lists) * self._nanoseconds_a_point
        )

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        nearest_lists = self._centres.answer_here(queries, effort).ids
        search_lists(self.starts, nearest_lists, self._batch(queries, answers))
