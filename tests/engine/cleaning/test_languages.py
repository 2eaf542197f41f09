"""What programs read is the same in every language, and typed numbers may have either mark."""

import numpy as np
import polars as pl
import pytest

from engine.cleaning import FillGaps, FillRule, Recipe
from engine.cleaning.actions import hand_edit
from engine.cleaning.display import Display, looks_of
from engine.cleaning.exporting import export
from engine.cleaning.recipe import load_recipe, replay, save_recipe
from engine.cleaning.rules import OutlierRule
from engine.core.language import speaking
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.imputation import impute
from engine.tables import read_table
from engine.trees import grow
from engine.trees.lessons.rows import row_texts, texts_as_meant, typed_values
from engine.trees.predicting import predict_table
from engine.trees.wording import question

# The second column has no name, and the third has a gap.
POINTS = Source(
    "points.csv", b"size,,kind\n1.125,2.5,a\n2.25,3.5,\n3.5,4.5,b\n4.75,5.5,b\n0.5,6.5,a\n"
)
COMMAS = Source("commas.csv", POINTS.content.replace(b",", b";").replace(b".", b","))


def typed(source, column, text):
    table = read_table(source)
    name = table.frame.columns[column]
    return hand_edit(table, {name: np.array([0])}, "edit", text, OutlierRule(), Progress())


def test_a_recipe_and_its_export_are_the_same_in_both_languages(tmp_path):
    for code in ("en", "ru"):
        with speaking(code):
            actions = typed(POINTS, 1, "7,25"), FillGaps(rule=FillRule(method="constant"))
            save_recipe(Recipe(actions=actions), tmp_path / f"{code}.recipe")
    for code, other in (("en", "ru"), ("ru", "en")):
        with speaking(code):
            sheet = replay(load_recipe(tmp_path / f"{other}.recipe"), POINTS)
            export(sheet, tmp_path / f"{code}.csv")
        assert sheet.live["Column 2"][0] == 7.25 and sheet.live["kind"][1] == "missing"
    for suffix in ("recipe", "csv"):
        english, russian = (tmp_path / f"{code}.{suffix}" for code in ("en", "ru"))
        assert english.read_bytes() == russian.read_bytes()


@pytest.mark.parametrize("source", [POINTS, COMMAS], ids=["points", "commas"])
@pytest.mark.parametrize("text", ["1,375", "1.375", "1,3750"])
def test_a_number_typed_in_russian_replays_as_meant(source, text):
    with speaking("ru"):
        recipe = Recipe(actions=(typed(source, 0, text),))
    assert replay(recipe, source).live["size"][0] == 1.375


def test_a_label_that_looks_like_a_number_stays_as_typed():
    with speaking("ru"):
        assert typed(POINTS, 2, "1,375").text == "1,375"


@pytest.mark.parametrize(("text", "filled"), [("2,5", 2.5), ("2.5", 2.5), ("1,000", None)])
def test_a_constant_takes_either_mark_unless_it_is_doubtful(text, filled):
    frame = pl.DataFrame({"x": [1.5, None, 3.5]})
    assert impute(frame, "constant", value=text).frame["x"][1] == filled


def test_the_grid_spells_numbers_by_the_language():
    sheet = replay(Recipe(), POINTS)
    with speaking("ru"):
        assert Display(sheet, looks_of(sheet.table)).cells("size", np.array([0])) == [("1,125", "")]


def test_a_tree_speaks_russian_and_predicts_the_same(tmp_path):
    tree = grow(read_table(POINTS).frame, target="kind")
    with speaking("ru"):
        assert question(tree, 0) == "size ≤ 2,3125"
        texts = texts_as_meant(tree.problem, row_texts(tree.problem, 0))
        predict_table(tree, None, POINTS, tmp_path / "ru.csv")
    predict_table(tree, None, POINTS, tmp_path / "en.csv")
    assert typed_values(tree.problem, texts).tolist() == [1.125, 2.5]
    assert (tmp_path / "ru.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()
