import errno
import os

import pytest

from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite, replacing, spreadsheet_text, unused_path


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "work.txt"
    path.write_bytes(b"old")
    with pytest.raises(StepglassError, match="No space left"), replacing(path) as stream:
        stream.write(b"half of the ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("code", "name", "advice"),
    [(errno.ENOSPC, "a", "Free"), (errno.EACCES, "a", "Close it"), (errno.EACCES, "b", "Choose")],
)
def test_the_advice_fits_the_fault(tmp_path, code, name, advice):
    (tmp_path / "a").touch()
    with pytest.raises(StepglassError, match=rf"\. {advice}"), replacing(tmp_path / name):
        raise OSError(code, os.strerror(code))


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "work.txt"
    path.touch(0o600)
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_abandoned_drafts_go_and_another_writers_draft_stays(tmp_path):
    old, fresh, other = (tmp_path / n for n in (".stepglass-a.tmp", ".stepglass-b.tmp", ".my.tmp"))
    for each in (old, fresh, other):
        each.touch()
        os.utime(each, None if each is fresh else (0, 0))
    with replacing(tmp_path / "a") as stream:
        stream.write(b"a")
    assert set(tmp_path.iterdir()) == {fresh, other, tmp_path / "a"}


def test_taken_names_are_numbered(tmp_path):
    for name in ("a.png", "a (2).png"):
        (tmp_path / name).touch()
    assert unused_path(tmp_path / "a.png").name == "a (3).png"
    assert unused_path(tmp_path / "b.png").name == "b.png"


def test_an_input_is_recognised_under_another_spelling(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.png").touch()
    with pytest.raises(StepglassError, match="one of your inputs"):
        refuse_to_overwrite(tmp_path / "sub/../a.png", [None, tmp_path / "a.png"])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " \t=1"])
def test_text_never_becomes_a_formula(text):
    assert spreadsheet_text(text) == f"'{text}"
