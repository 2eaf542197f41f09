"""Every index against scikit-learn and the textbook, also on awkward points."""

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from engine.core import threads
from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.neighbours.search import build_index
from engine.neighbours.search.halving import span_of
from engine.neighbours.search.journal import OPENED, entries
from engine.neighbours.search.settings import TreeSettings
from engine.neighbours.search.sweeping import SweptTree

EXACT = ["brute", "kd_tree", "ball_tree"]
APPROXIMATE = ["forest", "graph", "ivf", "lsh"]
every_method = pytest.mark.parametrize("method", EXACT + APPROXIMATE)


def textbook(points, queries, k):
    squares = np.zeros((len(queries), len(points)))
    for column in range(points.shape[1]):
        squares += (queries[:, None, column] - points[:, column]) ** 2
    ids = np.argsort(squares, axis=1, kind="stable")[:, :k]
    return ids, np.sqrt(np.take_along_axis(squares, ids, axis=1))


def awkward(seed):
    """Ties, duplicates, zero vectors, constant columns, outliers, and odd scales and offsets."""
    random = np.random.default_rng(seed)
    count, columns = random.choice([1, 2, 7, 9, 70, 300]), random.choice([1, 2, 3, 17, 70])
    rows = random.normal(size=(count + 11, columns))
    for change in random.choice(8, size=2):
        some = random.random(len(rows)) < 0.5
        if change == 0:
            rows = rows.round()
        elif change == 1:
            rows[some] = rows[0] * random.integers(2)
        elif change == 2:
            rows[:, ::2] = 5
        elif change == 3:
            rows[random.integers(len(rows))] *= 10.0 ** random.choice([3, 9, 30])
        elif change == 4:
            rows *= 10.0 ** random.choice([-170, -30, 30, 60])
        elif change == 5:
            rows += 1e9
        elif change == 6:
            rows[some] += 1e6
    return rows[11:], rows[:13], int(random.integers(1, min(count, 40) + 1))


def clumps(count, columns):
    random = np.random.default_rng(0)
    centres = 2 * random.normal(size=(20, columns))
    rows = centres[random.integers(20, size=count)] + random.normal(size=(count, columns))
    return rows[100:], rows[:100]


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize("columns", [2, 20])
def test_exact_methods_equal_scikit_learn(method, columns):
    points, queries = clumps(2000, columns)
    distances, ids = NearestNeighbors(algorithm="kd_tree").fit(points).kneighbors(queries, 50)
    found = build_index(points, method).query(queries, 50)
    assert np.array_equal(found[0], ids)
    assert found[1].dtype == np.float64
    np.testing.assert_allclose(found[1], distances, rtol=1e-14)


@every_method
def test_with_full_effort_all_equal_the_textbook_and_the_lower_id_wins(method):
    for seed in range(80):
        points, queries, k = awkward(seed)
        found = build_index(points, method, seed=seed).query(queries, k, effort=10**6)
        for own, expected in zip(found, textbook(points, queries, k), strict=True):
            assert np.array_equal(own, expected), seed


@pytest.mark.parametrize("method", APPROXIMATE)
def test_with_little_effort_what_is_found_is_true_and_in_order(method):
    for seed in range(30):
        points, queries, k = awkward(seed)
        all_ids, all_distances = build_index(points, method).query(queries, k, effort=1)
        for query, ids, distances in zip(queries, all_ids, all_distances, strict=True):
            found = np.count_nonzero(ids >= 0)
            assert len(set(ids[:found])) == found
            assert (ids[found:] == -1).all() and np.isinf(distances[found:]).all()
            expected = textbook(points[ids[:found]], query[None], k)[1][0]
            assert np.array_equal(distances[:found], expected)


