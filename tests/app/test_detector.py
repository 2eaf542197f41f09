import io
import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from app.lectures.moments import add_moment
from app.shell import theme
from engine.images import read_image, to_grey
from engine.vision import detect
from engine.vision.stock import STOCK_CASCADES, stock_path
from tests.app.user import CTRL, PLAIN, SHIFT, has_colour, pixels
from tests.engine.vision.oracles import random_cascade_xml
from tests.samples import DATA, PORTRAIT, WALL, write_video

COFFEE, SMALL_FACE = (505, 350), (680, 232)
MARKS = theme.ON_PICTURES


def on_screen(view, x, y):
    return view.to_screen().map(QPointF(x, y))


def click_item(user, items, item):
    user.click(items.viewport(), items.item_rect(item).center())


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "Мои фото"
    path.mkdir()
    shutil.copy(PORTRAIT, path / "1.jpg")
    (path / "2.jpg").write_bytes(WALL.read_bytes()[:5000])
    shutil.copy(WALL, path / "10 & more.jpg")
    return path


def test_faces_are_boxed_where_the_engine_finds_them(detector):
    view, shown = detector.page.view, pixels(detector.page.view)
    for x, y, _, height in detect(read_image(WALL)).boxes[1:]:
        edge = on_screen(view, x, y + height / 2).toPoint()
        assert [0x1F, 0xCF, 0x9C] in shown[edge.y(), edge.x() - 2 : edge.x() + 3].tolist()


def test_windows_thin_out_stage_by_stage(detector):
    page, blue = detector.page, []
    survivors = detect(read_image(WALL)).trace.funnel
    for stage in (1, 4, 7, 10):
        detector.click(page.funnel.chart, page.funnel.chart.point_at(stage))
        assert detector.caption.startswith(f"Stage {stage} rejects")
        assert page.funnel.chart.bar_heights("candidate")[stage] == pytest.approx(survivors[stage])
        shown = pixels(page.view)
        blue.append((shown[..., 2] - shown[..., 0]).clip(min=0).sum())
    assert blue == sorted(blue, reverse=True)
    assert page.funnel.work.text().endswith("Work saved: 98.2%")


def test_a_click_explains_a_window_and_opens_its_stage(detector):
    page = detector.page
    detector.click(page.view, on_screen(page.view, *SMALL_FACE))
    assert page.inspector.verdict.text() == "This window passes all 22 stages."
    assert "Selected box: 19" in page.why.formula.text()
    detector.click(page.heat_view, on_screen(page.heat_view, *COFFEE))
    stage = page.report.stages_run
    assert page.inspector.verdict.text() == f"This window is rejected by stage {stage} of 22."
    click_item(detector, page.inspector.stages, stage - 1)
    assert detector.page.stages.currentText() == f"Stage {stage}"
    assert detector.page.summary.text().endswith("rejected")
    click_item(detector, detector.page.gallery, 2)
    assert detector.caption.startswith(f"Stage {stage}, feature 3:")


def test_the_window_is_dragged_resized_and_nudged(detector):
    page, view = detector.page, detector.page.view
    box = QRectF(*page.report.box)
    detector.drag(view, view.to_screen().map(box.center()), on_screen(view, *COFFEE))
    moved = QRectF(*page.report.box)
    assert moved.size() == box.size()
    assert (moved.center() - QPointF(*COFFEE)).manhattanLength() < 8
    corner = view.to_screen().map(moved.bottomRight())
    detector.drag(view, corner, corner + QPointF(18, 18))
    x, y, width, _ = page.report.box
    assert width > moved.width() + 15
    view.setFocus()
    detector.key("Left", SHIFT)
    assert page.report.box[0] < x and page.report.box[1] == y
    detector.key("Up", SHIFT | CTRL)
    assert page.report.box[2] < width


def test_zoom_keeps_the_point_under_the_mouse_and_dragging_pans(detector):
    view = detector.page.view
    fitted, at = view.pixel_size, on_screen(view, *COFFEE)
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 720),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view, wheel)
    assert view.pixel_size > 3 * fitted
    assert (on_screen(view, *COFFEE) - at).manhattanLength() < 1
    detector.drag(view, QPoint(100, 100), QPoint(160, 130))
    assert (on_screen(view, *COFFEE) - at - QPointF(60, 30)).manhattanLength() < 1
    view.setFocus()
    detector.key("0")
    assert view.pixel_size == fitted


