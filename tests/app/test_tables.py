"""The Tables tab, with mouse and keys."""

import openpyxl
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from app.shell import theme
from app.shell.jobs import Job
from engine.core.sources import sample_source
from tests.app.user import CTRL, LEFT, PLAIN, SHIFT, has_colour, lines, pixels

HEIGHT, WEIGHT, PRESSURE = 3, 4, 6
CHECK_UPS = sample_source("check-ups.csv").content.decode()


def cell(user, row, column):
    return user.page.grid.grid.cell(row, column)


def click_cell(user, row, column, keys=PLAIN):
    grid = user.page.grid
    QTest.mouseClick(
        grid.viewport(), LEFT, keys, grid.visualRect(grid.grid.index(row, column)).center()
    )
    user.settle()


def type_in_cell(user, row, column, text):
    click_cell(user, row, column)
    QTest.keyClick(user.page.grid, text[0])
    editor = user.page.grid.findChildren(QLineEdit)[-1]
    QTest.keyClicks(editor, text[1:])
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()


def type_in_popup(user, text):
    box = user.popup.findChild(QLineEdit)
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    user.close_popup()


def open_column(user, column):
    header = user.page.grid.columns
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 30, 10))


def export(user, title, path):
    user.will_answer(path)
    user.menu(user.bench.panels.export_menu, title)
    user.wait_for(lambda: user.banner.startswith("Saved") or user.window.banner.error)


