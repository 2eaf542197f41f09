"""The Distances and Bend pages, by mouse and keyboard."""

import numpy as np
from PySide6.QtTest import QTest

from tests.app.user import CTRL, SHIFT


def type_text(user, place, text):
    box = user.page.texts.boxes[place]
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    user.key("Return")


def choose_distance(user, title):
    user.choose(user.bench.forms["measure"].methods, title)


def click_row(user, row):
    plane = user.page.space.plane
    user.click(plane, plane.to_widget(*plane.points[row]))


def test_points_are_dragged_and_a_small_p_breaks_the_triangle(user):
    user.go_to("neighbours", "distances")
    plane = user.page.points.plane
    assert "A to B is 5," in user.caption and "holds" in user.caption
    user.type_setting("p", "0.5")
    assert "broken" in user.caption
    user.type_setting("p", "1")
    user.drag(plane, plane.to_widget(3, 4), plane.to_widget(-2, 1))
    assert "A to B is 3," in user.caption
    assert [tag.text for tag in plane.tags] == ["3", "3.5", "6.5", "A", "B", "C"]
    user.key("Z", CTRL)
    assert "A to B is 7," in user.caption
    plane.setFocus()
    user.key("A")
    user.key("Right", SHIFT)
    assert "A to B is 6.9," in user.caption
    user.press_button("Back to the example")
    user.type_setting("p", "")
    assert user.page.points.main.title.text() == "Chebyshev (p = ∞)"
    assert "A to B is 4," in user.caption

    choose_distance(user, "Directions (cosine)")
    assert "57.5°" in user.caption
    user.drag(plane, plane.to_widget(2, 0.5), plane.to_widget(0, 0))
    user.key("Left")
    assert "zero vector" in user.caption


def test_texts_are_typed_and_their_cells_clicked(user):
    user.go_to("neighbours", "distances")
    choose_distance(user, "Edits (Levenshtein)")
    assert "in 3 edits" in user.caption
    board = user.page.texts.main.board
    (cell,) = [tile for tile in board.tiles if (tile.row, tile.column) == (4, 4)]
    user.click(board, board.rect_of(cell).center())
    assert user.caption.startswith("“kit” to “sit” takes 1 edit")
    user.key("End")
    type_text(user, 1, "<b>" + "x" * 30)
    assert f"“<b>{'x' * 21}” in 24 edits" in user.caption
    user.key("Z", CTRL)
    assert user.page.texts.boxes[1].text() == "sitting"

    choose_distance(user, "Shared words (Jaccard)")
    type_text(user, 1, "CAT, hat")
    assert "share 1 of 7 words" in user.caption

    choose_distance(user, "Categories (Hamming)")
    type_text(user, 1, "red,small")
    assert "differ in 3 of 5" in user.caption
    type_text(user, 1, "," * 12)
    assert "at most 12" in user.banner


def test_the_space_bends_to_drawn_and_to_clicked_pairs(user, tmp_path):
    user.go_to("neighbours", "bend")
    page = user.page
    assert "right for 100% of the held-out rows; before, for 70%" in user.caption
    user.key("Home")
    assert [tile.text for tile in page.matrix.tiles] == ["1.00", "0.00", "0.00", "1.00"]
    trial, order = page.result.trial, np.argsort(page.space.plane.points[:, 0])
    first, second = order[np.isin(order, trial.training)][[0, -1]].tolist()
    click_row(user, first)
    assert "Its nearest neighbour" in page.picked.text()

    user.choose(page.clicks, "Pair as similar")
    click_row(user, order[np.isin(order, trial.held_out)][-1])
    assert "held out" in page.picked.text()
    click_row(user, first)
    click_row(user, second)
    assert "Only your 1 pair" in page.notes.text()
    user.key("End")
    assert np.linalg.norm(np.subtract(*page.space.plane.points[[first, second]])) < 0.1
    user.press_button("Back to drawn pairs")
    assert "100%" in user.caption

    user.choose(page.data, "60 classes of 4")
    assert "unseen classes" in user.caption
    table = tmp_path / "own.csv"
    rows = (f"{n * 7 % 31 / 3},{n % 2 + n / 500},{n / 7},{'ab'[n % 2]}" for n in range(60))
    table.write_text("\n".join(["=noise,signal,drift,kind", *rows]))
    user.drop(table)
    assert (page.data.currentText(), page.matrix.tiles[0].text) == ("The tab’s data", "signal")
    user.will_answer(tmp_path / "M.csv")
    user.bench.exports()[0].start()
    user.settle()
    assert (tmp_path / "M.csv").read_text().startswith("'=noise,signal,drift\n")
    saved = np.loadtxt(tmp_path / "M.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(saved, page.result.metric.matrix)
