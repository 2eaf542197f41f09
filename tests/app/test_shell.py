import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu

from app.shell import about, autosave, theme
from app.shell.jobs import Job
from engine.core.sources import stream_hash
from engine.core.workspace import save_workspace
from tests.app.user import CTRL, has_colour
from tests.samples import PORTRAIT, ROOT

CRASH = """
import os, sys, time
from pathlib import Path
from app.shell.application import create_application
from app.shell.window import MainWindow
from engine.core.folders import state_folder

application, window = create_application(), MainWindow()
window.open_paths([Path(sys.argv[1])])
while not any(state_folder().glob("autosave/*.stepglass")):
    application.processEvents()
    time.sleep(0.005)
os._exit(9)
"""


def python(*words):
    return subprocess.run(
        [sys.executable, *words], cwd=ROOT, capture_output=True, text=True, timeout=250
    )


def test_a_card_opens_its_workbench(user):
    user.click(user.window.start.cards[0])
    assert user.caption.startswith("4 boxes")


def test_the_first_window_loads_no_workbench():
    script = (
        "import sys; from app.shell.application import create_application as c; a = c();"
        "from app.shell.window import MainWindow as W; w = W(); w.show(); a.processEvents();"
        "print(sorted({'numpy', 'numba', 'cv2', 'pyqtgraph', 'pydantic'} & set(sys.modules)))"
    )
    assert python("-c", script).stdout.strip() == "[]"


def test_what_loads_on_a_worker_never_touches_qt():
    """PySide crashes now and then when a second thread is inside it."""
    script = (
        "import sys, importlib; from app.shell.registry import TABS;"
        "[importlib.import_module(tab.engine_module) for tab in TABS]; print('PySide6' in "
        "sys.modules)"
    )
    assert python("-c", script).stdout.strip() == "False"


def test_the_self_test_opens_given_files_unasked_and_fails_on_a_broken_one(tmp_path):
    broken = tmp_path / "сломанный файл.stepglass"
    broken.write_text("no zip")
    workspace = ROOT / "tests" / "app" / "version-1.stepglass"
    run = python("-m", "app", "--self-test", tmp_path, PORTRAIT, workspace, broken)
    assert (run.returncode, run.stdout.count("opened: ")) == (1, 2)
    assert broken.name in run.stderr
    assert {path.stem for path in tmp_path.glob("*.png")} == {PORTRAIT.name, workspace.name}


def test_the_self_test_removes_its_folder_only_once_a_slow_disk_is_done(tmp_path):
    script = (
        "import sys, tempfile, time; from app.main import main; from app.shell import preferences;"
        "write = preferences._write; tempfile.tempdir = sys.argv[2];"
        "preferences._write = lambda *words: (time.sleep(0.3), write(*words)); main()"
    )
    run = python("-c", script, "--self-test", tmp_path, tmp_path / "missing.stepglass")
    assert "missing.stepglass" in run.stderr
    assert not list(tmp_path.iterdir())


def test_a_file_that_macos_hands_over_as_an_event_is_passed_on():
    script = (
        "from app.shell.application import create_application, QFileOpenEvent as Event;"
        "a = create_application(); a.asked_to_open.connect(lambda paths: print(paths[0].stem));"
        "a.sendEvent(a, Event('/photos/my cat.jpg'))"
    )
    assert python("-c", script).stdout.strip() == "my cat"


def test_about_shows_the_credits_and_each_bundled_licence_as_text(user, tmp_path, monkeypatch):
    (tmp_path / "licences").mkdir()
    (tmp_path / "licences" / "zlib 1.3.txt").write_text("Copyright <b>as it is</b>")
    shutil.copy(ROOT / "resources" / "CREDITS.md", tmp_path)
    monkeypatch.setattr(about, "resource_path", lambda name: tmp_path / name)
    (help_menu,) = [each for each in user.window.findChildren(QMenu) if each.title() == "&Help"]
    user.menu(help_menu, "&About Stepglass")
    dialog = user.window.findChild(about.About)
    assert "Grace Hopper" in dialog.text.toPlainText()
    heading = dialog.text.document().find("Sample tables").charFormat()
    assert heading.font().bold() and not heading.intProperty(heading.Property.FontSizeAdjustment)
    user.choose(dialog.subject, "Licence of zlib 1.3")
    assert dialog.text.toPlainText() == "Copyright <b>as it is</b>"
    user.press_button("Close", dialog)
    assert QApplication.activeModalWidget() is None


