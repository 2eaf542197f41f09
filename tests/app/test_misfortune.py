"""A killed process, a full disk, a folder that takes no files, and an input that has moved."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.shell import autosave, dialogs
from engine.cleaning.recipe import load_recipe
from engine.core import workspace
from engine.tables import read_table
from tests.app.test_contract import PAGES
from tests.samples import PORTRAIT, ROOT

ACTIVITIES = ("autosave", "export", "save", "train")
KILLS = int(os.environ.get("STEPGLASS_KILLS", 2))  # 100 is the long run
ROWS = 3000


def kill_during(activity, folder, seed):
    """Gives the last work that the victim knew to be on disk."""
    command = [sys.executable, "-m", "tests.app.victim", activity, folder]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as victim:
        first = victim.stdout.readline()
        time.sleep(random.Random(seed).uniform(0.05, 0.6))
        victim.kill()
        return int([first, *victim.stdout][-1])


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_leaves_whole_files_and_the_work_comes_back(launch, tmp_path, seed):
    activity = ACTIVITIES[seed % len(ACTIVITIES)]
    (tmp_path / "photo.jpg").write_bytes(PORTRAIT.read_bytes() + bytes(20 * 2**20))  # slow to save
    rows = "".join(f"{n},{n * n % 97},name {n}\n" for n in range(ROWS))
    (tmp_path / "table.csv").write_text("a,b,c\n" + rows)
    safe = kill_during(activity, tmp_path, seed)

    out = tmp_path / "out"
    user = launch(*out.glob("work.stepglass"))
    if activity != "save":
        user.press_button("Restore it")
    user.settle()
    assert user.caption and user.window.banner.error is None
    if activity == "export":
        for suffix in ("csv", "xlsx", "parquet"):
            assert read_table(out / f"work.{suffix}").frame.height == ROWS
        assert "Nothing was changed" in (out / "work.html").read_text()  # its last words
        load_recipe(next(out.glob("work*recipe*")))
    elif activity == "train":
        assert user.bench.coach.training.stages
    else:
        assert (user.bench.document.settings.min_size or 0) >= safe
    assert not list(tmp_path.glob("home/autosave/.*"))


def fill_the_disk(monkeypatch):
    """The libraries that write then meet the real error, in the middle of their work."""
    usual = Path.open

    def opened(path, *arguments, **options):
        is_draft = path.name.startswith(".stepglass-")
        return usual(Path("/dev/full"), "wb") if is_draft else usual(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", opened)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_every_export_to_a_full_disk_says_so_and_keeps_the_old_file(user, tmp_path, monkeypatch):
    def old_file(_, __, ___, kinds):
        path = tmp_path / f"old{next(iter(kinds.values()))}"
        with open(path, "w") as stream:  # noqa: PTH123
            stream.write("old")
        return path

    monkeypatch.setattr(dialogs, "ask_where_to_save", old_file)
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: tmp_path / "folder")
    monkeypatch.setattr(dialogs, "ask_files", lambda *_: [])
    fill_the_disk(monkeypatch)
    tried = set()
    for place in PAGES if "STEPGLASS_KILLS" in os.environ else dict(reversed(PAGES)).items():
        user.go_to(*place)
        for export in user.bench.exports():
            if str(export.title) not in tried and "Predict" not in str(export.title):
                tried.add(str(export.title))
                user.window.banner.dismiss()
                export.start()
                user.settle()
                assert "No space left" in user.banner, (export.title, user.banner)
    assert len(tried) > 12 and {each.read_text() for each in tmp_path.glob("old.*")} == {"old"}


def test_a_home_that_takes_no_files_stops_only_the_autosave(launch, monkeypatch, own_home):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(autosave, "DELAY_MS", 1)
    monkeypatch.setattr(Path, "mkdir", refuse)
    user = launch(PORTRAIT)
    user.wait_for(lambda: "could not be autosaved" in user.banner)
    user.window.choose_theme("dark")
    user.settle()
    assert user.caption.startswith("1 box")


def test_a_workspace_whose_large_input_has_moved_keeps_its_settings(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "EMBED_BYTES", 0)
    user = launch(photo := shutil.copy(PORTRAIT, tmp_path / "mine.jpg"))
    user.settle()
    user.type_setting("min_neighbors", "9")
    user.save_as(saved := tmp_path / "work.stepglass")
    moved = photo.rename(tmp_path / "moved.jpg")
    later = launch(saved)
    later.settle()
    assert "mine.jpg" in later.banner and "If it has moved" in later.banner
    later.drop(moved)
    assert later.caption.startswith("1 box") and later.bench.document.settings.min_neighbors == 9
