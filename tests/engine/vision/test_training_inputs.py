"""Samples as people bring them, the checks on them, checkpoints, and the two commands."""

import json
import shutil
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest

from engine.cli.main import main
from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.images import read_image, to_grey, write_image
from engine.vision import detect, load_cascade, train_cascade
from engine.vision.annotations import Marked, read_list, write_list
from engine.vision.evaluation import overlaps
from engine.vision.training import checkpoint
from engine.vision.training.inputs import Inputs, gather
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.run import Training
from engine.vision.training.samples import load_samples, mistake_at
from engine.vision.training.trainer import train
from engine.vision.training.vec import read_vec
from tests.samples import PORTRAIT, STICKER, STICKERS, WALL

SMALL = {"width": 12, "height": 12, "num_pos": 150, "num_neg": 150, "stages": 3}
FLAGS = [word for name, n in SMALL.items() for word in (f"--{name.replace('_', '-')}", n)]
BOXES = (
    (365, 28, 92, 92),
    (40, 250, 70, 70),
    (410, 370, 48, 48),
    (60, 40, 38, 38),
    (150, 420, 60, 60),
)
NOISE = np.random.default_rng(0).integers(0, 256, (40, 12, 12), np.uint8)


def samples_of(positives, negatives=(), mistakes=(), **settings):
    inputs = Inputs(gather(positives), gather(negatives), mistakes)
    return load_samples(inputs, TrainParameters(**SMALL | settings), Progress())


def notes_of(*inputs, **settings):
    return " ".join(map(str, samples_of(*inputs, **settings).notes))


@pytest.fixture
def cli(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("люди/щи 1.JPG 2 365 28 92 92 40 250 70 70\n", "utf-8"),
        ("# boxes\r\n\r\nлюди\\щи 1.JPG\t2  365 28 92 92\t40 250 70 70 \r\n", "utf-8-sig"),
        ('"люди/щи 1.JPG",2,365.0,28,92,92,110,320,-70,-70,,\n', "utf-16"),
    ],
)
def test_an_annotation_list_reads_the_same_however_it_is_written(line, encoding, tmp_path):
    (tmp_path / "люди").mkdir()
    photo = Path(shutil.copy(STICKERS, tmp_path / "люди" / "щи 1.JPG"))
    (tmp_path / "info.dat").write_bytes(line.encode(encoding))
    expected = [Marked(source=as_source(photo), boxes=BOXES[:2])]
    assert read_list(tmp_path / "info.dat") == expected
    write_list(tmp_path / "again.txt", expected)
    assert read_list(tmp_path / "again.txt") == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not a picture, a .vec file or a list"),
        ("\nhello", "Line 2 .* path of a picture"),
        ("gone.jpg", "no such file"),
        (f"{STICKERS} 2 1 1 9 9", "number of boxes"),
        (f"{STICKERS} 1 1 1 0 nan", "number of boxes"),
        (f"{STICKERS} 1 1 1 0 9", "number of boxes"),
        (f"{STICKERS} 1 900 1 9 9", "lies outside"),
    ],
)
def test_a_faulty_list_is_named_with_its_fault(text, complaint, tmp_path):
    (tmp_path / "list.txt").write_text(text)
    with pytest.raises(StepglassError, match=complaint):
        samples_of(tmp_path / "list.txt", WALL)


def test_a_vec_file_is_read_by_opencvs_layout(tmp_path):
    body = b"".join(b"\0" + each.astype("<i2").tobytes() for each in NOISE)
    (path := tmp_path / "a.vec").write_bytes(struct.pack("<iihh", 40, 144, 0, 0) + body)
    assert (read_vec(as_source(path), 24, 24) == NOISE).all()
    assert read_vec(as_source(path), 16, 9).shape == (40, 9, 16)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(StepglassError, match="cut short"):
        read_vec(as_source(path), 12, 12)


def test_a_box_becomes_the_window_that_the_detector_would_see():
    photo = Marked(source=as_source(STICKERS), boxes=BOXES[:1])
    (window,) = samples_of(photo, WALL, distort=False).positives
    crop = to_grey(read_image(STICKERS))[28:120, 365:457]
    assert (
        abs(window - cv2.resize(crop, (12, 12), interpolation=cv2.INTER_AREA).astype(int)).mean()
        < 6
    )


def test_the_checks_speak_plainly(tmp_path):
    asking = notes_of(NOISE, WALL, distort=False, num_pos=5000)
    assert "5,000 positives were asked for, so each stage takes all 36" in asking
    assert "Expect" in asking
    assert "would fit it" in notes_of(np.repeat(NOISE, 3, axis=2), WALL)
    assert "1 example is left out" in notes_of([NOISE, NOISE[0] * 0], WALL)
    (tmp_path / "broken.jpg").write_text("?")
    assert "1 file is left out" in notes_of(STICKER, [WALL, tmp_path / "broken.jpg"])


