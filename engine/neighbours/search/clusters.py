"""Clusters with inverted lists, as in FAISS: a query reads the lists of the nearest centres."""

import math

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.brute import BruteForce
from engine.neighbours.search.candidates import Approximate, Batch, measure, settle
from engine.neighbours.search.journal import OPENED, Answers, note
from engine.neighbours.search.settings import ClusterSettings

_SAMPLE_A_CLUSTER = 100  # more points than this hardly move a centre


@inlined
def read_lists(starts: Ids, lists: Ids, batch: Batch) -> int:
    """Gives the number of candidates."""
    count = 0
    for cluster in lists:
        note(batch.answers.journal, OPENED, cluster, 0.0)
        for point in range(starts[cluster], starts[cluster + 1]):
            batch.found.ids[np.uint64(count)], count = point, count + 1
    return count


@kernel
def search_lists(starts: Ids, nearest_lists: Ids, batch: Batch) -> None:
    for row in range(len(batch.queries)):
        count = read_lists(starts, nearest_lists[row], batch)
        code = batch.codes[row]
        measure(batch.sketch, batch.found, 0, count, code, batch.answers.journal)
        batch.answers.work[row] = len(starts) - 1 + count
        settle(batch, row, count)


@kernel
def add_by_home(points: Floats, homes: Ids, sums: Floats) -> None:
    for row in range(len(points)):
        total = sums[homes[row]]
        for column in range(len(total)):
            total[column] += points[row, column]


def nearest_centres(centres: Floats, points: Floats, progress: Progress) -> Ids:
    return BruteForce(centres).query(points, 1, progress=progress.silent())[0][:, 0]


def moved_centres(centres: Floats, points: Floats, progress: Progress) -> Floats:
    """One round of k-means. A centre with no points stays where it is."""
    homes = nearest_centres(centres, points, progress)
    sizes = np.bincount(homes, minlength=len(centres))[:, None]
    sums = np.zeros_like(centres)
    add_by_home(points, homes, sums)
    return np.where(sizes > 0, sums / sizes.clip(1), centres)


class InvertedLists(Approximate):
    """Effort is the number of lists read."""

    def __init__(self, points: Floats, settings: ClusterSettings, progress: Progress) -> None:
        wanted = min(settings.clusters or math.isqrt(len(points)), len(points))
        order = np.random.default_rng(settings.seed).permutation(len(points))
        sample = points[order[: wanted * _SAMPLE_A_CLUSTER]]
        self.history = [sample[:wanted].copy()]  # of the centres
        for done in range(settings.rounds):
            progress.advance(done, settings.rounds + 1)
            self.history.append(moved_centres(self.history[-1], sample, progress))
        self._centres = BruteForce(self.history[-1])
        homes = nearest_centres(self.history[-1], points, progress)
        super().__init__(points, progress, np.argsort(homes, kind="stable"))
        self.starts = np.cumsum([0, *np.bincount(homes, minlength=wanted)])

    @property
    def full_effort(self) -> int:
        return len(self._centres)

    def _nanoseconds(self, k: int, effort: int) -> float:
        lists = len(self._centres)
        return lists * self.dimensions / 30 + effort * (
            300 + self.count / lists * self._nanoseconds_a_point
        )

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        lists = self._centres.answer_here(queries, effort).ids
        search_lists(self.starts, lists, self._batch(queries, answers))
