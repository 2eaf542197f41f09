import io
import json
import random
from pathlib import Path

import pytest

from engine.cli.main import main
from engine.tokens import train

TEXT = "Утром шёл дождь, и мы остались дома читать старые письма.\n" * 6
METHODS = ["bpe", "wordpiece", "unigram"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes(TEXT.encode("cp1251"))

    def run(line, *more):
        code = main(["tokens", *line.split(), *more])
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("method", METHODS)
def test_what_is_trained_encodes_from_each_kind_of_input(run, method, monkeypatch):
    _, out, _ = run(
        f"train a.txt --method {method} --vocab-size 70 -o t.json --vocabulary v --json"
    )
    tokenizer, result = train(TEXT, method, vocab_size=70).tokenizer, json.loads(out)
    assert result["vocab_size"] == tokenizer.size
    assert len(result["written"]) >= 2
    assert all(Path(path).exists() for path in result["written"])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("koi8-r"))))
    for given in (["a.txt"], ["--text", TEXT], ["--encoding", "koi8-r"]):
        assert list(map(int, run("encode t.json", *given)[1].split())) == tokenizer.encode(TEXT)
    result = json.loads(run("--json encode t.json --text", "мы z")[1])
    assert result["ids"] == tokenizer.encode("мы z")
    assert (len(result["tokens"]), result["unknowns"]) == (len(result["ids"]), 1)
    assert run("encode t.json --text", "")[:2] == (0, "\n")


def test_outputs_are_replaced_only_when_asked_and_inputs_never(run):
    Path("t.json").write_text("mine")
    assert "add --overwrite" in run("train a.txt -o t.json")[2]
    assert Path("t.json").read_text() == "mine"
    assert run("train a.txt -o t.json --overwrite")[0] == 0
    assert "one of your inputs" in run("train . -o a.txt --overwrite")[2]
    assert Path("a.txt").read_bytes() == TEXT.encode("cp1251")


@pytest.mark.parametrize("method", METHODS)
def test_a_tiny_vocabulary_and_a_huge_word_get_a_result(run, method):
    code, out, _ = run(f"train a.txt --method {method} --vocab-size 2 --json")
    assert code == 0
    assert json.loads(out)["notes"]
    Path("word.txt").write_text("".join(random.Random(0).choices("abcd", k=2**20)))
    assert run(f"train word.txt --method {method} --vocab-size 40 -o t.json")[0] == 0
    assert len(run("encode t.json word.txt")[1].split()) > 1000


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("train empty.txt", "The text is empty"),
        ("train noise.bin", "not plain text"),
        ("train gone.txt", "There is no file"),
        ("train folder", "holds no text files"),
        ("train a.txt --em true", "has no setting --em"),
        ("train a.txt --encoding utf-8", "Line 1 of"),
        ("encode words.json a.txt", "WordLevel"),
        ("encode noise.bin a.txt", "not JSON"),
        ("encode words.json a.txt --text a", "not both"),
    ],
)
def test_mistakes_get_one_clear_line(run, line, complaint):
    Path("empty.txt").touch()
    Path("folder").mkdir()
    Path("noise.bin").write_bytes(random.Random(0).randbytes(5000))
    model = {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "a"}
    Path("words.json").write_text(json.dumps({"version": "1.0", "model": model}))
    code, out, err = run(line)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert complaint in err