def written(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


def test_from_a_dropped_file_to_a_clean_export_in_five_actions(user, tmp_path):
    messy = CHECK_UPS.replace(",", ";").replace("\n", "\r\n")
    user.drop(written(tmp_path, messy))
    assert user.window.tab_name == "tables"
    assert "Row 6: “Height” is 1,750, where most are" in lines(user.page.problems.list)[1]
    user.press_button("Fix all")
    assert "0 odd cells, 0 stray words and 0 gaps" in user.caption
    export(user, "Table as CSV, like the original…", tmp_path / "out.csv")
    before, after = messy.split("\r\n"), (tmp_path / "out.csv").read_bytes().decode().split("\r\n")
    assert len(before) == len(after) and after[:5] == before[:5] and after[-3:] == before[-3:]
    changed = [
        (a, b)
        for x, y in zip(before, after, strict=True)
        for a, b in zip(x.split(";"), y.split(";"), strict=True)
        if a != b
    ]
    assert len(changed) == 51
    assert {a for a, _ in changed} == {"", "n/a", "?", "refused", "1750", "7.2", "93.5", "68"}


def test_the_workbook_marks_changes_and_the_input_is_never_overwritten(tables, tmp_path):
    tables.drop(path := written(tmp_path, CHECK_UPS))
    type_in_cell(tables, 2, HEIGHT, "175")
    type_in_cell(tables, 0, 1, "=1+1")
    export(tables, "Table for Excel, changes highlighted…", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert (sheet["D6"].value, sheet["D6"].fill.fill_type, sheet["D7"].fill.fill_type) == (
        175,
        "solid",
        None,
    )
    assert (sheet["B4"].value, sheet["B4"].data_type) == ("=1+1", "s")
    export(tables, "Table as CSV, like the original…", tmp_path / "out.csv")
    tables.wait_for(lambda: "formula" in tables.banner)
    tables.bench.run_export(Job(tables.bench.analyst.export, tables.bench.request, path))
    tables.settle()
    assert "one of your inputs" in tables.banner and path.read_text() == CHECK_UPS


def test_a_cell_says_why_it_is_marked_and_can_be_mended_and_undone(tables):
    click_cell(tables, 2, HEIGHT)
    assert cell(tables, 2, HEIGHT) == ("1750", "odd")
    assert "“Height” is 1,750" in tables.page.cell_card.text.text()
    type_in_cell(tables, 2, HEIGHT, "tall")
    assert "tall" in tables.banner and not tables.bench.document.actions
    type_in_cell(tables, 2, HEIGHT, "175")
    assert (cell(tables, 2, HEIGHT), tables.banner) == (("175", "changed"), "")
    assert "Was “1750”, is “175”" in tables.page.cell_card.text.text()
    tables.key("Z", CTRL)
    assert cell(tables, 2, HEIGHT) == ("1750", "odd")


@pytest.mark.parametrize(
    ("treatment", "mark", "struck"),
    [
        ("Keep", "", False),
        ("Clip", "changed", False),
        ("Blank", "changed", False),
        ("Drop row", "", True),
    ],
)
def test_each_treatment_of_a_cell(tables, treatment, mark, struck):
    click_cell(tables, 2, HEIGHT)
    tables.press_button(treatment)
    text, shown = cell(tables, 2, HEIGHT)
    assert (shown, tables.page.grid.grid.label(2)[1]) == (mark, struck)
    assert {"Keep": text == "1750", "Clip": "190" < text < "300", "Blank": not text}.get(
        treatment, True
    )
    assert not any("1,750" in line for line in lines(tables.page.problems.list))


def test_a_selection_in_a_sorted_and_filtered_grid_reaches_the_right_rows(tables):
    open_column(tables, HEIGHT)
    tables.press_button("Sort falling", tables.popup)
    tables.close_popup()
    open_column(tables, 1)
    type_in_popup(tables, "=female")
    assert cell(tables, 0, HEIGHT)[0] == "1750" and " of 200 rows" in tables.page.count.text()
    cards = [cell(tables, row, 0)[0] for row in range(3)]
    click_cell(tables, 0, WEIGHT)
    click_cell(tables, 2, WEIGHT, SHIFT)
    tables.press_button("Edit")
    type_in_popup(tables, "50,5")
    live = tables.page.study.sheet.live
    assert set(live.filter(live["Weight"] == 50.5)["Card"]) == set(cards)
    tables.press_button("Show all")
    assert len(tables.page.content) == 200


def test_select_all_and_delete_can_be_undone(tables):
    click_cell(tables, 0, 0)
    tables.key("A", CTRL)
    tables.key("Delete")
    assert "1,600 gaps" in tables.caption
    tables.key("Z", CTRL)
    assert "46 gaps" in tables.caption


def test_a_step_in_the_middle_is_changed_switched_off_and_removed(tables):
    tables.press_button("Fix all")
    card, steps = tables.page.step_card, tables.page.history.steps
    tables.click_item(steps, 2)
    tables.choose(card.treatment, "Drop row")
    assert "3 rows dropped" in lines(steps)[2] and "197 rows" in tables.caption
    tables.click(card.enabled)
    assert cell(tables, 2, HEIGHT) == ("1750", "odd")
    tables.click(card.later)
    assert "Fill gaps" in lines(steps)[2]
    tables.press_button("Remove")
    assert len(lines(steps)) == 3


def test_a_recipe_replays_on_next_months_file(tables, tmp_path):
    type_in_cell(tables, 0, 2, "71")
    type_in_cell(tables, 1, 2, "42")
    tables.press_button("Fix all")
    export(tables, "History as a recipe…", tmp_path / "monthly.recipe")
    tables.drop(written(tmp_path, CHECK_UPS.replace("00412,male,70,174", "00412,male,70,1740")))
    assert "history had 6 steps" in tables.banner and cell(tables, 0, HEIGHT) == ("1740", "odd")
    tables.drop(tmp_path / "monthly.recipe")
    assert "Skipped: No row here has the content that row 4 had" in tables.banner
    assert [cell(tables, row, 2)[0] for row in (0, 1)] == ["70", "42"]
    assert cell(tables, 0, HEIGHT)[1] == "filled"


def test_an_open_question_previews_each_reading(tables, tmp_path):
    tables.drop(written(tmp_path, "day\tn\n03/04/2020\t1\n05/06/2020\t2\n01/02/2020\t3\n"))
    questions, first = tables.page.questions, cell(tables, 0, 0)[0]
    assert "03/04/2020" in questions.text.text()
    tables.click(questions.answers[1])
    assert {first, cell(tables, 0, 0)[0]} == {"2020-03-04", "2020-04-03"}
    assert not questions.isVisible()


def test_an_assumption_is_changed_while_the_grid_follows(tables):
    tables.press_button("4 rows set aside")
    box = tables.page.strip.form.fields["last_row"].box
    box.selectAll()
    QTest.keyClicks(box, "13\r")
    tables.settle()
    assert len(tables.page.content) == 10 and tables.popup is not None
    tables.close_popup()


def test_the_first_steps_show_the_file_as_it_is_written(tables):
    tables.key("Home")
    assert cell(tables, 0, 0)[0].startswith("Health check-ups")
    tables.key("Right")
    assert tables.page.grid.grid.label(0) == ("1", True) and cell(tables, 2, 0) == ("Card", "lit")


def test_pasted_cells_open_as_a_table_and_one_value_goes_into_the_selection(user):
    QApplication.clipboard().setText("town\tn\nKöln\t1\nŁódź\t2\n")
    user.key("V", CTRL)
    assert cell(user, 1, 0)[0] == "Łódź"
    click_cell(user, 1, 1)
    QApplication.clipboard().setText("7\n")
    user.key("V", CTRL)
    assert cell(user, 1, 1) == ("7", "changed")
    click_cell(user, 0, 0)
    QApplication.clipboard().setText("Bonn\t2,5\r\nŁódź\t\r\n")
    user.key("V", CTRL)
    assert user.page.study.sheet.live.rows() == [("Bonn", 2.5), ("Łódź", None)]
    click_cell(user, 1, 1)
    user.key("V", CTRL)
    assert "do not fit here" in user.banner


@pytest.mark.parametrize(("answer", "shown"), [(0, "-999"), (1, "")])
def test_a_number_that_looks_like_a_code_for_gaps_is_asked_about_first(
    tables, tmp_path, answer, shown
):
    rows = (f"{-999 if n % 5 == 0 else 20 + n % 7},{n % 11 or ''}\n" for n in range(60))
    tables.drop(written(tmp_path, "t,u\n" + "".join(rows)))
    assert (
        "Does -999 stand for a missing value? It is in 12 cells"
        in tables.page.questions.text.text()
    )
    assert not tables.page.problems.fix_button.isEnabled()
    tables.click(tables.page.questions.answers[answer])
    assert cell(tables, 0, 0)[0] == shown and tables.page.problems.fix_button.isEnabled()


def test_a_label_in_two_spellings_is_listed_and_leads_to_the_rarer(tables, tmp_path):
    tables.drop(written(tmp_path, "k,n\n" + "ok,1\nbad,2\n" * 6 + "OK,1\n"))
    problems = tables.page.problems.list
    tables.click_item(problems, lines(problems).index("“ok”, “OK” look like one label of “k”."))
    assert tables.page.cell_card.title.text() == "Row 14, k"
    tables.press_button("Fix all")
    assert cell(tables, 12, 0) == ("ok", "changed")


def test_a_broken_file_leaves_the_work_alone(tables, tmp_path):
    tables.press_button("Fix all")
    tables.drop(written(tmp_path, "PK\x03\x04", "broken.xlsx"))
    assert "broken.xlsx" in tables.banner
    assert len(lines(tables.page.history.steps)) == 4


@pytest.mark.parametrize("text", ["a,b\n", "<b>a</b>,b\nx,y\nx,\nz,y\n", "n\n1\n2\n3\n4\n"])
def test_every_page_copes_with_a_bare_table(tables, tmp_path, text):
    tables.drop(written(tmp_path, text))
    for kind in tables.bench.page_types:
        tables.go_to("tables", kind.name)
        tables.key("Home")
        assert tables.caption or tables.window.banner.error


def test_dragging_the_cutoff_flags_more_and_treating_all_follows_it(tables):
    tables.go_to("tables", "outliers")
    chart = tables.page.histogram
    tables.drag(chart, chart.to_widget(1, 1), chart.to_widget(0.55, 1))
    flagged = tables.page.flagged.count
    assert flagged > 3 and tables.caption.startswith(f"{flagged} rows of 200 score above 0.5")
    tables.menu(tables.page.all_menu, "Drop the whole row")
    assert f"{flagged} rows dropped" in tables.banner


def test_a_lasso_catches_a_point_that_is_pinned_to_the_edge(tables):
    tables.go_to("tables", "outliers")
    plot = tables.page.scatter
    centre = plot.to_widget(*plot.points[plot.points[:, 0].argmax()])
    corners = [
        (centre + QPointF(x, y)).toPoint() for x, y in ((-20, -20), (9, -20), (9, 20), (-20, 20))
    ]
    QTest.mousePress(plot, LEFT, PLAIN, corners[0])
    for corner in corners[1:]:
        QTest.mouseMove(plot, corner)
    QTest.mouseRelease(plot, LEFT, PLAIN, corners[-1])
    tables.settle()
    assert tables.page.card.title.text().startswith("Row 6,")
    tables.press_button("Blank")
    assert tables.page.study.sheet.live["Height"][2] is None


def test_a_forests_steps_follow_the_chosen_row(tables):
    tables.go_to("tables", "outliers")
    tables.choose(tables.bench.forms["outliers"].methods, "Isolation forest")
    tables.click_item(tables.page.flagged, 1)
    tables.key("Home")
    assert "row 10" in tables.caption


def test_a_clean_reference_sets_the_standard(tables, tmp_path):
    tables.go_to("tables", "outliers")
    tables.will_answer(written(tmp_path, "AGE\n" + "".join(f"{20 + n % 9}\n" for n in range(90))))
    tables.choose(tables.page.scope.basis, "A clean table…")
    assert tables.page.flagged.count > 100 and "“Age” is" in lines(tables.page.flagged)[0]


def test_side_by_side_only_row_methods_see_an_odd_combination(tables):
    tables.go_to("tables", "compare")
    tables.click_item(tables.page.votes, 2)
    flagged_by = tables.page.card.text.text().splitlines()[0]
    assert "Mahalanobis" in flagged_by and "z-score" not in flagged_by
    tables.click(tables.page.tiles, tables.page.tiles.tile_rect(3).center())
    tables.press_button("Use IQR")
    assert (tables.page.name, tables.bench.document.outliers.method) == ("outliers", "iqr")


def test_one_blank_among_100_000_rows_shows_and_can_be_clicked(tables, tmp_path):
    rows = (f"{n % 17},{'' if n == 61_234 else n % 5}\n" for n in range(100_000))
    tables.drop(written(tmp_path, "a,b\n" + "".join(rows)))
    tables.go_to("tables", "gaps")
    gaps = tables.page.map
    strip = gaps.strip(1)
    greens = pixels(gaps)[strip.center().y(), strip.left() + 3 : strip.right() - 3, 1]
    assert (greens.argmin() + 3) / strip.width() == pytest.approx(0.612, abs=0.01)
    assert greens.max() - greens.min() > 60
    tables.click(gaps, strip.center())
    tables.press_button("Show in the table")
    assert tables.page.cell_card.title.text() == "Row 61,236, b"


def test_a_filled_cell_shows_its_donors_and_another_fill_replaces_the_first(tables):
    tables.go_to("tables", "fill")
    tables.press_button("Apply")
    tables.choose(tables.bench.forms["fill"].methods, "Nearest neighbours")
    column = next(each for each in range(8) if cell(tables, 0, each)[1] == "filled")
    click_cell(tables, 0, column)
    donors = [float(line.split(": ")[1].split()[0]) for line in lines(tables.page.card.basis)]
    assert float(cell(tables, 0, column)[0]) == pytest.approx(sum(donors) / 5, abs=0.5)
    assert has_colour(tables.page.histogram, theme.colours().candidate)
    tables.press_button("Apply instead")
    assert [each.rule.method for each in tables.bench.document.actions] == ["knn"]


def test_a_rule_for_each_column(tables):
    tables.go_to("tables", "fill")
    tables.choose(tables.bench.forms["fill"].methods, "A rule for each column")
    tables.choose(tables.page.rules.columns["Waist"].rule, "Largest plus 1")
    tables.press_button("Apply")
    sheet = tables.page.study.sheet
    assert sheet.changed_names == ["Waist"]
    assert sheet.live["Waist"].max() == sheet.table.frame["Waist"].max() + 1


def test_the_winner_is_applied_in_one_click(tables):
    tables.go_to("tables", "trial")
    winner = tables.page.subject.ranking.best
    assert lines(tables.page.ranking)[0].startswith(str(winner.label))
    tables.press_button("Fill with the winner")
    assert "46 gaps filled" in tables.banner
    assert tables.bench.document.actions[0].rule.method == winner.method


def test_a_gaps_spread_and_the_stacking_test(tables):
    tables.go_to("tables", "many")
    plot = tables.page.spread
    tables.click(plot, plot.to_widget(*plot.points[0]))
    assert "Row 19: the fills run from" in tables.page.card.text.text()
    assert "with stacked fills" in tables.page.card.text.text()


def test_a_book_opened_as_a_table_is_offered_to_tokens(tables, tmp_path):
    book = "It rained all day and nobody came to the lighthouse at all\n" * 20
    tables.bench.open_paths([written(tmp_path, book, "book.txt")])
    tables.settle()
    tables.press_button("Open it in Tokens")
    assert tables.window.tab_name == "tokens"
