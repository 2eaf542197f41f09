import threading
import time

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.spatial.distance import mahalanobis
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity

from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.outliers import find_outliers
from engine.outliers.bell import fit_bell
from engine.outliers.cutoffs import hotelling_cutoff
from engine.outliers.forest import average_path
from engine.outliers.mixture import first_guess, run_em
from tests.engine.outliers.outlier_tables import line_and, normal, table
from tests.samples import DATA

MIXING = np.array([[1, 0.9, 0], [0, 0.5, 0.4], [0, 0, 30]])


def distance(point, others):
    return mahalanobis(point, others.mean(axis=0), np.linalg.inv(np.cov(others.T)))


def test_mahalanobis_matches_scipy():
    large = normal(300, 3) @ MIXING
    small = large[:15]
    assert find_outliers(table(large), "mahalanobis", straighten=False).scores == pytest.approx(
        [distance(point, large) for point in large], rel=1e-4
    )
    assert find_outliers(table(small), "mahalanobis", straighten=False).scores == pytest.approx(
        [distance(point, np.delete(small, row, 0)) for row, point in enumerate(small)], rel=1e-4
    )


def test_a_row_with_a_gap_is_judged_on_its_other_columns():
    points = normal(300, 3) @ MIXING
    found = find_outliers(table(points), "mahalanobis", straighten=False)
    score = found.score(pl.DataFrame({"column_0": [2.0], "column_1": [-1.0]}))
    assert score == pytest.approx([distance([2, -1], points[:, :2])], rel=1e-4)


def test_the_small_sample_cutoff_is_hotellings():
    expected = stats.f.isf(0.01, 3, 7) * 3 * 11 * 9 / (10 * 7)
    assert hotelling_cutoff(0.01, 10, 3) == pytest.approx(expected)


@pytest.mark.parametrize("robust", [False, True])
def test_mahalanobis_flags_a_point_off_a_singular_line(robust):
    found = find_outliers(line_and((1, 5)), "mahalanobis", robust=robust)
    assert found.flagged_rows.tolist() == [5]
    assert "“x”" in str(found.reason(5)) and "“y”" in str(found.reason(5))
    new = line_and((1, 5), (6, 6))[5:]
    against = find_outliers(new, "mahalanobis", reference=line_and(), robust=robust)
    assert against.flags.tolist() == [True, False]


def test_a_group_hides_from_the_plain_distance_but_not_from_the_robust():
    points = normal(400, 1) + 0.2 * normal(400, 2, seed=1)
    points[:60] = [1.5, -1.5] + 0.1 * normal(60, 2)
    assert not find_outliers(table(points), "mahalanobis").flags.any()
    robust = find_outliers(table(points), "mahalanobis", robust=True, straighten=False)
    assert np.flatnonzero(robust.flags).tolist() == list(range(60))


def test_density_matches_scikit_learn():
    points, new = normal(60, 3) @ MIXING, normal(20, 3, seed=1)
    found = find_outliers(table(points), "kernel_density", straighten=False)
    mean, spread = points.mean(axis=0), points.std(axis=0, ddof=1)
    points, rival = (points - mean) / spread, KernelDensity(bandwidth=60 ** (-1 / 7))
    expected = -rival.fit(points).score_samples((new - mean) / spread)
    assert found.score(table(new)) == pytest.approx(expected, rel=1e-5)
    assert found.scores[0] == pytest.approx(-rival.fit(points[1:]).score(points[:1]), rel=1e-5)


@pytest.mark.parametrize("projection", ["pca", "tsne", "mds"])
def test_density_on_a_map(projection):
    points = normal(50, 1) + 0.3 * normal(50, 4, seed=1)
    points[9] = 12
    points = np.column_stack([points, np.where(np.arange(50) == 20, 500, 5)])
    found = find_outliers(table(points), "kernel_density", projection=projection)
    assert sorted(found.flagged_rows) == [9, 20]
    assert found.trace.frame(1).stage == "map"


def two_groups():
    return normal(600, 2) + np.repeat([[0, 0], [14, 14]], 300, axis=0)


def test_em_rounds_match_scikit_learn():
    points, slack = normal(300, 2) + np.repeat([[0, 0], [3, 1]], 150, axis=0), 1e-3 * np.eye(2)
    start = first_guess(points, 2, slack, seed=0)
    history = run_em(points, start, slack, 100, Progress())
    rival = GaussianMixture(
        2,
        reg_covar=1e-3,
        max_iter=len(history) - 1,
        tol=0,
        weights_init=start.weights,
        means_init=[bell.mean for bell in start.bells],
        precisions_init=[np.linalg.inv(bell.covariance) for bell in start.bells],
    )
    with pytest.warns(UserWarning, match="did not converge"):
        rival.fit(points)
    mixture, fit = history[-1]
    assert fit == pytest.approx(rival.score(points), rel=1e-5)
    assert np.array([bell.mean for bell in mixture.bells]) == pytest.approx(rival.means_, abs=1e-4)


