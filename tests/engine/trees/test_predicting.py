import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.core.sources import as_source
from engine.tables import read_table
from engine.trees.growing import grow
from engine.trees.predicting import predict_table

TRAINING = {
    "size": [2.0, 2.0, 2.0, 9.0, 9.0],
    "kind": ["1", "1", "2b", "1", "2b"],
    "idle": [7] * 5,
    "y": ["low", "low", "=odd", "high", "high"],
}
NEW = "KIND;note;Size;Y\n1;=1+1;1,50;low\n2b;007;2,0;low\nnew;x;8,25;\n"


@pytest.fixture
def run(tmp_path):
    def predicted(text, name="out.csv", target="y", source="new.csv"):
        if text is not None:
            (tmp_path / source).write_text(text)
        tree = grow(pl.DataFrame(TRAINING), target, task="number" if target == "size" else None)
        notes = predict_table(tree, None, as_source(tmp_path / source), tmp_path / name)
        return tmp_path / name, " ".join(map(str, notes))

    return predicted


def test_text_comes_back_as_it_came_but_never_as_a_formula(run):
    path, notes = run(NEW)
    assert path.read_text("utf-8-sig").splitlines() == [
        "KIND;note;Size;Y;Predicted y;Chance",
        "1;'=1+1;1,50;low;low;1,0",
        "2b;007;2,0;low;'=odd;1,0",
        "new;x;8,25;;high;1,0",
    ]
    assert "2 new rows whose “Y” is known, the error rate is 50.0%" in notes
    assert "never saw, and takes for a gap: “new”" in notes


@pytest.mark.parametrize("first", ["a.xlsx", "a.parquet"])
@pytest.mark.parametrize("second", ["b.csv", "b.xlsx", "b.parquet"])
def test_typed_formats_in_and_out(run, first, second):
    once = read_table(run(NEW, first)[0]).frame
    assert once.row(1) == ("2b", "007", 2, "low", "=odd", 1)
    twice = read_table(run(None, second, source=first)[0]).frame
    assert twice.columns == [*once.columns, "Predicted y (2)", "Chance (2)"]
    assert twice.row(2) == (*once.row(2), "high", 1)


def test_labels_that_look_like_numbers_are_matched(run):
    assert read_table(run("kind,size\n1,2\n1,9\n")[0]).frame[:, 2].to_list() == ["low", "high"]


def test_a_number_is_predicted_and_scored(run):
    path, notes = run("y,size\nlow,5\nhigh,6\n", target="size")
    assert read_table(path).frame["Predicted size"].to_list() == [2, 9]
    assert "root mean square error is 3." in notes


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        ("kind,other\n2b,1\n1,2\n", "out.csv", "asks about “size”"),
        ("kind,size\n2b,big\n1,small\n", "out.csv", "needs numbers in “size”"),
        ("kind,size\n2b,2024-01-31\n1,2024-02-01\n", "out.csv", "needs numbers in “size”"),
        ("kind,size\n5.5,1\n6.5,2\n", "out.csv", "needs labels such as “1”, “2b”"),
        (NEW, "new.csv", "one of your inputs"),
        (NEW, "out.svg", "cannot be saved"),
    ],
)
def test_refusals_write_nothing(run, tmp_path, text, name, why):
    with pytest.raises(StepglassError, match=why):
        run(text, name)
    assert [each.read_text() for each in tmp_path.iterdir()] == [text]


def test_a_gap_is_told_of_only_where_the_tree_asks(run):
    assert "1 row has a gap in “size”" in run("kind,size,idle\n2b,,7\n2b,2,\n2b,9,7\n")[1]


def test_labels_match_in_any_letter_case(run):
    path, notes = run("kind,size,y\n2B,2,=ODD\n2b,2,=odd\n")
    assert read_table(path).frame[:, 3].n_unique() == 1
    assert "never saw" not in notes and "error rate is 0.0%" in notes
