"""The Predict, Validate, Overfit and Columns pages, by mouse and keys."""

import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.shell import dialogs
from tests.app.user import CTRL, PLAIN, SHIFT, lines, pixels
from tests.samples import ROOT

OWN_PAGES = "predict", "validate", "overfit", "columns"


@pytest.fixture
def near(user):
    user.go_to("neighbours")
    return user


def setting(user, name, choice):
    user.choose(user.bench.forms[user.page.settings_field].fields[name].box, choice)


def test_dragging_the_query_changing_k_and_painting(near):
    user, page = near, near.page
    plane = page.plane.scatter
    user.drag(plane, plane.to_widget(5, 5), plane.to_widget(3.5, 8.5))
    assert user.caption == "A wins with 100% of the weight of 7 neighbours."
    user.click(plane, plane.to_widget(6.5, 1.5))
    assert lines(page.tally) == ["B  100%"]
    user.key("Up", SHIFT)
    assert user.bench.selection.query[1] == pytest.approx(1.7, abs=0.05)
    regions = pixels(plane)
    user.type_setting("k", "1")
    assert page.neighbours.count == 1
    assert (pixels(plane) != regions).any()
    setting(user, "weights", "1 / (d + β)")
    user.click_item(page.neighbours, 0)
    assert "+ 0.1)" in page.why.formula.text()
    user.click(page.plane.brush)
    user.click(plane, plane.to_widget(6.5, 1.7))
    assert "row 301" in user.caption
    assert "says A" in user.caption
    user.key("Z", CTRL)
    assert "says B" in user.caption


def test_a_table_without_scaling_a_row_of_its_own_and_a_new_table(near, tmp_path):
    user, page, penguins = near, near.page, ROOT / "resources/samples/penguins.csv"
    user.choose(user.bench.input_panel.sources, "Sample: penguins")
    user.choose(user.bench.input_panel.target, "species")
    setting(user, "scaling", "None")
    assert "“body_mass_g” alone makes 100.0%" in page.why.formula.text()
    plane = page.plane.scatter
    QTest.mouseClick(
        plane, Qt.MouseButton.RightButton, PLAIN, plane.to_widget(*plane.points[0]).toPoint()
    )
    assert "left out, says Adelie" in page.why.formula.text()
    QTest.keyClicks(page.query.fields["island"], "x")
    assert "has a new label, unlike any of “Biscoe”" in page.why.formula.text()
    user.will_answer(penguins, tmp_path / "new.csv")
    user.menu(user.bench.panels.export_menu, "Predict a new table with the Predict page’s model…")
    assert pl.read_csv(tmp_path / "new.csv", infer_schema=False)["Predicted species"][0] == "Adelie"

    user.choose(user.bench.input_panel.sources, "Sample: typos")
    field = page.query.fields["Typed"]
    field.selectAll()
    QTest.keyClicks(field, "kolumn")
    assert user.caption.startswith("column wins")


def test_a_table_with_the_wrong_columns_is_refused_before_asking_where_to_save(near, monkeypatch):
    asked = []
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda *arguments: asked.append(arguments))
    near.will_answer(ROOT / "resources/samples/sales.csv")
    near.press_button("Predict a new table…")
    assert "The model needs “x”, “y”" in near.banner
    assert not asked


def test_the_brush_and_the_pairing_come_back_with_a_saved_state(near):
    user, bench, plane = near, near.bench, near.page.plane
    user.click(plane.brush)
    painting = bench.state()
    user.go_to("neighbours", "bend")
    user.choose(user.page.clicks, "Pair as dissimilar")
    pairing = bench.state()
    bench.restore()
    user.settle()
    assert not plane.brush.isChecked()
    bench.restore(painting)
    user.settle()
    assert (plane.brush.isChecked(), plane.title.text()) == (True, "Drag to paint")
    for state, mode in ((painting, "Click to inspect"), (pairing, "Pair as dissimilar")):
        bench.restore(state.changed(page="bend"))
        user.settle()
        assert user.page.clicks.currentText() == mode


