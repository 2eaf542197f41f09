"""Two-stage retrieval: an index gives candidates, and a model puts the good matches first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.blas import single_threaded_blas
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.neighbours.search.arrays import Floats, Ids
from engine.neighbours.search.index import Index
from engine.neighbours.search.lessons.vectors import Vectors
from engine.neighbours.search.methods import build_index

_CANDIDATES_A_NEIGHBOUR, _MOST_CANDIDATES = 5, 200
_MOST_GAPS = 128  # the model sees the gaps in so many columns


class Reranking(NamedTuple):
    match: Message  # what makes a good one
    columns_searched: int
    learned_from: int  # queries
    judged_on: int
    by_distance: Floats  # the share of good matches among the first 1, 2, … candidates
    by_model: Floats
    weights: Floats | None  # of the distance, then of each gap; None if there was nothing to learn


def rerank(vectors: Vectors, graph: Index, brute: Index, k: int, progress: Progress) -> Reranking:
    """Without kinds to match, the first stage sees few columns and the true nearest are wanted."""
    progress.begin(msg("Learning to rerank"))
    points, queries, columns = vectors.points, vectors.queries, vectors.points.shape[1]
    count = min(_CANDIDATES_A_NEIGHBOUR * k, _MOST_CANDIDATES, len(points))
    if vectors.kinds is None:
        columns = -(-min(columns, _MOST_GAPS) // 2)
        graph = build_index(points[:, :columns], "graph", progress=progress)
    ids, distances = graph.query(queries[:, :columns], count, count, progress)
    if vectors.kinds is None:
        truth = brute.query(queries, k, progress=progress)[0]
        is_good = (ids[:, :, None] == truth[:, None]).any(axis=2)
    else:
        is_good = vectors.kinds[0][ids] == vectors.kinds[1][:, None]
    inputs, half = _inputs(points, queries, ids, distances), len(queries) // 2
    progress.check()
    weights, scores = _fit(inputs[:half], is_good[:half], inputs[half:], progress)
    reranked = np.take_along_axis(is_good[half:], np.argsort(-scores, axis=1, kind="stable"), 1)
    match = vectors.match or msg("is truly among the {k} nearest", k=k)
    shares = _precisions(is_good[half:]), _precisions(reranked)
    return Reranking(match, columns, half, len(queries) - half, *shares, weights)


def _inputs(points: Floats, queries: Floats, ids: Ids, distances: Floats) -> Floats:
    """By query and candidate: the distance, then the gap in each column."""
    gaps = np.abs(points[:, :_MOST_GAPS][ids] - queries[:, None, :_MOST_GAPS])
    return np.dstack([distances, gaps])


def _fit(
    inputs: Floats, is_good: NDArray[np.bool_], others: Floats, progress: Progress
) -> tuple[Floats | None, Floats]:
    """The model's weights, and its scores for the others."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    progress.check()  # the first import takes most of a second
    if is_good.all() or not is_good.any():
        return None, np.zeros(others.shape[:2])
    scaler, model = StandardScaler(), LogisticRegression(solver="newton-cholesky")
    with single_threaded_blas():  # a fit cannot be cancelled, and threads drag it out
        scaled = scaler.fit_transform(inputs.reshape(is_good.size, -1))
        progress.check()
        model.fit(scaled, is_good.ravel())
        progress.check()
        scores = model.decision_function(scaler.transform(others.reshape(-1, others.shape[2])))
    return model.coef_[0], scores.reshape(others.shape[:2])


def _precisions(is_good: NDArray[np.bool_]) -> Floats:
    return np.asarray(is_good.mean(axis=0).cumsum() / np.arange(1, is_good.shape[1] + 1))
