"""Flat maps of the rows, by PCA, t-SNE or MDS, on which new rows can be placed too."""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from engine.core.child_process import run_in_child
from engine.core.progress import Progress
from engine.outliers.model import Floats

Placing = Callable[[Floats], Floats]

MOST_ROWS = {"none": 2000, "pca": 2000, "tsne": 1000, "mds": 500}
SAME_PLACE = 1e-9
_DONE_IN_A_MOMENT = 60  # rows; sooner than a child process could start


def squared_distances(points: Floats, others: Floats) -> Floats:
    squared: Floats = points @ (-2 * others.T)
    squared += np.square(others).sum(axis=1)
    squared += np.square(points).sum(axis=1)[:, None]
    return squared


def spacings(points: Floats) -> Floats:
    """From each point to the nearest that is not its duplicate; 0 if all are equal."""
    squared = squared_distances(points, points)
    nearest = squared.min(axis=1, where=squared > SAME_PLACE, initial=np.inf)
    return np.sqrt(np.where(np.isfinite(nearest), nearest, 0))


def unmapped(points: Floats) -> Floats:
    return points


def fit_map(points: Floats, projection: str, seed: int, progress: Progress) -> Placing:
    if projection == "none" or points.shape[1] < 2 or not np.ptp(points, axis=0).any():
        return unmapped
    if projection == "pca":
        return _by_axes(points, seed)
    return _by_nearest(points, _layout(points, projection, seed, progress))


def _by_axes(points: Floats, seed: int) -> Placing:
    from sklearn.decomposition import PCA

    pca = PCA(2, random_state=seed).fit(points)
    axes, unit = pca.components_, np.sqrt(pca.explained_variance_.mean())

    def off_plane(new: Floats) -> Floats:
        offsets = new - pca.mean_
        return np.asarray(np.linalg.norm(offsets - offsets @ axes.T @ axes, axis=1))

    usual = off_plane(points).max()
    return lambda new: _lifted((new - pca.mean_) @ axes.T / unit, off_plane(new) - usual)


def _lifted(places: Floats, excess: Floats) -> Floats:
    """A third coordinate for rows far from all that made the map, or they would look ordinary."""
    return np.column_stack([places, excess.clip(min=0)])


def _layout(points: Floats, projection: str, seed: int, progress: Progress) -> Floats:
    from sklearn.manifold import MDS, TSNE

    if projection == "tsne":
        method = TSNE(perplexity=min(30, max(1, (len(points) - 1) / 3)), random_state=seed)
    else:
        method = MDS(init="classical_mds", n_init=1, random_state=seed)
        if len(points) == points.shape[1]:  # MDS would warn that these may be distances
            points = np.pad(points, ((0, 0), (0, 1)))
    if len(points) <= _DONE_IN_A_MOMENT:
        # On a busy processor, t-SNE's threads spin for seconds waiting for each other.
        with threadpool_limits(1, "openmp"):
            layout = method.fit_transform(points)
    else:
        layout = run_in_child(method.fit_transform, points, progress=progress)
    layout = np.asarray(layout, np.float64)
    return np.asarray((layout - layout.mean(axis=0)) / np.sqrt(layout.var(axis=0).mean()))


def _by_nearest(points: Floats, layout: Floats) -> Placing:
    """t-SNE and MDS place only the rows that they were given. Any other goes to the nearest."""
    usual = np.quantile(spacings(points), 0.95)

    def place(new: Floats) -> Floats:
        squared = squared_distances(new, points)
        excess = np.sqrt(squared.min(axis=1).clip(min=0)) - usual
        return _lifted(layout[squared.argmin(axis=1)], excess)

    return place