@pytest.mark.parametrize(("method", "enough"), list(zip(APPROXIMATE, (12, 32, 8, 24), strict=True)))
@pytest.mark.parametrize("columns", [3, 40])
def test_effort_buys_recall_for_a_share_of_the_work(method, enough, columns):
    points, queries = clumps(4000, columns)
    index, truth = build_index(points, method), build_index(points, "brute").query(queries)[1]
    little, more = (index.answer(queries, 10, effort) for effort in (1, enough))
    recalls = [(each.distances <= truth[:, -1:]).mean() for each in (little, more)]
    assert recalls[0] <= recalls[1] > 0.95
    assert little.work.mean() < more.work.mean() < len(points) / 2
    assert index.sketch.in_bytes == (columns == 40)


def test_k_means_gives_each_point_its_nearest_centre_and_moves_that_to_the_mean():
    for seed in range(60):
        points = awkward(seed)[0]
        index = build_index(points, "ivf", seed=seed, rounds=1)
        before, after = index.history
        homes = textbook(before, points, 1)[0][:, 0]
        for home in set(homes):
            own = points[homes == home]
            assert np.allclose(after[home], own.mean(axis=0), 0, 1e-12 * abs(own).max()), seed
        lists = np.repeat(np.arange(len(after)), np.diff(index.starts))
        assert np.array_equal(lists, textbook(after, points[index.order], 1)[0][:, 0]), seed


def test_a_query_reads_the_lists_of_exactly_the_nearest_centres():
    for seed in range(40):
        points, queries, _ = awkward(seed)
        index = build_index(points, "ivf", seed=seed)
        nearest = textbook(index.history[-1], queries, 3)[0]
        for query, lists in zip(queries, nearest, strict=True):
            noted = entries(index.watch(query, 1, 3).journal)
            assert [item for kind, item, _ in noted if kind == OPENED] == lists.tolist(), seed


@pytest.mark.parametrize("method", [*EXACT, "ivf"])
def test_equal_numbers_whose_mean_is_rounded_off_them(method):
    for count in range(2, 30):
        points = np.full((count, 2), [0.1, 1e49]) + np.arange(count)[:, None] * [count % 2, 0]
        found = build_index(points, method).query(points, 2, effort=99)
        np.testing.assert_array_equal(found, textbook(points, points, 2))


@pytest.mark.parametrize("k", [1, 40, 2100])
def test_brute_force_where_the_screen_passes_thousands(k):
    random = np.random.default_rng(k)
    points = random.normal(size=(9000, 9)) + 1e4 * random.integers(2, size=(9000, 1))
    queries = np.vstack([points[:17] + 0.1, np.full(9, 1e40)])
    found = build_index(points, "brute").query(queries, k)
    np.testing.assert_array_equal(found, textbook(points, queries, k))


@pytest.mark.parametrize("method", ["kd_tree", "ball_tree"])
@pytest.mark.parametrize("leaf_size", [2, 63, 200])
def test_leaves_of_any_size(method, leaf_size):
    points, queries = (each.round() for each in clumps(600, 3))
    found = build_index(points, method, leaf_size=leaf_size).query(queries)
    np.testing.assert_array_equal(found, textbook(points, queries, 10))


def test_duplicates_do_not_cut_the_graph_apart():
    points, queries = clumps(300, 20)
    points = points.repeat(12, axis=0)
    found = build_index(points, "graph").query(queries)[0]
    assert (found == build_index(points, "brute").query(queries)[0]).mean() > 0.98


def test_an_outlier_does_not_blur_the_others_together():
    points, queries = clumps(2000, 40)
    points[0] = 1e5
    found = build_index(points, "graph").query(queries)[0]
    assert (found == build_index(points, "brute").query(queries)[0]).mean() > 0.95


@every_method
def test_the_thread_count_changes_nothing(method, monkeypatch):
    points, queries = clumps(2000, 20)
    outcomes = []
    for count in (1, 4):
        monkeypatch.setattr(threads, "_threads", count)
        outcomes.append(build_index(points, method, seed=3).query(queries, 5, effort=2))
    assert all(map(np.array_equal, *outcomes))


def test_many_queries_come_back_in_their_order():
    points = np.random.default_rng(0).random((20_000, 3))
    assert np.array_equal(build_index(points).query(points, 1)[0][:, 0], np.arange(20_000))


