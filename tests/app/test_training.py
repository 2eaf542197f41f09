"""The Train and Evaluate pages, by mouse and keys."""

import shutil

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from engine.core.sources import as_source
from engine.vision import load_cascade
from engine.vision.annotations import Marked, read_list
from engine.vision.evaluation import overlaps
from engine.vision.training.checkpoint import load_checkpoint
from tests.app.user import CTRL, LEFT, PLAIN, SHIFT
from tests.samples import PORTRAIT, STICKER, STICKERS, WALL

BOXES = (
    (365, 28, 92, 92),
    (40, 250, 70, 70),
    (410, 370, 48, 48),
    (60, 40, 38, 38),
    (150, 420, 60, 60),
)


def drag_on(user, view, start, end):
    user.drag(view, *(view.to_screen().map(QPointF(*point)) for point in (start, end)))


@pytest.fixture
def own(detector):
    """On the Train page with no samples yet, and settings that train in a moment."""
    small = {"width": 14, "height": 14, "num_pos": 200, "num_neg": 200}
    settings = detector.bench.document.train_settings.changed(**small)
    detector.bench.edit(None, uses_example=False, train_settings=settings)
    detector.go_to("detector", "train")
    return detector


def test_the_example_explains_itself_and_finds_stickers_that_it_has_not_seen(detector, tmp_path):
    user = detector
    user.go_to("detector", "train")
    page = user.page
    assert "Stage 1, round 1" in user.caption
    assert "α = ln(1 / β)" in page.why.formula.text()
    user.click_item(page.gainers.gallery, 1)
    assert "Its weight goes from 1.0 to" in page.gainers.words.text()

    drag_on(user, page.feature.view, (0, 0), (4, 4))
    yours, best = (float(each.split()[-1]) for each in page.feature.verdict.text().split("%")[:2])
    assert best < 10 < yours <= 50
    user.choose(page.family, "Checker")
    assert f"{yours}%" not in page.feature.verdict.text()
    user.click(page.views, page.views.tabRect(0).center())
    user.key("End")
    assert "held-out" in user.caption
    user.click_item(page.mined, 2)
    assert "Stage 3, round 1" in user.caption

    user.will_answer(tmp_path / "sticker.xml")
    user.menu(user.bench.panels.export_menu, "The cascade, as OpenCV’s XML…")
    assert not cv2.CascadeClassifier(str(tmp_path / "sticker.xml")).empty()
    user.press_button("Try it on a picture")
    found = user.page.analysis.detection.boxes
    assert user.caption.startswith("5 boxes are left")
    assert (overlaps(np.array(BOXES), found).max(axis=1) > 0.6).all()
    user.go_to("detector", "evaluate")
    assert "5 of 5 objects found" in user.caption


def test_from_drawn_boxes_to_a_cascade_that_a_workspace_keeps(own, launch, tmp_path, own_home):
    user, page = own, own.page
    assert "no positives yet" in user.caption
    assert not user.bench.coach.start_button.isEnabled()
    user.drop(shutil.copy(STICKERS, tmp_path))
    user.press_button("Photos to draw boxes on")
    for x, y, width, height in (*BOXES, (250, 200, 40, 40)):
        drag_on(user, page.editor.view, (x + width, y + height), (x, y))
    user.key("Z", CTRL)
    view = page.editor.view
    start, end = (view.to_screen().map(QPointF(*e)).toPoint() for e in ((250, 200), (290, 240)))
    QTest.mousePress(view, LEFT, PLAIN, start)
    QTest.mouseMove(view, end)
    user.bench.refresh()  # as when the last box's job ends while the next is being drawn
    QTest.mouseRelease(view, LEFT, PLAIN, end)
    user.settle()
    drag_on(user, page.editor.view, (270, 220), (290, 220))
    assert page.editor.boxes[-1] == pytest.approx((270, 200, 40, 40), abs=2)
    page.editor.view.setFocus()
    user.key("Right", SHIFT)
    assert page.editor.boxes[-1][0] > 270
    user.key("Delete")
    assert user.bench.train_inputs.positives.text() == "5 boxes on 1 photo"
    assert np.array(page.editor.boxes) == pytest.approx(np.array(BOXES), abs=2)
    user.will_answer(tmp_path / "boxes.txt")
    user.menu(user.bench.panels.export_menu, "The boxes, as an annotation list…")
    assert read_list(tmp_path / "boxes.txt")[0].boxes == page.editor.boxes

    user.press_button("Start training")
    result = user.caption
    assert "held-out positives pass" in result
    user.save_as(tmp_path / "work.stepglass")
    user.leave()
    shutil.rmtree(own_home / "training")
    again = launch(tmp_path / "work.stepglass")
    again.settle()
    assert again.caption == result
    again.press_button("Try it on a picture")
    assert "left" in again.caption  # the last step, whichever the workspace had
    assert again.page.picture_name.text().startswith("stickers.jpg")