def test_validation_shows_what_flatters(near):
    user, sources = near, near.bench.input_panel.sources
    user.go_to("neighbours", "validate")
    page = user.page
    user.choose(sources, "Sample: daily sales")
    assert "A random split would claim" in page.why.formula.text()
    user.click(page.stripes.plot, page.stripes.plot.to_widget(100, 2))
    assert user.caption.startswith("Fold 2 of 5 learns from 94 rows")
    user.choose(sources, "Sample: 10 in 1,000")
    user.key("End")
    assert "ignoring the rare rows already gives 99.0%" in page.why.formula.text()
    assert page.confusion.counts.sum(axis=1).tolist() == [10, 990]
    assert "undefined: no row was called positive" in page.scores.reasons.text()
    user.key("Left")
    assert "harmonic mean stays near the worse, at 2.0%" in page.why.formula.text()
    setting(user, "split", "By group")
    assert "Choose the column" in user.banner
    assert user.window.width() == 1280
    user.choose(page.split_by.chooser, "Shake")
    assert user.banner == ""


def test_choosing_k_a_degree_and_columns(near):
    user = near
    user.go_to("neighbours", "overfit")
    assert "untouched rows" in user.caption
    user.click(user.page.scrub, user.page.scrub.to_widget(1, 5))
    assert user.caption.startswith("k = 1: the error is 0.0% on its own rows")
    user.press_button("Use k = 1 for predicting")
    assert user.bench.document.model.k == 1
    user.key("Z", CTRL)
    setting(user, "model", "Polynomial")
    user.click(user.page.scrub, user.page.scrub.to_widget(1, 1))
    assert "underfitting" in user.page.why.formula.text()
    user.click(user.page.scrub, user.page.scrub.to_widget(12, 1))
    assert "overfitting" in user.page.why.formula.text()

    user.go_to("neighbours", "columns")
    steps = user.page.result.steps
    assert steps[-1].error > 4 * steps[0].error
    for method in ("Add the best", "Drop the worst", "Try all subsets"):
        setting(user, "method", method)
        assert {"x", "y"} <= set(user.page.result.closing.names)
    setting(user, "method", "Most correlated")
    assert [line[0] for line in lines(user.page.entries)[:2]] == ["y", "x"]
    user.choose(user.bench.input_panel.sources, "Sample: penguins")
    for method in ("Drop lookalikes", "PCA"):
        setting(user, "method", method)
        assert "untouched rows" in user.caption
    user.press_button("Use these for predicting")
    assert user.bench.document.model.reduce == "pca"


@pytest.mark.parametrize(
    "text",
    [
        "a,y\n1,p\n",
        "a,b,y\n1,,p\n,2,q\n,,p\n3,3,\n1,1,q\n",
        "<b>c</b>,y\n" + "u,1.5\nv,2.5\n,7.1\n" * 4,
        "a,b,y\n" + "1,1,p\n" * 9,
    ],
    ids=["one row", "gaps", "labels only", "constant"],
)
def test_every_page_copes_with_an_awkward_table(near, text, tmp_path):
    (tmp_path / "odd.csv").write_text(text)
    near.drop(tmp_path / "odd.csv")
    assert near.banner == ""
    for page in OWN_PAGES:
        near.go_to("neighbours", page)
        near.key("Home")
        near.key("End")
        assert near.caption or "more rows" in near.banner


def test_undo_turns_to_the_page_that_it_changes(near):
    near.type_setting("k", "3")
    near.go_to("neighbours", "distances")
    near.key("Z", CTRL)
    assert near.page.name == "predict" and near.page.neighbours.count == 7
    near.go_to("neighbours", "validate")
    near.key("Y", CTRL)  # this page uses k too, and shows the change itself
    assert near.page.name == "validate" and "k = 3" in near.page.borrowed.text()