def test_a_dropped_photo_lands_in_its_tab_and_in_the_recent_files(user):
    user.drop(PORTRAIT)
    assert user.caption.startswith("1 box is left")
    user.key("Z", CTRL)
    assert user.caption.startswith("4 boxes")
    user.key("1", CTRL)
    assert user.window.start.recent_buttons[0].accessibleName() == PORTRAIT.name
    user.click(user.window.start.recent_buttons[0])
    assert user.caption.startswith("1 box is left")


def test_the_open_dialog(user):
    user.will_answer(PORTRAIT)
    user.key("O", CTRL)
    assert user.page.picture_name.text().startswith(PORTRAIT.name)


def test_pasting_a_picture_a_path_a_link_and_nothing(user):
    clipboard = QApplication.clipboard()
    clipboard.setImage(QImage(str(PORTRAIT)))
    user.key("V", CTRL)
    user.wait_for(lambda: user.bench and user.caption.startswith("1 box"))
    assert user.page.picture_name.text().startswith("Pasted picture")
    clipboard.setText(f'"{PORTRAIT}"')
    user.key("V", CTRL)
    assert user.page.picture_name.text().startswith(PORTRAIT.name)
    link = QMimeData()
    link.setUrls([QUrl("https://example.invalid/face.jpg")])
    clipboard.setMimeData(link)
    user.key("V", CTRL)
    assert "never uses the network" in user.banner
    clipboard.setText("hello")
    user.key("V", CTRL)
    assert "nothing to paste" in user.banner


def test_a_file_of_another_kind_is_named(user, tmp_path):
    (tmp_path / "notes.pdf").touch()
    user.drop(tmp_path / "notes.pdf")
    assert "does not open files like “notes.pdf”" in user.banner