def test_the_heat_map_of_one_size(detector):
    page = detector.page
    before = pixels(page.heat_view)
    detector.choose(page.heat_sizes, "84 px")
    assert pixels(page.heat_view).sum() < before.sum()
    detector.click(page.heat_view, on_screen(page.heat_view, *COFFEE))
    assert page.inspector.place.text().startswith("84 px")
    plain = pixels(page.view)
    detector.click(page.heat_switch)
    assert abs(pixels(page.view) - plain).mean() > 20


def test_the_sliding_window_is_the_selected_window(detector):
    detector.go_to("detector", "sliding")
    page = detector.page
    assert detector.caption.endswith("passes all 22 stages.")
    detector.click(page.sizes, page.sizes.point_at(3))
    assert detector.caption.startswith("The 27-pixel window at (0, 0)")
    assert page.level_size.text() == "721×346"
    detector.click(page.next_hit)
    place = page.inspector.place.text()
    detector.go_to("detector", "stages")
    assert detector.page.inspector.place.text() == place
    assert detector.page.report.accepted


def test_a_dragged_rectangle_is_summed_by_four_look_ups(detector):
    detector.go_to("detector", "integral")
    view = detector.page.view
    detector.drag(view, on_screen(view, 300, 400), on_screen(view, 100, 250))
    x, y, width, height = detector.page.trace.rectangle
    assert (x, y, width, height) == pytest.approx((100, 250, 200, 150), abs=3)
    total = to_grey(read_image(WALL))[y : y + height, x : x + width].sum()
    assert detector.caption.endswith(f"the sum: {total:,}.")
    assert detector.page.why.formula.text().endswith(f"= {total:,}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("min_size", "60"),
        ("scale_factor", "1.4"),
        ("min_neighbors", "0"),
        ("stages", "12"),
        ("threshold_shift", "0.3"),
        ("max_size", "50"),
    ],
)
def test_each_setting_recomputes_at_once(detector, name, text):
    detector.press_button("More")
    detector.type_setting(name, text)
    found = detect(read_image(WALL), **{name: text})
    assert detector.caption == str(found.trace.caption(len(found.trace) - 1))
    detector.press_button("Reset")
    assert detector.caption.startswith("4 boxes")


def test_thorough_and_the_papers_way(detector):
    fields = detector.bench.forms["settings"].fields
    detector.press_button("More")
    detector.choose(fields["scaling"].box, "Enlarge the features")
    assert not detector.page.result.detection.scan.levels[-1].shrunk
    detector.choose(fields["preset"].box, "Thorough")
    assert not fields["scaling"].isEnabled()
    assert fields["scaling"].box.currentText() == "Shrink the picture"
    detector.key("Left")
    detector.key("Left")
    assert "turned by up to 16°" in detector.caption


def test_settings_that_clash_keep_the_last_result(detector):
    detector.press_button("More")
    detector.type_setting("max_size", "50")
    before = detector.caption
    detector.type_setting("min_size", "80")
    assert "above the largest" in detector.banner
    assert detector.caption == before
    assert detector.bench.panels.stale_note.isVisible()
    detector.key("Z", CTRL)
    assert detector.banner == ""
    assert not detector.bench.panels.stale_note.isVisible()


def visit_every_page(user):
    for kind in user.bench.page_types[:4]:  # those that show the picture
        user.go_to("detector", kind.name)
        for key in ("Home", "Right", "Right", "End", "Left"):
            user.key(key)
            user.window.grab()
            assert user.caption


@pytest.mark.parametrize("name", ["frontalface_alt2", "smile", "license_plate_rus_16stages"])
def test_other_kinds_of_cascade_on_every_page(detector, name):
    detector.choose(detector.bench.input_panel.cascades, str(STOCK_CASCADES[name]))
    assert name in detector.page.result.detection.scan.cascade.name
    visit_every_page(detector)


@pytest.mark.realdata
def test_an_lbp_cascade_on_every_page(detector):
    detector.drop(DATA / "cascades/lbpcascade_frontalface.xml")
    assert detector.bench.input_panel.cascade_facts.text() == "20 stages, 139 features"
    visit_every_page(detector)


