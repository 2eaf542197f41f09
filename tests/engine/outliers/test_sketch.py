"""The pictures and the words of each step, and the comparison of methods."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import StepglassError
from engine.outliers import METHODS, compare_methods, find_outliers
from engine.outliers.contours import Field
from engine.outliers.lesson import METHOD_NAMES, explain_step, pseudocode, score_title
from engine.outliers.plane import within
from engine.outliers.sketch import Sketcher
from tests.engine.outliers.outlier_tables import TABLES, VARIANTS, line_and, normal, people, table
from tests.samples import seeded

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def sketches(found, *arguments):
    sketcher = Sketcher(found, *(arguments or [None] * 3))
    return sketcher, [sketcher.sketch(step, found.threshold) for step in range(len(sketcher.trace))]


def curve(sketch, role):
    return next(each.points for each in sketch.curves if each.role == role)


def check_every_step(found, *arguments):
    sketcher, drawn = sketches(found, *arguments)
    for step, sketch in zip(sketcher.trace.steps, drawn, strict=True):
        left, right, bottom, top = sketch.extent
        assert np.isfinite(sketch.extent).all() and left < right and bottom < top
        assert ((sketch.points >= [left, bottom]) & (sketch.points <= [right, top])).all()
        assert not any(np.isinf(each.points).any() for each in sketch.curves)
        assert sketch.shows_flags == (sketch is drawn[-1])
        lit, formula = explain_step(found, step, sketcher.row)
        assert lit and max(lit) < len(pseudocode(found)) and 2 <= len(formula) <= 3
        assert all(str(line) and "nan" not in str(line) for line in formula)
    return sketcher


@pytest.mark.parametrize(("method", "settings"), VARIANTS)
def test_every_step_has_a_picture_and_words(method, settings):
    found = find_outliers(people(), method, **settings)
    captions = [str(step.caption) for step in check_every_step(found).trace.steps]
    assert len(set(captions)) == len(captions)
    assert all(any(letter.isdigit() for letter in caption) for caption in captions)
    check_every_step(found, "town", "income", 25)
    assert check_every_step(find_outliers(people()[["weight"]], method, **settings)).up == "Row"
    lines = [str(text) for _, text in pseudocode(found)]
    assert 4 <= len(lines) <= 7 and max(map(len, lines)) <= 40
    assert len(str(METHOD_NAMES[method])) <= 26 and str(score_title(found))


@seeded(80)
@given(TABLES, st.sampled_from(VARIANTS), st.booleans())
def test_any_table_can_be_drawn_and_clipped(rows, variant, against_reference):
    frame, (method, settings) = table(rows), variant
    reference = frame[1:] if against_reference else None
    try:
        found = find_outliers(frame, method, reference=reference, **settings)
    except StepglassError:
        return
    check_every_step(found)
    clipped = found.clipped(
        np.arange(len(rows)), np.ones(frame.shape, bool)[:, : len(found.columns)]
    )
    assert not np.isinf(clipped).any()
    assert (np.isnan(clipped) == np.isnan(found.model.inputs.table.values)).all()


@pytest.mark.parametrize("method", ["automatic", "z_score", "mahalanobis", "gaussian_mixture"])
def test_the_cutoff_contour_lies_where_the_score_is_the_threshold(method):
    found = find_outliers(table(np.exp(normal(500, 2) / 2)), method)
    threshold = np.quantile(found.scores, 0.9)
    points = curve(Sketcher(found, None, None, None).sketch(-1, threshold), "cutoff")
    scores = found.score(table(points[~np.isnan(points[:, 0])]))
    assert scores == pytest.approx(threshold, rel=0.05)


@pytest.mark.parametrize(("method", "point"), [("z_score", (100, 6)), ("mahalanobis", (1, 5))])
def test_a_row_scored_without_itself_is_drawn_outside_the_cutoff(method, point):
    sketcher, drawn = sketches(find_outliers(line_and(point), method))
    assert (sketcher.across, sketcher.up) == ("x", "y")
    if method == "z_score":
        assert np.nanmax(curve(drawn[2], "cutoff")[:, 0]) < 20
    else:
        assert sketcher.inside(-1, curve(drawn[-1], "cutoff")).tolist() == [0, 1, 2, 3, 4]


def test_a_forest_dims_what_its_cuts_remove():
    sketcher, drawn = sketches(
        find_outliers(table(normal(100, 4)), "isolation_forest"), None, None, 4
    )
    for step, sketch in zip(sketcher.trace.steps[:20], drawn, strict=False):
        assert (~sketch.dimmed).sum() == step.caption.values["n"] and not sketch.dimmed[4]
        side = [sketch.across, sketch.up].index(step.shown["column"])
        assert (curve(sketch, "cut")[-2:, side] == step.shown["at"]).all()


def test_members_and_groups_are_marked():
    points = normal(400, 2) + np.repeat([[0, 0], [14, 14]], 200, axis=0)
    assert (
        sketches(find_outliers(table(points), "mahalanobis", robust=True))[1][1].dimmed.sum() == 100
    )
    groups = sketches(find_outliers(table(points), "gaussian_mixture", components=2))[1][-2].groups
    assert set(groups[:200]) == {1 - groups[-1]} and set(groups[200:]) == {groups[-1]}


def test_a_large_table_is_thinned_but_a_lasso_catches_every_row():
    values = normal(30_000, 2)
    values[5, 0], values[6, 1] = np.nan, np.inf
    found = find_outliers(table(values), "z_score")
    sketcher = Sketcher(found, "column_0", "no such column", 17)
    sketch = sketcher.sketch(-1, 3)
    assert len(sketch.rows) <= 5000 and (np.diff(sketch.rows) > 0).all()
    assert {17, *np.argsort(found.scores)[-1000:]} - {5} <= set(sketch.rows)
    assert sketch.points[sketch.rows == 6, 1] == sketch.extent[3]
    expected = np.flatnonzero((values > 0).all(axis=1) & (values.sum(axis=1) < 2))
    assert sketcher.inside(-1, [[0, 0], [2, 0], [0, 2]]).tolist() == expected.tolist()


def test_a_lasso_on_a_map_catches_the_points_drawn_in_it():
    found = find_outliers(table(normal(300, 4)), "kernel_density", projection="pca")
    sketcher, drawn = sketches(found)
    lasso = np.array([[0.0, 0], [2, 0], [0, 2]])
    assert drawn[-1].across == "Map 1"
    assert sketcher.inside(-1, lasso).tolist() == within(drawn[-1].points, lasso).tolist() != []


def test_contours_come_as_whole_lines():
    places = np.stack(np.meshgrid(*[np.linspace(-2, 2, 41)] * 2), axis=-1)
    field = Field(places, np.linalg.norm(places, axis=-1))
    ring = field.contour(1.05)
    assert np.linalg.norm(ring, axis=1) == pytest.approx(1.05, abs=0.01)
    assert (ring[0] == ring[-1]).all()
    assert np.isnan(field.contour(2.5)[:, 0]).sum() == 3  # an arc in each corner
    assert field.contour(9).shape == (0, 2)


def test_methods_side_by_side():
    compared = compare_methods(people(), seed=1)
    flags = np.array([find_outliers(people(), method, seed=1).flags for method in METHODS], int)
    assert (compared.votes == flags.sum(axis=0)).all() and (
        compared.overlap == flags @ flags.T
    ).all()
    assert compared.rows[:2].tolist() == [3, 7] and len(compared.rows) == flags.any(axis=0).sum()
    assert len({id(each.model.inputs.table) for each in compared.results.values()}) == 1


def test_a_method_that_does_not_suit_the_table_is_skipped():
    compared = compare_methods(pl.DataFrame({"town": ["Leeds", "York"] * 10}))
    assert list(compared.skipped) == ["z_score", "robust_z_score", "iqr"]
    assert compared.overlap.shape == (5, 5)
