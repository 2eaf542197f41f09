"""The five distances against SciPy, scikit-learn and their textbook forms; and their lessons."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import nan_euclidean_distances

from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.distances.edits import levenshtein, pack_letters
from engine.distances.measures import cosine, hamming, minkowski
from engine.distances.word_sets import jaccard, pack_words, words_in
from engine.neighbours.metrics.edits import EditLesson
from engine.neighbours.metrics.examples import Examples, Measure
from engine.neighbours.metrics.explaining import explain
from engine.neighbours.metrics.geometry import CosineLesson, MinkowskiLesson, unit_ball
from engine.neighbours.metrics.overlaps import HammingLesson, JaccardLesson

POWERS = (0.1, 0.5, 0.73, 1, 1.5, 1.7, 2, 3, 16.5, 40, math.inf)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def texts(random, count, longest, alphabet="abcя😀"):
    sizes = random.integers(longest + 1, size=count)
    return ["".join(random.choice(list(alphabet), size)) for size in sizes]


def naive_edits(first, second):
    above = list(range(len(second) + 1))
    for i, old in enumerate(first, 1):
        row = [i]
        for j, new in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (old != new)))
        above = row
    return above[-1]


@pytest.mark.parametrize("p", POWERS)
def test_minkowski_equals_scipy(random, p):
    for columns in (1, 4, 7):
        rows = random.normal(size=(305, columns)) * 10 ** random.uniform(-4, 4, (305, columns))
        expected = cdist(rows[:5], rows, "minkowski", p=p)
        assert_allclose(minkowski(rows[:5], rows, p), expected, rtol=1e-12)


@pytest.mark.parametrize("p", POWERS)
def test_gaps_scale_the_sum(random, p):
    rows = np.where(random.random((30, 5)) < 0.5, np.nan, random.normal(size=(30, 5)))
    found = minkowski(rows, rows, p)
    for (i, j), distance in np.ndenumerate(found):
        known = [gap for gap in abs(rows[i] - rows[j]) if not np.isnan(gap)]
        expected = np.linalg.norm(known, p) * (5 / len(known)) ** (1 / p) if known else math.inf
        assert distance == pytest.approx(expected)
    assert np.isinf(found).any()
    if p == 2:
        expected = np.nan_to_num(nan_euclidean_distances(rows), nan=np.inf)
        assert_allclose(found, expected, atol=1e-7)


def test_a_large_power_neither_overflows_nor_vanishes():
    assert_allclose(minkowski([[0, 0]], [[3e5, 4e5], [3e-5, 4e-5]], 1000), [[4e5, 4e-5]])


@pytest.mark.parametrize("p", POWERS)
def test_the_triangle_inequality_holds_just_from_1_up(random, p):
    points = random.normal(size=(25, 3))
    d = minkowski(points, points, p)
    assert_array_equal(d, d.T)
    assert (d[:, None] <= (d[:, :, None] + d) * (1 + 1e-12)).all() == (p >= 1)
    assert MinkowskiLesson([(0, 0), (1, 1), (1, 0)], p).triangle.broken == (p < 1)
    assert_allclose(np.linalg.norm(unit_ball(p), p, axis=1), 1)


def test_cosine(random):
    rows = random.normal(size=(40, 6))
    expected = cdist(rows, rows, "cosine")
    assert_allclose(cosine(rows, rows * 1e200, False), expected, atol=1e-14)
    assert_allclose(cosine(rows, rows, True), np.arccos(1 - expected), atol=1e-7)
    assert not cosine(rows, rows, True).diagonal().any()
    odd = [[0, 0], [np.nan, 0], [2, np.nan], [-1, 0]]
    assert cosine(odd, odd, False).tolist() == [[0, 0, 1, 1]] * 2 + [[1, 1, 0, 2], [1, 1, 2, 0]]
    assert_allclose(cosine(odd[2:3], odd, True), [[math.pi / 2, math.pi / 2, 0, math.pi]])


def test_hamming(random):
    codes = random.integers(3, size=(300, 7))
    assert_allclose(hamming(codes[:9], codes), cdist(codes[:9], codes, "hamming"))
    assert hamming([[-1, 1]], [[-1, 1], [0, 1], [0, -1]]).tolist() == [[0.5, 0.5, 1]]


def test_jaccard(random):
    sets = random.random((60, 8)) < 0.25
    sentences = [", ".join(f"Word{n} WORD{n}" for n in np.flatnonzero(each)) for each in sets]
    found = jaccard(pack_words(sentences[:20]), pack_words(sentences[::-1]))
    assert_allclose(found, cdist(sets[:20], sets[::-1], "jaccard"))
    assert jaccard(pack_words([""]), pack_words([None, "?!", "a"])).tolist() == [[0, 0, 1]]
    assert words_in("Straße—STRASSE, «हिन्दी»") == ["strasse", "हिन्दी"]


@pytest.mark.parametrize(("queries", "points", "longest"), [(3, 600, 6), (14, 9, 70), (1, 2, 300)])
def test_levenshtein_equals_the_textbook(random, queries, points, longest):
    first, second = texts(random, queries, longest), texts(random, points, longest, "abя😀z")
    expected = [[naive_edits(a, b) for b in second] for a in first]
    assert_array_equal(levenshtein(pack_letters(first), pack_letters(second)), expected)


def test_levenshtein_carries_across_blocks():
    words = ["a" * n + end for n in (0, 15, 16, 17, 32, 33) for end in ("", "b")]
    expected = [[naive_edits(a, b) for b in words] for a in words]
    assert_array_equal(levenshtein(pack_letters(words), pack_letters(words)), expected)


@pytest.mark.parametrize("which", [slice(1, None, 2), [3, 0, 3], [], [True, False, True, True]])
def test_rows_of_a_pack(which):
    words = np.array(["ab", "", "cde", "f"])
    taken, expected = pack_letters(words).rows(which), pack_letters(words[which])
    assert [each.tolist() for each in taken] == [each.tolist() for each in expected]


def test_nothing_to_measure_and_wrong_input():
    for measure in (lambda a, b: minkowski(a, b, 3), cosine, hamming):
        assert measure(np.ones((0, 2)), np.ones((3, 2))).shape == (0, 3)
        assert measure(np.ones((3, 2)), np.ones((0, 2))).shape == (3, 0)
        with pytest.raises(StepglassError, match="same columns"):
            measure([[1]], [[1, 2]])
    for measure, pack in ((jaccard, pack_words), (levenshtein, pack_letters)):
        assert measure(pack("ab"), pack([])).shape == (2, 0)
        assert measure(pack([]), pack("ab")).shape == (0, 2)
    for p in (0, -1, math.nan):
        with pytest.raises(StepglassError, match="above 0"):
            minkowski([[1]], [[1]], p)


def test_the_shown_table_is_the_fast_distance_and_its_edits_work(random):
    for first, second in zip(texts(random, 40, 24), texts(random, 40, 24), strict=True):
        lesson = EditLesson(first, second)
        starts = ([word[:n] for n in range(len(word) + 1)] for word in (first, second))
        assert_array_equal(lesson.table, levenshtein(*map(pack_letters, starts)))
        moves = lesson.path[::-1]
        assert ("".join(m.old for m in moves), "".join(m.new for m in moves)) == (first, second)
        assert sum(move.cost for move in moves) == lesson.distance


def test_worked_examples():
    last = EditLesson("kitten", "sitting")
    assert [str(line) for line in last.frame(len(last) - 1).formula] == [
        "d = D[6, 7] = 3",
        "replace “k” with “s”",
        "replace “e” with “i”",
        "insert “g”",
    ]
    assert JaccardLesson("a b c", "B c d").distance == 0.5
    assert HammingLesson("a, b, , d", "a,c,").differs == [False, True, True, True]
    assert CosineLesson([(1, 0), (0, 2)], as_angle=False).triangle.broken
    assert not CosineLesson([(1, 0), (0, 2)], as_angle=True).triangle.broken
    with pytest.raises(StepglassError, match="13 values"):
        HammingLesson("," * 12, "")


@pytest.mark.parametrize(
    ("method", "settings", "example"),
    [
        *((name, {}, example) for name, example in Examples()),
        *(("minkowski", {"p": p}, ((-10, 0), (10, 0.1), (0, 0))) for p in (0.1, 1000, None)),
        ("minkowski", {"p": 0.5}, ((1, 1),) * 3),
        *(("cosine", {}, (a, (0, 0))) for a in ((0, 0), (1, 1))),
        ("cosine", {"given_as": "angle"}, ((1, 0), (-1, 0))),
        *(
            (name, {}, example)
            for name in ("jaccard", "levenshtein", "hamming")
            for example in (("", ""), ("{a}", ""), ("", "<b>"))
        ),
    ],
)
def test_every_step_has_its_own_words(method, settings, example):
    lesson = explain(Measure(method=method, settings=settings), example, Progress())
    frames = [lesson.frame(step) for step in range(len(lesson))]
    assert len({str(frame.caption) for frame in frames}) == len(frames)
    for frame in frames:
        assert max(frame.lines) < len(lesson.pseudocode)
        assert not {"nan", "inf"} & set(
            words_in(" ".join(map(str, [frame.caption, *frame.formula])))
        )
