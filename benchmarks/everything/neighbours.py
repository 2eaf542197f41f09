"""Predicting by neighbours, validating that, and building and asking each search index."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial import cKDTree
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import BallTree, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import search
from benchmarks.everything.case import Case, Run, on
from benchmarks.everything.files import Input
from benchmarks.everything.trees import CLASSES, theirs
from benchmarks.everything.visits import Visit
from benchmarks.search import QUERIES, K, Search
from engine.core.threads import thread_count
from engine.neighbours import build_index, choose_k, cross_validate, predict

Build = Callable[[np.ndarray], Search]

TABLE = replace(CLASSES, usual=2000)
MODEL = make_pipeline(StandardScaler(), KNeighborsClassifier(7, n_jobs=-1))
EVERY_K = {"kneighborsclassifier__n_neighbors": range(1, 51)}
TUNING_QUERIES = 200


def write_points(path: Path, points: np.ndarray) -> None:
    np.save(f"{path}.queries.npy", points[:QUERIES])
    np.save(path, points[QUERIES:])


def write_cloud(path: Path, count: int) -> None:
    write_points(path, np.random.default_rng(0).random((QUERIES + count, 3)))


def write_vectors(path: Path, count: int) -> None:
    write_points(path, search.vectors("subspace", QUERIES + count))


CLOUD = Input(write_cloud, ".npy", "× 3", 500, 50_000)
VECTORS = Input(write_vectors, ".npy", "× 64", 500, 2000)


def with_scipy(points: np.ndarray) -> Search:
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)  # its quickest to build
    return lambda queries, _: tree.query(queries, K, workers=thread_count())[1]


def with_pykdtree(points: np.ndarray) -> Search:
    from pykdtree.kdtree import KDTree

    tree = KDTree(points)
    return lambda queries, _: tree.query(queries, K)[1]


def with_ball_tree(points: np.ndarray) -> Search:
    tree = BallTree(points, leaf_size=32)
    return lambda queries, _: tree.query(queries, K)[1]


def with_faiss_flat(points: np.ndarray) -> Search:
    import faiss

    return lambda queries, _: faiss.knn(queries, points, K)[1]


def with_faiss_lists(points: np.ndarray) -> Search:
    """As many lists, rounds and points to learn from as ours has by default."""
    import faiss

    index = faiss.index_factory(points.shape[1], f"IVF{math.isqrt(len(points))},Flat")
    index.cp.niter, index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 8, 1, 100
    index.train(points)
    index.add(points)

    def ask(queries: np.ndarray, effort: int) -> object:
        index.nprobe = effort
        return index.search(queries, K)[1]

    return ask


def building(build: Build, path: Path) -> Run:
    points = np.load(path)
    build(points[:100])  # imports the peer, or finds that it is missing
    return partial(build, points)


def asking(build: Build, path: Path) -> Run:
    """With the least effort that finds nine in ten of the true neighbours."""
    points, queries = np.load(path), np.load(f"{path}.queries.npy")
    ask, some = build(points), queries[:TUNING_QUERIES]
    truth = build_index(points, "brute").query(some, K)[0]
    return partial(ask, queries, search.least_effort(ask, some, truth, 1))


def index(name: str, method: str, files: Input, peers: dict[str, Build]) -> list[Case]:
    ours = partial(search.ours, method=method)
    built = Case(
        f"{name}, building",
        files,
        partial(building, ours),
        peers={peer: partial(building, build) for peer, build in peers.items()},
        one_thread=files is CLOUD,  # the exact trees' peers build on one
    )
    asked = Case(
        f"{name}, {QUERIES:,} queries",
        files,
        partial(asking, ours),
        f"neighbours {{file}} --queries {{file}}.queries.npy --index {method} --k {K}",
        peers={peer: partial(asking, build) for peer, build in peers.items()},
        one_thread=True,  # Annoy and scikit-learn answer on one
    )
    shown = Visit("search", {"search_index": {"method": method}})
    watched = Case(f"{name}, on the Search page", TABLE, window=shown)
    return [asked, watched] if method == "brute" else [built, asked, watched]


CASES = (
    Case(
        "Predict every row by neighbours",
        TABLE,
        on(pl.read_csv, lambda frame: predict(frame, "y", frame.drop("y"))),
        "neighbours {file} --target y --predict {file} --predictions {out}/predicted.csv",
        Visit("predict"),
        theirs(lambda x, y: MODEL.fit(x, y).predict(x)),
        quadratic=True,
    ),
    Case(
        "Cross-validate neighbours",
        TABLE,
        on(pl.read_csv, cross_validate, "y"),
        "neighbours {file} --target y",
        Visit("validate"),
        theirs(partial(cross_val_score, MODEL)),
        quadratic=True,
    ),
    Case(
        "Choose k of 1 to 50",
        TABLE,
        on(pl.read_csv, choose_k, "y"),
        "neighbours {file} --target y --choose-k 50",
        Visit("overfit"),
        theirs(GridSearchCV(MODEL, EVERY_K, refit=False).fit),
        quadratic=True,
    ),
    *index("Brute force", "brute", VECTORS, {"Faiss": with_faiss_flat}),
    *index("KD-tree", "kd_tree", CLOUD, {"SciPy": with_scipy, "pykdtree": with_pykdtree}),
    *index("Ball tree", "ball_tree", CLOUD, {"scikit-learn": with_ball_tree}),
    *index("Forest", "forest", VECTORS, {"Annoy": partial(search.with_annoy, trees=32)}),
    *index("Graph", "graph", VECTORS, {"hnswlib": search.with_hnswlib}),
    *index("Inverted lists", "ivf", VECTORS, {"Faiss": with_faiss_lists}),
    *index("Hashing", "lsh", VECTORS, {}),
    Case("All indexes, on the Speed page", VECTORS, window=Visit("speed")),
)
