"""Actions on a sheet, against what a plain list of rows would give."""

import numpy as np
import polars as pl
import pytest

from engine.cleaning import FillGaps, FillRule, OutlierRule, TreatOutliers, TreatStrays
from engine.cleaning.actions import PunchGaps, hand_edit, with_fill
from engine.cleaning.cell_story import cell_story, for_the_clipboard
from engine.cleaning.cleaner import Cleaner
from engine.cleaning.view import View, rows_in_view
from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source, sample_source
from engine.outliers import METHODS
from engine.tables.parameters import ReadParameters

SAMPLE = sample_source("check-ups.csv")


def clean(*actions, source=SAMPLE, cleaner=None, **reading):
    return (cleaner or Cleaner()).clean(source, ReadParameters(**reading), actions, Progress())


def by_hand(sheet, treatment, text="", **cells):
    chosen = {name: np.array(rows) for name, rows in cells.items()}
    return hand_edit(sheet.table, chosen, treatment, text, OutlierRule(), Progress())


def test_the_three_usual_steps_leave_nothing_odd_and_touch_nothing_else():
    sheet = clean(TreatStrays(), TreatOutliers(), FillGaps())
    assert not sheet.gap_counts and not sheet.strays
    assert 150 < sheet.live["Height"][2] < 190 and 55 < sheet.live["Weight"][6] < 95
    assert sheet.live.schema == sheet.table.frame.schema
    assert (sheet.live["Weight"] == sheet.live["Weight"].round(1)).all()
    for name in sheet.names:
        untouched = pl.Series(sheet.changes(name) == 0)
        assert sheet.live[name].filter(untouched).equals(sheet.table.frame[name].filter(untouched))
    assert not len(Cleaner().fitter.review(sheet, OutlierRule(), Progress()).rows)


def test_a_fill_never_writes_over_a_stray_word():
    sheet = clean(FillGaps())
    assert sheet.written("Pressure", np.array([4]))[0] == "refused"
    assert "stray word is left as written" in str(sheet.outcomes[0].notes[-1])


@pytest.mark.parametrize("method", METHODS)
def test_clipping_moves_the_planted_values_inward(method):
    live = clean(TreatOutliers(treatment="clip", rule=OutlierRule(method=method))).live
    assert 170 < live["Height"][2] < 1750 and 7.2 < live["Weight"][6] < 74
    assert live["Height"].dtype == pl.Int64


def test_a_kept_cell_is_spared_by_later_rules():
    keep = by_hand(clean(), "keep", Height=[2])
    live = clean(keep, TreatOutliers()).live
    assert live["Height"][2] == 1750 and live["Weight"][6] is None


def test_after_a_drop_reasons_and_donors_name_the_files_rows():
    drop = by_hand(clean(), "drop", Age=list(range(100)))
    sheet = clean(drop, FillGaps(rule=FillRule(method="knn")))
    row = int(sheet.outcomes[1].cells["Waist"].rows[0])
    story = cell_story(sheet, row, "Waist", None)
    assert f"row {row + 4} " in str(story.basis.reason)
    assert [sheet.table.frame["Waist"][each.row] for each in story.basis.donors] == [
        each.value for each in story.basis.donors
    ]


@pytest.mark.parametrize("seed", range(6))
def test_random_hand_edits_equal_a_plain_model_at_every_step(seed):
    random, start = np.random.default_rng(seed), clean()
    rows, actions, states = dict(enumerate(start.table.frame.to_dicts())), [], []
    for _ in range(12):
        name = str(random.choice(["Age", "Weight", "Pressure", "Sex"]))
        picked = sorted(random.choice(12, random.integers(1, 4), replace=False).tolist())
        treatment = str(random.choice(["edit", "edit", "blank", "drop"]))
        value = "other" if name == "Sex" else float(random.integers(200)) / 2
        actions.append(
            by_hand(start, treatment, str(value) * (treatment == "edit"), **{name: picked})
        )
        for row in rows.keys() & picked:
            rows[row] = {**rows[row], name: value if treatment == "edit" else None}
        rows = {
            row: cells for row, cells in rows.items() if treatment != "drop" or row not in picked
        }
        states.append(list(rows.values()))
    cleaner = Cleaner()
    whole = clean(*actions, cleaner=cleaner)
    for steps in random.permutation(12) + 1:
        unbuilt = whole.after(steps - 1).then(whole.outcomes[steps - 1], Progress())
        taken = unbuilt.take("Weight", unbuilt.alive[::-1]).reverse().to_list()
        assert taken == [each["Weight"] for each in states[steps - 1]]
        assert clean(*actions[:steps], cleaner=cleaner).live.to_dicts() == states[steps - 1]


def test_changing_a_step_in_the_middle_redoes_only_those_from_it_on():
    cleaner = Cleaner()
    first = clean(TreatStrays(), TreatOutliers(), FillGaps(), cleaner=cleaner)
    second = clean(TreatStrays(), TreatOutliers(treatment="drop"), FillGaps(), cleaner=cleaner)
    assert second.outcomes[0] is first.outcomes[0]
    assert second.live.height == 197 and not second.gap_counts
    off = clean(TreatStrays(), TreatOutliers(enabled=False), FillGaps(), cleaner=cleaner)
    assert off.live["Height"][2] == 1750


