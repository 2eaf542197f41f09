"""Clusters with inverted lists, as in FAISS: a query reads the lists of the nearest centres."""

import math

import numpy as np

from engine.core.blas import single_threaded_blas
from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Bytes, Floats, Ids
from engine.neighbours.search.candidates import Approximate, Batch, settle
from engine.neighbours.search.homes import HomeFinder
from engine.neighbours.search.index import blank_answers
from engine.neighbours.search.journal import MEASURED, OPENED, Answers, note
from engine.neighbours.search.settings import ClusterSettings
from engine.neighbours.search.sketch import encode, rough_squares

_SAMPLE_A_CLUSTER = 100  # more points than this hardly move a centre


@inlined
def read_lists(starts: Ids, lists: Ids, code: Bytes, batch: Batch) -> int:
    """Gives the number of candidates. A list lies together in memory, so nothing is prefetched."""
    count, found, journal = 0, batch.found, batch.answers.journal
    for cluster in lists:
        note(journal, OPENED, cluster, 0.0)
        first, size = starts[cluster], starts[cluster + 1] - starts[cluster]
        ids, squares = found.ids[count : count + size], found.squares[count : count + size]
        for place in range(size):
            ids[place] = first + place
        rough_squares(batch.sketch, first, code, squares)
        count += size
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
def moved_centres(centres: Floats, points: Floats, rows: Ids, homes: Ids) -> Floats:
    """Each goes to the mean of its points. A centre with no points stays where it is."""
    moved, sizes = np.zeros(centres.shape), np.zeros(len(centres), np.int64)
    for place in range(len(homes)):
        total, point = moved[homes[place]], points[rows[place]]
        sizes[homes[place]] += 1
        for column in range(len(total)):
            total[column] += point[column]
    for home, size in enumerate(sizes):
        for column in range(centres.shape[1]):
            moved[home, column] = moved[home, column] / size if size else centres[home, column]
    return moved


@kernel
def fill_lists(rows: Ids, homes: Ids, starts: Ids) -> Ids:
    """Gives the rows, list after list."""
    order, ends = np.empty(len(rows), np.int64), starts.copy()
    for place, home in enumerate(homes):
        order[ends[home]] = rows[place]
        ends[home] += 1
    return order


class InvertedLists(Approximate):
    """Effort is the number of lists read."""

    def __init__(self, points: Floats, settings: ClusterSettings, progress: Progress) -> None:
        wanted = min(settings.clusters or math.isqrt(len(points)), len(points))
        rows = np.random.default_rng(settings.seed).permutation(len(points))
        self.history = [points[rows[:wanted]]]  # of the centres
        sampled = min(wanted * _SAMPLE_A_CLUSTER, len(points))
        rows[:sampled].sort()  # memory is quickest when read in order
        rows[sampled:].sort()
        finder = HomeFinder(points, rows, progress)
        with single_threaded_blas():
            for done in range(settings.rounds):
                progress.advance(done, settings.rounds + 1)
                homes = finder.homes(self.history[-1], sampled)
                self.history.append(moved_centres(self.history[-1], points, rows, homes))
            homes = finder.homes(self.history[-1], len(points))
        del finder  # its copy of the points makes room for ours
        self.starts = np.bincount(homes + 1, minlength=wanted + 1).cumsum()
        super().__init__(points, progress, fill_lists(rows, homes, self.starts))
        codes, blurs = encode(self.sketch, self.history[-1])
        self._centre_sketch = self.sketch._replace(codes=codes, blur=float(blurs.max()))

    @property
    def full_effort(self) -> int:
        return len(self.starts) - 1

    def _nanoseconds(self, k: int, effort: int) -> float:
        lists = self.full_effort
        return (
            100 * (k + effort) + (lists + effort * self.count / lists) * self._nanoseconds_a_point
        )

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        batch = self._batch(queries, answers)
        search_lists(self.starts, self._nearest_lists(batch, effort), batch)

    def _nearest_lists(self, batch: Batch, effort: int) -> Ids:
        """The centres are searched as one list. It is read whole, so the answer is exact."""
        lists, nearest = self.full_effort, blank_answers(len(batch.queries), effort)
        among_centres = batch._replace(
            points=self.history[-1],
            order=np.arange(lists),
            sketch=self._centre_sketch,
            answers=nearest,
        )
        search_lists(
            np.array([0, lists]), np.zeros((len(batch.queries), 1), np.int64), among_centres
        )
        return nearest.ids
