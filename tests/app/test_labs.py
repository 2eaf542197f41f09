"""The gallery and the labs' one page, by mouse and keys."""

import polars as pl
import pytest
from PySide6.QtTest import QTest

from tests.app.user import CTRL, lines
from tests.samples import PORTRAIT, ROOT

PENGUINS = ROOT / "resources/samples/penguins.csv"


@pytest.fixture
def labs(user):
    user.go_to("labs")
    return user


def type_into(user, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    user.key("Return")


def export_first(user, path):
    user.will_answer(path)
    user.menu(user.bench.panels.export_menu, str(user.page.result.outputs[0].title))


def test_from_the_gallery_to_an_edited_beam_search(labs, tmp_path):
    user, gallery = labs, labs.bench.gallery
    user.click(gallery.cards[0])
    assert not gallery.isVisible()
    assert "“ba” at 0.36" in user.caption
    assert lines(user.page.cards[1].shower)[0] == "ba  0.36"
    cell = user.page.cells.fields[next(iter(user.page.cells.fields))].fields[4, 2]
    type_into(user, cell, "many")
    assert "needs a number, not “many”" in user.banner
    assert cell.text() == "0.9"
    type_into(user, cell, "0.1")
    assert "at 0.30" in user.caption
    user.key("Z", CTRL)
    assert "“ba” at 0.36" in user.caption
    user.type_setting("width", "1")
    assert "at 0.30" in user.caption
    export_first(user, tmp_path / "beam.csv")
    assert pl.read_csv(tmp_path / "beam.csv").height
    user.press_button("All labs")
    assert gallery.isVisible()


def test_a_dropped_file_finds_its_lab_and_a_click_on_a_chart_goes_to_its_step(labs):
    user = labs
    user.drop(PORTRAIT)
    assert user.page.name == "svd"
    assert "512 × 600" in user.page.notes.text()
    spectrum = user.page.cards[1].shower
    user.click(spectrum, spectrum.to_widget(5, sum(spectrum.extent[2:]) / 2))
    assert user.caption.startswith(("Rank 4", "Rank 5", "Rank 6"))
    user.press_button("Back to the sample")
    assert "512 × 512" in user.page.notes.text()


def test_own_columns_and_a_checklist_that_outlasts_opening_a_table(labs, tmp_path):
    user = labs
    user.go_to("labs", "variance")
    user.drop(PENGUINS)
    target = next(iter(user.page.choices.fields.values()))
    user.choose(target, "body_mass_g")
    assert user.page.cards[0].panel.up == "body_mass_g"

    user.go_to("labs", "worth")
    user.choose(user.bench.forms["worth"].fields["part"].box, "Checklist")
    assert not user.bench.forms["worth"].reset_button.isVisible()  # the part is no setting to reset
    type_into(user, user.page.cells.fields["checklist"].fields[0, 1], "<b>profit</b>")
    user.drop(PENGUINS)
    export_first(user, tmp_path / "list.html")
    assert "&lt;b&gt;profit" in (tmp_path / "list.html").read_text("utf-8")


def test_a_scene_holds_only_the_inputs_that_its_page_uses(labs):
    user = labs
    user.drop(PORTRAIT)
    user.go_to("labs", "beam")
    assert not user.bench.document_on_show().files
    user.go_to("labs", "svd")
    assert list(user.bench.document_on_show().files["svd"]) == ["photo"]
    user.choose(user.bench.forms["svd"].fields["part"].box, "A 2×2 matrix")
    assert not user.bench.document_on_show().files
