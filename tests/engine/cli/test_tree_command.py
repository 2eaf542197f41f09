import json
from pathlib import Path

import pytest

from engine.cli.main import main
from tests.samples import ROOT

PENGUINS = ["tree", str(ROOT / "resources/samples/penguins.csv"), "--target", "species"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("few.txt").write_text("x,y\n2,a\n3,a\n-9,a\n7,b\n8,b\n")


@pytest.fixture
def summary(capsys):
    def run(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_it_prints_rules_and_the_test_score_and_writes_files(capsys):
    files = ["-o", "t.svg", "-o", "t.txt", "--predict", PENGUINS[1], "--predictions", "p.csv"]
    assert main([*PENGUINS, *files]) == 0
    out, errors = capsys.readouterr()
    assert out.startswith(Path("t.txt").read_text("utf-8"))
    assert "69 test rows" in out and "for always the commonest class" in out
    assert "Predicted species" in Path("p.csv").read_text("utf-8") and "error rate" in errors
    assert main([*PENGUINS, *files]) == 1
    assert main([*PENGUINS, *files, "--overwrite"]) == 0


@pytest.mark.parametrize("method", ["cost_complexity", "reduced_error"])
def test_pruning_leaves_fewer_rules_that_beat_the_baseline(summary, method):
    full, pruned = (summary(*PENGUINS, "--prune", each) for each in ("none", method))
    assert 2 < len(pruned["rules"]) < len(full["rules"])
    assert pruned["test_error"] < 0.15 and pruned["baseline_error"] > 0.5


def test_the_chosen_alpha_gives_the_same_tree_again(summary):
    words = [*PENGUINS[:3], "body_mass_g"]
    chosen = summary(*words)
    assert summary(*words, "--alpha", str(chosen["alpha"])) == chosen


def test_gaps_are_read_by_one_flag_and_routed_by_another(summary):
    words = ["--gaps=-9", "--gap-rows", "both", "--max-depth", "1", "--prune", "reduced_error"]
    found = summary("tree", "few.txt", "--target", "y", *words)
    assert [rule["rows"] for rule in found["rules"]] == [2.5, 2.5]
    assert found["test_error"] is None


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--column z", "no column named “z”"),
        ("--alpha nan", "from 0 upwards"),
        ("--alpha 1 --folds 3", "leave out --alpha"),
        ("--prune none --cost error", "needs --prune cost_complexity"),
        ("--gap-rows left", "one of learn, both"),
        ("--min-leaf 0", "from 1 to"),
        ("--predict few.txt", "Give both"),
        ("-o few.txt --overwrite", "one of your inputs"),
        ("-o tree.png", "cannot be saved"),
    ],
)
def test_mistakes_are_explained(capsys, words, why):
    assert main(["tree", "few.txt", "--target", "y", *words.split()]) == 1
    assert why in capsys.readouterr().err
