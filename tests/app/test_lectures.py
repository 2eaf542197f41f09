"""Making, saving, playing and presenting lessons."""

import json
import shutil
import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from app.lectures import show
from app.lectures.catalogue import BUILT_IN, MAIN_LECTURES
from app.shell import autosave, theme
from app.shell.paths import resource_path
from app.widgets.viewpoint import zoomable_views
from engine.core import workspace
from engine.core.sources import Source
from tests.app.user import CTRL, LEFT, PLAIN, SHIFT, has_colour, pixels
from tests.samples import PORTRAIT, ROOT


def add_scene(user, title, **steps):
    user.key("M", CTRL)
    editor = user.window.editor
    QTest.keyClicks(editor.title, title)
    for name, value in steps.items():
        editor.steps[name].selectAll()
        QTest.keyClicks(editor.steps[name], f"{value}\r")
    user.press_button("Close", editor)
    user.activate()


def place(user):
    return user.window.lecturer.place, user.window.tab_name, user.page.player.step


def titles(user):
    return [scene.title for scene in user.window.lecturer.scenes]


def type_letter(user, letter):
    QTest.keyClick(user.window.windowHandle(), letter)
    user.settle()


@pytest.fixture
def author(detector):
    """With three scenes in two tabs, at the first."""
    add_scene(detector, "Funnel", first=1, last=6, stride=2)
    detector.type_setting("min_neighbors", "0")
    detector.key("End")
    add_scene(detector, "<b>Raw</b>")
    detector.go_to("tokens")
    add_scene(detector, "Merges", first=2, last=3)
    for _ in range(2):
        detector.key("PageUp", SHIFT)
    return detector


def test_the_clicker_runs_through_steps_and_scenes_without_computing(author):
    for bench in author.window.benches().values():
        bench.worker.submit = None  # any job would fail the test
    seen = [place(author)]
    for _ in range(6):
        author.key("PageDown")
        seen.append(place(author))
    raw = author.window.lecturer.scenes[1].first
    assert seen == [
        *((0, "detector", step) for step in (0, 2, 4, 5)),
        (1, "detector", raw),
        *((2, "tokens", step) for step in (1, 2)),
    ]
    author.key("PageDown")
    assert "last scene" in author.banner
    for earlier in reversed(seen[:-1]):
        author.key("PageUp")
        assert place(author) == earlier
    assert author.window.lecture_bar.title.text() == "Funnel"


def test_a_scene_stays_live_and_can_be_returned_to(author):
    before = author.caption
    author.type_setting("scale_factor", "1.5")
    assert author.caption != before and author.window.lecturer.has_strayed
    author.go_to("tokens")
    author.key("R", CTRL)
    assert (author.caption, place(author)) == (before, (0, "detector", 0))
    author.key("Z", CTRL)
    assert author.bench.document.settings.scale_factor == 1.5


def test_own_work_is_set_aside_for_a_scene_and_comes_back(author):
    author.drop(PORTRAIT)
    author.key("PageDown", SHIFT)
    assert author.bench.document.source.name == "photo-wall.jpg" and "set aside" in author.banner
    assert PORTRAIT.name in str(author.window.workspace.tabs_state())
    author.will_answer("&Don’t save")
    author.menu(author.window.menus.lectures.menu, "&Close the lesson")
    assert author.bench.document.source.path == PORTRAIT and author.window.workspace.modified


def test_a_scene_that_runs_to_the_end_follows_a_longer_trace(author):
    author.key("PageDown", SHIFT)
    author.choose(author.bench.forms["settings"].fields["preset"].box, "Thorough")
    author.page.player.go_to(author.window.lecturer.scene.last)
    author.key("PageDown")
    assert place(author) == (1, "detector", author.window.lecturer.scene.last + 1)


def test_scenes_are_reordered_deleted_and_brought_back(author):
    author.key("L", CTRL)
    editor = author.window.editor
    author.click(editor.down_button)
    assert titles(author) == ["<b>Raw</b>", "Funnel", "Merges"]
    assert editor.scenes.currentItem().text() == "2. Funnel"
    model = editor.scenes.model()
    model.moveRow(model.index(-1), 2, model.index(-1), 0)  # what a drag ends in
    author.settle()
    assert titles(author) == ["Merges", "<b>Raw</b>", "Funnel"]
    author.click(editor.delete_button)
    assert titles(author) == ["<b>Raw</b>", "Funnel"] and author.window.tab_name == "detector"
    author.click(editor.undo_button)
    editor.activateWindow()
    author.wait_for(editor.isActiveWindow)
    for _ in range(2):
        QTest.keyClick(editor.windowHandle(), Qt.Key.Key_Z, CTRL)
    assert titles(author) == ["Funnel", "<b>Raw</b>", "Merges"]


