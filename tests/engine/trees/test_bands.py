from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from engine.core.progress import Progress
from engine.trees.bands import transform_bands
from engine.trees.growing import grow, grow_rows
from engine.trees.parameters import GrowParameters
from engine.trees.problem import pose
from engine.trees.transforms import TRANSFORMS, fit_transform
from engine.trees.walking import predict


def test_squaring_moves_the_threshold_to_the_root_of_six_and_a_half():
    frame = pl.DataFrame({"x": [1.0, 2, 3, 4, 2.52, 2.6], "y": [*"aabb", None, None]})
    bands = transform_bands(grow(frame, "y"), "square", 0)
    assert np.ravel([bands.below, bands.above, bands.old]).tolist() == [2, 3, 2.5]
    assert bands.new == pytest.approx([6.5**0.5])
    assert np.ravel([bands.below_transformed, bands.above_transformed]) == pytest.approx([4, 9])
    assert bands.changed_rows(np.arange(6)).tolist() == [4]


@pytest.mark.parametrize("gaps", ["learn", "both"])
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_it_equals_growing_on_transformed_values(transform, gaps):
    random = np.random.default_rng(1)
    frame = pl.DataFrame(
        {
            "u": pl.Series(random.normal(size=2000)).scatter(range(0, 2000, 9), None),
            "v": random.lognormal(5, 1, 2000),
            "w": random.choice(list("ABC"), 2000),
            "y": random.choice(list("pqr"), 2000),
        }
    )
    problem, train, settings = pose(frame, "y"), np.arange(120), GrowParameters(gaps=gaps)
    raw = problem.inputs.values
    bent = raw.copy(order="F")
    for column in (0, 1):
        bent[:, column] = fit_transform(transform, "", raw[train, column]).apply(raw[:, column])
    other = replace(problem, inputs=replace(problem.inputs, values=bent))
    tree, truth = (grow_rows(each, train, settings, Progress()) for each in (problem, other))
    bands = transform_bands(tree, transform)
    assert predict(bands.tree, raw) == pytest.approx(predict(truth, bent))
    assert bool(len(bands.changed_rows(np.arange(2000)))) == (transform != "linear")
    assert not len(bands.changed_rows(train[~np.isnan(raw[train, 0])]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_any_column_is_safe(transform):
    values = [-np.inf, -1.7e308, -5.0, 0.0, 1e-300, 2e-300, 1.0, 1 + 2**-52, 1e200, 1.7e308, np.inf]
    tree = grow(pl.DataFrame({"x": values, "y": list("abababababa")}), "y")
    bands = transform_bands(tree, transform)
    assert ((bands.below <= bands.new) & (bands.new < bands.above)).all()
    assert np.isfinite([bands.below_transformed, bands.above_transformed]).all()
    assert not len(bands.changed_rows(tree.rows))
    assert "“x”" in str(bands.notes[0])


def test_only_visible_splits_on_the_chosen_column_are_listed():
    frame = pl.DataFrame({"u": [2, 2, 4, 4], "v": [2, 4, 2, 4], "y": list("abcd")})
    tree = grow(frame, "y")
    assert transform_bands(tree, "cube", 1).nodes.tolist() == [1, 2]
    assert transform_bands(tree, "cube", None, np.arange(7) == 1).nodes.tolist() == [0, 2]
