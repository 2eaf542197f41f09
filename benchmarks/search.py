"""The KD-tree against scikit-learn and SciPy, the forest against Annoy, the graph against hnswlib.

All get one thread, since scikit-learn's tree and Annoy's queries can use no more.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree

from benchmarks import timing
from engine.core.threads import set_thread_count, thread_count
from engine.neighbours.search import build_index
from engine.neighbours.search.preparation import prepare_search

K, RECALL, QUERIES = 10, 0.9, 1000
ANNOY_TREES = (16, 32, 100)

Search = Callable[[np.ndarray, int], object]  # queries and effort to ids


timed = partial(timing.timed, clock=time.process_time)


def kd_trees(count: int) -> None:
    random = np.random.default_rng(0)
    points, queries = random.random((count, 3)), random.random((count // 10, 3))

    def measure(build: Callable[[np.ndarray], object]) -> tuple[float, float, object]:
        building, tree = timed(lambda: build(points), 3)
        return building, *timed(lambda: tree.query(queries, K), 3)

    building, querying, (ids, distances) = measure(build_index)
    print(f"| KD-tree, {count:,} × 3, {len(queries):,} queries | Build | Query | Same answers |")
    print(f"|---|---|---|---|\n| Stepglass | {building:.2f} s | {querying:.2f} s | |")
    for name, build in (("scikit-learn", KDTree), ("SciPy", cKDTree)):
        built, queried, (their_distances, their_ids) = measure(build)
        same = np.array_equal(ids, their_ids) and np.allclose(distances, their_distances, 1e-14, 0)
        print(
            f"| {name} | {built:.2f} s, {built / building:.1f}× ours "
            f"| {queried:.2f} s, {queried / querying:.1f}× ours | {'yes' if same else 'NO'} |"
        )


def vectors(kind: str, count: int) -> np.ndarray:
    random = np.random.default_rng(0)
    noise = random.normal(size=(count, 64))
    if kind == "clumps":
        noise += 1.5 * random.normal(size=(100, 64))[random.integers(100, size=count)]
    elif kind == "subspace":  # 16 hidden factors, as in an embedding
        noise = 0.3 * noise + random.normal(size=(count, 16)) @ random.normal(size=(16, 64))
    return noise.astype(np.float32)


def least_effort(search: Search, queries: np.ndarray, truth: np.ndarray, effort: int) -> int:
    """That reaches the recall, to within 3%, from `effort` up."""

    def reaches(effort: int) -> bool:
        found = np.array(search(queries, effort))
        return (found[:, :, None] == truth[:, None]).any(axis=1).mean() >= RECALL

    low = effort - 1
    while not reaches(effort):
        low, effort = effort, 2 * effort
    while effort - low > max(1, 0.03 * effort):
        middle = (low + effort) // 2
        low, effort = (low, middle) if reaches(middle) else (middle, effort)
    return effort


def rate_at_recall(search: Search, queries: np.ndarray, truth: np.ndarray, least: int) -> float:
    """Queries a second."""
    effort = least_effort(search, queries, truth, least)
    return len(queries) / timed(lambda: search(queries, effort), 3)[0]


def ours(points: np.ndarray, method: str) -> Search:
    index = build_index(points, method)
    return lambda queries, effort: index.query(queries, K, effort)[0]


def with_annoy(points: np.ndarray, trees: int) -> Search:
    import annoy

    index = annoy.AnnoyIndex(points.shape[1], "euclidean")
    for item, point in enumerate(points.tolist()):
        index.add_item(item, point)
    index.build(trees, n_jobs=thread_count())
    return lambda queries, effort: [index.get_nns_by_vector(q, K, effort) for q in queries.tolist()]


def with_hnswlib(points: np.ndarray) -> Search:
    """As many links (2 M) and as much care in building as ours has by default."""
    import hnswlib

    index = hnswlib.Index("l2", points.shape[1])
    index.init_index(len(points), M=16, ef_construction=128)
    index.add_items(points, num_threads=thread_count())

    def search(queries: np.ndarray, effort: int) -> object:
        index.set_ef(effort)
        return index.knn_query(queries, K, num_threads=thread_count())[0]

    return search


def approximate(kind: str, count: int) -> None:
    queries, points = np.split(vectors(kind, count + QUERIES), [QUERIES])
    truth = build_index(points, "brute").query(queries, K)[0]

    def row(name: str, build: Callable[[], Search], least: int, own: Iterable[float] = ()) -> float:
        building, search = timed(build)
        rate = rate_at_recall(search, queries, truth, least)
        ratio = "".join(f"{each / rate:.1f}×" for each in own)
        print(f"| {name} | {building:.1f} s | {rate:,.0f} | {ratio} |", flush=True)
        return rate

    print(f"\n| {count:,} × 64, {kind} | Build | Queries a second at recall {RECALL} | Ours is |")
    print("|---|---|---|---|")
    forest = row("forest", lambda: ours(points, "forest"), 1)
    for trees in ANNOY_TREES:
        row(f"Annoy, {trees} trees", lambda n=trees: with_annoy(points, n), 500, [forest])
    graph = row("graph", lambda: ours(points, "graph"), K)
    row("hnswlib", lambda: with_hnswlib(points), K, [graph])
    for method in ("ivf", "lsh", "brute"):
        row(method, lambda name=method: ours(points, name), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = ["clumps", "subspace", "noise"]
    parser.add_argument("--data", nargs="*", choices=kinds, default=kinds[:2])
    parser.add_argument("--share", type=float, default=1, help="of the full number of points")
    arguments = parser.parse_args()
    set_thread_count(1)
    prepare_search()
    kd_trees(int(1_000_000 * arguments.share))
    for kind in arguments.data:
        approximate(kind, int(100_000 * arguments.share))


if __name__ == "__main__":
    main()