def test_a_new_fill_replaces_the_last_unless_gaps_were_opened_since():
    median = FillGaps(rule=FillRule(method="median"))
    assert with_fill((TreatStrays(), FillGaps()), median) == (TreatStrays(), median)
    assert with_fill((FillGaps(), PunchGaps()), median) == (FillGaps(), PunchGaps(), median)


def test_an_edit_that_does_not_fit_is_refused_and_one_that_changes_nothing_leaves_no_mark():
    with pytest.raises(StepglassError, match="Age"):
        by_hand(clean(), "edit", "old", Age=[0])
    assert not clean(by_hand(clean(), "edit", "70", Age=[0])).changed_names


def test_hand_edits_survive_another_reading_of_the_same_file():
    source = Source("t.csv", b'a;b\n"1,234";x\n"2,500";y\n"3,125";z\n')
    edit = by_hand(clean(source=source, decimal="point"), "edit", "w", b=[1])
    sheet = clean(edit, source=source, decimal="comma", first_row=3)
    assert sheet.live.rows() == [(2.5, "w"), (3.125, "z")]


def test_a_step_that_cannot_be_done_is_skipped_with_its_reason():
    sheet = clean(TreatOutliers(rule=OutlierRule(columns=("Shoe",))), TreatStrays())
    assert "no column named “Shoe”" in str(sheet.outcomes[0].skipped[0])
    assert not sheet.strays


@pytest.mark.parametrize(
    ("view", "wanted"),
    [
        (View(filters={"Age": "> 75"}), pl.col("Age") > 75),
        (View(filters={"Weight": "60,5..62"}), pl.col("Weight").is_between(60.5, 62)),
        (
            View(filters={"Age": "41", "Sex": "=Male"}),
            (pl.col("Age") == 41) & (pl.col("Sex") == "male"),
        ),
        (View(filters={"Visit": ">= 29.03.2026"}), pl.col("Visit").dt.day() >= 29),
        (View(filters={"Waist": "="}), pl.col("Waist").is_null()),
        (View(search="FEM"), pl.col("Sex") == "female"),
        (View(search="refus"), pl.col("Card") == "00424"),
        (View(search="1750"), pl.col("Height") == 1750),
    ],
)
def test_filters(view, wanted):
    sheet = clean()
    rows = sheet.live.select(wanted.arg_true()).to_series().to_list()
    assert rows and rows_in_view(sheet, view, None, Progress()).tolist() == rows


def test_sorting_puts_gaps_last_and_keeps_ties_in_order():
    sheet = clean()
    rows = rows_in_view(sheet, View(sort="Waist", descending=True), None, Progress())
    waists = sheet.live["Waist"].to_list()
    assert rows.tolist() == sorted(range(200), key=lambda row: -(waists[row] or -1))


def test_copied_text_is_no_formula():
    sheet = clean(source=Source("t.csv", b"a,b\n=1+1,-2\nx,3.5\n"))
    assert for_the_clipboard(sheet, np.array([0, 1]), ["a", "b"], Progress()) == "'=1+1\t-2\nx\t3.5"


def test_work_goes_on_when_the_file_has_gone_and_follows_it_when_it_changes(tmp_path):
    path, cleaner = tmp_path / "t.csv", Cleaner()
    path.write_text("a,b\n1,x\n2,y\n")
    source = Source("t.csv", path)
    edit = by_hand(clean(source=source, cleaner=cleaner), "edit", "z", b=[1])
    path.unlink()
    assert clean(edit, source=source, cleaner=cleaner).live["b"].to_list() == ["x", "z"]
    path.write_text("a,b\n2,y\n1,x\n3,w\n")
    assert clean(edit, source=source, cleaner=cleaner).live["b"].to_list() == ["z", "x", "w"]


def test_a_clipped_cell_is_not_flagged_again():
    rule = OutlierRule(method="z_score", settings={"threshold": 2})
    sheet = clean(TreatOutliers(treatment="clip", rule=rule))
    review = Cleaner().fitter.review(sheet, rule, Progress())
    for name, rows in review.cells.items():
        assert not sheet.changes(name)[rows].any()
    assert len(review.rows) < review.odd.flags.sum()


def test_a_cautious_fill_leaves_rows_and_columns_that_are_mostly_empty():
    rows = [f"{n % 7},{n % 5},{n % 4},{n % 3},{'ok' if n < 3 else ''}" for n in range(30)]
    source = Source("t.csv", "\n".join(["a,b,c,d,note", "1,,,,", "1,2,,1,", *rows]).encode())
    sheet = clean(FillGaps(cautious=True), source=source)
    assert {name: each.rows.tolist() for name, each in sheet.outcomes[0].cells.items()} == {
        "c": [1]
    }
    assert not clean(FillGaps(), source=source).gap_counts