@pytest.mark.parametrize("size", [(1, 1), (21, 20), (3000, 8), (64, 64)])
def test_tiny_and_blank_pictures_on_every_page(detector, tmp_path, size):
    Image.new("RGB", size, "grey").save(tmp_path / "blank.png")
    detector.drop(tmp_path / "blank.png")
    assert detector.caption.startswith(("No window fits", "Nothing is found"))
    visit_every_page(detector)


def test_a_large_photo_shows_the_size_that_was_chosen_for_it(detector, tmp_path):
    Image.open(PORTRAIT).resize((3072, 3600)).save(tmp_path / "large.jpg")
    detector.drop(tmp_path / "large.jpg")
    smallest = detector.page.result.detection.scan.levels[0].box_width
    assert smallest > 40
    assert detector.bench.forms["settings"].fields["min_size"].box.text() == f"Auto: {smallest} px"


@pytest.mark.parametrize(
    ("name", "original"), [("<b>half.jpg", WALL), ("half.xml", stock_path("eye"))]
)
def test_a_broken_file_is_named_and_changes_nothing(detector, tmp_path, name, original):
    (tmp_path / name).write_bytes(original.read_bytes()[:9000])
    detector.drop(tmp_path / name)
    assert f"“{name}”" in detector.banner and "cut short" in detector.banner
    assert detector.caption.startswith("4 boxes")
    assert not detector.window.workspace.modified
    assert not detector.window.menus.undo.isEnabled()


def test_my_own_cascade(detector, tmp_path):
    detector.will_answer(shutil.copy(stock_path("eye"), tmp_path / "мой.xml"))
    detector.choose(detector.bench.input_panel.cascades, "My cascade file…")
    assert detector.bench.input_panel.cascades.currentText() == "мой.xml"
    assert detector.bench.input_panel.cascade_facts.text() == "24 stages, 1,066 features"


def test_a_folder_is_a_film_strip(detector, folder):
    detector.drop(folder)
    strip = detector.bench.film_strip
    detector.wait_for(lambda: len(strip.thumbnails) == 3)
    assert [strip.thumbnails[number] is None for number in range(3)] == [False, True, False]
    click_item(detector, strip.list, 1)
    assert "“2.jpg” cannot be opened" in detector.banner
    detector.bench.fill_export_menu(menu := detector.bench.panels.export_menu)
    assert [action.isEnabled() for action in menu.actions()] == [False] * 3 + [True] * 3
    detector.click(strip.forward)
    assert detector.page.picture_name.text().startswith("10 & more.jpg")
    assert (detector.caption[:7], detector.banner) == ("4 boxes", "")


def test_a_folder_opens_on_its_first_readable_picture(detector, folder):
    (folder / "0.jpg").touch()
    detector.drop(folder)
    assert detector.bench.input_panel.pictures.currentText() == "File 2 of 4"
    assert (detector.caption[:5], detector.banner) == ("1 box", "")


def test_another_cascade_opens_its_features_at_the_start_of_a_stage(detector):
    detector.go_to("detector", "features")
    detector.choose(detector.page.stages, "Stage 9")
    detector.choose(detector.bench.input_panel.cascades, "Faces, more eager")
    assert detector.caption.startswith("Stage 2, feature 1:")


def test_the_tab_key_goes_through_the_panels_in_reading_order(detector):
    detector.bench.input_panel.pictures.setFocus()
    names = []
    for _ in range(14):
        detector.key("Tab")
        names.append(
            QApplication.focusWidget().accessibleName() or QApplication.focusWidget().text()
        )
    assert names[0] == "Open…"
    assert (
        names.index("Look for")
        < names.index("Strictness")
        < names.index("Export")
        < names.index("Pages")
    )


def export(user, entry, *answers):
    user.will_answer(*answers)
    user.menu(user.bench.panels.export_menu, entry)