def test_a_lesson_holds_its_own_inputs_and_no_others(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "EMBED_BYTES", 0)
    shown, private = tmp_path / "shown.jpg", tmp_path / "private.jpg"
    shutil.copy(resource_path("samples", "astronaut.jpg"), shown)
    shutil.copy(resource_path("samples", "grace-hopper.jpg"), private)
    (diary := tmp_path / "diary.txt").write_text("dear diary, dear diary, here is a secret")
    user = launch(diary)
    user.settle()
    user.drop(shown, private)
    (view, *_) = zoomable_views(user.page)
    view.look_from((3, 0.4, 0.3))
    user.click(view)
    user.key("Left")
    add_scene(user, "Mine")
    before = user.caption, user.bench.selection, view.viewpoint()
    user.will_answer(lesson := tmp_path / "mine.stepglass")
    user.key("S", CTRL)
    assert "inputs of all its scenes" in user.banner
    with zipfile.ZipFile(lesson) as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    assert shown.read_bytes() in contents
    assert not any(each in contents for each in (b"diary", b"private", str(tmp_path).encode()))
    shown.unlink()

    student = launch(lesson)
    student.settle()
    (view, *_) = zoomable_views(student.page)
    assert (student.caption, student.bench.selection) == before[:2]
    assert view.viewpoint() == pytest.approx(before[2])
    assert student.window.windowTitle() == "mine – Stepglass"


@pytest.mark.parametrize(("page", "is_shown"), [("distances", False), ("predict", True)])
def test_a_scene_holds_a_table_only_if_its_page_shows_it(user, tmp_path, page, is_shown):
    (table := tmp_path / "private.csv").write_text("x,y,k\n" + "1,2,a\n3,5,b\n2,7,a\n" * 9)
    user.go_to("neighbours")
    user.drop(table)
    user.go_to("neighbours", page)
    add_scene(user, "Scene")
    before = user.caption
    assert ("private" in str(user.window.workspace.lecture_state())) == is_shown
    user.key("R", CTRL)
    assert user.caption == before


def test_a_lesson_of_format_version_1_opens_whole(launch):
    user = launch(ROOT / "tests/app/version-1-lesson.stepglass")
    user.settle()
    for step in (1, 3, 5):
        assert place(user) == (0, "tokens", step)
        user.key("PageDown")
    assert user.caption.startswith("Chosen") and user.page.is_enlarged
    assert zoomable_views(user.page)[0].viewpoint()[0] == 2
    assert user.window.lecture_bar.notes.text() == "Ask the room"


def test_a_lesson_is_not_saved_without_an_input(tmp_path):
    lost = {"input": Source("gone.jpg", tmp_path / "gone.jpg")}
    with pytest.raises(Exception, match="There is no file"):
        workspace.save_whole(tmp_path / "lesson.stepglass", lost)
    assert not list(tmp_path.glob("*.*"))


@pytest.mark.parametrize(
    "change", [{"page": "nowhere"}, {"tab": "nowhere"}, {"first": 9}, {"document": {"x": 1}}]
)
def test_a_damaged_lesson_is_refused(detector, tmp_path, change):
    scene = {"tab": "detector", "page": "stages", "document": {}, "selection": {}} | change
    state = {"tab": "start", "tabs": {}, "lesson": {"scenes": [scene]}}
    with zipfile.ZipFile(path := tmp_path / "odd.stepglass", "w") as archive:
        index = {"format": "stepglass", "version": 1, "state": state}
        archive.writestr("workspace.json", json.dumps(index))
    detector.drop(path)
    assert "cannot be opened" in detector.banner and not detector.window.lecturer.scenes


def test_an_unsaved_lesson_is_asked_about_and_survives_a_crash(launch, monkeypatch, own_home):
    monkeypatch.setattr(autosave, "DELAY_MS", 1)
    user = launch()
    user.go_to("detector")
    add_scene(user, "Kept")
    user.will_answer("Cancel")
    user.key("N", CTRL)
    assert titles(user) == ["Kept"]

    def autosaved():
        files = own_home.glob("autosave/*.stepglass")
        return [each for each in files if "Kept" in str(workspace.load_workspace(each, True))]

    user.wait_for(autosaved)
    shutil.copy(autosaved()[0], own_home / "autosave" / "crashed.stepglass")
    survivor = launch()
    survivor.press_button("Restore it")
    assert titles(survivor) == ["Kept"] and survivor.window.workspace.modified


