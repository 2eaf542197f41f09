"""Detecting, and training a cascade."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.everything.case import Case, Run, flags, on
from benchmarks.everything.files import Input, size_of
from benchmarks.everything.visits import TrainingVisit, Visit
from benchmarks.inputs import write_phone_photo
from benchmarks.training import TRAIN
from engine.core.threads import thread_count
from engine.images import read_image, to_grey
from engine.vision import detect, train_cascade
from engine.vision.stock import DEFAULT_CASCADE, stock_path
from engine.vision.training.vec import write_vec

BACKGROUNDS = TRAIN / "backgrounds"
TRAINING = {"width": 19, "height": 19, "stages": 3, "boosting": "discrete"}


def write_photo(path: Path, pixels: int) -> None:
    height = round((pixels * 3 / 4) ** 0.5)
    write_phone_photo(path, pixels // height, height)


def write_faces(path: Path, count: int) -> None:
    """With a fifth to spare, for those that are held out or rejected."""
    write_vec(path, np.load(TRAIN / "cbcl_train.npz")["faces"][: count * 6 // 5])


def grey(path: Path) -> np.ndarray:
    return to_grey(read_image(path))


def their_detection(path: Path) -> Run:
    cv2.setNumThreads(thread_count())
    rival = cv2.CascadeClassifier(str(stock_path(DEFAULT_CASCADE)))
    return on(grey, rival.detectMultiScale, 1.1, 3)(path)


def our_training(path: Path) -> Run:
    count = size_of(path)
    return lambda: train_cascade(path, BACKGROUNDS, num_pos=count, num_neg=count, **TRAINING)


def their_training(path: Path) -> Run:
    if not (program := shutil.which("opencv_traincascade")):
        raise ModuleNotFoundError("opencv_traincascade")
    listing = path.with_name("backgrounds.txt")
    listing.write_text("".join(f"{each}\n" for each in sorted(BACKGROUNDS.iterdir())))
    settings = "-w {width} -h {height} -numStages {stages} -numPos {n} -numNeg {n} -bt DAB"
    words = settings.format(n=size_of(path), **TRAINING).split()

    def run() -> None:
        with tempfile.TemporaryDirectory(dir=path.parent) as out:
            files = "-data", out, "-vec", path, "-bg", listing
            subprocess.run([program, *files, *words], check=True, capture_output=True)

    return run


def detection(name: str, usual: int, peers: dict, **settings: object) -> Case:
    settings["min_size"] = 20  # the cascade's own window, so that all three ways try every size
    return Case(
        name,
        Input(write_photo, ".jpg", "pixels", 30_000, usual),
        on(grey, detect, **settings),
        f"detect {{file}} {flags(settings)}",
        Visit("stages", {"settings": settings}),
        peers,
    )


CASES = (
    detection("Detect", 500_000, {"OpenCV": their_detection}),
    detection(
        "Detect, enlarged features", 500_000, {"OpenCV": their_detection}, scaling="features"
    ),
    detection("Detect, thorough", 100_000, {}, preset="thorough"),
    Case(
        "Train a cascade, 3 stages",
        Input(write_faces, ".vec", "faces", 50, 200),
        our_training,
        "train-cascade --positives {file} --num-pos {size} --num-neg {size} --out {out}/own.xml "
        f"--negatives {BACKGROUNDS} {flags(TRAINING)}",
        TrainingVisit("train", {"train_settings": TRAINING}, BACKGROUNDS),
        {"OpenCV": their_training},
        one_thread=True,
    ),
)