def test_exports_of_the_picture_on_show(detector, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    export(detector, "Picture with boxes…", out / "boxed.png")
    export(detector, "Crop of each box…", out)
    export(detector, "Boxes as CSV or JSON…", out / "boxes.json")
    assert "Saved 4 boxes" in detector.banner
    assert read_image(out / "boxed.png").shape == read_image(WALL).shape
    first = json.loads((out / "boxes.json").read_text())[0]["boxes"][0]
    assert read_image(out / "photo-wall-1.png").shape == (first["height"], first["width"], 3)


def test_an_export_never_replaces_its_input(detector, folder):
    detector.drop(folder)
    export(detector, "Picture with boxes…", folder / "1.jpg", "&Yes")
    assert "one of your inputs" in detector.banner
    assert (folder / "1.jpg").read_bytes() == PORTRAIT.read_bytes()


def test_exporting_a_folder_names_what_was_left_out(detector, folder, tmp_path):
    detector.drop(folder)
    export(detector, "Boxes as CSV or JSON, for all files…", tmp_path / "all.csv")
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 1 + 1 + 4
    assert "1 file was left out: “2.jpg”" in detector.banner


def test_a_video_plays_with_the_chosen_stage_on_show(detector, tmp_path):
    detector.drop(write_video(tmp_path / "clip.mp4"))
    live, start = detector.bench.live, detector.page.result.detection.boxes[0, 0]
    detector.page.player.seek(8)
    detector.press_button("Play video", settle=False)
    detector.wait_for(lambda: not live.running and detector.bench.settled)
    assert live.status.text() == "Frame 12 of 12"
    assert detector.caption.startswith("Stage 7 rejects")
    assert detector.page.result.detection.boxes[0, 0] - start == pytest.approx(44, abs=4)
    detector.click(live.slider, QPoint(1, 9))
    assert live.status.text() == "Frame 1 of 12"


def test_every_frame_of_a_video_is_exported(detector, tmp_path):
    detector.drop(write_video(tmp_path / "clip.mp4"))
    export(detector, "Crops, for all frames…", tmp_path)
    assert "Saved 12 boxes from 12 pictures" in detector.banner
    assert read_image(tmp_path / "clip-frame-12-1.png").shape[0] > 40


@pytest.fixture
def camera(tmp_path, monkeypatch):
    """A video stands in for the device. Gives the captures that were opened."""
    recording = io.BytesIO(write_video(tmp_path / "camera.avi", frames=600).read_bytes())
    real, opened = cv2.VideoCapture, []

    def open_instead(_number):
        recording.seek(0)
        opened.append(real(recording, cv2.CAP_FFMPEG, []))
        return opened[-1]

    monkeypatch.setattr(cv2, "VideoCapture", open_instead)
    return opened


def start_camera(user):
    user.click(user.bench.input_panel.camera_button, settle=False)
    user.wait_for(lambda: user.page.result.photo.shot.frame > 3)


def test_the_camera_runs_live_and_a_picture_can_be_kept(detector, camera):
    start_camera(detector)
    assert detector.caption.startswith("1 box") and has_colour(detector.page.view, MARKS.accepted)
    assert not detector.window.workspace.modified
    detector.press_button("Keep this picture")
    assert detector.page.picture_name.text().startswith("Camera picture")
    assert [each.isOpened() for each in camera] == [False]


def test_a_moment_added_while_the_camera_runs_holds_its_picture(detector, camera):
    start_camera(detector)
    shown = detector.page.result.photo.pixels
    assert add_moment(detector.window)
    (picture,) = detector.window.lecturer.scene.document.inputs
    assert np.array_equal(read_image(picture), shown)


def test_an_lbp_feature_shows_its_learned_set(detector, tmp_path):
    (tmp_path / "lbp.xml").write_text(random_cascade_xml(np.random.default_rng(0), "lbp", 90, 90))
    detector.drop(tmp_path / "lbp.xml")
    detector.go_to("detector", "features")
    page = detector.page
    for step in range(page.player.length):
        page.player.seek(step)
        assert page.patterns.members[page.patterns.code] == page.trace.frame(step).went_left
    assert page.patterns.isVisible()
    assert f"{sum(page.patterns.members)} of the 256" in page.why.formula.text()


def test_the_camera_goes_off_out_of_sight_and_can_start_again(detector, camera):
    for _ in range(2):
        start_camera(detector)
        detector.key("1", CTRL)
        detector.wait_for(lambda: not camera[-1].isOpened(), seconds=10)
        detector.go_to("detector")
        assert detector.caption.startswith("4 boxes")
    assert len(camera) == 2


def test_no_camera_is_explained(detector, monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda _, real=cv2.VideoCapture: real())
    detector.click(detector.bench.input_panel.camera_button)
    assert "No camera gives a picture" in detector.banner
    assert not detector.bench.live.isVisible()
