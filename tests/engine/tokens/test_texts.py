import random

import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tokens import texts
from engine.tokens.texts import gather_texts, read_texts

RUSSIAN = "Утром шёл дождь, и мы остались дома читать старые письма.\r\n" * 6
JAPANESE = "朝から雨が降っていたので、私たちは家で古い手紙を読みました。\n" * 6
CHINESE = "早上下雨了，所以我们留在家里读以前的信，一直读到天黑。\n" * 6
FRENCH = "Il pleuvait déjà, et nous sommes restés près du feu à lire « l’été ».\n" * 6


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN + JAPANESE + "🙂\t \r", "utf-8"),
        (RUSSIAN, "utf-8-sig"),
        (RUSSIAN, "utf-16"),
        ("Plain words, two bytes each.\n" * 6, "utf-16-be"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "euc-jp"),
        (CHINESE, "gb18030"),
        (FRENCH, "cp1252"),
        ("plain\n" * 50_000 + RUSSIAN, "utf-8"),
        ("", "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_the_text_comes_back_exactly(text, encoding):
    assert read_texts([Source("a.txt", text.encode(encoding))]).text == text


def test_files_are_joined_by_a_line_end_and_keep_their_own_encodings():
    read = read_texts([Source("a", RUSSIAN.encode("cp1251")), Source("b", "é🙂".encode())])
    assert read.text == RUSSIAN + "\né🙂"
    assert read.encodings == ("cp1251", "utf-8")


def test_a_given_encoding_is_used_or_refused_by_line():
    source = Source("a.txt", "one\ndéjà".encode("cp1252"))
    assert read_texts([source], "cp1251").text == "one\ndйjа"
    with pytest.raises(StepglassError, match=r"Line 2 of “a\.txt” is not valid utf-8"):
        read_texts([source], "utf-8")
    with pytest.raises(StepglassError, match="no encoding named"):
        read_texts([source], "rot13")


def test_an_unsure_encoding_and_a_late_bad_byte_are_noted():
    assert "is a guess" in str(read_texts([Source("a", b"caf\xe9")]).notes[0])
    read = read_texts([Source("a", RUSSIAN.encode() * 1000 + b"\xff")])
    assert read.text.endswith("\ufffd")
    assert "Line 6,001" in str(read.notes[0])


@pytest.mark.parametrize("encoding", [None, "cp437"])
@pytest.mark.parametrize(
    "content", [random.Random(0).randbytes(9000), b"word " * 90_000 + b"\0"], ids=len
)
def test_binary_files_are_refused(content, encoding):
    with pytest.raises(StepglassError, match=r"“a\.bin” is not plain text"):
        read_texts([Source("a.bin", content)], encoding)


def test_the_limit_counts_all_files(monkeypatch):
    monkeypatch.setattr(texts, "MOST_BYTES", 2**20)
    with pytest.raises(StepglassError, match="2 MB, and the limit is 1 MB"):
        read_texts([Source("a", b"a" * 2**20), Source("b", b"b")])


def test_folders_are_searched_in_order_and_say_what_is_left_out(tmp_path):
    for name in ("b.txt", "a.MD", "inner/c.txt", "photo.png", ".git/d.txt", "named.log"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    sources, notes = gather_texts([tmp_path / "b.txt", tmp_path], Progress())
    assert [source.name for source in sources] == ["b.txt", "a.MD", "c.txt"]
    assert str(notes[0]).endswith("named.log, photo.png")
    assert gather_texts([tmp_path / "named.log"])[0][0].name == "named.log"


def test_an_empty_folder_is_noted(tmp_path):
    sources, notes = gather_texts([tmp_path])
    assert not sources
    assert "holds no text files" in str(notes[0])


def test_reading_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        read_texts([Source("a", b"a")], progress=progress)
