from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.trees.exporting import export_tree
from engine.trees.growing import grow
from engine.trees.wording import conditions

NAME = 'a<b>"\\N&lt;\n\x00'


@pytest.fixture
def exported(tmp_path):
    def export(tree, suffix, closed=None):
        export_tree(tree, closed, tmp_path / f"tree{suffix}")
        return (tmp_path / f"tree{suffix}").read_text(encoding="utf-8")

    return export


@pytest.fixture
def tree():
    return grow(pl.DataFrame({NAME: [2, 2, 4, 6], "y": ["<i>", "<i>", "b", "c"]}), "y")


def test_names_stay_text_in_svg(tree, exported):
    texts = [each.text for each in ElementTree.fromstring(exported(tree, ".svg")).iter()]
    assert {'a<b>"\\N&lt;↵  ≤ 3', "<i>", "yes", "no"} <= set(texts)


def test_names_stay_text_in_dot(tree, exported):
    text = exported(tree, ".dot")
    assert r'0 [label="a<b>\"\\N&amp;lt;↵  ≤ 3\n4 rows: <i> (2), b (1), c (1)"];' in text
    assert text.count(" -> ") == 4


def test_rules_are_those_of_the_pruned_tree(tree, exported):
    assert exported(tree, ".TXT", np.arange(5) == 2).splitlines()[-3:] == [
        "Rule 2",
        '  If a<b>"\\N&lt;↵  is above 3',
        "  then y is b (2 rows, 50.0% right).",
    ]


@pytest.mark.parametrize("suffix", [".svg", ".dot", ".txt"])
def test_a_single_leaf_that_predicts_a_number(suffix, exported):
    assert "2.5" in exported(grow(pl.DataFrame({"x": [3, 5], "y": [2.5, 2.5]}), "y"), suffix)


def test_a_tree_deeper_than_python_can_recurse(exported):
    tree = grow(pl.DataFrame({"x": np.arange(1100) + 0.5, "y": ["a", "b"] * 550}), "y")
    assert tree.depth.max() == 1099
    assert len(conditions(tree, len(tree) - 1)) == 1
    assert exported(tree, ".txt").count("Rule") == exported(tree, ".svg").count(">yes<") + 1 == 1100


def test_another_suffix_is_refused(tree, exported):
    with pytest.raises(StepglassError, match=r"\.svg, \.dot, \.txt"):
        exported(tree, ".png")