@pytest.mark.parametrize(
    ("positives", "negatives", "settings", "complaint"),
    [
        (NOISE * 0, WALL, {}, "nearly flat"),
        (NOISE, (), {}, "no backgrounds"),
        (NOISE, np.zeros((99, 99), np.uint8), {}, "enough contrast"),
        (NOISE, np.zeros((1, 1), np.uint8), {}, "enough contrast"),
        (NOISE, NOISE, {"distort": False, "held_out": 0}, "No feature tells"),
        (NOISE, WALL, {"width": 96, "height": 96}, "limit"),
        (NOISE, WALL, {"width": 24, "height": 24, "num_neg": 50_000, "stages": 40}, "limit"),
    ],
)
def test_what_cannot_be_trained_says_why(positives, negatives, settings, complaint):
    with pytest.raises(StepglassError, match=complaint):
        train_cascade(positives, negatives, **SMALL | settings)


def test_one_tiny_background_ends_the_training_early():
    tiny = read_image(PORTRAIT)[200:230, 200:230]
    assert "training will end early" in notes_of(STICKER, tiny)
    training = train_cascade(STICKER, tiny, **SMALL | {"stages": 100})
    assert (training.ending, len(training.stages) < 6) == ("used_up", True)


def test_boxes_alone_are_enough_and_no_negative_comes_from_inside_them():
    photo = Marked(source=as_source(STICKERS), boxes=BOXES)
    training = train_cascade(photo, **SMALL | {"width": 16, "height": 16, "stages": 20})
    boxes = detect(read_image(STICKERS), training.cascade, min_neighbors=1).boxes
    assert training.ending == "used_up"
    assert (overlaps(np.array(BOXES), boxes).max(axis=1) > 0.5).all()


def test_a_wrong_box_that_is_sent_back_goes_away():
    parameters, photo = TrainParameters(**SMALL | {"stages": 4}), read_image(STICKERS)

    def wrong_boxes(*mistakes):
        samples = samples_of(STICKER, PORTRAIT, mistakes)
        training = train(Training.of(samples, parameters, ""), samples, None, id, Progress())
        boxes = detect(photo, training.cascade, min_neighbors=1).boxes
        return boxes[overlaps(boxes, np.array(BOXES)).max(axis=1) < 0.1]

    before = wrong_boxes()[:3]
    after = wrong_boxes(*(mistake_at(photo, box) for box in before.tolist()))
    assert len(before) == 3
    assert overlaps(before, after).max(initial=0) < 0.5


def test_a_cancelled_training_resumes_to_the_same_cascade(tmp_path):
    class Impatient(Progress):
        def advance(self, done, total):
            if list(tmp_path.glob("*.checkpoint")):
                self.cancel()
            super().advance(done, total)

    with pytest.raises(Cancelled):
        train_cascade(STICKER, WALL, checkpoints=tmp_path, progress=Impatient(), **SMALL)
    (path,) = tmp_path.glob("*.checkpoint")
    saved = checkpoint.load_checkpoint(as_source(path), path.stem.partition("-")[2])
    assert len(saved.stages) == 1
    resumed, whole = (
        train_cascade(STICKER, WALL, checkpoints=c, **SMALL) for c in (tmp_path, None)
    )
    assert (resumed.cascade.nodes == whole.cascade.nodes).all()
    assert resumed.held_out_passed == whole.held_out_passed
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(StepglassError, match="damaged"):
        train_cascade(STICKER, WALL, checkpoints=tmp_path, **SMALL)


def test_a_checkpoint_of_version_1_opens_and_still_belongs_to_its_inputs():
    settings = TrainParameters(width=12, height=12, num_pos=20, num_neg=20, held_out=0)
    identity = Inputs(gather(STICKER), gather(WALL)).identity(settings, Progress())
    path = Path(__file__).with_name("version-1.checkpoint")
    training = checkpoint.load_checkpoint(as_source(path), identity)
    assert training.cascade.stage_count == 2
    assert all(each.hit_rate == 1 and each.false_alarm <= 0.5 for each in training.stages)


def test_the_commands_train_from_crops_and_judge_the_result(cli, tmp_path):
    for number, window in enumerate(samples_of(STICKER, WALL).positives[:60]):
        write_image(tmp_path / "crops" / f"{number}.png", window)
    (tmp_path / "bg.txt").write_text(f"{WALL}\n{PORTRAIT}\n")
    out, files = (
        tmp_path / "out" / "a.xml",
        ("--positives", tmp_path / "crops", "--negatives", tmp_path / "bg.txt"),
    )
    code, text, notes = cli("train-cascade", *files, "--out", out, *FLAGS, "--stages", 8, "--json")
    assert (code, len(json.loads(text)["stages"])) == (0, load_cascade(out).stage_count)
    assert "60 examples" in notes
    assert list(out.parent.iterdir()) == [out]
    code, _, complaint = cli("train-cascade", *files, "--out", tmp_path / "bg.txt")
    assert (code, "one of your inputs" in complaint) == (1, True)

    write_list(
        tmp_path / "truth.txt",
        [Marked(source=as_source(STICKERS), boxes=[*BOXES, (0, 120, 30, 30)])],
    )
    code, text, _ = cli("evaluate-cascade", tmp_path / "truth.txt", "--cascade", out, "--json")
    verdict = json.loads(text)
    assert verdict["curve"][-1]["found"] + len(verdict["misses"]) == verdict["objects"] == 6
    assert verdict["curve"][-1]["found"] >= 4
    assert verdict["misses"][-1] == {"file": "stickers.jpg", "box": [0, 120, 30, 30]}
