"""Locality-sensitive hashing: a point's code says on which side of a few random planes it lies.

Near points tend to share a code, and so a bucket. A query opens its own bucket in each table, and
then those for which it has to cross planes by the least (multi-probe).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids, ShortIds
from engine.neighbours.search.candidates import Approximate, Batch, gather, measure_and_settle
from engine.neighbours.search.index import in_pieces
from engine.neighbours.search.journal import OPENED, Answers, note
from engine.neighbours.search.nearest import comes_before, pop, push
from engine.neighbours.search.settings import MOST_BITS, HashSettings

_POINTS_A_BUCKET = 16
_SHARES = 0.2, 0.8  # of the points that lie behind a plane: at least, and at most


class Tables(NamedTuple):
    normals: Floats  # by column and plane, table after table
    offsets: Floats
    bits: int
    starts: ShortIds  # by table and code
    ids: ShortIds  # by table, bucket after bucket


class _Probes(NamedTuple):
    margins: Floats  # the query's distance in front of each plane
    ranked: Ids  # each table's planes, nearest first
    keys: Floats  # with `crossings`, the heap of buckets that wait, both negated
    crossings: Ids  # the table, then a bit for each rank of plane that is crossed


@inlined
def find_margins(normals: Floats, offsets: Floats, point: Floats, margins: Floats) -> None:
    for plane in range(len(margins)):
        margins[plane] = -offsets[plane]
    for column in range(len(point)):
        value = point[column]
        for plane in range(len(margins)):
            margins[plane] += value * normals[column, plane]


@inlined
def hash_code(margins: Floats) -> int:
    code = 0
    for bit in range(len(margins)):
        code |= (margins[bit] > 0) << bit
    return code


@kernel
def hash_points(tables: Tables, points: Floats, codes: ShortIds) -> None:
    margins = np.empty(len(tables.offsets))
    for row in range(len(points)):
        find_margins(tables.normals, tables.offsets, points[row], margins)
        for table in range(codes.shape[1]):
            codes[row, table] = hash_code(margins[table * tables.bits : (table + 1) * tables.bits])


@inlined
def rank_planes(margins: Floats, ranked: Ids) -> None:
    for bit in range(len(margins)):
        rank = 0
        for other in range(len(margins)):
            rank += comes_before(abs(margins[other]), other, abs(margins[bit]), bit)
        ranked[rank] = bit


@inlined
def next_bucket(probes: _Probes, waiting: int, bits: int) -> tuple[int, int, int]:
    """Takes the cheapest off the heap. Gives its table and code, and the heap's new size.

    Its heirs cross the next plane too, or instead of its last. So each set of planes comes up once.
    """
    cost, crossing, table = -probes.keys[0], ~probes.crossings[0], ~probes.crossings[0] >> bits
    margins, ranked = probes.margins[table * bits : (table + 1) * bits], probes.ranked[table]
    code, last = hash_code(margins), -1
    for rank in range(bits):
        if crossing >> rank & 1:
            code, last = code ^ (1 << ranked[rank]), rank
    waiting = pop(probes.keys, probes.crossings, waiting)
    if last + 1 < bits:
        cost, crossing = cost + margins[ranked[last + 1]] ** 2, crossing | (1 << (last + 1))
        waiting = push(probes.keys, probes.crossings, waiting, -cost, ~crossing)
        if last >= 0:
            cost, crossing = cost - margins[ranked[last]] ** 2, crossing ^ (1 << last)
            waiting = push(probes.keys, probes.crossings, waiting, -cost, ~crossing)
    return table, code, waiting


@inlined
def open_buckets(tables: Tables, probes: _Probes, effort: int, batch: Batch) -> int:
    """Gives the number of candidates."""
    waiting, count, bits = 0, 0, tables.bits
    for table in range(len(tables.ids)):
        rank_planes(probes.margins[table * bits : (table + 1) * bits], probes.ranked[table])
        waiting = push(probes.keys, probes.crossings, waiting, 0.0, ~(table << bits))
    for _ in range(effort):
        cost = abs(probes.keys[0])
        table, code, waiting = next_bucket(probes, waiting, bits)
        note(batch.answers.journal, OPENED, (table << bits) + code, cost)
        start, stop = tables.starts[table, code], tables.starts[table, code + 1]
        count = gather(batch.found, count, tables.ids[table, start:stop])
    return count


@kernel
def search_tables(tables: Tables, batch: Batch, effort: int) -> None:
    room, ranked = len(tables.ids) + effort, np.empty((len(tables.ids), tables.bits), np.int64)
    probes = _Probes(np.empty(ranked.size), ranked, np.empty(room), np.empty(room, np.int64))
    for row in range(len(batch.queries)):
        find_margins(tables.normals, tables.offsets, batch.queries[row], probes.margins)
        batch.answers.work[row] = ranked.size
        count = open_buckets(tables, probes, effort, batch)
        measure_and_settle(batch, row, count, batch.codes[row])


def random_planes(points: Floats, count: int, seed: int) -> tuple[Floats, Floats]:
    """Their directions owe nothing to the points, but each passes through them."""
    random = np.random.default_rng(seed)
    normals = random.normal(size=(points.shape[1], count))
    normals /= np.linalg.norm(normals, axis=0)
    sample = points[random.integers(len(points), size=200)]
    along = np.sort(np.einsum("ij,jk->ik", sample, normals), axis=0)
    ranks, planes = (len(sample) * random.uniform(*_SHARES, count)).astype(int), np.arange(count)
    return normals, (along[ranks, planes] + along[ranks + 1, planes]) / 2


class HashTables(Approximate):
    """Effort is the number of buckets opened."""

    def __init__(self, points: Floats, settings: HashSettings, progress: Progress) -> None:
        super().__init__(points, progress)
        bits = settings.bits or min((self.count // _POINTS_A_BUCKET).bit_length() or 1, MOST_BITS)
        starts = np.zeros((settings.tables, (1 << bits) + 1), np.int32)
        ids = np.empty((settings.tables, self.count), np.int32)
        planes = random_planes(points, settings.tables * bits, settings.seed)
        self.tables, codes = Tables(*planes, bits, starts, ids), np.empty(ids.shape[::-1], np.int32)
        each = settings.tables * bits * (1 + self.dimensions / 8)
        in_pieces(partial(self._hash, codes), self.count, each, progress)
        for table, own in enumerate(codes.T):
            progress.check()
            ids[table] = np.argsort(own.astype(np.min_scalar_type(1 << bits)), kind="stable")
            starts[table, 1:] = np.bincount(own, minlength=1 << bits).cumsum()

    def _hash(self, codes: ShortIds, rows: slice) -> None:
        hash_points(self.tables, self.points[rows], codes[rows])

    @property
    def full_effort(self) -> int:
        return len(self.tables.ids) << self.tables.bits

    def _nanoseconds(self, k: int, effort: int) -> float:
        in_bucket = 4 * self.count / (1 << self.tables.bits)
        return self.tables.normals.size / 4 + effort * (100 + in_bucket * self._nanoseconds_a_point)

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        search_tables(self.tables, self._batch(queries, answers), effort)
