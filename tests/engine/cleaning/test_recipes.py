import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from engine.cleaning import (
    FillGaps,
    FillRule,
    OutlierRule,
    Recipe,
    TreatOutliers,
    TreatStrays,
    export,
    load_recipe,
    replay,
    save_recipe,
)
from engine.cleaning.actions import hand_edit
from engine.cli.main import main
from engine.core.errors import StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source, sample_source
from engine.tables import read_table
from engine.tables.parameters import ReadParameters

MAY = """town,day,sales
York,2026-05-01,10
Bath,2026-05-02,12.5
Hull,2026-05-03,
Ely,2026-05-04,x
Rye,2026-05-05,11
Deal,2026-05-06,9
"""


def table(text):
    return Source("t.csv", text.encode())


def edit(text, row, name, typed="", treatment="edit"):
    chosen = {name: np.array([row])}
    return hand_edit(read_table(table(text)), chosen, treatment, typed, OutlierRule(), Progress())


def test_rules_are_fitted_anew():
    recipe = Recipe(actions=(FillGaps(rule=FillRule(method="median")),))
    assert replay(recipe, table("a,b\n1,x\n,x\n3,x\n")).live["a"][1] == 2
    assert replay(recipe, table("a,b\n10,x\n,x\n30,x\n")).live["a"][1] == 20


def test_a_hand_edit_follows_its_row_through_another_dialect_order_and_letter_case():
    june = "Sales\n\nSALES;TOWN;DAY\n7;Looe;01.06.2026\n8;Wick;13.06.2026\n12,50;Bath;02.05.2026\n"
    sheet = replay(Recipe(actions=(edit(MAY, 1, "sales", "13"),)), table(june))
    assert sheet.live["SALES"].to_list() == [7, 8, 13]
    assert str(sheet.outcomes[0].title) == "Set “sales” in row 6 to 13"


@pytest.mark.parametrize(
    ("row", "old", "new", "why"),
    [
        (1, "12.5", "12.6", "No row here has the content that row 3 had."),
        (3, ",x", ",y", "No row here has the content that row 5 had."),
        (
            0,
            "York,2026-05-01,10\n",
            "Looe,2026-05-01,1\n" + "York,2026-05-01,10\n" * 2,
            "Several rows",
        ),
    ],
)
def test_a_hand_edit_is_skipped_where_its_row_differs_or_has_twins(row, old, new, why):
    sheet = replay(Recipe(actions=(edit(MAY, row, "sales", "13"),)), table(MAY.replace(old, new)))
    assert not sheet.changed_names
    assert why in str(sheet.outcomes[0].skipped[0])


def test_dropping_one_of_two_twins_keeps_the_other():
    text = "a,b\n1,x\n2,y\n2,y\n3,z\n"
    sheet = replay(Recipe(actions=(edit(text, 2, "a", treatment="drop"),)), table(text))
    assert sheet.dropped.tolist() == [False, False, True, False]


def test_the_old_files_length_and_answers_do_not_overrule_a_plain_new_file():
    recipe = Recipe(reading=ReadParameters(last_row=2, decimal="comma", gaps="-1", sheet="May"))
    assert replay(recipe, table("a;b\n1.5;x\n2.25;y\n-1;z\n")).live["a"].to_list() == [
        1.5,
        2.25,
        None,
    ]
    assert replay(recipe, table("a\tb\n1,500\tx\n2,250\ty\n")).live["a"].to_list() == [1.5, 2.25]


def test_a_recipe_round_trips_and_holds_no_cell_of_the_table(tmp_path):
    rule = OutlierRule(method="iqr", settings={"factor": 2}, reference=table("sales\n1\n2\n3\n"))
    fill = FillRule(method="by_column", settings={"rules": {"sales": "mean"}, "columns": ["sales"]})
    recipe = Recipe(
        actions=(edit(MAY, 1, "sales", "13"), TreatOutliers(rule=rule), FillGaps(rule=fill))
    )
    assert "reference table" in str(save_recipe(recipe, tmp_path / "a.recipe")[0])
    assert load_recipe(tmp_path / "a.recipe") == recipe
    assert "Bath" not in (tmp_path / "a.recipe").read_text()


def test_a_recipe_of_format_version_1_replays_whole():
    sheet = replay(Path(__file__).with_name("version-1.recipe"), sample_source("check-ups.csv"))
    assert [str(each.summary) for each in sheet.outcomes] == [
        "1 cell edited",
        "1 row dropped",
        "1 cell blanked",
        "1 cell clipped",
        "switched off",
        "47 gaps filled",
    ]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("a,b\n1,2", "not a Stepglass recipe"),
        ('{"format": "stepglass-recipe", "version": 1, "\\ud800": 1}', "it is damaged"),
        ("[]", "not a Stepglass recipe"),
        ('{"format": "stepglass-recipe", "version": 99}', "newer Stepglass"),
        ('{"format": "stepglass-recipe", "version": 1, "actions": [{"kind": "x"}]}', "not valid"),
    ],
)
def test_a_faulty_recipe_is_refused(content, why):
    with pytest.raises(StepglassError, match=why):
        load_recipe(Source("a.recipe", content.encode()))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text.strip())


def test_the_report_lists_every_change_and_keeps_text_as_text(tmp_path):
    text = MAY.replace("sales", "<script>").replace("York", "<img src=a>")
    steps = (
        edit(text, 0, "town", "<u>&"),
        edit(text, 5, "town", treatment="drop"),
        TreatStrays(),
        FillGaps(),
    )
    export(replay(Recipe(actions=steps), table(text)), tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert "svg" in page.tags and not page.tags & {"script", "img", "u"}
    assert {"<img src=a>", "<u>&", "<script>", "Deal", "x"} <= set(page.texts)


def test_a_long_list_of_changes_is_complete(tmp_path):
    text = "a,b\n" + "".join(f"{row % 7 if row % 2 else ''},k\n" for row in range(6000))
    export(
        replay(Recipe(actions=(FillGaps(rule=FillRule(method="mode")),)), table(text)),
        tmp_path / "r.html",
    )
    assert (tmp_path / "r.html").read_text("utf-8").count("\ta\t\t") == 3000


def test_the_command_replays_reports_and_overwrites_nothing_unasked(tmp_path, capsys):
    recipe, june, out = (tmp_path / name for name in ("a.recipe", "june.csv", "out.parquet"))
    save_recipe(
        Recipe(
            actions=(
                edit(MAY, 1, "sales", "13"),
                TreatStrays(),
                FillGaps(rule=FillRule(method="median")),
            )
        ),
        recipe,
    )
    june.write_text(MAY.replace("12.5", "20"))
    words = ["replay", str(recipe), str(june)]
    assert main([*words, "--json"]) == 0
    printed, told = capsys.readouterr()
    assert [row["sales"] for row in json.loads(printed)] == [10, 20, 10, 10, 11, 9]
    assert "Skipped: No row here" in told
    assert main([*words, "-o", str(out)]) == 0
    assert pl.read_parquet(out)["sales"].null_count() == 0
    assert main([*words, "-o", str(out)]) == 1
    assert main([*words, "-o", str(june), "--overwrite"]) == 1
    assert "one of your inputs" in capsys.readouterr().err
