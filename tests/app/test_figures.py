"""Figures, steps, handouts and web pages, read back by other programs."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import time
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.figures import commands
from app.figures.bitmaps import as_pixels
from app.figures.render import Rendering
from app.figures.settings import MOST_FRAMES, Series
from app.figures.views import views_of
from app.main import read_arguments
from app.shell import dialogs, theme
from app.widgets.plot import Dots, Line, Plot
from app.widgets.viewpoint import zoomable_views
from engine.core.errors import Cancelled, StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import sample_source
from engine.images.animation import write_gif, write_webm
from tests.app.user import CTRL, SHIFT, pixels

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '</script><img src=x onerror="document.title=1"> & $title'
BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture
def trees(user):
    user.go_to("trees")
    return user


@pytest.fixture
def lecturer(trees):
    """With a lesson of three steps and then one, whose words look like markup."""
    lecturer = trees.window.lecturer
    for words in ({"title": MARKUP, "notes": MARKUP, "first": 0, "last": 2}, {"title": "Ёлка"}):
        trees.key("M", CTRL)
        lecturer.edit_scene(msg("Title"), **words)
    return trees


def opened_dialog(user):
    dialog = QApplication.activeModalWidget()
    user.wait_for(lambda: dialog.settled)
    return dialog


def type_into(dialog, **numbers):
    for name, number in numbers.items():
        box = dialog.fields[name].box
        box.selectAll()
        QTest.keyClicks(box, str(number))
        QTest.keyClick(box, Qt.Key.Key_Return)


def press_save(user, dialog, path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dialogs, "ask_where_to_save", lambda *_: path)
        user.click(dialog.save_button, settle=False)


def save(user, dialog, path):
    press_save(user, dialog, path)
    user.wait_for(lambda: path.name in user.banner)
    user.close_popup()
    return path


def pdf_pages(path):
    content = path.read_bytes()
    table = int(content.rsplit(b"startxref", 1)[1].split()[0])
    assert content[table:].startswith(b"xref")  # no piece was lost or written twice
    return len(re.findall(rb"/Type /Page\b", content))


def test_magnified_lines_and_dots_grow_and_stay_sharp(qtbot):
    plot = Plot(msg("Chart"))
    qtbot.addWidget(plot)
    plot.resize(300, 200)
    plot.show()
    level = np.column_stack([np.linspace(0, 1, 500), np.full(500, 0.8)])
    plot.draw([Line(level, "#ff0000", 4), Dots(np.full((500, 2), 0.4), "#0000ff", 10)])
    areas = []
    for scale in (1, 3):
        image = QImage(plot.size() * scale, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            plot.render(painter, QPoint())
        red, green, blue = np.moveaxis(as_pixels(image) > 127, 2, 0)
        dot = blue & ~red & ~green
        areas.append(np.array([(red & ~green & ~blue).sum(), dot.sum()]))
    assert areas[1] / areas[0] == pytest.approx(9, rel=0.3)
    assert len(set(dot.sum(axis=1).tolist())) > 7  # round, not a small dot's enlarged pixels


def test_a_figure_has_its_own_size_and_theme_and_leaves_the_page_as_it_was(trees, tmp_path):
    trees.key("Left")
    before, colours = pixels(trees.bench), theme.colours()
    trees.key("E", CTRL)
    dialog = opened_dialog(trees)
    trees.choose(dialog.fields["theme"].box, "Dark", settle=False)
    trees.click(dialog.fields["why"].box, settle=False)
    type_into(dialog, width=800, height=500)
    trees.wait_for(lambda: dialog.settled)
    assert dialog.preview.picture.pixelColor(1, 1).name() == theme.DARK.panel
    with Image.open(save(trees, dialog, tmp_path / "рисунок.png")) as figure:
        assert figure.size == (800, 500)
        assert figure.getpixel((1, 1)) == (0x1E, 0x22, 0x2A)
    trees.window.banner.dismiss()
    trees.settle()
    assert theme.colours() is colours
    assert np.array_equal(pixels(trees.bench), before)


def test_an_svg_has_real_text_of_the_chosen_size_and_no_bitmaps(trees, tmp_path):
    trees.key("E", CTRL)
    dialog = opened_dialog(trees)
    type_into(dialog, type_size=12)
    root = ElementTree.parse(save(trees, dialog, tmp_path / "tree.svg")).getroot()
    texts = {each.text.strip(): each for each in root.iter(f"{SVG}text")}
    assert {"female", "Leaves", "Regions"} <= texts.keys()
    assert trees.caption in "".join(each.text for each in root.iter(f"{SVG}text"))
    assert not list(root.iter(f"{SVG}image"))
    growth = float(re.search(r"[\d.]+", texts["Regions"].get("transform"))[0])
    assert growth * float(texts["Regions"].get("font-size")) == pytest.approx(24, abs=0.1)


def test_a_right_click_copies_the_card_under_the_pointer(trees):
    card = views_of(trees.page)["chart1"]
    place = card.mapTo(trees.window, card.rect().center())
    event = QContextMenuEvent(
        QContextMenuEvent.Reason.Mouse, place, trees.window.mapToGlobal(place)
    )
    QApplication.sendEvent(trees.window, event)
    trees.wait_for(lambda: trees.popup)
    trees.menu(trees.popup, "&Copy this picture")
    chart = as_pixels(QApplication.clipboard().image())
    trees.key("C", CTRL | SHIFT)
    main = as_pixels(QApplication.clipboard().image())
    QApplication.clipboard().clear()
    assert chart.shape == main.shape == (1080, 1920, 3)
    assert chart.std() > 5 and (chart != main).any()
    assert card.isVisible() and trees.page.isAncestorOf(card)


def test_steps_become_frames_and_pages(trees, tmp_path):
    step = trees.page.player.step
    for name in ("шаги.gif", "шаги.pdf"):
        trees.key("E", CTRL | SHIFT)
        dialog = opened_dialog(trees)
        type_into(dialog, width=480, height=270, first=2, last=7, stride=2, seconds=0.5)
        assert dialog.note.text() == "4 frames, 2 s."
        save(trees, dialog, tmp_path / name)
    with Image.open(tmp_path / "шаги.gif") as gif:
        frames = {each.convert("RGB").tobytes() for each in ImageSequence.Iterator(gif)}
        assert (len(frames), gif.size, gif.info["duration"]) == (4, (480, 270), 500)
    assert pdf_pages(tmp_path / "шаги.pdf") == 4
    assert trees.page.player.step == step


def test_cancel_is_prompt_and_keeps_the_old_file(trees, tmp_path):
    (path := tmp_path / "out" / "old.gif").parent.mkdir()
    path.write_bytes(b"old")
    trees.key("E", CTRL | SHIFT)
    dialog = opened_dialog(trees)
    press_save(trees, dialog, path)
    trees.wait_for(lambda: dialog.exporter.worker.progress.fraction)
    began = time.thread_time()
    dialog.busy.cancel_button.click()
    assert dialog.save_button.isEnabled() and time.thread_time() - began < 0.2
    trees.wait_for(lambda: list(path.parent.iterdir()) == [path])
    assert path.read_bytes() == b"old"
    trees.click(dialog.close_button)
    assert trees.page.isVisible()


def test_an_input_and_a_wrong_name_are_refused_and_the_zoom_stays(launch, tmp_path):
    photo = tmp_path / "photo.png"
    with Image.open(sample_source("photo-wall.jpg").open()) as sample:
        sample.reduce(4).save(photo)
    content, user = photo.read_bytes(), launch(photo)
    user.settle()
    view = zoomable_views(user.page)[0]
    view.look_from((3, 0.1, 0.1))
    viewpoint = view.viewpoint()
    user.key("E", CTRL)
    dialog = opened_dialog(user)
    for path, fault in ((photo, "one of your inputs"), (tmp_path / "a.doc", ".png, .svg, .pdf")):
        press_save(user, dialog, path)
        assert fault in dialog.fault.text()
    user.click(dialog.close_button)
    assert photo.read_bytes() == content
    assert view.viewpoint() == pytest.approx(viewpoint, abs=1e-3)


def test_a_long_trace_gets_a_round_stride_and_a_limit():
    steps = Series().steps(900_000)
    assert (steps[:2], steps[-1], len(steps)) == ([0, 20_000], 899_999, 46)
    assert len(Series(stride=1).steps(MOST_FRAMES)) == MOST_FRAMES
    for series, fault in (
        (Series(stride=10), "Take a stride of 1,000"),
        (Series(first=5, last=4), "before the first"),
        (Series(first=900_001), "no step 900,001"),
    ):
        with pytest.raises(StepglassError, match=fault):
            series.steps(900_000)


@pytest.fixture
def frames():
    frames = np.full((4, 49, 65, 3), 255, np.uint8)
    frames[1:, 10:30, 10:30], frames[3, 20:40, 30:60] = (200, 30, 30), (30, 30, 200)
    return frames  # the second and third are alike


def test_a_gif_gives_back_every_frame(frames, tmp_path):
    write_gif(tmp_path / "a.gif", 0.25, frames, Progress())
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        read = [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]
    assert np.array_equal(read, frames)


def test_a_webm_is_vp9_of_the_right_length(frames, tmp_path, capfd):
    write_webm(tmp_path / "видео.webm", 1.5, frames, Progress())
    assert b"V_VP9" in (tmp_path / "видео.webm").read_bytes() and not capfd.readouterr().err
    video = cv2.VideoCapture(str((tmp_path / "видео.webm").rename(tmp_path / "a.webm")))
    read = [video.retrieve()[1] for _ in iter(video.grab, False)]
    assert len(read) / video.get(cv2.CAP_PROP_FPS) == pytest.approx(6, abs=0.05)
    assert np.abs(read[-1][..., ::-1].astype(int) - frames[-1, :48, :64]).mean() < 8


@pytest.mark.parametrize("write", [write_gif, write_webm])
def test_a_cancelled_animation_leaves_no_file(write, frames, tmp_path):
    (progress := Progress()).cancel()
    with pytest.raises(Cancelled):
        write(tmp_path / "out" / "a", 1, frames, progress)
    assert not list((tmp_path / "out").iterdir())


def test_long_notes_flow_over_a_handouts_pages(lecturer, tmp_path):
    lecturer.window.lecturer.edit_scene(msg("Notes"), notes="A line.\n" * 90)
    lecturer.go_to("trees", "grow")
    before = lecturer.bench.state()
    commands.save_handout(lecturer.window)
    assert pdf_pages(save(lecturer, opened_dialog(lecturer), tmp_path / "handout.pdf")) == 3
    assert lecturer.bench.state() == before


_VISIT = """<script>
const seen = [], look = () => seen.push(
  ["title", "notes", "counter"].map((id) => document.getElementById(id).textContent));
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
const slider = document.getElementById("slider");
look();
press("PageDown"); look();
slider.value = 2; slider.dispatchEvent(new Event("input")); look();
press("ArrowRight"); look();
document.querySelector("li button").click(); look();
window.onload = () => {
  const widths = Array.from(document.images, (each) => each.naturalWidth);
  document.body.textContent = JSON.stringify({seen, widths, title: document.title});
};
</script>"""


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome")
def test_the_web_page_works_in_a_browser_without_a_network(lecturer, tmp_path):
    commands.save_web_page(lecturer.window)
    page = save(lecturer, opened_dialog(lecturer), tmp_path / "lesson.html")
    text = page.read_text("utf-8")
    assert not re.search(r"https?:", text)
    page.write_text(text.replace("</body>", _VISIT + "</body>"), "utf-8")
    flags = ("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking")
    offline, profile = "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'b'}"
    shown = subprocess.run(
        [BROWSER, *flags, offline, profile, "--dump-dom", page.as_uri()],
        capture_output=True,
        check=True,
        encoding="utf-8",
        timeout=120,
    ).stdout
    report = json.loads(html.unescape(re.search(r"<body>(.*)</body>", shown, re.DOTALL)[1]))
    player = lecturer.page.player
    first = [[MARKUP, MARKUP, f"{step} / {player.length}"] for step in (1, 2, 3)]
    assert report == {
        "seen": [*first, ["Ёлка", "", player.counter.text()], first[0]],
        "widths": [1920],
        "title": "My lesson",
    }


def render(window, *words):
    """As `stepglass --render` does, but in this process."""
    Rendering(window, read_arguments(["--render", *map(str, words)]), Progress()).run()


def test_render_takes_a_scenes_own_steps_and_says_what_is_wrong(lecturer, tmp_path):
    for words, fault in (
        (["a.jpg", "--page", "trees"], "end the name"),
        (["a.png"], "Say what to render"),
        (["a.png", "--page", "tree"], "one of detector"),
        (["a.png", "--page", "trees/cut"], "one of prune"),
        (["a.png", "--page", "trees", "--step", "999"], "no step 999"),
        (["a.png", "--page", "trees", "--stride", "2"], "--stride does not apply"),
        (["a.png", "--page", "trees", "--view", "chart4"], "no view"),
        (["a.png", "--page", "trees", "--width", "5"], "from 240 to 7,680"),
    ):
        with pytest.raises(StepglassError, match=fault):
            render(lecturer.window, tmp_path / words[0], *words[1:])
    lecturer.will_answer(lesson := tmp_path / "lesson.stepglass")
    lecturer.window.workspace.save_lecture_as()
    lecturer.settle()
    render(
        lecturer.window, tmp_path / "a.gif", lesson, "--scene", 1, "--width", 320, "--height", 240
    )
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3


def test_render_needs_no_display(tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    words = ["--render", tmp_path / "a.svg", "--page", "labs/beam", "--view", "main", "--step", "2"]
    done = subprocess.run(
        [sys.executable, "-m", "app", *words],
        env={name: value for name, value in os.environ.items() if name not in unset},
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert "start" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
