"""`stepglass-cli train-cascade` against `opencv_traincascade`, which has to be on the PATH."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks.face_set import DATA
from engine.vision import load_cascade
from engine.vision.training.patches import Patches, is_lively
from engine.vision.training.vec import write_vec

TRAIN = DATA / "faces" / "train"
OURS = "--width 19 --height 19 --stages 8 --num-pos 2000 --num-neg 2000 --boosting discrete"
THEIRS = "-w 19 -h 19 -numStages 10 -numPos 2000 -numNeg 2000 -bt DAB"


def measure(label: str, *command: object) -> np.ndarray:
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    figures = time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print("{}: {:.2f} s, {:.2f} s of CPU, {:.0f} MB".format(label, *figures), flush=True)
    return np.array(figures)


def print_quality(label: str, path: Path) -> None:
    """The share of the test patches that pass, after each stage."""
    cascade, test, shares = load_cascade(path), np.load(TRAIN / "cbcl_test.npz"), []
    for stack in (test["faces"], test["nonfaces"]):
        patches, stages = Patches(stack), range(cascade.stage_count)
        sums = np.array([patches.sums(cascade.nodes[cascade.stage_nodes(s)]) for s in stages])
        passes = is_lively(stack) & (sums >= cascade.stage_thresholds[:, None] - 1e-5)
        shares.append(np.logical_and.accumulate(passes).mean(axis=1))
    curve = ", ".join(f"{faces:.1%} / {others:.1%}" for faces, others in zip(*shares, strict=True))
    print(f"{label}, {len(cascade.nodes)} features; faces / non-faces passed: {curve}", flush=True)


def compare(folder: Path) -> None:
    faces = np.load(TRAIN / "cbcl_train.npz")["faces"]
    write_vec(vec := folder / "faces.vec", faces)
    (crops := folder / "crops").mkdir()
    for number, face in enumerate(faces):
        cv2.imwrite(str(crops / f"{number}.png"), face)
    photos = sorted((TRAIN / "backgrounds").iterdir())
    (listing := folder / "bg.txt").write_text("".join(f"{path}\n" for path in photos))

    def ours(label: str, positives: Path, seed: int) -> np.ndarray:
        start = sys.executable, "-m", "engine.cli", "train-cascade", *OURS.split(), "--seed", seed
        files = "--positives", positives, "--negatives", listing, "--out", folder / "ours.xml"
        figures = measure(label, *start, *files)
        print_quality(label, folder / "ours.xml")
        return figures

    ours("From a folder of crops", crops, 0)
    usual = np.median([ours(f"Seed {seed}", vec, seed) for seed in range(5)], axis=0)
    if "--alone" not in sys.argv:
        files = "-data", folder, "-vec", vec, "-bg", listing
        theirs = measure("OpenCV", "opencv_traincascade", *files, *THEIRS.split())
        print_quality("OpenCV", folder / "cascade.xml")
        print("Ratios: {:.1f} in time, {:.1f} in CPU, {:.1f} in memory".format(*theirs / usual))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch))
