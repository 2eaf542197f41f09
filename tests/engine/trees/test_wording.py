import re

import numpy as np
import polars as pl
import pytest

from engine.trees.growing import grow
from engine.trees.walking import rows_at
from engine.trees.wording import answer, conditions, contents, question


def rule(tree, node):
    return [str(each) for each in conditions(tree, node)]


@pytest.mark.parametrize(
    ("below", "above", "shown"),
    [
        (1.9, 3.0, "2.45"),
        (0.1, 0.2, "0.15"),
        (0.123456, 0.198765, "0.161"),
        (1.0000001, 1.0000004, "1.0000003"),
        (20000.0, 30001.0, "25,000"),
        (1e300, 3e300, "2e+300"),
    ],
)
def test_a_threshold_is_short_and_still_separates(below, above, shown):
    tree = grow(pl.DataFrame({"x": [below, above], "y": ["a", "b"]}), "y")
    assert below <= float(question(tree, 0).split()[-1].replace(",", "")) < above
    assert len(question(tree, 0)) == len(f"x ≤ {shown}")


def test_bounds_on_one_column_are_merged():
    tree = grow(pl.DataFrame({"{age}": [20, 20, 40, 50], "y": list("aabc")}), "y")
    assert rule(tree, 0) == []
    assert rule(tree, 3) == ["{age} is above 30 and at most 45"]
    assert answer(tree, 3) == "b"
    assert str(contents(tree, 2)) == "2 rows: b (1), c (1)"


def test_a_number_has_a_mean_and_a_spread():
    tree = grow(pl.DataFrame({"x": [3, 7], "y": [1.5, 4.5]}), "y")
    assert str(contents(tree, 0)) == "2 rows: mean 3, standard deviation 1.5"


def test_a_split_that_only_sets_gaps_apart():
    tree = grow(pl.DataFrame({"x": [1, 2, None, None], "y": list("aabb")}), "y")
    assert [question(tree, 0), *rule(tree, 2)] == ["x is known", "x is missing"]


def test_long_lists_of_labels_are_cut():
    labels = [f"k{n:02}" for n in range(80)] * 2
    tree = grow(pl.DataFrame({"c": labels, "y": [each < "k40" for each in labels]}), "y")
    assert re.fullmatch(r"c: k.0, k.1, k.2 and 37 more", question(tree, 0))


def holds(condition, row):
    value = row[condition[0]]
    if value is None:
        return "missing" in condition
    if isinstance(value, str):
        return value in condition or "known" in condition
    low, high = (re.search(rf"{words} ([-\d.]+)", condition) for words in ("above", "at most"))
    within = (not low or value > float(low[1])) and (not high or value <= float(high[1]))
    return within and condition != f"{condition[0]} is missing"


@pytest.mark.parametrize("gaps", ["learn", "both"])
def test_a_rule_holds_for_exactly_the_rows_that_reach_its_node(gaps):
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "u": random.integers(0, 30, 80) / 10,
            "v": pl.Series(random.normal(size=80)).scatter(range(0, 80, 5), None),
            "w": pl.Series(random.choice(list("ABCDE"), 80)).scatter(range(0, 80, 7), None),
            "y": random.choice(["p", "q"], 80),
        }
    )
    tree, rows = grow(frame, "y", gaps=gaps), frame.to_dicts()
    for node in range(len(tree)):
        words = rule(tree, node)
        told = [n for n, row in enumerate(rows) if all(holds(each, row) for each in words)]
        assert told == rows_at(tree, node, np.arange(80))[0].tolist(), words
        assert not any(each[0] == "u" and "missing" in each for each in words)
