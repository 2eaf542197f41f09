"""Trains a whole face detector, and gives its curve on the 130 test photos."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.accuracy import print_curve
from benchmarks.face_set import PHOTOS
from benchmarks.training import TRAIN, measure
from engine.images import read_image
from engine.vision import load_cascade
from engine.vision.training.vec import write_vec

SETTINGS = (
    "--stages 18 --num-pos 8000 --num-neg 4000 --boosting gentle --hit-rate 0.998 "
    "--mirror true --turn-backgrounds true --held-out 0.05"
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        vec, out = Path(scratch, "faces.vec"), Path(scratch, "faces.xml")
        write_vec(vec, np.load(TRAIN / "caltech_faces_36.npz")["faces"])
        files = "--positives", vec, "--negatives", TRAIN / "backgrounds", "--out", out
        start = sys.executable, "-m", "engine.cli", "train-cascade"
        measure("Training", *start, *files, *SETTINGS.split(), *sys.argv[1:])
        cascade = load_cascade(out)
    print(f"{cascade.stage_count} stages of {np.diff(cascade.stage_starts).tolist()} features")
    photos = {path.name: read_image(path) for path in sorted(PHOTOS.iterdir())}
    for preset in ("standard", "thorough"):
        print_curve(photos, preset, {"cascade": cascade, "preset": preset, "min_neighbors": 1})