def test_presenting_magnifies_and_hides_all_but_the_pinned_settings(author):
    window, bench = author.window, author.bench
    field = bench.forms["settings"].fields["min_neighbors"]
    author.menu(window.menus.lectures.pins, "Neighbours needed")
    usual = window.size()
    author.key("F5")
    stage, slide = window.presenter.show.stage, window.presenter.show.slide
    assert window.size() == window.screen().size() and theme.colours() is theme.CONTRAST
    assert field.isVisible() and not bench.panels.sidebar.isVisible()
    assert not bench.page.why.isVisible() and slide.title.text() == "Funnel"
    type_letter(author, "w")
    assert bench.page.why.isVisible()

    end = field.slider.mapTo(slide, QPoint(field.slider.width() - 4, 8))
    author.click(stage.viewport(), stage.mapFromScene(end))
    assert bench.document.settings.min_neighbors > 3
    type_letter(author, "r")
    assert bench.document.settings.min_neighbors == 3
    smaller = stage.magnification
    type_letter(author, "]")
    assert stage.magnification > smaller

    for key in ("PageDown", "Right", "PageDown", "Down"):
        author.key(key)
    assert slide.title.text() == "<b>Raw</b>" and not field.isVisible()
    author.key("Escape")
    assert (window.size(), theme.colours()) == (usual, theme.LIGHT)
    assert bench.panels.sidebar.isAncestorOf(field) and field.isVisible()


def test_the_pen_the_spotlight_and_the_blank_screen(detector):
    detector.key("Home")
    detector.key("F5")
    stage = detector.window.presenter.show.stage
    screen, selection = stage.viewport(), detector.bench.selection
    clean = pixels(screen)
    type_letter(detector, "p")
    detector.drag(screen, QPoint(200, 200), QPoint(500, 300))
    assert has_colour(screen, theme.CONTRAST.rejected) and detector.bench.selection == selection
    assert (pixels(screen) != clean)[250, 350].any()
    type_letter(detector, "e")
    assert (pixels(screen) == clean)[250, 350].all()

    type_letter(detector, "s")
    QTest.mouseMove(screen, QPoint(300, 300))
    lit = pixels(screen)
    assert (lit == clean)[300, 300].all() and lit[600:].mean() < clean[600:].mean() / 2

    type_letter(detector, ".")
    assert not pixels(screen).any()
    detector.key("PageDown")
    assert pixels(screen).any() and detector.page.player.step == 0
    detector.key("PageDown")
    assert detector.page.player.step == 1
    detector.key("Escape")
    assert detector.window.presenter.is_on and stage.tool is None


def test_notes_stay_on_the_lecturers_own_screen(author, monkeypatch):
    monkeypatch.setattr(show, "screens_for", lambda _: (QGuiApplication.primaryScreen(),) * 2)
    author.key("L", CTRL)
    QTest.keyClicks(author.window.editor.notes, "Ask the room")
    author.activate()
    author.key("F5")
    console, slide = author.window.presenter.show.console, author.window.presenter.show.slide
    assert console.notes.text() == "Ask the room" and not slide.notes.isVisible()
    assert console.next_title.text() == "<b>Raw</b>" and not console.next_picture.pixmap().isNull()
    assert console.clock.text() and "3 more steps" in console.where.text()
    author.wait_for(console.isActiveWindow)
    QTest.keyClick(console.windowHandle(), Qt.Key.Key_PageDown, PLAIN)
    QTest.mouseClick(console.buttons["blank"], LEFT)
    assert "2 more steps" in console.where.text() and console.warning.isVisible()


def test_keys_wait_behind_the_curtain_and_escape_cancels(detector):
    lecturer = detector.window.lecturer
    lecturer.open_built_in("cascade")
    for key, modifiers in (("PageDown", CTRL), ("3", CTRL), ("Escape", PLAIN)):
        detector.key(key, modifiers, settle=False)
        assert detector.window.tab_name == "detector"
    detector.settle()
    assert not lecturer.scenes and detector.bench.document == detector.bench.sample()


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_scene_of_a_built_in_lesson_plays(user, name):
    lecturer = user.window.lecturer
    if BUILT_IN[name] in MAIN_LECTURES:
        user.press_button(str(BUILT_IN[name].title))
    else:
        lecturer.open_built_in(name)
        user.settle()
    assert len(lecturer.scenes) in (
        range(6, 13) if BUILT_IN[name] in MAIN_LECTURES else range(3, 7)
    )
    user.bench.worker.submit = None  # any job would fail the test
    for number, scene in enumerate(lecturer.scenes):
        assert scene.title and scene.notes and not lecturer.has_strayed
        for step in scene.steps:
            assert place(user) == (number, scene.tab, step) and user.caption and not user.banner
            QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_PageDown)
    assert not user.window.workspace.modified
