"""What each method finds for what it costs, and how that changes with the dimension."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats
from engine.neighbours.search.index import Index
from engine.neighbours.search.lessons.choices import SHORT_TITLES
from engine.neighbours.search.lessons.vectors import Vectors
from engine.neighbours.search.methods import METHODS, build_index

TREES = ("kd_tree", "ball_tree")

_QUERIES, _QUERIES_A_DIMENSION, _POINTS_A_DIMENSION = 200, 48, 20_000
_ENOUGH_RECALL = 0.995
_DIMENSIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
_SECONDS_A_TIMING = 0.01


class Trial(NamedTuple):
    effort: int
    recall: float
    work: float  # distances a query
    rate: float  # queries a second; NaN unless timed


class Entrant(NamedTuple):
    built: Index
    seconds: float  # to build


class Decline(NamedTuple):
    """The trees' cost as a share of brute force's, as columns are added."""

    dimensions: tuple[int, ...]
    shares: dict[str, Floats]
    points: int
    own_columns: int  # those beyond are noise


def recall_of(distances: Floats, true_distances: Floats) -> float:
    """By distance, so that a point that ties with the k-th counts."""
    return float((distances <= true_distances[:, -1:]).mean())


def queries_a_second(
    index: Index, queries: Floats, k: int, effort: int, progress: Progress
) -> float:
    def seconds(batch: Floats) -> float:
        began = time.perf_counter()
        index.query(batch, k, effort, progress.silent())
        return time.perf_counter() - began

    batch = np.tile(queries, (math.ceil(_SECONDS_A_TIMING / seconds(queries)), 1))
    return len(batch) / min(seconds(batch) for _ in range(2))


def build_all(vectors: Vectors, seed: int, progress: Progress) -> dict[str, Entrant]:
    entrants = {}
    for method in METHODS:
        progress.begin(msg("Building: {method}", method=SHORT_TITLES[method]))
        began = time.perf_counter()
        index = build_index(vectors.points, method, progress=progress, seed=seed)
        entrants[method] = Entrant(index, time.perf_counter() - began)
    return entrants


def efforts(least: int, most: int) -> Iterator[int]:
    """Doubling."""
    while least < most:
        yield least
        least *= 2
    yield most


def race(
    entrants: dict[str, Entrant], vectors: Vectors, k: int, timed: bool, progress: Progress
) -> dict[str, list[Trial]]:
    """Each method with ever more effort, until it finds nearly all or costs more than it saves."""
    progress.begin(msg("Comparing the methods"))
    queries, curves = vectors.queries[:_QUERIES], {}
    truth = entrants["brute"].built.query(queries, k, progress=progress.silent())[1]
    for done, (method, (index, _)) in enumerate(entrants.items()):
        progress.advance(done, len(entrants))
        trials: list[Trial] = []
        for effort in efforts(k if method == "graph" else 1, index.full_effort):
            answers = index.answer(queries, k, effort, progress.silent())
            rate = queries_a_second(index, queries, k, effort, progress) if timed else math.nan
            recall, work = recall_of(answers.distances, truth), float(answers.work.mean())
            trials.append(Trial(effort, recall, work, rate))
            if recall >= _ENOUGH_RECALL or max(work, effort) >= len(index):
                break
        curves[method] = trials
    return curves


def decline(vectors: Vectors, k: int, timed: bool, seed: int, progress: Progress) -> Decline:
    """On the data's first columns. If it has too few, columns of noise follow."""
    progress.begin(msg("Trying the trees in more and more dimensions"))
    asked, most = vectors.queries[:_QUERIES_A_DIMENSION], _DIMENSIONS[-1]
    rows = np.vstack([asked[:, :most], vectors.points[:_POINTS_A_DIMENSION, :most]])
    noise = np.random.default_rng(seed).normal(size=(len(rows), most - rows.shape[1]))
    queries, points = np.split(np.hstack([rows, rows.std(axis=0).mean() * noise]), [len(asked)])

    def cost(method: str, columns: int) -> float:
        index = build_index(points[:, :columns], method, progress=progress.silent())
        if timed:
            return 1 / queries_a_second(index, queries[:, :columns], k, 1, progress)
        return float(index.answer(queries[:, :columns], k, 1, progress.silent()).work.mean())

    shares = []
    for done, columns in enumerate(_DIMENSIONS):
        progress.advance(done, len(_DIMENSIONS))
        shares.append(np.array([cost(tree, columns) for tree in TREES]) / cost("brute", columns))
    by_tree = dict(zip(TREES, np.transpose(shares), strict=True))
    return Decline(_DIMENSIONS, by_tree, len(points), vectors.points.shape[1])
