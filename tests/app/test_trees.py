"""The Trees tab, with mouse and keys."""

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from tests.app.user import CTRL, LEFT, PLAIN, lines


@pytest.fixture
def trees(user):
    user.go_to("trees")
    return user


def leaves(view):
    tree, scene = view.scene.tree, view.scene
    return int((view.shown & (scene.closed | (tree.left < 0))).sum())


def click_node(user, node):
    user.page.tree.repaint()
    user.click(user.page.tree, user.page.tree.place_of(node))


def written(tmp_path, frame, name="t.csv"):
    frame.write_csv(tmp_path / name)
    return tmp_path / name


def test_it_opens_on_the_chosen_tree_with_an_honest_score(trees):
    page, grown = trees.page, trees.page.study.grown
    test = grown.parts.test
    assert not np.intersect1d(test, np.append(grown.tree.rows, grown.parts.validation)).size
    wrong = (
        grown.tree.predict(grown.frame[test], page.scene.closed) != grown.frame["sex"][test]
    ).mean()
    assert trees.caption.startswith("Chosen") and f"{wrong:.1%}" in trees.caption
    assert f"{leaves(page.tree)} leaves" in trees.caption


def test_the_error_chart_can_be_turned_before_there_is_a_result(trees):
    page = type(trees.page)(trees.bench)
    page.against.activated.emit(1)
    page.deleteLater()
    assert not trees.mishaps


def test_branches_fold_and_the_other_nodes_stay_in_place(trees):
    view = trees.page.tree
    trees.key("Home")
    places, counts = [view.place_of(node) for node in range(3)], [leaves(view)]
    assert all(
        view.rect().contains(view.place_of(node).toPoint()) for node in range(len(view.shown))
    )
    weakest = view.scene.lit
    trees.key("Right")
    assert view.scene.closed[weakest] and leaves(view) < counts[0]
    assert [view.place_of(node) for node in range(3)] == places
    chart = trees.page.errors
    trees.click(chart, chart.to_widget(0, 20))
    assert leaves(view) == 1
    assert np.count_nonzero(trees.page.quality.confusion.counts.sum(axis=0)) == 1


def test_a_node_tells_its_rule_rows_and_ratio_and_is_cut_and_restored(trees):
    view, card = trees.page.tree, trees.page.card
    before = leaves(view)
    click_node(trees, 2)
    assert "body_mass_g" in card.rule.text() and "node’s ratio" in card.text.text()
    assert card.rows.count == view.scene.tree.weight[2]
    trees.press_button("Cut")
    assert leaves(view) < before and "your own cuts" in trees.caption
    trees.press_button("Restore")
    assert leaves(view) == before and trees.caption.startswith("Chosen")
    trees.key("Z", CTRL)
    assert leaves(view) < before


def test_a_typed_row_forks_at_its_gap(trees):
    trees.go_to("trees", "grow")
    trees.press_button("More")
    trees.choose(trees.bench.forms["growth"].fields["gaps"].box, "Goes both ways")
    trees.press_button("Type a row…")
    card = trees.page.card
    assert "The tree answers" in card.journey.text() and "body_mass_g ≤" in card.journey.text()
    box = card.fields["body_mass_g"]
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Delete)
    assert "forks at its gaps" in card.journey.text()
    trees.close_popup()


def test_growing_shows_the_gain_that_the_split_then_has(trees):
    trees.go_to("trees", "grow")
    trees.key("Home")
    trees.key("Right")
    assert leaves(trees.page.tree) == 1
    gain, name = trees.page.column.currentText().split()
    trees.key("Right")
    assert leaves(trees.page.tree) == 2 and name in trees.caption and gain in trees.caption


def test_reduced_error_removes_what_no_validation_row_reaches(trees):
    trees.go_to("trees", "reduced")
    view = trees.page.tree
    trees.key("Home")
    unreached, inner = view.scene.unreached, view.scene.tree.left >= 0
    assert (unreached & inner).any()
    trees.key("End")
    assert not (view.shown & unreached & inner & ~view.scene.closed).any()
    final = leaves(view)
    trees.go_to("trees", "versus")
    assert leaves(trees.page.other) == final and "Test error" in trees.caption


def test_squaring_moves_the_threshold(trees):
    trees.go_to("trees", "transforms")
    trees.press_button("Try it on 1, 2 and 3, 4")
    trees.key("Home")
    trees.key("Right")
    assert "moves from 2.5 to 2.55" in trees.caption
    trees.key("End")
    assert "such as 2.52" in trees.caption
    assert trees.page.band.plot.layers[0].edges == pytest.approx([2.5, 6.5**0.5])


def test_a_stroke_paints_points_and_undoes_as_one(trees):
    panel = trees.bench.input_panel
    trees.choose(panel.sources, "Paint my own points")
    trees.choose(panel.brush, "Class C")
    plane = trees.page.regions.scatter
    assert plane.height() > trees.page.errors.height() and plane.width() > 300
    trees.drag(plane, plane.to_widget(1, 9), plane.to_widget(9, 9))
    painted = trees.bench.document.points[12:]
    assert len(painted) >= 5 and all(abs(y - 9) < 0.1 and label == 2 for _, y, label in painted)
    assert "C" in trees.page.study.grown.problem.classes
    trees.choose(panel.sources, "Sample: penguins")
    trees.choose(panel.sources, "My points")
    assert trees.bench.document.points[12:] == painted
    for _ in range(3):
        trees.key("Z", CTRL)
    assert len(trees.bench.document.points) == 12
    trees.go_to("trees", "reduced")
    assert trees.page.regions.isVisible() and not trees.banner