@pytest.mark.parametrize("power", [0, 1, 40])
def test_each_cut_is_at_the_median_however_skewed_the_points(power):
    points = np.random.default_rng(power).random((20_000, 2)) ** power
    tree = build_index(points).tree
    ordered = tree.columns.T[:20_000]
    assert np.array_equal(ordered, points[tree.ids[:20_000]])
    for node in range(1, 1 << tree.depth):
        depth = node.bit_length()
        (start, middle), (_, stop) = (span_of(2 * node + side, depth, 20_000) for side in (0, 1))
        own, axis = ordered[start:stop], tree.axes[node]
        assert np.array_equal(tree.bounds[node], [*own.min(axis=0), *own.max(axis=0)])
        left, right = np.split(own[:, axis], [middle - start])
        assert left.max() <= tree.cuts[node] == right.min()


def test_a_tree_skips_a_crowd_of_duplicates():
    answers = build_index(np.ones((20_000, 2))).answer([[0, 0]], 3, 1)
    assert answers.ids.tolist() == [[0, 1, 2]]
    assert answers.work[0] < 100


@every_method
def test_k_above_the_row_count_and_other_shapes(method):
    points = np.array([[3.0, 4], [0, 0]])
    index = build_index(points, method)
    points[:] = 9  # the index has its own copy
    ids, distances = index.query([0, 0], k=np.int64(4))
    assert ids.tolist() == [[1, 0, -1, -1]]
    assert distances.tolist() == [[0, 5, np.inf, np.inf]]
    assert index.query(np.empty((0, 2)), 3)[0].shape == (0, 3)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (lambda: build_index([[1, 2], [3, np.nan]]), "Row 2 of the points has nan in column 2"),
        (lambda: build_index([[1]]).query([[np.inf]]), "Row 1 of the queries has inf"),
        (lambda: build_index([[1e200]]), "below 1e150"),
        (lambda: build_index(np.empty((0, 3))), "no points"),
        (lambda: build_index([1, 2, 3]), "one row each"),
        (lambda: build_index([["a"]]), "real numbers"),
        (lambda: build_index([[1], [2, 3]]), "rows of one length"),
        (lambda: build_index([[1]]).query([[1, 2]]), "1, not 2"),
        (lambda: build_index([[1]]).query([[1]], k=0), "whole number from 1"),
        (lambda: build_index([[1]]).query([[1]], effort=0), "whole number from 1"),
        (lambda: build_index([[1]], "magic"), "no method named"),
        (lambda: build_index([[1]], "graph", trees=3), "no setting named"),
    ],
)
def test_bad_input_is_explained(run, words):
    with pytest.raises(StepglassError, match=words):
        run()


@every_method
def test_cancel(method):
    (points, queries), progress = clumps(500, 3), Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        build_index(points, method).query(queries, progress=progress)
    if method != "brute":
        with pytest.raises(Cancelled):
            build_index(points, method, progress=progress)


@pytest.mark.parametrize("k", [1, 7, 64, 400])
def test_a_sweep_in_small_steps_gives_the_plain_answers(k):
    random = np.random.default_rng(k)
    points = random.integers(12, size=(300, 2)).astype(float)  # many ties and duplicates
    points[:60] = 5  # a crowd, of which a small k wants few
    queries = np.stack(np.meshgrid(*[np.arange(-1, 13, 0.25)] * 2), -1).reshape(-1, 2)
    swept = SweptTree(points, TreeSettings(), Progress()).query(queries, k)
    np.testing.assert_array_equal(swept, build_index(points, "brute").query(queries, k))


def test_queries_may_be_a_table_that_iterates_over_its_column_names():
    class Frame(dict):  # as in pandas
        def __array__(self, dtype=None, copy=None):
            return np.column_stack(list(self.values()))

    ids, _ = build_index([[0, 0], [5, 5]]).query(Frame(x=[4, 1, 6], y=[4, 0, 6]), k=1)
    assert ids.tolist() == [[1], [0], [1]]