def test_a_bug_is_logged_and_shown_and_the_app_lives_on(detector, own_home):
    detector.bench.export_worker.submit(Job(lambda _: 1 / 0), print, print)
    detector.wait_for(lambda: "Something went wrong" in detector.banner)
    detector.mishaps.clear()
    detector.press_button("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in (own_home / "stepglass.log").read_text()
    detector.type_setting("min_neighbors", "15")
    assert detector.caption.startswith("3 boxes")


def test_the_theme_changes_at_once_and_is_remembered(launch):
    user = launch()
    user.go_to("detector")
    user.window.menus.themes["dark"].trigger()
    user.wait_for(user.window.updatesEnabled)
    assert not has_colour(user.page.heat_view, theme.LIGHT.panel)
    assert has_colour(user.window, theme.DARK.panel)
    assert has_colour(user.page.funnel.chart, theme.DARK.candidate)
    user.leave()
    assert has_colour(launch().window, theme.DARK.window)


def test_closing_offers_to_save(detector, tmp_path, own_home):
    detector.type_setting("min_neighbors", "9")
    detector.will_answer("Cancel")
    detector.window.close()
    detector.settle()
    assert detector.window.isVisible()
    detector.will_answer("&Save", tmp_path / "kept")
    detector.window.close()
    detector.wait_for(detector.window.isHidden)
    assert zipfile.is_zipfile(tmp_path / "kept.stepglass")
    assert list(own_home.glob("autosave/*")) == []


def test_a_failed_save_keeps_the_window_and_the_work(detector, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    detector.type_setting("min_neighbors", "9")
    detector.will_answer("&Save", tmp_path / "kept")
    detector.window.close()
    detector.wait_for(lambda: "No space left" in detector.banner)
    assert detector.window.isVisible() and detector.window.workspace.modified


def test_work_comes_back_after_a_crash_even_without_its_file(launch, tmp_path):
    photo = shutil.copy(PORTRAIT, tmp_path / "mine.jpg")
    assert python("-c", CRASH, photo).returncode == 9
    photo.unlink()
    undecided = launch()
    assert "did not close properly" in undecided.banner
    undecided.leave()
    user = launch()
    user.press_button("Restore it")
    assert user.page.picture_name.text().startswith("mine.jpg")
    assert user.caption.startswith("1 box")
    assert user.window.workspace.modified


def test_a_running_window_is_not_taken_for_a_crash(launch, own_home, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 10)
    first = launch(PORTRAIT)
    first.wait_for(lambda: any(own_home.glob("autosave/*.stepglass")))
    assert launch().banner == ""


@pytest.mark.parametrize(
    "tabs",
    [
        None,
        {"unheard of": {}},
        {"detector": 7},
        {"detector": {"document": {"settings": {"scale_factor": 1}}}},
        {"detector": {"document": {"inputs": []}}},
        {"detector": {"document": {"inputs": [{"name": "a.jpg", "content": str(PORTRAIT)}]}}},
    ],
)
def test_a_faulty_workspace_leaves_the_work_alone(detector, tmp_path, tabs):
    if tabs and isinstance(tabs.get("detector"), dict):
        tabs["detector"] |= {"selection": {}, "page": "stages", "steps": {}}
    save_workspace(tmp_path / "odd.stepglass", {"tab": "detector", "tabs": tabs})
    detector.type_setting("min_neighbors", "15")
    detector.drop(tmp_path / "odd.stepglass")
    assert "“odd.stepglass” cannot be opened" in detector.banner
    assert detector.caption.startswith("3 boxes")


def test_a_workspace_of_format_version_1_opens_whole(launch):
    user = launch(ROOT / "tests/app/version-1.stepglass")
    user.settle()
    settings = user.bench.document.settings
    assert [source.name for source in user.bench.document.inputs] == ["one.jpg", "two.jpg"]
    assert (settings.min_neighbors, settings.scale_factor, settings.stages) == (2, 1.15, 20)
    assert user.page.picture_name.text().startswith("two.jpg")
    assert user.caption.startswith("Stage 7 rejects")
    assert user.page.heat_switch.isChecked()


def test_a_workspace_that_names_another_computer_waits_for_consent(detector, tmp_path):
    with PORTRAIT.open("rb") as stream:  # outside Windows, two slashes lead to the same file
        named = {"$input": "far.jpg", "path": f"/{PORTRAIT}", "hash": stream_hash(stream)}
    tab = {"document": {"inputs": [named]}, "selection": {}, "page": "stages", "steps": {}}
    save_workspace(tmp_path / "far.stepglass", {"tab": "detector", "tabs": {"detector": tab}})
    detector.drop(tmp_path / "far.stepglass")
    assert "another computer" in detector.banner
    assert detector.bench.document == detector.bench.sample()
    detector.press_button("Open it")
    assert detector.page.picture_name.text().startswith("far.jpg")


def test_new_workspace_returns_to_the_sample(detector):
    detector.drop(PORTRAIT)
    detector.will_answer("&Don’t save")
    detector.key("N", CTRL)
    assert detector.caption.startswith("4 boxes")


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("scale_factor", "1,25", 1.25),
        ("scale_factor", "0.3", 1.01),
        ("scale_factor", "big", 1.1),
        ("min_size", "60 px", 60),
        ("min_size", "60px", 60),
        ("min_size", "", None),
        ("stages", "all", None),
        ("min_neighbors", "2,0", 2),
        ("threshold_shift", "-.1", -0.1),
    ],
)
def test_numbers_as_people_type_them(detector, name, typed, value):
    detector.type_setting(name, typed)
    assert getattr(detector.bench.document.settings, name) == value
    detector.key("Home")  # Enter has handed the keys back to the player
    assert detector.page.player.step == 0


def test_a_slider_reaches_its_special_value(detector):
    field = detector.bench.forms["settings"].fields["stages"]
    detector.click(field.slider, QPoint(field.slider.width() * 3 // 4, 9))
    assert 14 < int(field.box.text()) < 20
    detector.click(field.slider, QPoint(field.slider.width() - 1, 9))
    assert field.box.text() == "All"
