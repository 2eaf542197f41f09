"""Fix all mends what it can read, and guesses only where a cell says nothing."""

import io

import openpyxl
import polars as pl
import pytest
import xlsxwriter

from engine.cleaning import DropRepeats, FillRule, OutlierRule, Recipe, Respell, export, replay
from engine.cleaning.analyst import Analyst
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.modelling.data import read_data
from engine.tables.suspicions import looks_like_prose, respellings


def flats(*last_lines):
    lines = [
        f"{40 + n},5;{1 + n % 3};{4 + n % 5}00000{n % 10};{'да' if n % 2 else 'нет'}"
        for n in range(40)
    ]
    return Source("t.csv", "\n".join(["area;rooms;price;loan", *lines, *last_lines]).encode())


def test_fix_all_reads_before_it_guesses():
    source = flats("45.5;две;7,5 млн;Да", "about 50;#REF!;6000000;НЕТ")
    problems = Analyst().problems(replay(Recipe(), source), OutlierRule(), Progress())
    sheet = replay(
        Recipe(actions=problems.remedy(OutlierRule(), FillRule(method="median"))), source
    )
    assert sheet.live.tail(2).rows() == [(45.5, 2, 7_500_000, "да"), (None, 2, 6_000_000, "нет")]
    assert list(sheet.open_strays) == ["area"]


@pytest.mark.parametrize("label", ["д", "не знаю"])
def test_fix_all_puts_no_guess_in_place_of_a_rare_label(label):
    usual = [f"4{n % 10},5;2;{n % 5 + 4}0000{n};{'Да' if n % 3 else 'нет'}" for n in range(10, 70)]
    source = flats(*usual, f"45,5;2;6000000;{label}")
    problems = Analyst().problems(replay(Recipe(), source), OutlierRule(), Progress())
    sheet = replay(Recipe(actions=problems.remedy(OutlierRule(), FillRule())), source)
    assert sheet.live["loan"][-1] == label
    assert "1 odd label is left" in str(sheet.outcomes[2].notes[-1])
    assert label in str(Analyst().problems(sheet, OutlierRule(), Progress())[0].message)


def test_a_model_names_spellings_that_would_split_a_class():
    (note,) = read_data(flats("45,5;2;6000000;Нет"), None, None, Progress()).notes
    assert "“нет”, “Нет” look like one label" in str(note)


def test_a_column_in_millions_gets_no_more_zeros():
    sheet = replay(Recipe(actions=(Respell(),)), flats("7,5 млн;1;6000000;да"))
    assert not sheet.changed_names


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        (["North"] * 20 + ["Norht", "north "], [("North", "Norht", "north ")]),
        (
            ["Центр"] * 20 + ["Ц\N{LATIN SMALL LETTER E}нтр"],
            [("Центр", "Ц\N{LATIN SMALL LETTER E}нтр")],
        ),
        (["AA", "Aa", "aa"] * 9, []),
        (["1 1/2", "11/2"] * 9, []),
        (["trial", "trail"] * 9, []),
        (["Zambia"] * 20 + ["Gambia"], []),
    ],
)
def test_which_labels_are_one(labels, merged):
    assert [each.spellings for each in respellings(pl.Series(labels))] == merged


def test_a_repeated_row_is_listed_and_can_be_dropped():
    source = flats("41,5;2;5000001;да", "9;x;1;да", "9;y;1;да")
    problems = Analyst().problems(replay(Recipe(), source), OutlierRule(), Progress())
    assert "Row 42: It repeats an earlier row." in [
        str(each.message) for each in map(problems.__getitem__, range(len(problems)))
    ]
    assert replay(Recipe(actions=(DropRepeats(),)), source).outcomes[0].dropped.tolist() == [40]


def test_one_typed_decimal_comma_gives_a_workbooks_column_no_thousands_format(tmp_path):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["x", 66.7, 0.025, 104.5, "45,5"])
    export(replay(Recipe(), Source("a.xlsx", stream.getvalue())), tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].number_format == "General"


def test_prose_is_told_from_a_table():
    lines = [
        "It rained all day and nobody came to the lighthouse" + ", or so he said" * (n % 7)
        for n in range(30)
    ]
    assert looks_like_prose(read_table(Source("a.txt", "\n".join(lines).encode())))
    assert not looks_like_prose(read_table(flats()))
