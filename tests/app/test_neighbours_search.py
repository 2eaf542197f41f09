"""The Search and Speed pages, by mouse and keyboard."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.widgets.plot import Dots
from tests.app.user import CTRL


def dots(plot, colour):
    own = [each.points for each in plot.layers if isinstance(each, Dots) and each.colour == colour]
    return np.vstack(own)


def test_a_query_is_dragged_and_a_miss_is_explained(user):
    user.go_to("neighbours", "search")
    page, plot = user.page, user.page.plane.scatter
    assert "finds all 8 nearest" in user.caption
    user.drag(plot, plot.to_widget(5, 5), plot.to_widget(2, 6))
    points = plot.points[np.argsort(np.hypot(*(plot.points - user.bench.selection.query).T))]
    assert sorted(dots(plot, "accepted").tolist()) == sorted(points[:8].tolist())
    across, up = (plot.to_widget(9, 9) - plot.to_widget(1, 1)).toTuple()
    assert abs(across / up + 1) < 0.05

    user.choose(user.bench.forms["search_index"].methods, "Cluster lists (IVF)")
    user.type_setting("clusters", "100")
    user.type_setting("effort", "1")
    missed = dots(plot, "gap")
    assert f"misses {len(missed)} of the 8" in user.caption
    QTest.mouseClick(plot, Qt.MouseButton.RightButton, pos=plot.to_widget(*missed[0]).toPoint())
    assert "never measured" in page.detail.text()

    user.click(page.cost, page.cost.to_widget(0, 100))
    assert "nearest centre’s list" in user.caption
    assert not len(dots(plot, "accepted"))


def test_the_race_on_a_sample_a_file_and_the_table(user, tmp_path):
    user.go_to("neighbours", "speed")
    page, plot = user.page, user.page.race.scatter
    assert len(page.race.legend.entries) == 7
    assert "Trees fail from dimension" in page.decline.title.text()
    user.click(plot, plot.to_widget(*dots(plot, "candidate")[0]))
    assert page.detail.text().startswith("Graph at effort 10 finds")
    user.click(page.decline.plot, page.decline.plot.to_widget(np.log10(8), 1))
    assert user.caption.startswith("In 8 dimensions")
    user.click(page.enlargers["decline"])
    assert [each.isVisible() for each in (page.race, page.decline, page.stages)] == [0, 1, 0]
    user.click(page.enlargers["decline"])
    assert page.race.isVisible()

    np.save(tmp_path / "good.npy", np.random.default_rng(0).random((250, 5)))
    np.save(tmp_path / "pickled.npy", np.array([[{}]]))
    user.drop(tmp_path / "good.npy")
    assert page.summary.text().startswith("200 points of 5 numbers")
    user.drop(tmp_path / "pickled.npy")
    assert "plain numbers" in user.banner
    assert page.file_name.text() == "good.npy"

    fields = user.bench.forms["race"].fields
    user.choose(fields["data"].box, "The tab’s data")
    assert user.bench.input_panel.isVisible()
    assert page.summary.text().startswith("240 points of 2 numbers")
    user.press_button("Measure the time")
    assert plot.titles["left"] == "Queries a second"
    user.key("Z", CTRL)
    assert plot.titles["left"] == "Distances a query"