@pytest.mark.parametrize("method", ["gaussian_mixture", "kernel_density"])
def test_a_point_between_two_groups_is_the_strangest(method):
    found = find_outliers(table([*two_groups(), (7, 7)]), method)
    assert found.scores.argmax() == 600


@pytest.mark.parametrize("method", ["gaussian_mixture", "kernel_density"])
def test_a_gap_does_not_put_a_row_between_two_groups(method):
    points = 0.3 * normal(600, 2) + np.repeat([[0, 0], [20, 0]], 300, axis=0)
    found = find_outliers(table([*points, (np.nan, 0), (np.nan, np.nan)]), method)
    assert found.scores[-2:].max() < np.quantile(found.scores, 0.9)


def test_each_em_round_improves_the_fit():
    trace = find_outliers(table(two_groups()), "gaussian_mixture", components=2).trace
    fits = [trace.frame(step).shown["log_density"] for step in range(1, len(trace) - 1)]
    assert len(fits) > 2 and (np.diff(fits) > -1e-4).all()


def walk(forest, tree, point):
    node, cuts = 1, 0
    while node < forest.cuts.shape[1] and np.isfinite(forest.cuts[tree, node]):
        node, cuts = (
            2 * node + (point[forest.columns[tree, node]] > forest.cuts[tree, node]),
            cuts + 1,
        )
    return cuts + average_path(int(forest.sizes[tree, node]))


@pytest.mark.parametrize("size", [2, 3, 20, 64, None])
def test_the_kernel_agrees_with_walking_each_tree(size):
    values = normal(300, 3).round(1)
    found = find_outliers(table(values), "isolation_forest", trees=5, sample_size=size)
    forest, points = found.model.forest, found.model.space.points(values).astype(np.float32)
    paths = np.array([np.mean([walk(forest, tree, each) for tree in range(5)]) for each in points])
    assert found.scores == pytest.approx(2 ** (-paths / average_path(size or 300)), rel=1e-5)


def test_the_stepped_cuts_are_the_real_ones():
    frame = table(normal(100, 3) * [1, 50, 0.01] + 7)
    trace = find_outliers(frame, "isolation_forest", sample_size=None).trace_of(4)
    first_tree = [each for each in trace.steps if each.shown.get("tree") == 0]
    assert first_tree
    for cut in first_tree:
        beyond = pl.col(cut.shown["column"]) > cut.shown["at"]
        frame = frame.filter(beyond == cut.shown["above"])
        assert cut.caption.values["n"] == frame.height


def test_forest_scores_are_close_to_scikit_learns():
    points = normal(1000, 4)
    theirs = -IsolationForest(random_state=0).fit(points).score_samples(points)
    assert np.abs(find_outliers(table(points), "isolation_forest").scores - theirs).mean() < 0.015


@pytest.mark.realdata
@pytest.mark.parametrize(
    "name", ["cardio", "glass", "lympho", "musk", "pima", "satimage-2", "thyroid", "vertebral"]
)
def test_the_forest_ranks_real_outliers_as_well_as_scikit_learn(name):
    frame = pl.read_csv(DATA / f"tables/outliers/{name}.csv", infer_schema_length=None)
    frame, labels = frame.drop("label"), frame["label"]
    points, ours, theirs = frame.to_numpy(), [], []
    for seed in range(4 if name in ("glass", "vertebral") else 1):  # where seeds differ by 0.03
        scores = find_outliers(frame, "isolation_forest", seed=seed).scores
        ours.append(roc_auc_score(labels, scores))
        rival = IsolationForest(random_state=seed).fit(points)
        theirs.append(roc_auc_score(labels, -rival.score_samples(points)))
    assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.03)


def test_a_slow_layout_can_be_cancelled():
    progress, cancelled = Progress(), []

    def cancel_while_mapping():
        while str(progress.activity) != "Mapping the rows":
            time.sleep(0.01)
        time.sleep(0.3)
        cancelled.append(time.monotonic())
        progress.cancel()

    threading.Thread(target=cancel_while_mapping, daemon=True).start()
    with pytest.raises(Cancelled):
        find_outliers(
            table(normal(1000, 5)), "kernel_density", projection="tsne", progress=progress
        )
    assert time.monotonic() - cancelled[0] < 1


@pytest.mark.parametrize("rows", [0, 1, 32, 77])
def test_distances_are_right_for_any_number_of_rows(rows):
    points = np.random.default_rng(0).normal(size=(100, 5)).cumsum(axis=1)
    bell = fit_bell(points, np.zeros((5, 5)))
    apart = points[:rows] - bell.mean
    expected = np.vecdot(apart @ np.linalg.inv(bell.covariance), apart)
    assert bell.squared_distances(points[:rows]) == pytest.approx(expected, rel=1e-4)