def test_stopping_keeps_the_finished_stages_and_wrong_boxes_come_back(own):
    user, coach = own, own.bench.coach
    for paths, use in (([STICKER], "Crops of the object"), ([WALL, PORTRAIT], "Backgrounds")):
        user.drop(*paths)
        user.press_button(use)
    assert "Expect" in user.page.samples.notes.text()
    user.type_setting("stages", "2")
    user.press_button("Start training")
    user.press_button("Try it on a picture")
    user.press_button("Wrong? Train against it")
    user.press_button("Go to Train")
    assert user.bench.train_inputs.negatives.text() == "2 pictures, 1 wrong box"
    user.key("Z", CTRL)
    assert user.caption.startswith("2 stages")

    user.type_setting("false_alarm", "0.9")
    user.type_setting("stages", "100")
    user.press_button("Start training", settle=False)
    before = user.bench.document.trained
    user.wait_for(lambda: user.bench.document.trained is not before)
    assert coach.is_training  # a crash now would leave the autosave with the finished stages
    assert user.bench.is_at_long_work  # so a change of language waits
    assert load_checkpoint(user.bench.document.trained, coach.training.identity).stages
    user.press_button("Stop training")
    kept = len(coach.training.stages)
    user.key("Z", CTRL)
    assert user.bench.document.trained is before  # the whole run is one edit
    user.bench.redo()
    user.settle()
    assert "can go on" in user.page.why.formula.text()
    user.press_button("Go on training")
    assert len(coach.training.stages) > kept > 0
    assert (
        len(load_cascade(user.bench.document.cascade).stage_thresholds) > kept
    )  # the one on trial


def test_evaluating_shows_misses_and_follows_the_marks(detector, tmp_path):
    user = detector
    user.go_to("detector", "evaluate")
    page = user.page
    assert user.caption == "In all: 6 of 7 objects found, with 2 false boxes; 1 missed."
    assert (page.misses.count, page.false_boxes.count) == (1, 2)
    user.will_answer(tmp_path / "boxes.csv")
    user.menu(user.bench.panels.export_menu, "Each box, its verdict and the curve, as CSV…")
    assert (tmp_path / "boxes.csv").read_text().splitlines()[-1].endswith(",missed,,")
    user.click_item(page.false_boxes, 0)
    assert "is false" in user.caption
    case = page.result.boxes[page.player.step - 1]
    assert page.editor.number == case.photo
    x, y, width, height = case.box
    drag_on(user, page.editor.view, (x, y), (x + width, y + height))
    assert "finds an object" in user.caption
    user.key("Z", CTRL)
    assert "is false" in user.caption


def test_a_scene_keeps_its_photo_and_no_input_that_its_page_does_not_use(detector):
    bench, private = detector.bench, Marked(source=as_source(STICKERS), boxes=BOXES)
    inputs = as_source(PORTRAIT), as_source(WALL)
    samples = bench.document.own_samples.changed(positives=(private,))
    bench.edit(None, inputs=inputs, current=1, own_samples=samples, own_tests=(private,))
    assert bench.document_on_show() == bench.sample().changed(inputs=inputs[1:])
    detector.go_to("detector", "evaluate")
    assert bench.document_on_show() == bench.sample()
    editor = detector.page.editor
    detector.click(editor.forward)
    photo, state = editor.number, bench.state()
    detector.click(editor.forward)
    assert editor.number != photo
    bench.restore(state)
    assert editor.number == photo