def test_a_noisy_curve_has_residuals_on_every_page(trees):
    trees.choose(trees.bench.input_panel.sources, "A noisy curve")
    assert trees.page.quality.residuals.isVisible()
    for kind in trees.bench.page_types:
        trees.go_to("trees", kind.name)
        assert trees.caption and not trees.banner


def test_the_cleaned_table_comes_over_in_one_click(tables):
    tables.press_button("Fix all")
    tables.press_button("Grow a tree on it")
    tables.wait_for(lambda: tables.window.tab_name == "trees")
    tables.settle()
    grown = tables.page.study.grown
    assert grown.frame["Height"].max() < 250 and "Card" not in grown.problem.inputs.names
    tables.choose(tables.bench.input_panel.target, "Waist")
    quality = tables.page.quality
    tables.click(quality.tabs, quality.tabs.tabRect(1).center())
    assert lines(quality.importance)[0].startswith("Weight")


def test_a_new_table_is_predicted_with_the_tree_on_show(trees, tmp_path):
    trees.key("End")
    new = written(tmp_path, trees.page.study.grown.frame.drop("sex").head(9))
    trees.will_answer(new, out := tmp_path / "out.csv")
    trees.menu(trees.bench.panels.export_menu, "Predict a new table with this tree…")
    trees.wait_for(out.exists)
    predicted = pl.read_csv(out)
    assert predicted.height == 9 and predicted.to_series(7).n_unique() == 1


def test_a_large_tree_zooms_collapses_and_follows_its_minimap(trees, tmp_path):
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "a<b>": random.random(4000),
            "c": random.random(4000),
            "k": random.choice(["x", "y"], 4000),
        }
    )
    trees.drop(written(tmp_path, frame))
    trees.key("Home")
    view = trees.page.tree
    assert view.shown.sum() > 1000
    for _ in range(6):
        trees.click(
            next(
                each
                for each in trees.page.findChildren(QToolButton)
                if "Zoom in" in each.accessibleName()
            )
        )
    assert (
        sum(view.rect().contains(view.place_of(node).toPoint()) for node in range(len(view.shown)))
        > 5
    )
    before = view.place_of(0)
    trees.click(view, view.minimap.box.bottomRight() - QPointF(3, 3))
    assert view.place_of(0).x() < before.x() and view.place_of(0).y() < before.y()
    view.fit_what_is_left()
    view.repaint()
    QTest.mouseDClick(view, LEFT, PLAIN, view.place_of(0).toPoint() + QPoint(1, 1))
    assert view.shown.sum() == 1 and not trees.bench.document.cuts


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"a": range(10, 50), "k": ["x"] * 40}),
        pl.DataFrame({"id": range(60), "a": np.arange(60) % 7, "k": ["x", None, "y"] * 20}),
        pl.DataFrame({"c": [f"l{n % 1500}" for n in range(6000)], "k": np.arange(6000) % 1500 % 3}),
        pl.DataFrame({"a": [5], "k": ["x"]}),
    ],
    ids=["one class", "gaps and an identifier", "many labels", "one row"],
)
def test_every_page_copes_with_an_awkward_table(trees, tmp_path, frame):
    trees.drop(written(tmp_path, frame))
    for kind in trees.bench.page_types:
        trees.go_to("trees", kind.name)
        trees.key("Home")
        assert trees.caption or trees.window.banner.error


def test_the_selection_holds_the_charts_on_show(trees):
    page = trees.page
    trees.click(page.quality.tabs, page.quality.tabs.tabRect(1).center())
    page.against.activated.emit(1)
    state = trees.bench.state()
    trees.bench.restore()
    trees.settle()
    assert page.quality.confusion.isVisible() and page.against.currentText() == "by leaves"
    trees.bench.restore(state)
    trees.settle()
    assert page.quality.importance.isVisible() and page.against.currentText() == "by α"


def test_a_viewpoint_brings_back_the_very_same_picture(trees):
    view = trees.page.tree
    trees.key("Home")
    trees.key("Right")  # the full layout stays, which a fit would not give
    view.zoom_by(2.5, QPointF(view.width(), view.height()))
    view.camera.pan(QPointF(-9999, -9999))
    places, viewpoint = [view.place_of(node) for node in range(20)], view.viewpoint()
    view.look_from((1, 0.5, 0.5))
    view.look_from(viewpoint)
    assert all((view.place_of(n) - at).manhattanLength() < 1e-6 for n, at in enumerate(places))


def test_errors_of_a_number_are_in_its_own_unit(trees, tmp_path):
    random = np.random.default_rng(0)
    area = random.uniform(20, 120, 200)
    frame = pl.DataFrame({"area": area, "price": 2e5 * area + random.normal(0, 1e6, 200)})
    trees.drop(written(tmp_path, frame))
    grown = trees.page.study.grown
    test = grown.frame[grown.parts.test]
    misses = grown.tree.predict(test, trees.page.scene.closed) - test["price"]
    assert f"RMS error is {(misses**2).mean() ** 0.5:,.0f}." in trees.caption
